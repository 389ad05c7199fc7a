// The search: that it finds planted faults which sampling misses, and all that is built on it.
#include "support/fits.h"

#include <string.h>

#include "model/lock.h"
#include "verify/cases.h"
#include "verify/search.h"

// A broad low hill, and a high one that no random case is likely to come near the top of.
static bool two_hills(const void *subject G_GNUC_UNUSED, const Brood *brood, float *sizes,
                      GError **error G_GNUC_UNUSED)
{
    for (int i = 0; i < brood->count; i++) {
        const float *at = brood->genes[i].at;
        float narrow = fabsf(at[0] - 0.9f) + fabsf(at[1] - 0.2f) + fabsf(at[2] - 1) + at[3];
        sizes[i] = fmaxf(0.3f * (1 - at[0]), 1 / (1 + 8 * narrow));
    }
    return true;
}

TEST(the_optimiser_climbs_the_highest_peak)
{
    for (int seed = 0; seed < 8; seed++) {
        g_autoptr(GArray) peaks = search_run(two_hills, NULL, 128, seed, NULL);
        assert_int_equal(peaks->len, 128);
        assert_between(g_array_index(peaks, Peak, 0).size, 0.98, 1);
    }
}

TEST(cases_span_the_promised_range_and_no_more)
{
    for (const Row *row = rows; row < rows + ROW_COUNT; row++) {
        Random random = random_stream(1, row_index(row));
        double deepest = -1, thinnest = 1;
        for (int i = 0; i < 300; i++) {
            Genes genes = genes_random(&random);
            Caster caster = case_caster(row, &genes);
            Bearing bearing = stance_bearing(caster.shape, &caster.frame, FLOOR_PLANE);
            assert_near(shape_bounding_radius(caster.shape), 1, 1e-9);
            assert_near(case_point(&caster, &genes).y, 0, 0);
            deepest = fmax(deepest, -bearing.bottom / (bearing.top - bearing.bottom + 1e-9));
            Vec3 e = caster.shape.extent;
            thinnest = fmin(thinnest, e.y / fmax(e.x, e.z));
        }
        if (row->pose == POSE_SUNK)
            assert_near(deepest, CASE_SUNK, 1e-3);
        else
            assert_between(deepest, -INFINITY, 1e-3);
        const ShapeTraits *traits = shape_traits(row->shape);
        if (!traits->flat && !traits->isotropic)
            assert_between(thinnest, 0.999 / CASE_ASPECT, 2 / CASE_ASPECT);
    }
}

TEST(every_point_is_clear_and_many_hug_a_sunk_caster)
{
    enum { COUNT = 400 };
    Random random = random_stream(1, 0);
    int hugging = 0;
    for (int i = 0; i < COUNT; i++) {
        Genes genes = genes_random(&random);
        Caster caster = case_caster(row_find(SHAPE_CONE, POSE_SUNK), &genes);
        Vec3 point = frame_to_local(&caster.frame, case_point(&caster, &genes));
        double distance = shape_distance(caster.shape, point);
        assert_between(distance, CASE_CLEARANCE, INFINITY);
        hugging += distance < 1.02 * CASE_CLEARANCE;
    }
    assert_between(hugging, 0.1 * COUNT, 0.6 * COUNT);
}

// Exact, but for a speck 0.02 radii across, beside a sphere that nearly touches.
static const char *const specked =
    "float occlusion(float height, float x, float z)\n"
    "{\n"
    "    float d2 = x * x + z * z + height * height;\n"
    "    float off = abs(x - 0.5) + abs(z - 0.3) + abs(height - 1.01);\n"
    "    return saturate(height * pow(d2, -1.5) - 0.002 / (0.004 + off * off * 40.0));\n"
    "}\n";

static const Model *only_model(ModelSet **set, const char *folder)
{
    *set = lock_read_results(scratch_path(folder), NULL);
    assert_non_null(*set);
    return (*set)->models[0];
}

