// Blobs: one caster's occlusion on a flat receiver. Their rows are in model/row.c, for the runtime.
#include "base/text.h"
#include "kinds/kinds.h"
#include "report/card.h"
#include "report/live.h"
#include "report/tile.h"
#include "verify/awkward.h"
#include "verify/cases.h"
#include "verify/truth.h"

static const Row *read_row(JsonReader *json, const cJSON *object)
{
    ShapeKind shape = recipe_read_shape(json, object);
    const cJSON *pose_value = json_get(object, "pose");
    Pose pose = json_choice(json, pose_value, pose_names, POSE_UPRIGHT);
    const Row *row = row_find(shape, pose);
    if (!row)
        json_fail(json, pose_value, "a %s has no pose \"%s\"", shape_names[shape],
                  pose_names[pose]);
    return row ? row : rows;
}

static void read_range(JsonReader *json, const cJSON *object, Range *range)
{
    json_allow_keys(json, object, (const char *[]){"aspect", "gap", "sunk", "distance", NULL});
    recipe_read_number(json, object, "aspect", (JsonRange){.min = 1, .max = 1000}, &range->aspect);
    recipe_read_number(json, object, "distance", (JsonRange){.min = 0.1, .max = 50},
                       &range->distance);
    recipe_read_interval(json, object, "gap", (JsonRange){.min = 1e-4, .max = 50}, range->gap);
    recipe_read_interval(json, object, "sunk", (JsonRange){.min = 0, .max = 1}, range->sunk);
}

static void read_keys(JsonReader *json, const cJSON *object, Recipe *recipe)
{
    recipe->row = read_row(json, object);
    recipe->shape = shape_names[recipe->row->shape];
    read_range(json, json_get(object, "range"), &recipe->range);
    recipe_read_weights(json, object, (const double[DRAW_COUNT]){1, 1, 0.25, 0.25}, recipe);
}

static void write_keys(const Recipe *recipe, cJSON *object)
{
    cJSON_AddStringToObject(object, "pose", pose_names[recipe->row->pose]);
    cJSON *range = cJSON_AddObjectToObject(object, "range");
    json_add_float(range, "aspect", (float)recipe->range.aspect);
    recipe_write_interval(range, "gap", recipe->range.gap);
    recipe_write_interval(range, "sunk", recipe->range.sunk);
    json_add_float(range, "distance", (float)recipe->range.distance);
    recipe_write_weights(recipe, object);
}

static char *describe_range(const Recipe *recipe)
{
    const Range *range = &recipe->range;
    bool sunk = recipe->row->pose == POSE_SUNK;
    const double *interval = sunk ? range->sunk : range->gap;
    return g_strdup_printf(
        "sides in ratios up to %s:1, %s %s to %s %s, points out to %s",
        text_short(range->aspect).text, sunk ? "with" : "touching the receiver or",
        text_short(interval[0]).text, text_short(interval[1]).text,
        sunk ? "of its height behind the receiver" : "above it", text_short(range->distance).text);
}

static Caster draw_pose(const Recipe *recipe, Draw draw, Random *random, void *stance)
{
    Caster caster = draw_caster(recipe->row, &recipe->range, draw, random);
    *(Stance *)stance = draw_stance(recipe->row, &caster);
    return caster;
}

static ScenePoint draw_on_floor(const Recipe *recipe, Draw draw, const Caster *caster,
                                Random *random)
{
    return (ScenePoint){draw_point(caster, &recipe->range, draw, random), .normal = {0, 1, 0}};
}

static void fill_inputs(const Recipe *recipe, const void *stance, ScenePoint point, float *inputs)
{
    row_inputs(recipe->row, stance, point.position, inputs);
}

static Samples *samples(const Recipe *recipe, const TruthRequest *request, GError **error)
{
    static const Sampler sampler = {.pose_size = sizeof(Stance),
                                    .draw_pose = draw_pose,
                                    .draw_point = draw_on_floor,
                                    .keeps = draw_keeps,
                                    .fill_inputs = fill_inputs,
                                    .max_distance = INFINITY};
    return truth_collect(recipe, request, &sampler, error);
}

static Samples *awkward_in_range(const Recipe *recipe, uint64_t seed)
{
    return awkward_samples(recipe, false, seed);
}

static Samples *cases(const Recipe *recipe, const TruthRequest *request, const Genes *genes,
                      int count, GError **error)
{
    const Row *row = recipe->row;
    g_autofree Caster *casters = g_new(Caster, count);
    g_autofree ScenePoint *points = g_new0(ScenePoint, count);
    g_autoptr(Samples) samples = samples_new(count, row->signature.blob_input_count + 2);
    for (int i = 0; i < count; i++) {
        casters[i] = case_caster(row, &genes[i]);
        points[i] = (ScenePoint){case_point(&casters[i], &genes[i]), {0, 1, 0}, i};
    }
    g_autofree Stance *stances = draw_stances(row, casters, count);
    for (int i = 0; i < count; i++)
        row_inputs(row, &stances[i], points[i].position, samples_add(samples, i, 0));

    Scene scene = {.casters = casters, .caster_count = samples->count};
    g_autoptr(Truth) truth = truth_new(request, &scene, INFINITY, error);
    if (!truth)
        return NULL;
    truth_trace(truth, request->seed, points, samples->count, samples->truth);
    return g_steal_pointer(&samples);
}

static bool add_pictures(GString *page, const Model *model, Sitting *sitting, GError **error)
{
    g_autofree Portrait *portrait = portrait_make(model, sitting->seed, sitting->kept, error);
    if (!portrait)
        return false;
    card_add_study(page, model, &portrait->typical, "A typical pose");
    if (model->worst.size > 0)
        card_add_study(page, model, &portrait->worst, "Its worst pose");
    g_free(sitting->kept);
    sitting->kept = g_steal_pointer(&portrait);
    return true;
}

const Kind blob_kind = {
    .name = "blob",
    .implied = true,
    .meaning = row_input_meaning,
    .unit = "bounding radii of the caster",
    .has_reach = true,
    .keys = (const char *const[]){"shape", "pose", "range", "weights", NULL},
    .read = read_keys,
    .write = write_keys,
    .describe_range = describe_range,
    .samples = samples,
    .awkward_samples = awkward_in_range,
    .cases = cases,
    .title = "Blobs",
    .about = "One caster's occlusion on a flat receiver. Maps show the receiver from above, with x "
             "to the right and z downwards; white is open. Lengths are in the caster's bounding "
             "radii. Models run in strict half, and the maps' truth has noise of " G_STRINGIFY(
                 STUDY_NOISE) ". Ticks on an error map mark the lines that the curves follow. A "
                              "worst pose is the one that the search found, and its maps are a "
                              "close-up of the ringed point.",
    .add_legend = tile_add_legend,
    .add_pictures = add_pictures,
    .add_controls = live_add_panel,
    .add_script = live_add_script,
};
