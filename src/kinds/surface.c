// Point-and-normal models: one caster's occlusion at any point, on a surface that faces any way.
#include "model/surface.h"

#include "base/text.h"
#include "kinds/kinds.h"
#include "report/card.h"
#include "report/tile.h"
#include "verify/cases.h"
#include "verify/truth.h"

// Scored points have at least this much occlusion.
#define FAINT 0.01

static const char *meaning(const Row *row, int input)
{
    static const char *const sided[] = {
        "the point, from the centre, along the longest side",
        "the same, along the shortest",
        "the same, along the middle one",
        "the unit normal, along the longest side",
        "the same, along the shortest",
        "the same, along the middle one",
    };
    static const char *const round[] = {
        "the point's distance from the axis",
        "its place along the axis, which runs from a cone's wider end",
        "the unit normal's part away from the axis",
        "its part along the axis",
    };
    static const char *const ball[] = {
        "the point's distance from the centre",
        "the unit normal's part away from the centre",
    };
    const char *const *const by_symmetry[SYMMETRY_COUNT] = {ball, round, sided};
    int varying = input - row->signature.blob_input_count;
    if (varying < 0 && surface_extent_index(row, input) == SURFACE_MAX_DISTANCE)
        return "only what is this near occludes";
    return varying < 0 ? row_input_meaning(row, input)
                       : by_symmetry[surface_symmetry(row->shape)][varying];
}

static void read_keys(JsonReader *json, const cJSON *object, Recipe *recipe)
{
    ShapeKind shape = recipe_read_shape(json, object);
    recipe->row = surface_row(shape, json_bool(json, json_get(object, "limited"), false));
    recipe->shape = shape_names[shape];
    const cJSON *range = json_get(object, "range");
    json_allow_keys(json, range, (const char *[]){"aspect", "distance", NULL});
    recipe->range.distance = 3;
    recipe_read_number(json, range, "aspect", (JsonRange){.min = 1, .max = 1000},
                       &recipe->range.aspect);
    recipe_read_number(json, range, "distance", (JsonRange){.min = 1.5, .max = SURFACE_REACH},
                       &recipe->range.distance);
    recipe_read_weights(json, object, (const double[DRAW_COUNT]){1, 1, 0.4, 0.2, 1}, recipe);
}

static void write_keys(const Recipe *recipe, cJSON *object)
{
    cJSON_AddBoolToObject(object, "limited", surface_row_is_limited(recipe->row));
    cJSON *range = cJSON_AddObjectToObject(object, "range");
    json_add_float(range, "aspect", (float)recipe->range.aspect);
    json_add_float(range, "distance", (float)recipe->range.distance);
    recipe_write_weights(recipe, object);
}

static char *describe_range(const Recipe *recipe)
{
    return g_strdup_printf("sides in ratios up to %s:1, points out to %s, %sand any normal",
                           text_short(recipe->range.aspect).text,
                           text_short(recipe->range.distance).text,
                           surface_row_is_limited(recipe->row) ? "distances of 0.25 to 4, " : "");
}

static void order_sides(double *first, Vec3 *first_axis, double *second, Vec3 *second_axis)
{
    if (*first >= *second)
        return;
    double side = *first;
    Vec3 axis = *first_axis;
    *first = *second, *first_axis = *second_axis;
    *second = side, *second_axis = axis;
}

// The same solid, with its sides in the order that models take them.
static Caster standardised(Caster caster)
{
    Vec3 *e = &caster.shape.extent;
    Frame *f = &caster.frame;
    if (surface_symmetry(caster.shape.kind) == SYMMETRY_SIDED) {
        order_sides(&e->x, &f->x, &e->z, &f->z);
        order_sides(&e->z, &f->z, &e->y, &f->y);
        order_sides(&e->x, &f->x, &e->z, &f->z);
    } else if (e->x < e->z) {
        *e = vec3(e->z, e->y, e->x);
        f->y = vec3_scale(f->y, -1);
    }
    return caster;
}