TEST(a_build_finds_a_speck_that_its_samples_miss_and_can_limit_it)
{
    write_fit("speck", "mine", "", specked);
    assert_run("speck", "aofit build mine.json -o out --targets none", 0, "");
    g_autoptr(ModelSet) set = NULL;
    const Model *model = only_model(&set, "speck/out");
    assert_between(model->in_half.max, 0, 0.3);
    assert_between(model->worst.size, 0.45, 0.51);
    g_autofree char *page = read_text(scratch_path("speck/out/report.html"));
    g_autofree char *figure = g_strdup_printf("worst found</dt><dd>%.4f", model->worst.size);
    assert_contains(page, figure);
    assert_contains(page, "<circle r=");

    write_fit("speck", "mine", ", \"max_worst\": 0.4", specked);
    assert_run("speck", "aofit build mine.json -o out --targets none", 1, "over the limit of 0.4");
}

static double last_number(const char *line)
{
    g_auto(Run) run = run_shell("cd scenes && %s", line);
    assert_status(run, 0);
    return g_ascii_strtod(strrchr(run.out, ',') + 1, NULL);
}

TEST(a_written_scene_reproduces_the_worst_case)
{
    scratch_file("scenes/origin.csv", "x,y,z\n0,0,0\n");
    const char *const shapes[] = {"box", "cone"}, *const names[] = {"box", "cone-lying"};
    for (int i = 0; i < 2; i++) {
        g_auto(Run) run = run_shell("cd scenes && aofit stress --family simplified --shape %s "
                                    "--search-only --starts 16 --seeds 2 -o . | grep '| %s,'",
                                    shapes[i], names[i]);
        assert_status(run, 0);
        g_auto(GStrv) cells = g_strsplit(run.out, "|", -1);
        double worst = g_ascii_strtod(cells[3], NULL);
        assert_between(worst, 0.1, 1);
        g_autofree char *traced = g_strdup_printf("aofit probe %s.json origin.csv", names[i]);
        g_autofree char *modelled = g_strconcat(traced, " --family simplified --half", NULL);
        assert_near(fabs(last_number(modelled) - last_number(traced)), worst, 0.005);
    }
    assert_run("scenes", "aofit stress --starts 0 -o x", 2, "no search for --output");
}

TEST(a_family_with_one_pose_is_searched_where_it_can_answer)
{
    scratch_file("lone/fit.json", "{\"shape\": \"sphere\", \"pose\": \"sunk\", \"family\": "
                                  "\"lone\", \"formula\": \"f\"}");
    scratch_file("lone/f", "float occlusion(float height) { return 0.0 * height; }");
    assert_run("lone", "aofit build fit.json -o out --targets none", 0, "");
    assert_run("lone", "aofit stress --fits out", 2, "--search-only");
    assert_run("lone", "aofit stress --fits out --search-only --starts 16 | grep 'search .* 0\\.9'",
               0, "");
}

// One constant can't suit both the scorecard's spheres and those that touch.
TEST(learning_from_the_search_lowers_the_worst_case)
{
    const char *const crude = "param float gain = 1.0;\n"
                              "float occlusion(float height, float x, float z)\n"
                              "{ return gain / (x * x + z * z + height * height); }\n";
    const char *const weights[] = {"", ", \"weights\": {\"worst\": 3}"};
    float worst[2];
    for (int i = 0; i < 2; i++) {
        write_fit("learn", "crude", weights[i], crude);
        assert_run("learn", "aofit build crude.json -o out --targets none", 0, "1 fit");
        g_autoptr(ModelSet) set = NULL;
        worst[i] = only_model(&set, "learn/out")->worst.size;
    }
    assert_between(worst[1], 0, 0.85 * worst[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_optimiser_climbs_the_highest_peak),
        cmocka_unit_test(cases_span_the_promised_range_and_no_more),
        cmocka_unit_test(every_point_is_clear_and_many_hug_a_sunk_caster),
        cmocka_unit_test(a_build_finds_a_speck_that_its_samples_miss_and_can_limit_it),
        cmocka_unit_test(a_written_scene_reproduces_the_worst_case),
        cmocka_unit_test(a_family_with_one_pose_is_searched_where_it_can_answer),
        cmocka_unit_test(learning_from_the_search_lowers_the_worst_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
