#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/reader.h"

const char *read_name(JsonReader *json, const cJSON *object)
{
    const cJSON *value = json_get(object, "name");
    const char *name = json_string(json, value, NULL);
    if (name && (!*name || strlen(name) > SCENE_MAX_NAME))
        json_fail(json, value, "expected a name of 1 to %d bytes", SCENE_MAX_NAME);
    return name;
}

static Quat read_quaternion(JsonReader *json, const cJSON *value)
{
    double q[] = {0, 0, 0, 1};
    json_numbers(json, value, SCENE_COORDINATES, 4, q);
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length > 1e-6)
        return (Quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    json_fail(json, value, "a quaternion of length 0 is no rotation; [0, 0, 0, 1] turns nothing");
    return (Quat){0, 0, 0, 1};
}

static Quat read_euler_angles(JsonReader *json, const cJSON *value)
{
    Vec3 a = vec3_scale(json_vec3(json, value, SCENE_COORDINATES, vec3(0, 0, 0)), M_PI / 180);
    return quat_mul(quat_about(vec3(0, 0, 1), a.z),
                    quat_mul(quat_about(vec3(0, 1, 0), a.y), quat_about(vec3(1, 0, 0), a.x)));
}

Frame read_frame(JsonReader *json, const cJSON *object)
{
    const cJSON *quaternion = json_get(object, "rotation");
    const cJSON *angles = json_get(object, "rotation_deg");
    if (quaternion && angles)
        json_fail(json, object, "give \"rotation\" or \"rotation_deg\", not both");
    Vec3 position = json_vec3(json, json_get(object, "position"), SCENE_COORDINATES, vec3(0, 0, 0));
    return frame_new(position,
                     angles ? read_euler_angles(json, angles) : read_quaternion(json, quaternion));
}

static Scene *read_scene(JsonReader *json, SceneFiles *files, GError **error)
{
    static const char *const keys[] = {"$schema",   "version", "casters",    "receivers", "lights",
                                       "particles", "ambient", "background", "camera",    NULL};
    g_autoptr(Scene) scene = g_new0(Scene, 1);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    SceneReader reader = {json, scene, files, names};
    json_version(json, 1);
    json_allow_keys(json, json->root, keys);
    read_casters(&reader, json_get(json->root, "casters"));
    read_receivers(&reader, json_get(json->root, "receivers"));
    read_lights(&reader, json->root);
    read_particles(&reader, json_get(json->root, "particles"));
    read_camera(&reader, json_get(json->root, "camera"));
    return json_check(json, error) ? g_steal_pointer(&scene) : NULL;
}

static JsonReader *open_scene(const char *path)
{
    return json_open(path, (size_t)SCENE_MAX_FILE_MIB << 20);
}

// One name for a file however it is reached. The caller frees it.
static char *identity_of(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

// The path in an object's "file", or NULL after a fault. The caller frees it.
static char *read_path(JsonReader *json, const cJSON *object)
{
    g_autofree char *written = g_strdup(json_string(json, json_require(json, object, "file"), ""));
    return json->error ? NULL : file_beside(json->path, g_strdelimit(written, "\\", '/'));
}

const Mesh *read_mesh_file(SceneReader *reader, const cJSON *object)
{
    g_autofree char *path = read_path(reader->json, object);
    if (!path)
        return NULL;
    g_autofree char *identity = identity_of(path);
    Mesh *mesh = g_hash_table_lookup(reader->files->meshes, identity);
    if (mesh)
        return mesh;
    g_autoptr(GError) error = NULL;
    mesh = mesh_read(path, &error);
    if (!mesh) {
        json_fail(reader->json, json_get(object, "file"), "%s", error->message);
        return NULL;
    }
    g_hash_table_insert(reader->files->meshes, g_steal_pointer(&identity), mesh);
    g_ptr_array_add(reader->files->mesh_list, mesh);
    return mesh;
}

static const Scene *find_scene(SceneFiles *files, const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);
    Scene *scene = g_hash_table_lookup(files->scenes, identity);
    if (scene)
        return scene;
    if (g_hash_table_contains(files->scenes, identity)) {
        fail_input(error, "%s would be placed inside itself", path);
        return NULL;
    }
    if (files->nesting == SCENE_MAX_NESTING) {
        fail_input(error, "scenes nest deeper than the limit of %d", SCENE_MAX_NESTING);
        return NULL;
    }
    g_hash_table_insert(files->scenes, g_strdup(identity), NULL);
    g_autoptr(JsonReader) json = open_scene(path);
    files->nesting++;
    scene = read_scene(json, files, error);
    files->nesting--;
    g_hash_table_insert(files->scenes, g_steal_pointer(&identity), scene);
    return scene;
}

const Scene *read_scene_file(SceneReader *reader, const cJSON *object)
{
    g_autofree char *path = read_path(reader->json, object);
    g_autoptr(GError) error = NULL;
    const Scene *scene = path ? find_scene(reader->files, path, &error) : NULL;
    if (error)
        json_fail(reader->json, json_get(object, "file"), "%s", error->message);
    return scene;
}

static Scene *read_top_scene(JsonReader *json, GError **error)
{
    g_autoptr(GHashTable) meshes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) mesh_list = g_ptr_array_new_with_free_func((GDestroyNotify)mesh_free);
    g_autoptr(GHashTable) scenes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)scene_free);
    g_hash_table_insert(scenes, identity_of(json->path), NULL);
    Scene *scene = read_scene(json, &(SceneFiles){meshes, mesh_list, scenes, 0}, error);
    if (scene)
        scene->meshes = g_steal_pointer(&mesh_list);
    return scene;
}

Scene *scene_read(const char *path, GError **error)
{
    g_autoptr(JsonReader) json = open_scene(path);
    return read_top_scene(json, error);
}

Scene *scene_parse(const char *path, const char *text, GError **error)
{
    g_autoptr(JsonReader) json = json_parse(path, text);
    return read_top_scene(json, error);
}
