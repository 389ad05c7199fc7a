// The shipped models under each liberty that a GPU or a compiler may take with their arithmetic.
#include "languages/language.h"
#include "model/lock.h"
#include "support/support.h"
#include "verify/awkward.h"
#include "verify/cases.h"

// The inputs of random cases from the search's range, with no truth.
static Samples *case_inputs(const Row *row, int count)
{
    Samples *samples = samples_new(count, row->signature.blob_input_count + 2);
    g_autofree Caster *casters = g_new(Caster, count);
    g_autofree Vec3 *points = g_new(Vec3, count);
    Random random = random_stream(3, row_index(row));
    for (int i = 0; i < count;) {
        Genes genes = genes_random(&random);
        casters[i] = case_caster(row, &genes);
        points[i] = case_point(&casters[i], &genes);
        // Those that were moved out to the clearance are the search's business.
        Vec3 local = frame_to_local(&casters[i].frame, points[i]);
        i += shape_distance(casters[i].shape, local) > 1.01 * CASE_CLEARANCE;
    }
    g_autofree Stance *stances = draw_stances(row, casters, count);
    for (int i = 0; i < count; i++)
        row_inputs(row, &stances[i], points[i], samples_add(samples, i, 0));
    return samples;
}

static bool fits_half(const Model *model, const Samples *samples)
{
    Column columns[SAMPLES_MAX_INPUTS];
    for (int i = 0; i < samples->input_count; i++)
        columns[i] = samples_column(samples, i);
    Extreme most = formula_extreme(model->formula, model->coefficients, columns, samples->count);
    g_autofree char *where = samples_describe(samples, model->formula, (int)most.sample);
    if (!(most.size <= HALF_PROMISED))
        print_error("%s: %s reaches %g at %s\n", model->name, most.name, most.size, where);
    return most.size <= HALF_PROMISED;
}

// A build's warning looks only within a fit's own range. This goes far beyond it.
TEST(no_blob_leaves_the_range_that_half_is_promised)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    ModelSet blobs = model_set_occlusion(set);
    g_autoptr(Samples) awkward = NULL;
    int fitting = 0;
    for (int i = 0; i < blobs.count; i++) {
        const Model *model = blobs.models[i];
        if (i == 0 || model->recipe.row != blobs.models[i - 1]->recipe.row) {
            samples_free(awkward);
            awkward = awkward_samples(&model->recipe, true, 1);
        }
        fitting += fits_half(model, awkward);
    }
    assert_int_equal(fitting, blobs.count);
}

TEST(every_mode_of_half_stays_near_float_on_hard_cases)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    ModelSet blobs = model_set_occlusion(set);
    for (int m = 0; m < blobs.count; m++) {
        const Model *model = blobs.models[m];
        g_autoptr(Samples) cases = case_inputs(model->recipe.row, 2048);
        g_autofree float *exact =
            samples_evaluate(cases, model->formula, model->coefficients, PRECISION_FLOAT);
        for (Precision mode = PRECISION_HALF; mode < PRECISION_COUNT; mode++) {
            g_autofree float *values =
                samples_evaluate(cases, model->formula, model->coefficients, mode);
            double squares = 0;
            for (int i = 0; i < cases->count; i++)
                squares += pow(values[i] - exact[i], 2);
            double rms = sqrt(squares / cases->count);
            if (!(rms <= (g_str_equal(model->recipe.family, "tuned") ? 0.008 : 0.05)))
                fail_msg("%s, %s: %g from float", model->name, precisions[mode].name, rms);
        }
    }
}

// Metal compiles so by default.
TEST(emitted_c_is_right_under_fast_math)
{
    Language fast = languages[0];
    assert_int_equal(fast.dialect, TARGET_C);
    fast.command = "cc -x c -O2 -ffast-math program -o native -lm && ./native";
    language_require(&fast);
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    ModelSet blobs = model_set_occlusion(set);
    g_autofree Call *calls = g_new0(Call, blobs.count);
    g_autofree float(*expected)[CALL_SAMPLES] = g_malloc_n(blobs.count, sizeof *expected);
    for (int m = 0; m < blobs.count; m++) {
        const Model *model = blobs.models[m];
        g_autoptr(Samples) cases = case_inputs(model->recipe.row, CALL_SAMPLES);
        g_autofree float *values =
            samples_evaluate(cases, model->formula, model->coefficients, PRECISION_FLOAT);
        g_snprintf(calls[m].name, sizeof calls[m].name, "aofit_%s", model->name);
        calls[m].argument_count = cases->input_count;
        for (int i = 0; i < CALL_SAMPLES; i++) {
            expected[m][i] = values[i];
            for (int k = 0; k < cases->input_count; k++)
                calls[m].arguments[i][k] = cases->inputs[i * cases->input_count + k];
        }
    }
    g_autofree char *code = emitted_include(TARGET_C, &blobs);
    language_run(&fast, code, calls, blobs.count);
    for (int m = 0; m < blobs.count; m++)
        for (int i = 0; i < CALL_SAMPLES; i++)
            if (!(fabsf(calls[m].results[i] - expected[m][i]) <= 0.002))
                fail_msg("%s gives %g for %g", calls[m].name, calls[m].results[i], expected[m][i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_blob_leaves_the_range_that_half_is_promised),
        cmocka_unit_test(every_mode_of_half_stays_near_float_on_hard_cases),
        cmocka_unit_test(emitted_c_is_right_under_fast_math),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