// A limited row's truth is traced to a distance of 1, so there casters come in many sizes.
static double truth_distance(const Row *row)
{
    return surface_row_is_limited(row) ? 1 : INFINITY;
}

static Caster resized(Caster caster, double scale)
{
    caster.shape = shape_scaled(caster.shape, scale);
    caster.frame.origin = vec3_scale(caster.frame.origin, scale);
    return caster;
}

// The radius that makes a distance of 1 anything from 0.25 to 4 radii, as `t` goes from 0 to 1.
static double radius_at(const Row *row, double t)
{
    return surface_row_is_limited(row) ? pow(4, 1 - 2 * t) : 1;
}

// `pose` is a standardised caster.
static void fill_inputs(const Recipe *recipe, const void *pose, ScenePoint point, float *inputs)
{
    const Caster *caster = pose;
    const Row *row = recipe->row;
    double per_radius = 1 / shape_bounding_radius(caster->shape);
    Vec3 e = caster->shape.extent;
    for (int i = 0; i < row->signature.blob_input_count; i++)
        *inputs++ =
            (float)(per_radius * (double[]){e.x, e.y, e.z, 1}[surface_extent_index(row, i)]);
    Vec3 p = vec3_scale(frame_to_local(&caster->frame, point.position), per_radius);
    Vec3 n = frame_direction_to_local(&caster->frame, point.normal);
    double radial = fmax(hypot(p.x, p.z), 1e-9), distance = fmax(vec3_length(p), 1e-9);
    const double by_symmetry[SYMMETRY_COUNT][6] = {
        [SYMMETRY_BALL] = {distance, vec3_dot(n, p) / distance},
        [SYMMETRY_ROUND] = {radial, p.y, (n.x * p.x + n.z * p.z) / radial, n.y},
        [SYMMETRY_SIDED] = {p.x, p.y, p.z, n.x, n.y, n.z},
    };
    for (int i = 0; row->signature.inputs[row->signature.blob_input_count + i]; i++)
        inputs[i] = (float)by_symmetry[surface_symmetry(row->shape)][i];
}

static const Row *any_blob_row(ShapeKind shape, Random *random)
{
    const Row *row = NULL;
    while (!row)
        row = row_find(shape, (Pose)random_between(random, POSE_UPRIGHT, POSE_SUNK + 1));
    return row;
}

// Casters stand over a floor as for blobs, but only the handover's points lie on it: there both
// kinds of model answer, and must agree.
static Caster draw_pose(const Recipe *recipe, Draw draw, Random *random, void *pose)
{
    Caster caster = draw_caster(any_blob_row(recipe->row->shape, random), &recipe->range,
                                draw == DRAW_EXTREMES ? draw : DRAW_TYPICAL, random);
    double t =
        draw == DRAW_EXTREMES ? random_between(random, -0.6, 1) : random_between(random, 0, 1);
    caster = resized(caster, radius_at(recipe->row, t));
    *(Caster *)pose = standardised(caster);
    return caster;
}

static Vec3 any_direction(Random *random)
{
    return frame_new(vec3(0, 0, 0), random_rotation(random)).x;
}

static ScenePoint draw_anywhere(const Recipe *recipe, Draw draw, const Caster *caster,
                                Random *random)
{
    // No time is spent on points that are too far away to see it.
    double radius = shape_bounding_radius(caster->shape);
    double furthest = fmin(SURFACE_REACH, 1.2 + truth_distance(recipe->row) / radius);
    if (draw == DRAW_HANDOVER) {
        Range range = {.distance = fmin(scorecard_range.distance, furthest) * radius};
        return (ScenePoint){draw_point(caster, &range, DRAW_TYPICAL, random), .normal = {0, 1, 0}};
    }
    Vec3 from = {0, 0, 0};
    double distance = random_between(random, 0, fmin(recipe->range.distance, furthest));
    if (draw == DRAW_TAILS) {
        distance = random_log_between(random, 0.5, furthest);
    } else if (draw != DRAW_TYPICAL) {
        // From a place in the bounding box, on every scale.
        Vec3 half = caster_box(caster).half;
        from.x = half.x * random_between(random, -1, 1);
        from.y = half.y * random_between(random, -1, 1);
        from.z = half.z * random_between(random, -1, 1);
        distance = random_log_between(random, 0.01, draw == DRAW_CONTACT ? 0.7 : 3);
    }
    Vec3 local = vec3_along(from, any_direction(random), distance * radius);
    Vec3 normal = any_direction(random);
    // Floors, walls and crates mostly meet squarely.
    if (draw != DRAW_TYPICAL && random_between(random, 0, 3) < 1) {
        int axis = (int)random_between(random, 0, 3);
        normal = vec3_normalise(vec3_mul(normal, vec3(axis == 0, axis == 1, axis == 2)));
    }
    return (ScenePoint){frame_to_world(&caster->frame, local),
                        .normal = frame_direction_to_world(&caster->frame, normal)};
}

