#include "support/support.h"

#include "base/text.h"
#include "model/lock.h"
#include "model/occlusion.h"
#include "verify/draw.h"

// How far a stance's caster reaches along a direction of the world, from the world's origin.
static double stance_reach(const Stance *stance, Vec3 direction)
{
    Vec3 d = frame_direction_to_local(&stance->frame, direction);
    Vec3 own = vec3_along(vec3_along(vec3_scale(stance->along, d.x), stance->up, d.y),
                          stance->across, d.z);
    return vec3_dot(stance->frame.origin, direction) +
           stance->radius * (stance->height * d.y + shape_reach(stance->shape, own));
}

// Convex solids are equal if they reach equally far in every direction.
static void assert_same_solid(const Stance *stance, Shape shape, const Frame *frame, Random *random)
{
    assert_near(shape_bounding_radius(stance->shape), 1, 1e-6);
    for (int i = 0; i < 20; i++) {
        Vec3 d = frame_new(vec3(0, 0, 0), random_rotation(random)).x;
        double reach =
            vec3_dot(frame->origin, d) + shape_reach(shape, frame_direction_to_local(frame, d));
        assert_near(stance_reach(stance, d), reach, 1e-6);
    }
}

TEST(a_stance_is_the_same_solid_in_standard_position)
{
    Random random = {5};
    for (int i = 0; i < 800; i++) {
        Shape shape = shape_scaled(draw_shape(i % PRIMITIVE_COUNT, 4, &random), 0.3);
        Frame frame = frame_new(vec3(5, -2, 1), random_rotation(&random));
        const Vec3 normals[] = {frame.x, frame.y, frame.z,
                                frame_new(frame.origin, random_rotation(&random)).y};
        int choice = i / PRIMITIVE_COUNT % 4;
        Vec3 normal = vec3_scale(normals[choice], random_bits(&random) % 2 ? 1 : -1);
        Plane plane = {vec3_along(frame.origin, normal, -0.4), normal};

        Stance turned = stance_turned(shape, &frame, plane, POSE_TILTED);
        assert_same_solid(&turned, shape, &frame, &random);
        if (shape_is_round(shape.kind)) {
            assert_near(turned.across.y, 0, 1e-6);
            assert_between(turned.along.y, -1e-6, 1 + 1e-6);
            assert_true(turned.shape.extent.x >= turned.shape.extent.z);
        } else {
            assert_true(turned.up.x >= 0 && turned.up.y >= 0 && turned.up.z >= 0);
        }
        if (choice < 3) {
            Stance aligned = stance_aligned(shape, &frame, plane);
            assert_same_solid(&aligned, shape, &frame, &random);
            assert_non_null(row_find(aligned.shape.kind, aligned.pose));
        }
    }
}

// Its normal's part along the hinge is just below 0, which counts as a tie.
TEST(a_stance_keeps_its_axes_square_at_a_tie)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        Frame frame = frame_new(vec3(0, 0, 0), quat_about(vec3(sign * 0.005, 0, 1), 0.0016));
        Stance stance =
            stance_turned((Shape){SHAPE_RECTANGLE, {1, 0, 1}}, &frame, FLOOR_PLANE, POSE_SUNK);
        assert_near(vec3_dot(stance.along, stance.up), 0, 1e-7);
        assert_near(vec3_dot(stance.across, stance.up), 0, 1e-7);
    }
}

TEST(a_sunk_upright_cone_is_trimmed_exactly)
{
    Frame frame = frame_at(vec3(0, 0.5, 0));
    Stance stance = stance_aligned((Shape){SHAPE_CONE, {2, 1, 1}}, &frame, FLOOR_PLANE);
    Frame trimmed = frame_at(vec3(0, 0.75, 0));
    assert_same_solid(&stance, (Shape){SHAPE_CONE, {1.75, 0.75, 1}}, &trimmed, &(Random){1});
}

TEST(the_blob_of_a_leaning_leg_stays_under_its_foot)
{
    const Shape legs[] = {{SHAPE_BOX, {0.05, 1, 0.05}}, {SHAPE_CYLINDER, {0.05, 1, 0.05}}};
    for (size_t i = 0; i < G_N_ELEMENTS(legs); i++) {
        Caster leg = draw_caster_at(legs[i], quat_about(vec3(0.6, 0, 0.8), 2 * M_PI / 180), 0);
        Vec3 foot = vec3_along(leg.frame.origin, leg.frame.y, -1);
        Stance stance = stance_aligned(leg.shape, &leg.frame, FLOOR_PLANE);
        assert_near(stance.frame.origin.x, foot.x, 1e-4); // its centre is 0.03 away
        assert_near(stance.frame.origin.z, foot.z, 1e-4);
        assert_near((stance.height - stance.shape.extent.y) * stance.radius, foot.y, 1e-5);
    }
}

// A family with a model for each row up to `last_pose`, whose occlusion is everywhere 0.5.
static ModelSet *grey_models(Pose last_pose, Family *family)
{
    ModelSet *set = model_set_new();
    for (const Row *row = rows; row < rows + ROW_COUNT; row++) {
        if (row->pose > last_pose || !g_str_equal(row->signature.function, "occlusion"))
            continue;
        Source *source = source_new();
        source_add(source, "grey", "grey", "float occlusion() { return 0.5; }");
        Recipe recipe = {.family = text_intern("grey"), .kind = &blob_kind, .row = row};
        assert_true(model_set_add(set, model_new("grey", &recipe, source, NULL), NULL));
    }
    assert_true(family_find(set, NULL, family, NULL));
    return set;
}

static Caster posed(ShapeKind kind, double degrees, double gap)
{
    Shape shape = draw_shape(kind, 1, &(Random){2});
    return draw_caster_at(shape, quat_about(vec3(0, 0, 1), degrees * M_PI / 180), gap);
}

