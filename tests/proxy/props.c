#include "proxy/props.h"

#include "proxy/facets.h"

Caster piece(ShapeKind kind, Vec3 extent, Vec3 position, Quat turn)
{
    return (Caster){.shape = {kind, extent}, .frame = frame_new(position, turn)};
}

Mesh *props_join(const Caster *pieces, int count, int sides)
{
    Mesh *mesh = g_new0(Mesh, 1);
    for (int p = 0; p < count; p++) {
        g_autoptr(Mesh) facets = facets_of(pieces[p].shape, sides);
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
            Vec3 v = frame_to_world(&pieces[p].frame, mesh_vertex(facets, i));
            float *vertex = mesh->vertices[mesh->vertex_count++];
            vertex[0] = v.x;
            vertex[1] = v.y;
            vertex[2] = v.z;
        }
    }
    mesh_measure(mesh);
    return mesh;
}

const char *const prop_names[] = {"stool", "bench", "lamp", "cart", "snowman", "signpost", NULL};

// With `fourfold`, a piece comes four times, mirrored in X and Z.
static const struct {
    const char *prop;
    Shape shape;
    Vec3 position;
    double pitch; // in degrees, about X
    bool fourfold;
} kit[] = {
    {"stool", {SHAPE_CYLINDER, {0.38, 0.06, 0.38}}, {0, 0.52, 0}, 0, false},
    {"stool", {SHAPE_CONE, {0.05, 0.23, 0.07}}, {0.22, 0.23, 0.22}, 0, true},
    {"bench", {SHAPE_BOX, {0.9, 0.04, 0.25}}, {0, 0.44, 0}, 0, false},
    {"bench", {SHAPE_BOX, {0.9, 0.2, 0.03}}, {0, 0.72, -0.28}, -12, false},
    {"bench", {SHAPE_BOX, {0.04, 0.2, 0.04}}, {0.8, 0.2, 0.18}, 0, true},
    {"lamp", {SHAPE_CYLINDER, {0.25, 0.03, 0.25}}, {0, 0.03, 0}, 0, false},
    {"lamp", {SHAPE_CYLINDER, {0.03, 0.5, 0.03}}, {0, 0.56, 0}, 0, false},
    {"lamp", {SHAPE_CONE, {0.36, 0.2, 0.2}}, {0, 1.26, 0}, 0, false},
    {"cart", {SHAPE_BOX, {0.8, 0.25, 0.42}}, {0, 0.6, 0}, 0, false},
    {"cart", {SHAPE_BOX, {0.4, 0.2, 0.38}}, {-0.2, 1.05, 0}, 0, false},
    {"cart", {SHAPE_CYLINDER, {0.28, 0.08, 0.28}}, {0.5, 0.28, 0.5}, 90, true},
    {"snowman", {SHAPE_ELLIPSOID, {0.5, 0.42, 0.5}}, {0, 0.42, 0}, 0, false},
    {"snowman", {SHAPE_SPHERE, {0.34, 0.34, 0.34}}, {0, 1.05, 0}, 0, false},
    {"snowman", {SHAPE_SPHERE, {0.22, 0.22, 0.22}}, {0, 1.52, 0}, 0, false},
    {"snowman", {SHAPE_CAPSULE, {0.03, 0.65, 0.03}}, {0, 1.15, 0}, 80, false},
    {"signpost", {SHAPE_BOX, {0.05, 0.8, 0.05}}, {0, 0.8, 0}, 0, false},
    {"signpost", {SHAPE_RECTANGLE, {0.45, 0, 0.15}}, {0.2, 1.35, 0.06}, 90, false},
};

Mesh *props_make(const char *name, int sides)
{
    Caster pieces[4 * G_N_ELEMENTS(kit)];
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kit); i++) {
        int copies = !g_str_equal(kit[i].prop, name) ? 0 : kit[i].fourfold ? 4 : 1;
        for (int copy = 0; copy < copies; copy++)
            pieces[count++] =
                piece(kit[i].shape.kind, kit[i].shape.extent,
                      vec3_mul(kit[i].position, vec3(copy & 1 ? -1 : 1, 1, copy & 2 ? -1 : 1)),
                      quat_about(vec3(1, 0, 0), kit[i].pitch * M_PI / 180));
    }
    return props_join(pieces, count, sides);
}

char *props_as_obj(const Mesh *mesh)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        g_string_append_printf(text, "v %.9g %.9g %.9g\n", mesh->vertices[i][0],
                               mesh->vertices[i][1], mesh->vertices[i][2]);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        g_string_append_printf(text, "f %u %u %u\n", mesh->triangles[i][0] + 1,
                               mesh->triangles[i][1] + 1, mesh->triangles[i][2] + 1);
    return g_string_free(text, FALSE);
}
