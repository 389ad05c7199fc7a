#include "proxy/recognise.h"

#include "base/random.h"
#include "proxy/props.h"
#include "support/support.h"

static const Shape shapes[] = {
    {SHAPE_SPHERE, {0.7, 0.7, 0.7}},
    {SHAPE_BOX, {0.5, 0.2, 0.9}},
    {SHAPE_BOX, {1, 1, 1}},
    {SHAPE_BOX, {0.3, 1, 0.3}},
    {SHAPE_BOX, {1, 0.01, 0.6}},
    {SHAPE_RECTANGLE, {1, 0, 0.4}},
    {SHAPE_RECTANGLE, {1, 0, 1}},
    {SHAPE_DISC, {2, 0, 2}},
    {SHAPE_CYLINDER, {0.3, 1, 0.3}},
    {SHAPE_CYLINDER, {1, 0.1, 1}},
    {SHAPE_CYLINDER, {1, 0.6565, 1}}, // the same spread along every axis
    {SHAPE_CYLINDER, {0.02, 1, 0.02}},
    {SHAPE_CONE, {0.5, 0.6, 0}},
    {SHAPE_CONE, {0.4, 0.5, 0.6}},
    {SHAPE_CONE, {1, 0.1, 0}},
    {SHAPE_CAPSULE, {0.3, 0.8, 0.3}},
    {SHAPE_CAPSULE, {0.5, 0.15, 0.5}},
    {SHAPE_ELLIPSOID, {1, 0.4, 0.7}},
    {SHAPE_ELLIPSOID, {0.5, 1, 0.5}},
};

static double reach_of(Shape shape, const Frame *frame, Vec3 direction)
{
    return vec3_dot(frame->origin, direction) +
           shape_reach(shape, frame_direction_to_local(frame, direction));
}

// Convex solids are the same if they reach as far in every direction.
static void check_comes_back(Caster caster, int sides)
{
    g_autoptr(Mesh) mesh = tessellate(&caster, 1, sides);
    g_autoptr(Prop) prop = prop_new(mesh, NULL);
    Part part;
    if (!recognise(prop, &part))
        fail_msg("a %s of %g, %g, %g with %d sides was missed", shape_names[caster.shape.kind],
                 caster.shape.extent.x, caster.shape.extent.y, caster.shape.extent.z, sides);
    assert_string_equal(shape_names[part.shape.kind], shape_names[caster.shape.kind]);
    Frame frame = prop_frame_in_mesh(prop, part.frame);
    Shape shape = shape_scaled(part.shape, prop->radius);
    for (int i = 0; i < 50; i++) {
        Vec3 direction = prop_spread_direction(i, 50);
        assert_near(reach_of(shape, &frame, direction),
                    reach_of(caster.shape, &caster.frame, direction), 0.002 * prop->radius);
    }
}

TEST(every_primitive_comes_back_upright_and_lying)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        check_comes_back((Caster){.shape = shapes[i], .frame = frame_at(vec3(3, 1, -2))}, 12);
        Quat lying = quat_about(vec3(0, 0, 1), M_PI / 2);
        check_comes_back(piece(shapes[i].kind, shapes[i].extent, vec3(0, 0, 0), lying), 32);
    }
}

TEST(every_primitive_comes_back_in_any_pose_and_unit)
{
    Random random = {1};
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(shapes); i++) {
        double unit = random_log_between(&random, 1e-4, 1e4);
        Shape shape = shape_scaled(shapes[i / 3], unit);
        Frame frame = frame_new(vec3(unit, 2 * unit, 0), random_rotation(&random));
        check_comes_back((Caster){.shape = shape, .frame = frame}, (int[]){16, 24, 64}[i % 3]);
    }
}

TEST(an_odd_number_of_sides_leaves_the_axis_in_place)
{
    check_comes_back(piece(SHAPE_CYLINDER, vec3(1, 1, 1), vec3(0, 0, 0), UNTURNED), 13);
    check_comes_back(piece(SHAPE_CONE, vec3(1, 1, 0), vec3(0, 0, 0), UNTURNED), 15);
}

static bool is_recognised(const Mesh *mesh)
{
    g_autoptr(Prop) prop = prop_new(mesh, NULL);
    return recognise(prop, &(Part){0});
}

TEST(a_double_sided_plate_is_still_a_plate)
{
    const Caster sides[] = {
        piece(SHAPE_RECTANGLE, vec3(1, 0, 2), vec3(0, 0, 0), UNTURNED),
        piece(SHAPE_RECTANGLE, vec3(1, 0, 2), vec3(0, 0, 0), quat_about(vec3(1, 0, 0), M_PI))};
    g_autoptr(Mesh) mesh = tessellate(sides, 2, 4);
    assert_true(is_recognised(mesh));
}

TEST(what_is_only_nearly_a_primitive_is_not_one)
{
    Caster box = piece(SHAPE_BOX, vec3(1, 1, 1), vec3(0, 0, 0), UNTURNED);
    const Caster lidded[] = {box,
                             piece(SHAPE_BOX, vec3(1.03, 0.02, 1.03), vec3(0, 1, 0), UNTURNED)};
    g_autoptr(Mesh) chest = tessellate(lidded, 2, 4);
    assert_false(is_recognised(chest));

    g_autoptr(Mesh) open = tessellate(&box, 1, 4);
    open->triangle_count -= 4; // the top
    assert_false(is_recognised(open));

    Caster cylinder = piece(SHAPE_CYLINDER, vec3(1, 1, 1), vec3(0, 0, 0), UNTURNED);
    g_autoptr(Mesh) prism = tessellate(&cylinder, 1, 5);
    assert_false(is_recognised(prism));

    static const char *const names[] = {"stool", "bench", "lamp", "cart", "snowman", "signpost"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Mesh) mesh = props_make(names[i], 16);
        assert_false(is_recognised(mesh));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_primitive_comes_back_upright_and_lying),
        cmocka_unit_test(every_primitive_comes_back_in_any_pose_and_unit),
        cmocka_unit_test(an_odd_number_of_sides_leaves_the_axis_in_place),
        cmocka_unit_test(a_double_sided_plate_is_still_a_plate),
        cmocka_unit_test(what_is_only_nearly_a_primitive_is_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
