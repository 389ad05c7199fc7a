// What the emitted text promises, short of running it.
#include <locale.h>
#include <string.h>

#include "emit/names.h"
#include "languages/language.h"
#include "model/fit_files.h"
#include "support/support.h"

static ModelSet *read_fixtures(void)
{
    g_autoptr(GError) error = NULL;
    ModelSet *set =
        fit_files_read((const char *[]){source_path("tests/emit/fits"), NULL}, model_kinds, &error);
    assert_no_error(error);
    return set;
}

static char *fixtures_in(int dialect)
{
    g_autoptr(ModelSet) set = read_fixtures();
    return emitted_include(dialect, set);
}

static void assert_no_match(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(regex, text, 0, &match))
        fail_msg("found `%s`", g_match_info_fetch(match, 0));
}

TEST(names_are_kept_or_made_safe)
{
    static const char *const cases[][2] = {
        {"d2", "d2"},
        {"d2", "d2_2"},
        {"d2_2", "d2_2_2"},
        {"R", "R"},
        {"nearEdge", "nearEdge"},
        {"in", "in_"},
        {"in", "in_2"},
        {"in_", "in_3"},
        {"half3x3", "half3x3_"},
        {"half_x", "half_x"},
        {"vec3h", "vec3h_"},
        {"sampler2DShadow", "sampler2DShadow_"},
        {"near", "near_"},
        {"M_PI", "m_pi"},
        {"I", "i"},
        {"Buffer", "buffer_"},
        {"__x__y", "x_y"},
        {"_1", "v1"},
        {"gl_x", "vgl_x"},
        {"gl", "gl"},
        {"gl", "gl2"},
        {"game_min", "game_min_"},
        {"t1", "t1"},
        {NULL, "t2"},
    };
    g_autoptr(Names) names = names_new("game");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(names_add(names, cases[i][0]), cases[i][1]);
}

TEST(code_reads_like_the_formula)
{
    g_autofree char *code = fixtures_in(TARGET_C);
    assert_contains(code, "#define AOFIT_HOSTILE_BOX_GAIN_1 (-0.2f)\n");
    assert_contains(code, "    const float gain_1 = AOFIT_HOSTILE_BOX_GAIN_1;\n");
    assert_contains(code, "    float c = values.x * values.z * third;\n");
    assert_contains(code, "(a + (b + c) - (a - (c - b))) / ");
    assert_contains(code, "float aofit_constant_sphere(float height, float x, float z)\n");
}

TEST(the_comment_gives_inputs_range_cost_and_error)
{
    g_autoptr(ModelSet) set = read_fixtures();
    model_set_find(set, "order_sphere")->in_half =
        (Score){.rmse = 0.00123f, .p99 = 0.02f, .max = 0.3f};
    g_autofree char *code = emitted_include(TARGET_WGSL, set);
    assert_contains(code, "//   height        of the caster's centre above the receiver\n");
    assert_contains(code, "up to 4:1, touching the receiver or 0.02 to 2 above it");
    assert_contains(code, "// Cost: 0 ops a pixel (0 slow), 0 a blob; 0 values reach the pixel.");
    assert_contains(code, "half: RMSE 0.0012, 99th percentile 0.02, maximum 0.3.");
}

TEST(lines_are_short_plain_ascii)
{
    for (int dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        g_autofree char *code = fixtures_in(dialect);
        assert_no_match(code, "^.{101}|[^\\n -~]|[$\\\\]| $|#version");
    }
}

TEST(a_decimal_comma_changes_nothing)
{
    Run run = run_shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    run_clear(&run);
    if (run.status != 0)
        skip();
    g_autofree char *plain = fixtures_in(TARGET_GLSL);
    g_setenv("LOCPATH", scratch_path(""), TRUE);
    assert_non_null(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
    assert_string_equal(localeconv()->decimal_point, ",");
    g_autofree char *german = fixtures_in(TARGET_GLSL);
    setlocale(LC_NUMERIC, "C");
    g_unsetenv("LOCPATH");
    assert_string_equal(german, plain);
}

TEST(the_prefix_names_everything)
{
    g_autoptr(ModelSet) set = read_fixtures();
    model_set_remove(set, 2); // it has a variable called aofit_half
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    emit_files(set, &(EmitOptions){.targets = {true, true, true, true, true}, .prefix = "game"},
               files);
    assert_true(g_hash_table_contains(files, "game_models_f16.wgsl"));
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *name, *bytes; g_hash_table_iter_next(&each, &name, &bytes);) {
        g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        assert_true(g_str_has_prefix(name, "game_"));
        assert_no_match(text, "aofit_|AOFIT_");
    }
}

