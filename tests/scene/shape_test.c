#include "support/support.h"

#include "base/random.h"
#include "verify/draw.h"

// The three descriptions of a solid must agree: points inside lie within its reach and its bounding
// sphere, and come close to both.
TEST(reach_and_radius_bound_the_inside_tightly)
{
    const Shape solids[] = {
        {SHAPE_SPHERE, {0.7, 0.7, 0.7}},   {SHAPE_BOX, {0.5, 0.8, 0.3}},
        {SHAPE_CYLINDER, {0.4, 0.8, 0.4}}, {SHAPE_CONE, {0.3, 0.6, 0.8}},
        {SHAPE_CAPSULE, {0.4, 0.5, 0.4}},  {SHAPE_ELLIPSOID, {0.9, 0.4, 0.6}},
    };
    Random random = {7};
    for (size_t i = 0; i < G_N_ELEMENTS(solids); i++) {
        Vec3 direction = frame_new(vec3(0, 0, 0), random_rotation(&random)).y;
        double reach = 0, radius = 0;
        for (int n = 0; n < 400000; n++) {
            Vec3 point;
            point.x = random_between(&random, -1, 1);
            point.y = random_between(&random, -1, 1);
            point.z = random_between(&random, -1, 1);
            if (shape_contains(solids[i], point)) {
                reach = fmax(reach, vec3_dot(point, direction));
                radius = fmax(radius, vec3_length(point));
            }
        }
        assert_between(shape_reach(solids[i], direction) - reach, 0, 0.05);
        assert_between(shape_bounding_radius(solids[i]) - radius, 0, 0.05);
    }
}

// The distance to a convex solid is the most by which a point passes its reach in any direction.
TEST(distance_agrees_with_reach)
{
    Random random = {3};
    for (int i = 0; i < 10 * PRIMITIVE_COUNT; i++) {
        Shape shape = draw_shape(i % PRIMITIVE_COUNT, 4, &random);
        Vec3 point = vec3_scale(frame_new(vec3(0, 0, 0), random_rotation(&random)).y,
                                random_between(&random, 0, 2));
        double beyond = 0;
        for (int n = 0; n < 40000; n++) {
            Vec3 direction = frame_new(vec3(0, 0, 0), random_rotation(&random)).y;
            beyond = fmax(beyond, vec3_dot(point, direction) - shape_reach(shape, direction));
        }
        assert_between(shape_distance(shape, point) - beyond, -1e-9, 0.02);
    }
}

TEST(plates_have_no_inside)
{
    assert_false(shape_contains((Shape){SHAPE_DISC, {1, 0, 1}}, vec3(0, 0, 0)));
    assert_false(shape_contains((Shape){SHAPE_RECTANGLE, {1, 0, 1}}, vec3(0, 0, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reach_and_radius_bound_the_inside_tightly),
        cmocka_unit_test(distance_agrees_with_reach),
        cmocka_unit_test(plates_have_no_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