// Tails include casters below the horizon, which must leave no halo.
static bool keeps(const Caster *caster, Vec3 position, Draw draw, float occlusion)
{
    // A point that is this near a plate counts as on it, on the side that its normal faces.
    double gap = shape_distance(caster->shape, frame_to_local(&caster->frame, position));
    if (gap < 1e-5 * shape_bounding_radius(caster->shape) || draw_covers(caster, position))
        return false;
    bool is_faint = occlusion < FAINT;
    return draw == DRAW_TAILS ? is_faint
                              : draw == DRAW_EXTREMES || draw == DRAW_CONTACT || !is_faint;
}

static Samples *samples(const Recipe *recipe, const TruthRequest *request, GError **error)
{
    const Sampler sampler = {.pose_size = sizeof(Caster),
                             .draw_pose = draw_pose,
                             .draw_point = draw_anywhere,
                             .keeps = keeps,
                             .fill_inputs = fill_inputs,
                             .max_distance = truth_distance(recipe->row)};
    // These models' errors are several times a blob's, so a noisier truth serves them as well.
    TruthRequest coarser = *request;
    if (request->draw != DRAW_TAILS)
        coarser.noise = request->use == TRUTH_FOR_SCORING ? 0.0007 : 0.003;
    return truth_collect(recipe, &coarser, &sampler, error);
}

// The search's cases are those of blobs, whose pose and distance take a gene each.
enum { POSE_GENE = GENE_COUNT - 1, RADIUS_GENE = GENE_COUNT - 2 };

static const Row *turned_row(ShapeKind shape, bool sunk)
{
    const Row *row = row_find(shape, sunk ? POSE_SUNK : POSE_TILTED);
    return row ? row : row_find(shape, POSE_UPRIGHT);
}

static Setting setting_of(const Row *row, const Genes *genes)
{
    const Row *blob_row = turned_row(row->shape, genes->at[POSE_GENE] < 0.5);
    Caster caster = case_caster(blob_row, genes);
    return (Setting){blob_row, caster, case_point(&caster, genes),
                     truth_distance(row) / radius_at(row, genes->at[RADIUS_GENE])};
}

static Samples *cases(const Recipe *recipe, const TruthRequest *request, const Genes *genes,
                      int count, GError **error)
{
    g_autofree Caster *casters = g_new(Caster, count);
    g_autofree ScenePoint *points = g_new(ScenePoint, count);
    g_autoptr(Samples) samples =
        samples_new(count, (int)g_strv_length((char **)recipe->row->signature.inputs));
    for (int i = 0; i < count; i++) {
        Setting setting = setting_of(recipe->row, &genes[i]);
        double radius = radius_at(recipe->row, genes[i].at[RADIUS_GENE]);
        casters[i] = resized(setting.caster, radius);
        Caster pose = standardised(casters[i]);
        points[i] = (ScenePoint){vec3_scale(setting.point, radius), {0, 1, 0}, i};
        fill_inputs(recipe, &pose, points[i], samples_add(samples, i, 0));
    }
    Scene scene = {.casters = casters, .caster_count = samples->count};
    g_autoptr(Truth) truth = truth_new(request, &scene, truth_distance(recipe->row), error);
    if (!truth)
        return NULL;
    truth_trace(truth, request->seed, points, samples->count, samples->truth);
    return g_steal_pointer(&samples);
}