// The placements as "box 0.50, box-tilted 0.50".
static const char *choice(const Family *family, Caster caster)
{
    Placement placements[FAMILY_MAX_PLACEMENTS];
    int count = family_place(family, caster.shape, &caster.frame, FLOOR_PLANE, placements, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s %.2f", i ? ", " : "",
                               placements[i].model->recipe.row->name, placements[i].share);
    return text_intern(text->str);
}

TEST(each_pose_takes_its_model)
{
    Family family;
    G_GNUC_UNUSED g_autoptr(ModelSet) set = grey_models(POSE_SUNK, &family);
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 90.9, 0.5)), "box 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 1.5, 0.5)), "box 0.75, box-tilted 0.25");
    // At rest, what counts is the gap that a lean opens: a cube's edge lifts 0.002 at 0.1 degrees.
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 0.09, 0)), "box 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 0.7, 0)), "box-tilted 1.00");
    Quat lean = quat_about(vec3(1, 0, 0), 0.9 * M_PI / 180);
    assert_string_equal(
        choice(&family, draw_caster_at((Shape){SHAPE_BOX, {10, 1.5, 0.1}}, lean, 0)), "box 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 30, -0.001)), "box-tilted 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 30, -0.007)), "box-sunk 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 30, -0.1)), "box-sunk 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_BOX, 0, -0.5)), "box 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_CAPSULE, 89.9, -0.004)), "capsule-lying 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_CAPSULE, 89.79, -0.0075)),
                        "capsule-lying 0.24, capsule-tilted 0.26, capsule-sunk 0.50");
    assert_string_equal(choice(&family, posed(SHAPE_SPHERE, 30, 0)), "sphere 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_DISC, 90, 0)), "disc-tilted 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_CONE, 30, -2.1)), "");
    assert_string_equal(choice(&family, posed(SHAPE_CONE, 30, 101)), "");
}

TEST(a_family_of_aligned_models_takes_the_nearest)
{
    Family family;
    G_GNUC_UNUSED g_autoptr(ModelSet) set = grey_models(POSE_LYING, &family);
    assert_string_equal(choice(&family, posed(SHAPE_CONE, 44, -0.3)), "cone 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_CONE, 46, 0)), "cone-lying 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_RECTANGLE, 80, 0)), "box 1.00");
    assert_string_equal(choice(&family, posed(SHAPE_DISC, 80, 0)), "cylinder-lying 1.00");

    family.models[row_index(row_find(SHAPE_CONE, POSE_LYING))] = NULL;
    Caster caster = posed(SHAPE_CONE, 90, 0);
    Placement placements[FAMILY_MAX_PLACEMENTS];
    g_autoptr(GError) error = NULL;
    assert_int_equal(
        family_place(&family, caster.shape, &caster.frame, FLOOR_PLANE, placements, &error), -1);
    assert_contains(error->message, "\"grey\" has no model for cone-lying");
}

TEST(casters_multiply_and_fades_keep_the_value)
{
    Family family;
    G_GNUC_UNUSED g_autoptr(ModelSet) set = grey_models(POSE_SUNK, &family);
    Caster casters[] = {posed(SHAPE_CAPSULE, 89.79, -0.0075), posed(SHAPE_SPHERE, 0, 3)};
    Scene scene = {.casters = casters, .caster_count = 2};
    const ScenePoint points[] = {
        {{3, 0, 0}, {0, 1, 0}, 0},
        {{3, 0, 0}, {0, 1, 0}, SCENE_ALL_CASTERS},
        {{0, 4, 0}, {0, 1, 0}, SCENE_ALL_CASTERS},   // inside the sphere
        {{3, -1, 0}, {0, -1, 0}, SCENE_ALL_CASTERS}, // facing away
        {{1e5, 0, 0}, {0, 1, 0}, SCENE_ALL_CASTERS}, // out of reach
        {{15.9, 0, 0}, {0, 1, 0}, 0},
        {{16.1, 0, 0}, {0, 1, 0}, 0}, // and of the shorter one that a low caster has
    };
    const float expected[] = {0.5f, 0.75f, 1, 0, 0, 0.5f, 0};
    float occlusion[G_N_ELEMENTS(points)];
    assert_true(occlusion_at_points(&family, PRECISION_HALF, &scene, points, G_N_ELEMENTS(points),
                                    occlusion, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        assert_near(occlusion[i], expected[i], expected[i] > 0 && expected[i] < 1 ? 1e-6 : 0);
}

TEST(the_built_in_lock_reads_back_to_the_same_text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ModelSet) set = lock_read_results(NULL, &error);
    assert_no_error(error);
    g_autofree char *stored = read_text(source_path("fits/generated/" LOCK_NAME));
    g_auto(LockRecord) record = {0};
    assert_true(lock_read_record(source_path("fits/generated/" LOCK_NAME), &record, NULL));
    g_autofree char *printed = lock_print((const Model *const *)set->models, set->count, &record);
    assert_true(g_str_equal(printed, stored));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stance_is_the_same_solid_in_standard_position),
        cmocka_unit_test(a_stance_keeps_its_axes_square_at_a_tie),
        cmocka_unit_test(a_sunk_upright_cone_is_trimmed_exactly),
        cmocka_unit_test(the_blob_of_a_leaning_leg_stays_under_its_foot),
        cmocka_unit_test(each_pose_takes_its_model),
        cmocka_unit_test(a_family_of_aligned_models_takes_the_nearest),
        cmocka_unit_test(casters_multiply_and_fades_keep_the_value),
        cmocka_unit_test(the_built_in_lock_reads_back_to_the_same_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
