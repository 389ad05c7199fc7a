// What the parts of the scene reader share. Each part reads one top-level key into `scene`, and
// reports a fault through `json`.
#pragma once

#include "scene/read.h"

// The files that one call of scene_read has met, so that each is read once.
typedef struct {
    GHashTable *meshes; // by real path; `mesh_list` owns them
    GPtrArray *mesh_list;
    GHashTable *scenes; // by real path; NULL while one is being read
    int nesting;
} SceneFiles;

// The casters that a name stands for: one, or all those of a placed scene.
typedef struct {
    int first, count;
} CasterRange;

typedef struct {
    JsonReader *json;
    Scene *scene;
    SceneFiles *files;
    GHashTable *caster_names; // CasterRange by name
} SceneReader;

void read_casters(SceneReader *reader, const cJSON *list);
void read_receivers(SceneReader *reader, const cJSON *list);
void read_lights(SceneReader *reader, const cJSON *root); // and "ambient" and "background"
void read_particles(SceneReader *reader, const cJSON *list);
void read_camera(SceneReader *reader, const cJSON *object);

// An object's "name", or NULL. The JSON owns it.
const char *read_name(JsonReader *json, const cJSON *object);

// An object's "position", and its "rotation" or "rotation_deg".
#define FRAME_KEYS "position", "rotation", "rotation_deg"
Frame read_frame(JsonReader *json, const cJSON *object);

// The shape that an object's own keys give. It may also have the NULL-terminated `other_keys`.
Shape read_shape(JsonReader *json, const cJSON *object, ShapeKind kind,
                 const char *const *other_keys);

// An object's "colour", as an albedo.
#define DEFAULT_ALBEDO vec3(0.8, 0.8, 0.8)
Vec3 read_colour(JsonReader *json, const cJSON *object, Vec3 fallback);

// What an object's "file" holds, or NULL after a fault. The reader keeps it.
const Mesh *read_mesh_file(SceneReader *reader, const cJSON *object);
const Scene *read_scene_file(SceneReader *reader, const cJSON *object);
