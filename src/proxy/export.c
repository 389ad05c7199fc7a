#include "proxy/export.h"

#include "base/json.h"
#include "base/text.h"
#include "runtime/pairs.h"
#include "scene/facets.h"

// What is left of a 0 after a few rotations would only clutter a file.
static float tidy(double value, double unit)
{
    return fabs(value) < 1e-7 * unit ? 0 : (float)value;
}

static void add_floats(cJSON *object, const char *key, const float *values, int count)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(array, json_new_float(values[i]));
}

static void add_vec3(cJSON *object, const char *key, Vec3 v)
{
    add_floats(object, key, (float[]){v.x, v.y, v.z}, 3);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static BlobCaster record_of(const Proxy *proxy, int index)
{
    const Caster *caster = &proxy->casters[index];
    BlobSource source = {.shape = caster->shape, .frame = caster->frame, .strength = 1};
    BlobCaster record = pairs_caster_record(&source, vec3(0, 0, 0));
    for (int i = 0; i < 3; i++)
        record.position[i] = tidy(record.position[i], proxy->prop->radius);
    for (int i = 0; i < 4; i++)
        record.rotation[i] = tidy(record.rotation[i], 1);
    return record;
}

// A caster's name and pose, which scenes and glTF nodes write alike but for one key.
static cJSON *append_placed(cJSON *array, const Proxy *proxy, int index, const char *position_key)
{
    cJSON *object = append_object(array);
    g_autofree char *name =
        g_strdup_printf("%s%d", shape_names[proxy->casters[index].shape.kind], index + 1);
    cJSON_AddStringToObject(object, "name", name);
    BlobCaster record = record_of(proxy, index);
    add_floats(object, position_key, record.position, 3);
    if (record.rotation[0] != 0 || record.rotation[1] != 0 || record.rotation[2] != 0)
        add_floats(object, "rotation", record.rotation, 4);
    return object;
}

static void add_shape(cJSON *object, Shape shape)
{
    Vec3 e = shape.extent;
    cJSON_AddStringToObject(object, "shape", shape_names[shape.kind]);
    if (shape.kind == SHAPE_BOX)
        add_vec3(object, "size", vec3_scale(e, 2));
    if (shape.kind == SHAPE_RECTANGLE)
        add_floats(object, "size", (float[]){2 * e.x, 2 * e.z}, 2);
    if (shape.kind == SHAPE_ELLIPSOID)
        add_vec3(object, "radii", e);
    if (shape_is_round(shape.kind))
        json_add_float(object, "radius", e.x);
    if (shape.kind == SHAPE_CONE)
        json_add_float(object, "top_radius", e.z);
    if (shape.kind == SHAPE_CYLINDER || shape.kind == SHAPE_CONE || shape.kind == SHAPE_CAPSULE)
        json_add_float(object, "height", 2 * e.y);
}

char *export_scene(const Proxy *proxy)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", 1);
    cJSON *casters = cJSON_AddArrayToObject(root, "casters");
    for (int i = 0; i < proxy->caster_count; i++)
        add_shape(append_placed(casters, proxy, i, "position"), proxy->casters[i].shape);

    cJSON *floor = append_object(cJSON_AddArrayToObject(root, "receivers"));
    Vec3 p = proxy->floor.frame.origin;
    double unit = proxy->prop->radius;
    cJSON_AddStringToObject(floor, "name", "floor");
    add_vec3(floor, "position", vec3(tidy(p.x, unit), tidy(p.y, unit), tidy(p.z, unit)));
    add_floats(floor, "size", (float[]){proxy->floor.size_x, proxy->floor.size_z}, 2);
    return json_print(root);
}

