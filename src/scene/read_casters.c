#include <string.h>

#include "scene/reader.h"

// A "shape" of "scene" places the casters of another file.
enum { PLACED_SCENE = SHAPE_MESH + 1 };

#define CASTER_KEYS "shape", "name", FRAME_KEYS, "colour", "strength", "range"
#define MAX_STRENGTH 16

static const char *const shape_keys[][4] = {
    [SHAPE_SPHERE] = {"radius"},
    [SHAPE_BOX] = {"size"},
    [SHAPE_RECTANGLE] = {"size"},
    [SHAPE_DISC] = {"radius"},
    [SHAPE_CYLINDER] = {"radius", "height"},
    [SHAPE_CONE] = {"radius", "top_radius", "height"},
    [SHAPE_CAPSULE] = {"radius", "height"},
    [SHAPE_ELLIPSOID] = {"radii"},
    [SHAPE_MESH] = {"file", "scale"},
};

static int read_kind(JsonReader *json, const cJSON *object)
{
    const char *names[PLACED_SCENE + 2] = {[PLACED_SCENE] = "scene"};
    memcpy(names, shape_names, PLACED_SCENE * sizeof *names);
    return json_choice(json, json_require(json, object, "shape"), names, SHAPE_SPHERE);
}

static double read_length(JsonReader *json, const cJSON *object, const char *key)
{
    return json_number(json, json_require(json, object, key), SCENE_LENGTHS, 1);
}

static double length_or_zero(JsonReader *json, const cJSON *value)
{
    return json_number(json, value, (JsonRange){.min = 0, .max = SCENE_LENGTHS.max}, 0);
}

static Vec3 read_cone(JsonReader *json, const cJSON *object)
{
    double bottom = length_or_zero(json, json_require(json, object, "radius"));
    double top = length_or_zero(json, json_get(object, "top_radius"));
    if (fmax(bottom, top) < SCENE_LENGTHS.min)
        json_fail(json, object, "a cone needs a \"radius\" or a \"top_radius\" above 0");
    return vec3(bottom, read_length(json, object, "height") / 2, top);
}

static Vec3 read_mesh_scale(JsonReader *json, const cJSON *value)
{
    double uniform = cJSON_IsArray(value) ? 1 : json_number(json, value, SCENE_COORDINATES, 1);
    Vec3 scale = json_vec3(json, cJSON_IsArray(value) ? value : NULL, SCENE_COORDINATES,
                           vec3(uniform, uniform, uniform));
    if (fmin(fabs(scale.x), fmin(fabs(scale.y), fabs(scale.z))) < SCENE_LENGTHS.min)
        json_fail(json, value, "a scale of 0 leaves nothing of the mesh");
    return scale;
}

static Vec3 read_extent(JsonReader *json, const cJSON *object, ShapeKind kind)
{
    double size[] = {1, 1, 1};
    switch (kind) {
    case SHAPE_MESH:
        return read_mesh_scale(json, json_get(object, "scale"));
    case SHAPE_ELLIPSOID:
        return json_vec3(json, json_require(json, object, "radii"), SCENE_LENGTHS, vec3(1, 1, 1));
    case SHAPE_BOX:
        json_numbers(json, json_require(json, object, "size"), SCENE_LENGTHS, 3, size);
        return vec3(size[0] / 2, size[1] / 2, size[2] / 2);
    case SHAPE_RECTANGLE:
        json_numbers(json, json_require(json, object, "size"), SCENE_LENGTHS, 2, size);
        return vec3(size[0] / 2, 0, size[1] / 2);
    case SHAPE_CONE:
        return read_cone(json, object);
    default:
        break;
    }
    double radius = read_length(json, object, "radius");
    if (kind == SHAPE_CYLINDER)
        return vec3(radius, read_length(json, object, "height") / 2, radius);
    if (kind == SHAPE_CAPSULE)
        return vec3(radius, length_or_zero(json, json_require(json, object, "height")) / 2, radius);
    return vec3(radius, kind == SHAPE_SPHERE ? radius : 0, radius);
}

Shape read_shape(JsonReader *json, const cJSON *object, ShapeKind kind,
                 const char *const *other_keys)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const char *const *key = shape_keys[kind]; *key; key++)
        g_ptr_array_add(keys, (void *)*key);
    for (const char *const *key = other_keys; *key; key++)
        g_ptr_array_add(keys, (void *)*key);
    g_ptr_array_add(keys, NULL);
    json_allow_keys(json, object, (const char *const *)keys->pdata);
    return (Shape){kind, read_extent(json, object, kind)};
}

