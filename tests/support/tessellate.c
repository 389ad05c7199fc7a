#include "support/tessellate.h"

typedef struct {
    GArray *vertices, *triangles;
} Builder;

static void add_vertex(Builder *builder, Vec3 p)
{
    const float vertex[] = {p.x, p.y, p.z};
    g_array_append_vals(builder->vertices, vertex, 1);
}

// Leaves out a triangle with two corners in one place, as there are at a pole.
static void add_triangle(Builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t triangle[] = {a, b, c};
    float(*vertices)[3] = (float(*)[3])builder->vertices->data;
    for (int i = 0; i < 3; i++) {
        const float *p = vertices[triangle[i]], *q = vertices[triangle[(i + 1) % 3]];
        if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2])
            return;
    }
    g_array_append_vals(builder->triangles, triangle, 1);
}

// Every primitive is a stack of rings. Each is given as its x radius, its height and its z radius.
static GArray *rings_of(Shape shape, int segments)
{
    GArray *rings = g_array_new(FALSE, FALSE, sizeof(Vec3));
    Vec3 e = shape.extent;
    if (shape.kind == SHAPE_SPHERE || shape.kind == SHAPE_ELLIPSOID ||
        shape.kind == SHAPE_CAPSULE) {
        double gap = shape.kind == SHAPE_CAPSULE ? e.y : 0;
        double radius = shape.kind == SHAPE_CAPSULE ? e.x : e.y;
        for (int side = -1; side <= 1; side += 2) {
            for (int i = 0; i <= segments / 4; i++) {
                double angle = 2 * M_PI * (side < 0 ? i : segments / 4.0 - i) / segments;
                Vec3 ring =
                    vec3(e.x * sin(angle), side * (gap + radius * cos(angle)), e.z * sin(angle));
                g_array_append_val(rings, ring);
            }
        }
        return rings;
    }
    bool cone = shape.kind == SHAPE_CONE;
    const Vec3 stack[] = {vec3(0, -e.y, 0), vec3(e.x, -e.y, cone ? e.x : e.z),
                          vec3(cone ? e.z : e.x, e.y, e.z), vec3(0, e.y, 0)};
    bool plate = e.y == 0;
    return g_array_append_vals(rings, plate ? stack + 2 : stack, plate ? 2 : 4);
}

static void add_primitive(Builder *builder, const Caster *caster, int segments)
{
    g_autoptr(GArray) rings = rings_of(caster->shape, segments);
    bool square = caster->shape.kind == SHAPE_BOX || caster->shape.kind == SHAPE_RECTANGLE;
    uint32_t sides = square ? 4 : segments, first = builder->vertices->len;
    for (guint i = 0; i < rings->len * sides; i++) {
        double angle = 2 * M_PI * (i % sides + (square ? 0.5 : 0)) / sides,
               reach = square ? M_SQRT2 : 1;
        Vec3 unit = vec3(reach * cos(angle), 1, reach * sin(angle));
        add_vertex(builder, frame_to_world(&caster->frame,
                                           vec3_mul(unit, g_array_index(rings, Vec3, i / sides))));
    }
    for (guint i = 0; i < (rings->len - 1) * sides; i++) {
        uint32_t here = first + i, next = first + i - i % sides + (i + 1) % sides;
        add_triangle(builder, here, here + sides, next);
        add_triangle(builder, next, here + sides, next + sides);
    }
}

Mesh *tessellate(const Caster *casters, int count, int segments)
{
    Builder builder = {g_array_new(FALSE, FALSE, sizeof(float[3])),
                       g_array_new(FALSE, FALSE, sizeof(uint32_t[3]))};
    for (int i = 0; i < count; i++)
        add_primitive(&builder, &casters[i], segments);
    Mesh *mesh = g_new(Mesh, 1);
    mesh->vertex_count = builder.vertices->len;
    mesh->triangle_count = builder.triangles->len;
    mesh->vertices = (float(*)[3])g_array_free(builder.vertices, FALSE);
    mesh->triangles = (uint32_t(*)[3])g_array_free(builder.triangles, FALSE);
    mesh_measure(mesh);
    return mesh;
}
