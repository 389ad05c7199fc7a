// Scenes for tests.
#pragma once

#include "scene/read.h"
#include "support/support.h"

// JSON written with ' for ". The caller frees it.
static inline char *json_text(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

// The scene in such a text, as if it were a file in the scratch folder. It must be valid.
static inline Scene *scene_from(const char *text)
{
    g_autofree char *json = json_text(text);
    g_autoptr(GError) error = NULL;
    Scene *scene = scene_parse(scratch_path("scene.json"), json, &error);
    assert_no_error(error);
    return scene;
}

static inline const char *scratch_json(const char *name, const char *text)
{
    g_autofree char *json = json_text(text);
    return scratch_file(name, json);
}

// A cube from -1 to 1 with its faces outwards, as an OBJ file.
#define CUBE_OBJ                                                                           \
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n" \
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"

// All eight primitives, upright, tilted, sunk and overlapping, on a floor.
#define CROWD_CASTERS                                                                              \
    "{'name': 'ball', 'shape': 'sphere', 'radius': 0.4, 'position': [-1, 0.25, -1]},"              \
    "{'shape': 'box', 'size': [0.8, 0.5, 0.4], 'position': [0.1, 0.25, -1], 'rotation_deg': [0, "  \
    "20, 0]},"                                                                                     \
    "{'shape': 'rectangle', 'size': [1.2, 0.6], 'position': [1, 0.2, -0.8], 'rotation_deg': [20, " \
    "10, 40]},"                                                                                    \
    "{'shape': 'disc', 'radius': 0.5, 'position': [-1, 0.5, 0]},"                                  \
    "{'shape': 'cylinder', 'radius': 0.2, 'height': 1.4, 'position': [0, 0.3, 0], "                \
    "'rotation_deg': [70, 30, 0]},"                                                                \
    "{'shape': 'cone', 'radius': 0.1, 'top_radius': 0.4, 'height': 0.8, 'position': [1, 0.4, "     \
    "0.3]},"                                                                                       \
    "{'shape': 'capsule', 'radius': 0.2, 'height': 0.7, 'position': [-0.6, 0.3, 0.9], "            \
    "'rotation_deg': [0, 0, 50]},"                                                                 \
    "{'shape': 'ellipsoid', 'radii': [0.6, 0.15, 0.3], 'position': [0.5, 0.6, 0.7], "              \
    "'rotation_deg': [10, 40, 20]}"

#define assert_vec3(actual, x_, y_, z_) \
    assert_near(vec3_length(vec3_sub(actual, vec3(x_, y_, z_))), 0, 1e-6)