// The caster with the colour, strength and range that the object gives, where it gives them.
static Caster styled(JsonReader *json, const cJSON *object, Caster caster)
{
    JsonRange strengths = {.min = 0, .max = MAX_STRENGTH};
    caster.colour = read_colour(json, object, caster.colour);
    caster.faintness =
        1 - json_number(json, json_get(object, "strength"), strengths, 1 - caster.faintness);
    caster.range = json_number(json, json_get(object, "range"), SCENE_LENGTHS, caster.range);
    return caster;
}

static Caster read_caster(SceneReader *reader, const cJSON *object, ShapeKind kind)
{
    Caster caster = {.colour = DEFAULT_ALBEDO};
    caster.shape = read_shape(reader->json, object, kind, (const char *[]){CASTER_KEYS, NULL});
    caster.name = g_strdup(read_name(reader->json, object));
    caster.frame = read_frame(reader->json, object);
    caster.mesh = kind == SHAPE_MESH ? read_mesh_file(reader, object) : NULL;
    return caster;
}

// A caster of another scene, as `frame` and `scale` place it under the name `prefix`.
static Caster placed(Caster caster, const char *prefix, const Frame *frame, double scale)
{
    caster.name = prefix && caster.name ? g_strconcat(prefix, "/", caster.name, NULL) : NULL;
    caster.shape = shape_scaled(caster.shape, scale);
    caster.range *= scale;
    caster.frame.origin = vec3_scale(caster.frame.origin, scale);
    caster.frame = frame_compose(frame, &caster.frame);
    return caster;
}

static void add_name(SceneReader *reader, const cJSON *object, const char *name, CasterRange range)
{
    if (!name)
        return;
    if (strlen(name) > SCENE_MAX_NAME)
        json_fail(reader->json, object, "a name is longer than the limit of %d bytes",
                  SCENE_MAX_NAME);
    if (!g_hash_table_insert(reader->caster_names, g_strdup(name), g_memdup2(&range, sizeof range)))
        json_fail(reader->json, object, "another caster is already named \"%s\"", name);
}

// Scales multiply, so sizes that were each within the limits may end up outside them.
static void check_size(JsonReader *json, const cJSON *object, const Caster *caster)
{
    OrientedBox box = caster_box(caster);
    double size = 2 * vec3_length(box.half), most = 4 * SCENE_LENGTHS.max;
    if (!(size >= SCENE_LENGTHS.min && size <= most && vec3_length(box.frame.origin) <= most))
        json_fail(json, object, "once scaled, a size or position is outside the limits of %g to %g",
                  SCENE_LENGTHS.min, SCENE_LENGTHS.max);
}

static void add_caster(SceneReader *reader, const cJSON *object, Caster caster, GArray *casters)
{
    add_name(reader, object, caster.name, (CasterRange){(int)casters->len, 1});
    caster = styled(reader->json, object, caster);
    g_array_append_val(casters, caster);
    if (!reader->json->error)
        check_size(reader->json, object, &caster);
    if (casters->len > SCENE_MAX_CASTERS)
        json_fail(reader->json, object, "more than the limit of %d casters", SCENE_MAX_CASTERS);
}

static void place_scene(SceneReader *reader, const cJSON *object, GArray *casters)
{
    JsonReader *json = reader->json;
    json_allow_keys(json, object, (const char *[]){"file", "scale", CASTER_KEYS, NULL});
    const char *name = read_name(json, object);
    Frame frame = read_frame(json, object);
    double scale = json_number(json, json_get(object, "scale"), SCENE_LENGTHS, 1);
    const Scene *other = read_scene_file(reader, object);
    if (!other)
        return;
    add_name(reader, object, name, (CasterRange){(int)casters->len, other->caster_count});
    for (int i = 0; i < other->caster_count && !json->error; i++)
        add_caster(reader, object, placed(other->casters[i], name, &frame, scale), casters);
}

void read_casters(SceneReader *reader, const cJSON *list)
{
    JsonReader *json = reader->json;
    GArray *casters = g_array_new(FALSE, FALSE, sizeof(Caster));
    for (const cJSON *object = json_elements(json, list); object && !json->error;
         object = object->next) {
        int kind = read_kind(json, object);
        if (kind == PLACED_SCENE)
            place_scene(reader, object, casters);
        else
            add_caster(reader, object, read_caster(reader, object, kind), casters);
    }
    reader->scene->caster_count = (int)casters->len;
    reader->scene->casters = (Caster *)g_array_free(casters, FALSE);
}