TEST(includes_compile_twice_over_in_any_stage)
{
    require_tools("glslangValidator");
    g_autofree char *glsl = fixtures_in(TARGET_GLSL);
    g_autofree char *hlsl = fixtures_in(TARGET_HLSL);
    scratch_file("glsl", glsl);
    scratch_file("hlsl", hlsl);
    g_auto(Run) run = run_shell(
        "set -e; try() { (echo \"$1\"; cat $2 $2; echo 'void main() {}') >shader; shift 2; "
        "glslangValidator \"$@\" shader; }; "
        "for stage in vert frag; do "
        "try '#version 300 es' glsl -S $stage; try '#version 330' glsl -S $stage; done; "
        "for stage in vert frag comp; do "
        "try '#version 310 es' glsl -V -S $stage; try '' hlsl -V -D -e main -S $stage; done");
    assert_status(run, 0);
    assert_no_match(run.out, "WARNING");
}

// glslang takes these from GLSL, but FXC and DXC refuse them.
TEST(hlsl_avoids_what_only_glslang_accepts)
{
    g_autofree char *code = fixtures_in(TARGET_HLSL);
    assert_no_match(code, "\\b(float|half|int)[234]\\([^,()]*\\)");
    assert_no_match(code, "_(blob|values)\\(");
    assert_no_match(code, "\\b(inversesqrt|mix|fract|vec[234]|highp|mediump)\\b");
    assert_no_match(code, "\\{\\s*\\};");
}

TEST(shaders_keep_vectors_and_notes_and_name_every_value)
{
    g_autofree char *code = fixtures_in(TARGET_GLSL);
    assert_contains(code, "aofit_half3 side = ray.yzx * ");
    assert_contains(code, "dot(seen, fixed_)");
    assert_contains(code, "    // A published result would be cited here.\n");
    assert_contains(code, "    highp float height_shifted;\n");
    assert_no_match(code, "_part\\b|_part_\\d|\\bt\\d+ = [^a]");
}

TEST(built_in_models_name_what_they_pass_between_stages)
{
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < set->count; i++) {
        const Stages *stages = &set->models[i]->formula->stages;
        for (int k = 0; k < stages->setup->output_count; k++)
            g_string_append_printf(names, "%s\n", stages->setup->outputs[k].name);
        for (int k = 0; k < stages->vertex->output_count; k++)
            g_string_append_printf(names, "%s\n", stages->vertex->outputs[k].name);
    }
    assert_contains(names->str, "\nfar_rate_z\n");
    assert_contains(names->str, "\nfelt_depth_high\n");
    assert_contains(names->str, "\nfitted_low_cap\n");
    assert_no_match(names->str,
                    "_(factor|divisor|signed|floor|ceiling|test)(_\\d+)?$|_[xyz]_[xyz]$");
}

static void write_javascript(void)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(ModelSet) set = lock_read_results(NULL, NULL);
    emit_files(set, &(EmitOptions){.targets[TARGET_JS] = true}, files);
    assert_int_equal(g_hash_table_size(files), 2);
    for (const char *const *name = (const char *[]){"aofit.js", "aofit.d.ts", NULL}; *name;
         name++) {
        GBytes *bytes = g_hash_table_lookup(files, *name);
        g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        // Within a function, nothing makes an object, an array or a closure.
        assert_no_match(text, "^ +[^/ *].*(\\bnew |[=(,] ?[[{]|=>)");
        scratch_file(*name, text);
    }
}

TEST(javascript_has_true_types_and_makes_no_objects)
{
    require_tools("deno");
    write_javascript();
    scratch_file("use.ts",
                 "// @ts-types=\"./aofit.d.ts\"\n"
                 "import * as ao from './aofit.js';\n"
                 "const caster = new Float32Array(ao.aofit_caster.length);\n"
                 "caster.fill(2, ao.aofit_caster.extent_x, ao.aofit_caster.light_r);\n"
                 "const reach: number = ao.aofit_blob_reach(caster, 0.01);\n"
                 "// @ts-expect-error: a result needs a place\n"
                 "(() => ao.aofit_tuned_sphere_setup(1));\n"
                 "const types = Deno.readTextFileSync('aofit.d.ts');\n"
                 "const declared = [...types.matchAll(/^export declare \\w+ (\\w+)/gm)];\n"
                 "const exported = Object.keys(ao).filter((n) => !/_texture_\\w+$/.test(n)"
                 " || types.includes(` ${n}(`) || types.includes(` ${n}:`));\n"
                 "console.log(reach > 2, declared.every((d) => d[1] in ao),"
                 " declared.length === exported.length);\n");
    g_auto(Run) run = run_shell("NO_COLOR=1 deno run --check --quiet --allow-read use.ts");
    assert_status(run, 0);
    assert_string_equal(run.out, "true true true\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_kept_or_made_safe),
        cmocka_unit_test(code_reads_like_the_formula),
        cmocka_unit_test(the_comment_gives_inputs_range_cost_and_error),
        cmocka_unit_test(lines_are_short_plain_ascii),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(the_prefix_names_everything),
        cmocka_unit_test(includes_compile_twice_over_in_any_stage),
        cmocka_unit_test(shaders_keep_vectors_and_notes_and_name_every_value),
        cmocka_unit_test(built_in_models_name_what_they_pass_between_stages),
        cmocka_unit_test(javascript_has_true_types_and_makes_no_objects),
        cmocka_unit_test(hlsl_avoids_what_only_glslang_accepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
