#include "model/recipe.h"

#include "base/text.h"

const Range scorecard_range = {
    .aspect = 4, .gap = {0.02, 2}, .sunk = {0.05, 0.6}, .distance = 6, .optical_depth = {0.25, 4}};

const char *const draw_names[] = {"typical", "tails", "extremes", "contact", "handover", NULL};

static const double default_weights[DRAW_COUNT] = {1, 1, 0.25, 0.25, 0};

static const char *read_family(JsonReader *json, const cJSON *value)
{
    const char *family = json_string(json, value, "custom");
    if (!text_is_code_name(family, false))
        json_fail(json, value,
                  "a family's name goes into code, so it must be up to 32 lower-case "
                  "letters, digits and single underscores, starting with a letter");
    return text_intern(family);
}

static void refuse(JsonReader *json, const cJSON *object, const char *key, const char *cause)
{
    if (json_get(object, key))
        json_fail(json, json_get(object, key), "%s", cause);
}

static const Row *read_row(JsonReader *json, const cJSON *object)
{
    const cJSON *shape_value = json_require(json, object, "shape");
    const cJSON *pose_value = json_get(object, "pose");
    if (g_str_equal(json_string(json, shape_value, ""), shape_names[SHAPE_MESH]))
        json_fail(json, shape_value, "a mesh has no model; aofit proxy finds primitives for it");
    int shape = json_choice(json, shape_value, row_shape_names, SHAPE_SPHERE);
    if (shape == PRIMITIVE_COUNT) {
        refuse(json, object, "pose", "a puff has no pose");
        refuse(json, object, "weights", "a puff has only one kind of sample");
        const cJSON *density = json_get(object, "density");
        return row_for_puff(json_choice(json, density, density_names, DENSITY_FALLING));
    }
    refuse(json, object, "density", "only a puff has a density");
    Pose pose = json_choice(json, pose_value, pose_names, POSE_UPRIGHT);
    const Row *row = row_find(shape, pose);
    if (!row)
        json_fail(json, pose_value, "a %s has no pose \"%s\"", shape_names[shape],
                  pose_names[pose]);
    return row ? row : rows;
}

// Recipes hold floats, so that one read back from a lock file equals the one written.
static double read_float(JsonReader *json, const cJSON *object, const char *key, JsonRange range,
                         double fallback)
{
    return (float)json_number(json, json_get(object, key), range, fallback);
}

static void read_interval(JsonReader *json, const cJSON *value, JsonRange range, double *interval)
{
    json_numbers(json, value, range, 2, interval);
    if (interval[0] > interval[1])
        json_fail(json, value, "the lower end must come first");
    interval[0] = (float)interval[0];
    interval[1] = (float)interval[1];
}

static Range read_range(JsonReader *json, const cJSON *object)
{
    json_allow_keys(json, object, (const char *[]){"aspect", "gap", "sunk", "distance", NULL});
    Range range = scorecard_range;
    range.aspect =
        read_float(json, object, "aspect", (JsonRange){.min = 1, .max = 1000}, range.aspect);
    range.distance =
        read_float(json, object, "distance", (JsonRange){.min = 0.1, .max = 50}, range.distance);
    read_interval(json, json_get(object, "gap"), (JsonRange){.min = 1e-4, .max = 50}, range.gap);
    read_interval(json, json_get(object, "sunk"), (JsonRange){.min = 0, .max = 1}, range.sunk);
    return range;
}

static Range read_puff_range(JsonReader *json, const cJSON *object)
{
    json_allow_keys(json, object, (const char *[]){"optical_depth", NULL});
    Range range = scorecard_range;
    read_interval(json, json_get(object, "optical_depth"), (JsonRange){.min = 1e-3, .max = 1e3},
                  range.optical_depth);
    return range;
}

Recipe recipe_read(JsonReader *json, const cJSON *object, const char *const *other_keys)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    g_strv_builder_addv(keys, (const char *[]){"family", "shape", "pose", "density", "range",
                                               "weights", "max_ops", "max_rmse", "max_p99", NULL});
    g_strv_builder_addv(keys, (const char **)other_keys);
    g_auto(GStrv) known = g_strv_builder_end(keys);
    json_allow_keys(json, object, (const char *const *)known);

    Recipe recipe = {.family = read_family(json, json_get(object, "family"))};
    recipe.row = read_row(json, object);
    recipe.range =
        (recipe.row->is_puff ? read_puff_range : read_range)(json, json_get(object, "range"));
    const cJSON *weights = json_get(object, "weights");
    json_allow_keys(json, weights, draw_names);
    for (Draw draw = 0; draw < DRAW_COUNT; draw++)
        recipe.weights[draw] =
            read_float(json, weights, draw_names[draw],
                       (JsonRange){0, 1000, .above_min = draw == DRAW_TYPICAL},
                       recipe.row->is_puff ? draw == DRAW_TYPICAL : default_weights[draw]);

    const JsonRange error = {0, 1, .above_min = true};
    recipe.max_ops =
        (int)json_number(json, json_get(object, "max_ops"), (JsonRange){1, 1e5, .whole = true}, 0);
    recipe.max_rmse = read_float(json, object, "max_rmse", error, 0);
    recipe.max_p99 = read_float(json, object, "max_p99", error, 0);
    return recipe;
}

static void write_interval(cJSON *object, const char *key, const double *interval)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    cJSON_AddItemToArray(array, json_new_float((float)interval[0]));
    cJSON_AddItemToArray(array, json_new_float((float)interval[1]));
}

static void write_poses(const Recipe *recipe, cJSON *object)
{
    cJSON_AddStringToObject(object, "pose", pose_names[recipe->row->pose]);

    cJSON *range = cJSON_AddObjectToObject(object, "range");
    json_add_float(range, "aspect", (float)recipe->range.aspect);
    write_interval(range, "gap", recipe->range.gap);
    write_interval(range, "sunk", recipe->range.sunk);
    json_add_float(range, "distance", (float)recipe->range.distance);
    cJSON *weights = cJSON_AddObjectToObject(object, "weights");
    for (Draw draw = 0; draw < DRAW_COUNT; draw++)
        json_add_float(weights, draw_names[draw], (float)recipe->weights[draw]);
}

static void write_puff(const Recipe *recipe, cJSON *object)
{
    cJSON_AddStringToObject(object, "density", density_names[recipe->row->density]);
    write_interval(cJSON_AddObjectToObject(object, "range"), "optical_depth",
                   recipe->range.optical_depth);
}

void recipe_write(const Recipe *recipe, cJSON *object)
{
    cJSON_AddStringToObject(object, "family", recipe->family);
    cJSON_AddStringToObject(object, "shape", row_shape_name(recipe->row));
    (recipe->row->is_puff ? write_puff : write_poses)(recipe, object);
    if (recipe->max_ops)
        cJSON_AddNumberToObject(object, "max_ops", recipe->max_ops);
    if (recipe->max_rmse)
        json_add_float(object, "max_rmse", (float)recipe->max_rmse);
    if (recipe->max_p99)
        json_add_float(object, "max_p99", (float)recipe->max_p99);
}