// Inside casters, on their faces, edges and axes, and out to the models' reach.
static Samples *awkward(const Recipe *recipe, uint64_t seed)
{
    enum { COUNT = 16384 };
    Samples *samples =
        samples_new(COUNT, (int)g_strv_length((char **)recipe->row->signature.inputs));
    for (int i = 0; i < COUNT; i++) {
        Random random = random_stream(~seed, i);
        Caster caster = {.shape = draw_shape(recipe->row->shape, i % 2 ? 4 : 1000, &random),
                         .frame = frame_at(vec3(0, 0, 0))};
        Vec3 half = caster_box(&caster).half;
        double at[3] = {half.x, half.y, half.z};
        for (int k = 0; k < 3; k++) {
            double far = random_log_between(&random, 1e-5, SURFACE_REACH);
            at[k] = (double[]){0, at[k], -at[k], at[k] + far, far, -far}[random_bits(&random) % 6];
        }
        Vec3 position = {at[0], at[1], at[2]};
        position = vec3_scale(position, fmin(1, SURFACE_REACH / vec3_length(position)));
        double radius = radius_at(recipe->row, random_between(&random, -2, 1.5));
        caster = standardised(resized(caster, radius));
        ScenePoint point = {vec3_scale(position, radius), any_direction(&random), 0};
        fill_inputs(recipe, &caster, point, samples_add(samples, i, 0));
    }
    return samples;
}

static bool add_study(GString *page, const Model *model, Setting setting, bool close_up,
                      uint64_t seed, const char *title, GError **error)
{
    g_autofree Study *study = g_new0(Study, 1);
    g_autofree ScenePoint *points = study_trace(setting, close_up, seed, study, error);
    if (!points)
        return false;
    double radius = isfinite(setting.max_distance) ? 1 / setting.max_distance : 1;
    Caster caster = standardised(resized(setting.caster, radius));
    g_autoptr(Samples) samples = samples_new(STUDY_PIXELS, model->formula->whole->input_count);
    for (int i = 0; i < STUDY_PIXELS; i++) {
        points[i].position = vec3_scale(points[i].position, radius);
        fill_inputs(&model->recipe, &caster, points[i], samples_add(samples, 0, 0));
    }
    memcpy(study->inputs, samples->inputs, samples->input_count * sizeof *study->inputs);
    g_autofree float *values =
        samples_evaluate(samples, model->formula, model->coefficients, PRECISION_HALF);
    memcpy(study->model, values, sizeof study->model);
    study_measure(study);
    card_add_study(page, model, study, title);
    return true;
}

static bool add_pictures(GString *page, const Model *model, Sitting *sitting, GError **error)
{
    const Row *row = model->recipe.row;
    Random random = random_stream(sitting->seed, row->shape);
    Setting typical = {turned_row(row->shape, true), .max_distance = truth_distance(row)};
    typical.caster = draw_caster(typical.row, &model->recipe.range, DRAW_TYPICAL, &random);
    return add_study(page, model, typical, false, sitting->seed, "A plane that cuts it", error) &&
           (!(model->worst.size > 0) || add_study(page, model, setting_of(row, &model->worst.genes),
                                                  true, sitting->seed, "Its worst pose", error));
}

const Kind surface_kind = {
    .name = "surface",
    .meaning = meaning,
    .unit = "bounding radii of the caster",
    .keys = (const char *const[]){"shape", "limited", "range", "weights", NULL},
    .read = read_keys,
    .write = write_keys,
    .describe_range = describe_range,
    .samples = samples,
    .awkward_samples = awkward,
    .cases = cases,
    .title = "Any surface",
    .about = "One caster's occlusion at a point with any normal, for a material's own shader. Ops "
             "include the steps from the world into the caster's frame. Each map is of a plane "
             "near the caster, with x to the right and z downwards; white is open.",
    .add_legend = tile_add_legend,
    .add_pictures = add_pictures,
};
