// The tuned family's largest error, by search and at the cases that a search seldom meets.
#include "support/support.h"

#include "model/lock.h"
#include "verify/cases.h"
#include "verify/hunt.h"

#define LARGEST 0.25

// A small part of `aofit stress --seeds 8`.
TEST(a_search_finds_nothing_over_the_floors)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    Family family;
    assert_true(family_find(set, "tuned", &family, NULL));
    for (const Row *row = rows; row < rows + ROW_COUNT; row++) {
        if (!family.models[row_index(row)])
            continue;
        Quarry quarry;
        Hunt hunt = {{&family, .precision = PRECISION_HALF}, .row = row};
        assert_true(hunt_run(&hunt, 64, 0, &quarry, NULL));
        g_autofree char *where = hunt_describe(&quarry);
        if (!(fabsf(quarry.error) <= LARGEST && quarry.miss_rate <= 0.001))
            fail_msg("%s: off by %g, %s; misses %g", row->name, quarry.error, where,
                     quarry.miss_rate);
    }
}

static Quat tipped(double degrees)
{
    return quat_about(vec3(0, 0, 1), degrees * M_PI / 180);
}

// Each is seen from the origin.
TEST(rims_tips_and_waterlines_are_within_the_floor_in_every_precision)
{
    const struct {
        const char *name;
        Shape shape;
        Vec3 centre;
        Quat rotation;
    } cases[] = {
        {"under a cone's small end",
         {SHAPE_CONE, {0.867, 0.498, 0.111}},
         {0.02, 0.4967, 0},
         tipped(170)},
        {"over a flat cone's sunk rim",
         {SHAPE_CONE, {0.7173, 0.01, 1}},
         {0.9896, 0.13377, -0.028},
         tipped(8.388)},
        {"at the waterline of a cone that leans",
         {SHAPE_CONE, {0.9393, 0.3432, 0}},
         {0.4155, 0.1431, 0.5156},
         tipped(0.628)},
        {"under the lip of a sunk dish", {SHAPE_CONE, {0.49, 0.01, 1}}, {1, -0.008, 0}, tipped(0)},
        {"under the high side of a pole's foot",
         {SHAPE_CYLINDER, {0.01, 1, 0.01}},
         {-0.04368, 1.00108, -0.00642},
         tipped(2.072)},
        {"in the plane of a disc that dips",
         {SHAPE_DISC, {1, 0, 1}},
         {0.85137, 0.5227, 0.06},
         tipped(31.6)},
        {"past the end of a sunk strip",
         {SHAPE_RECTANGLE, {0.01, 0, 1}},
         {0.0068, 0, 1.002},
         tipped(12)},
    };
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    Family family;
    assert_true(family_find(set, "tuned", &family, NULL));
    g_autoptr(Trial) trial = trial_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Caster caster = {.shape = cases[i].shape,
                         .frame = frame_new(cases[i].centre, cases[i].rotation)};
        trial_add_caster(trial, caster, frame_at(vec3(0, 0, 0)));
        trial_add_point(trial, vec3(0, 0, 0));
    }
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        g_autofree float *errors =
            trial_errors(trial, &(Entrant){&family, .precision = precision}, 0.002, 0, NULL);
        for (int i = 0; i < trial_size(trial); i++)
            if (!(fabsf(errors[i]) <= LARGEST))
                fail_msg("%s, in %s: off by %g", cases[i].name, precisions[precision].name,
                         errors[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_nothing_over_the_floors),
        cmocka_unit_test(rims_tips_and_waterlines_are_within_the_floor_in_every_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
