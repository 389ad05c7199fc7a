// The tuned family's promises beyond the scorecard, and that the trials notice a broken one.
#include "support/support.h"

#include "base/text.h"
#include "model/lock.h"
#include "verify/stress.h"

static Stress stress_of(const ModelSet *set, const char *name, ShapeKind shape, int seeds)
{
    Family family;
    Stress stress = stress_new();
    assert_true(family_find(set, name, &family, NULL));
    for (int seed = 0; seed < seeds; seed++)
        assert_true(stress_shape(&(Entrant){&family, .precision = PRECISION_HALF}, shape, 3, seed,
                                 &stress, NULL));
    return stress;
}

static void assert_within(const Finding *finding, double limit, const char *what, ShapeKind shape)
{
    if (!(fabsf(finding->value) <= limit))
        fail_msg("%s, %s: %g is over %g: %s", shape_names[shape], what, finding->value, limit,
                 finding->where);
}

// The limits hold on all the seeds of `aofit stress --seeds 8`. This is a part of that run.
TEST(the_tuned_family_holds_up_in_a_game)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    for (ShapeKind shape = 0; shape < (ShapeKind)PRIMITIVE_COUNT; shape++) {
        Stress stress = stress_of(set, "tuned", shape, 3);
        assert_within(&stress.invalid, 0, "values outside 0 to 1", shape);
        assert_within(&stress.tails, 0.001, "tails", shape);
        assert_within(&stress.topple.clear, 0.02, "toppling", shape);
        assert_within(&stress.sink.clear, 0.02, "sinking", shape);
        if (shape != SHAPE_ELLIPSOID) // it makes none of the props
            assert_within(&stress.props, 0.06, "props", shape);
    }
}

// Each was once a black seam or a bright slit.
TEST(long_thin_and_flat_props_are_right_at_contact)
{
    const struct {
        Shape shape;
        Vec3 centre;
        Quat rotation;
        Vec3 points[3];
    } props[] = {
        {{SHAPE_BOX, {10, 1.5, 0.1}},
         {0, 1.4, 0},
         quat_about(vec3(1, 0, 0), 0.07),
         {{0, 0, 0.02}, {3, 0, 0.05}, {0, 0, -0.22}}}, // a wall that leans
        {{SHAPE_BOX, {10, 0.01, 0.01}},
         {0, 0.01, 0},
         {0, 0, 0, 1},
         {{0, 0, 0.011}, {5, 0, 0.02}, {0, 0, -0.05}}}, // a rail
        {{SHAPE_CONE, {1, 0.25, 0}},
         {0, 0, 0},
         quat_about(vec3(0, 0, 1), M_PI / 2),
         {{-0.3, 0, 0}, {-0.6, 0, 0}, {-1, 0, 0}}}, // past the tip of a half-sunk cone
        {{SHAPE_BOX, {1, 0.01, 0.7}},
         {0, -0.01, 0},
         quat_about(vec3(0, 0, 1), 0.0125),
         {{-0.9, 0, 0}, {-0.5, 0, 0.3}, {0.5, 0, 0.71}}}, // a rug with one end sunk
        {{SHAPE_CAPSULE, {0.01, 1, 0.01}},
         {0, 1.01, 0},
         quat_about(vec3(0, 0, 1), 0.015),
         {{0, 0, 0}, {0.028, 0, 0}, {-0.01, 0, 0}}}, // a pole that leans
    };
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    Family family;
    assert_true(family_find(set, "tuned", &family, NULL));
    g_autoptr(Trial) trial = trial_new();
    for (size_t i = 0; i < G_N_ELEMENTS(props); i++) {
        Frame frame = frame_new(props[i].centre, props[i].rotation);
        trial_add_caster(trial, (Caster){.shape = props[i].shape, .frame = frame},
                         frame_at(vec3(0, 0, 0)));
        for (int k = 0; k < 3; k++)
            trial_add_point(trial, props[i].points[k]);
    }
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        g_autofree float *errors =
            trial_errors(trial, &(Entrant){&family, .precision = precision}, 0.001, 0, NULL);
        for (int i = 0; i < trial_size(trial); i++)
            if (!(fabsf(errors[i]) <= 0.1))
                fail_msg("prop %d, point %d, %s: off by %g", i / 3, i % 3,
                         precisions[precision].name, errors[i]);
    }
}

TEST(a_family_of_aligned_models_pops)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    assert_true(stress_of(set, "simplified", SHAPE_CAPSULE, 1).topple.clear.value > 0.05);
}

TEST(a_careless_formula_fails_the_other_trials)
{
    Source *source = source_new();
    source_add(source, "careless", "careless",
               "float occlusion(float height, float x, float z) { return 0.5 / (x * x + z * z); }");
    Recipe recipe = {.family = text_intern("careless"),
                     .kind = &blob_kind,
                     .row = row_find(SHAPE_SPHERE, POSE_UPRIGHT),
                     .range = scorecard_range};
    g_autoptr(ModelSet) set = model_set_new();
    assert_true(model_set_add(set, model_new("careless", &recipe, source, NULL), NULL));
    Stress stress = stress_of(set, "careless", SHAPE_SPHERE, 1);
    assert_true(stress.invalid.value > 0);
    assert_true(stress.not_finite > 0);
    assert_true(stress.tails.value > 0.001);
    assert_true(stress.props.value > 0.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tuned_family_holds_up_in_a_game),
        cmocka_unit_test(long_thin_and_flat_props_are_right_at_contact),
        cmocka_unit_test(a_family_of_aligned_models_pops),
        cmocka_unit_test(a_careless_formula_fails_the_other_trials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