// "2 Chairs (old)" gives "2_Chairs_old_", which can follow a prefix in C.
static char *code_name(const char *name)
{
    return g_strcanon(g_str_to_ascii(name, "C"), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

char *export_table(const Proxy *proxy, const char *name)
{
    g_autofree char *word = code_name(name);
    GString *text = g_string_new("// Made by aofit proxy, table version 1.\n"
                                 "// Each row has the layout of the blob pass's caster:\n//  ");
    for (const Field *field = caster_record.fields; field->name; field++)
        g_string_append_printf(text, " %s%s%s%s", field->name, *field->parts ? " " : "",
                               field->parts, field[1].name ? "," : "\n");
    g_string_append_printf(text,
                           "#ifndef AOFIT_PROXY_%s_H\n#define AOFIT_PROXY_%s_H\n\n"
                           "enum { proxy_%s_count = %d };\n\n"
                           "static const float proxy_%s[proxy_%s_count][%d] = {\n",
                           word, word, word, proxy->caster_count, word, word, caster_record.size);
    for (int i = 0; i < proxy->caster_count; i++) {
        union {
            BlobCaster record;
            float floats[FLOATS_IN(BlobCaster)];
        } row = {record_of(proxy, i)};
        g_string_append_printf(text, "    // %s\n    {", shape_names[proxy->casters[i].shape.kind]);
        for (int k = 0; k < caster_record.size; k++)
            g_string_append_printf(text, "%s%sf",
                                   k == 0  ? ""
                                   : k % 4 ? ", "
                                           : ",\n     ",
                                   text_from_float(row.floats[k]).text);
        g_string_append(text, "},\n");
    }
    g_string_append(text, "};\n\n#endif\n");
    return g_string_free(text, FALSE);
}

typedef struct {
    cJSON *accessors, *views;
    GByteArray *bytes;
} Buffer;

// Adds `count` elements of `width` numbers, 4 bytes each. `type` is as OpenGL numbers it.
static cJSON *add_accessor(Buffer *buffer, const void *data, uint32_t count, int width, int type)
{
    enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
    cJSON *accessor = append_object(buffer->accessors);
    cJSON_AddNumberToObject(accessor, "bufferView", cJSON_GetArraySize(buffer->views));
    cJSON_AddNumberToObject(accessor, "componentType", type);
    cJSON_AddNumberToObject(accessor, "count", count);
    cJSON_AddStringToObject(accessor, "type", width == 3 ? "VEC3" : "SCALAR");
    cJSON *view = append_object(buffer->views);
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", buffer->bytes->len);
    cJSON_AddNumberToObject(view, "byteLength", count * width * 4);
    cJSON_AddNumberToObject(view, "target", width == 3 ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
    g_byte_array_append(buffer->bytes, data, count * width * 4);
    return accessor;
}

static void add_mesh(cJSON *meshes, Buffer *buffer, Shape shape)
{
    enum { SIDES = 32, UNSIGNED_INT = 5125, FLOAT = 5126 };
    g_autoptr(Mesh) mesh = facets_of(shape, SIDES);
    cJSON *primitive = append_object(cJSON_AddArrayToObject(append_object(meshes), "primitives"));
    int first = cJSON_GetArraySize(buffer->accessors);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(primitive, "attributes"), "POSITION", first);
    cJSON_AddNumberToObject(primitive, "indices", first + 1);
    cJSON_AddNumberToObject(primitive, "material", 0);
    cJSON *positions = add_accessor(buffer, mesh->vertices, mesh->vertex_count, 3, FLOAT);
    add_vec3(positions, "min", mesh->low);
    add_vec3(positions, "max", mesh->high);
    add_accessor(buffer, mesh->triangles, 3 * mesh->triangle_count, 1, UNSIGNED_INT);
}

char *export_gltf(const Proxy *proxy)
{
    g_autoptr(cJSON) root = cJSON_Parse(
        "{\"asset\": {\"version\": \"2.0\", \"generator\": \"aofit proxy\"}, \"scene\": 0,"
        " \"materials\": [{\"name\": \"proxy\", \"alphaMode\": \"BLEND\", \"doubleSided\": true,"
        "  \"pbrMetallicRoughness\": {\"baseColorFactor\": [1, 0.35, 0.05, 0.5],"
        "                             \"metallicFactor\": 0}}]}");
    cJSON *shown =
        cJSON_AddArrayToObject(append_object(cJSON_AddArrayToObject(root, "scenes")), "nodes");
    cJSON *nodes = cJSON_AddArrayToObject(root, "nodes");
    cJSON *meshes = cJSON_AddArrayToObject(root, "meshes");
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Buffer buffer = {.accessors = cJSON_AddArrayToObject(root, "accessors"), .bytes = bytes};
    buffer.views = cJSON_AddArrayToObject(root, "bufferViews");
    for (int i = 0; i < proxy->caster_count; i++) {
        cJSON_AddItemToArray(shown, cJSON_CreateNumber(i));
        cJSON_AddNumberToObject(append_placed(nodes, proxy, i, "translation"), "mesh", i);
        add_mesh(meshes, &buffer, proxy->casters[i].shape);
    }
    g_autofree char *encoded = g_base64_encode(bytes->data, bytes->len);
    g_autofree char *uri = g_strconcat("data:application/octet-stream;base64,", encoded, NULL);
    cJSON *embedded = append_object(cJSON_AddArrayToObject(root, "buffers"));
    cJSON_AddNumberToObject(embedded, "byteLength", bytes->len);
    cJSON_AddStringToObject(embedded, "uri", uri);
    return json_print(root);
}
