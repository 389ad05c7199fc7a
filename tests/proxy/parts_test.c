// The geometry under the search: parts, their facets, clouds of points and the prop's own space.
#include "base/random.h"
#include "proxy/part.h"
#include "proxy/prop.h"
#include "proxy/props.h"
#include "scene/facets.h"
#include "support/support.h"

#define assert_vec3_near(a, b, tolerance) assert_near(vec3_length(vec3_sub(a, b)), 0, tolerance)

// It comes out right only if the surface is closed and faces outwards.
static double signed_volume(const Mesh *mesh)
{
    double volume = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 p[3];
        for (int k = 0; k < 3; k++)
            p[k] = vec3_add(mesh_vertex(mesh, mesh->triangles[i][k]), vec3(1, 2, 3));
        volume += vec3_dot(p[0], vec3_cross(p[1], p[2])) / 6;
    }
    return volume;
}

TEST(facets_enclose_their_primitive)
{
    const struct {
        Shape shape;
        double volume;
    } solids[] = {
        {{SHAPE_BOX, {1, 2, 3}}, 48},
        {{SHAPE_SPHERE, {2, 2, 2}}, M_PI * 32 / 3},
        {{SHAPE_ELLIPSOID, {1, 2, 3}}, M_PI * 8},
        {{SHAPE_CYLINDER, {2, 1, 2}}, M_PI * 8},
        {{SHAPE_CONE, {2, 3, 0}}, M_PI * 8},
        {{SHAPE_CONE, {1, 3, 2}}, M_PI * 14},
        {{SHAPE_CAPSULE, {1, 2, 1}}, M_PI * 16 / 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(solids); i++) {
        g_autoptr(Mesh) mesh = facets_of(solids[i].shape, 128);
        assert_between(signed_volume(mesh) / solids[i].volume, 0.998, 1.000001);
    }
}

TEST(a_part_survives_its_numbers_and_stays_above_the_floor)
{
    Random random = {2};
    for (int i = 0; i < 3 * PRIMITIVE_COUNT; i++) {
        OrientedBox box = {frame_new(vec3(0.1, 0.2, 0.3), random_rotation(&random)),
                           {0.2, 0.5, 0.3}};
        Part part = part_from_box(box, i / 3, i % 3, i % 3);
        double numbers[PART_MAX_NUMBERS];
        int count = part_numbers(&part, numbers);
        Part same = part_with_numbers(&part, numbers, -INFINITY);
        assert_vec3_near(same.frame.origin, part.frame.origin, 1e-12);
        assert_vec3_near(same.frame.x, part.frame.x, 1e-12);
        assert_vec3_near(same.shape.extent, part.shape.extent, 1e-12);

        for (int k = 0; k < count; k++)
            numbers[k] += random_between(&random, -0.3, 0.3);
        Part raised = part_with_numbers(&part, numbers, 2);
        Vec3 down = frame_direction_to_local(&raised.frame, vec3(0, -1, 0));
        assert_near(raised.frame.origin.y - shape_reach(raised.shape, down), 2, 1e-12);
        if (part.turn != TURN_ANY)
            assert_near(raised.frame.y.y, part.frame.y.y, 1e-12);
    }
}

TEST(a_cut_parts_a_lamp_from_its_pole)
{
    const Caster pieces[] = {piece(SHAPE_BOX, vec3(0.1, 1, 0.1), vec3(0, -0.2, 0), UNTURNED),
                             piece(SHAPE_BOX, vec3(0.6, 0.2, 0.6), vec3(0, 1, 0), UNTURNED)};
    g_autoptr(Mesh) mesh = tessellate(pieces, 2, 4);
    g_autoptr(Prop) prop = prop_new(mesh, NULL);
    Frame axes = frame_at(vec3(0, 0, 0));
    Cloud halves[2];
    assert_true(cloud_cut(prop->surface, &axes, 1, halves) > 0);
    for (int i = 0; i < 2; i++)
        assert_vec3_near(vec3_scale(cloud_box(halves[i], &axes).half, prop->radius),
                         pieces[i].shape.extent, 0.02);
}

TEST(the_prop_turns_to_its_sides_wherever_it_is)
{
    Caster plank =
        piece(SHAPE_BOX, vec3(40, 30, 120), vec3(1000, 50, 0), quat_about(vec3(0, 1, 0), 0.5));
    g_autoptr(Mesh) mesh = tessellate(&plank, 1, 4);
    g_autoptr(Prop) prop = prop_new(mesh, NULL);
    assert_near(prop->radius, 130, 1e-3);
    assert_vec3_near(prop->frame.x, plank.frame.x, 1e-3);

    Receiver floor = prop_receiver(prop, vec3(0, 1, 0), 0.5, 1);
    assert_vec3_near(prop_frame_in_mesh(prop, floor.frame).origin, vec3(1000, 20 - 65, 0), 1e-3);
    assert_vec3_near(caster_vertex(&prop->caster, mesh->triangles[0][0]), prop->corners.points[0],
                     1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facets_enclose_their_primitive),
        cmocka_unit_test(a_part_survives_its_numbers_and_stays_above_the_floor),
        cmocka_unit_test(a_cut_parts_a_lamp_from_its_pole),
        cmocka_unit_test(the_prop_turns_to_its_sides_wherever_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
