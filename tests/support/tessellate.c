#include "support/tessellate.h"

#include "scene/facets.h"

Mesh *tessellate(const Caster *casters, int count, int segments)
{
    Mesh *mesh = g_new0(Mesh, 1);
    for (int p = 0; p < count; p++) {
        g_autoptr(Mesh) facets = facets_of(casters[p].shape, segments);
        mesh->vertices = g_realloc_n(mesh->vertices, mesh->vertex_count + facets->vertex_count,
                                     sizeof *mesh->vertices);
        mesh->triangles =
            g_realloc_n(mesh->triangles, mesh->triangle_count + facets->triangle_count,
                        sizeof *mesh->triangles);
        for (uint32_t i = 0; i < facets->triangle_count; i++, mesh->triangle_count++)
            for (int k = 0; k < 3; k++)
                mesh->triangles[mesh->triangle_count][k] =
                    mesh->vertex_count + facets->triangles[i][k];
        for (uint32_t i = 0; i < facets->vertex_count; i++) {
            Vec3 v = frame_to_world(&casters[p].frame, mesh_vertex(facets, i));
            float *vertex = mesh->vertices[mesh->vertex_count++];
            vertex[0] = v.x;
            vertex[1] = v.y;
            vertex[2] = v.z;
        }
    }
    mesh_measure(mesh);
    return mesh;
}
