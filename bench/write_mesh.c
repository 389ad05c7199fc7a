// Writes a scene's primitives as one binary PLY mesh, and prints how many triangles it has.
//
// Usage: write_mesh SCENE SEGMENTS MESH.ply
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "scene/read.h"
#include "support/tessellate.h"

static bool run(char **arguments, GError **error)
{
    g_autoptr(Scene) scene = scene_read(arguments[0], error);
    if (!scene)
        return false;
    int segments = (int)strtol(arguments[1], NULL, 10);
    g_autoptr(Mesh) mesh = tessellate(scene->casters, scene->caster_count, segments);
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file,
                    "ply\nformat binary_%s_endian 1.0\nelement vertex %u\n"
                    "property float x\nproperty float y\nproperty float z\nelement face %u\n"
                    "property list uchar uint vertex_indices\nend_header\n",
                    G_BYTE_ORDER == G_BIG_ENDIAN ? "big" : "little", mesh->vertex_count,
                    mesh->triangle_count);
    g_string_append_len(file, (char *)mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        g_string_append_len(g_string_append_c(file, 3), (char *)mesh->triangles[i],
                            sizeof *mesh->triangles);
    printf("%u\n", mesh->triangle_count);
    return file_write(arguments[2], file->str, file->len, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 4 && run(argv + 1, &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "usage: write_mesh SCENE SEGMENTS MESH.ply");
    return 2;
}
