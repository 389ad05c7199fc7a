// The emitted blob pass: run from caster to pixel in each language, and compiled as whole shaders.
#include "base/file.h"
#include "base/text.h"
#include "emit/blobs.h"
#include "languages/language.h"
#include "support/shading.h"
#include "verify/draw.h"

#define CUTOFF 0.002

// A wall. The first pixel of its map is at x = z = -1.
static Receiver wall(void)
{
    Frame frame = frame_new(vec3(1, 2, 3), quat_about(vec3_normalise(vec3(1, 0.2, 0.4)), 1.5));
    return (Receiver){.size_x = 4, .size_z = 4, .frame = frame};
}

// Only the default family, since compiling is what takes the time. The caller frees the list.
static ModelSet default_models(void)
{
    Family family = built_in_family(NULL);
    ModelSet set = {g_new(Model *, ROW_COUNT), 0};
    for (int row = 0; row < ROW_COUNT; row++)
        if (family.models[row])
            set.models[set.count++] = (Model *)family.models[row];
    return set;
}

// factor(a caster's floats) is what its blobs multiply the red of that pixel by.
static void write_driver(Code *code, const char *family)
{
    const char *real = code->dialect->float_type, *parameters = "";
    const char *whole = code->dialect->types_follow ? "i32" : "int";
    for (int i = 0; i < caster_record.size; i++)
        parameters = code_format(code, "%s%s%s", parameters, i ? ", " : "",
                                 code_typed(code, real, code_format(code, "a%d", i)));
    code_begin_function(code, real, "factor", parameters);
    code_line(code, 1, "%s;", code_local(code, "$p_caster", "caster", false));
    for (int i = 0; i < caster_record.size; i++)
        code_line(code, 1, "caster.%s = a%d;", record_member(&caster_record, i), i);
    Receiver receiver = wall();
    BlobReceiver record = pairs_receiver_record(&receiver, vec3(0, 0, 0));
    code_line(code, 1, "%s;", code_local(code, "$p_receiver", "receiver", false));
    for (int i = 0; i < receiver_record.size; i++)
        code_line(code, 1, "receiver.%s = %s;", record_member(&receiver_record, i),
                  code_literal(code, ((float *)&record)[i], false));

    Vec3 p = frame_to_world(&receiver.frame, vec3(-1, 0, -1));
    const char *zero = code_literal(code, 0, false), *one = code_literal(code, 1, false);
    code_line(code, 1, "%s = %s;", code_local(code, real, "product", false), one);
    code_line(code, 1, "for (%s = 0; part < $P_BLOB_PARTS; part++) {",
              code_local(code, whole, "part", false));
    code_line(code, 2, "%s = $p_%s_place(caster, receiver, %s, part);",
              code_local(code, "$p_blob", "b", true), family, code_literal(code, CUTOFF, false));
    code_line(code, 2, "if (b.share <= %s) { continue; }", zero);
    for (const char *side = "uv"; *side; side++)
        code_line(code, 2,
                  "%1$s = ((%3$s - b.centre_x) * b.side_%2$c_x + (%4$s - b.centre_y) * "
                  "b.side_%2$c_y + (%5$s - b.centre_z) * b.side_%2$c_z) / (b.side_%2$c_x * "
                  "b.side_%2$c_x + b.side_%2$c_y * b.side_%2$c_y + b.side_%2$c_z * b.side_%2$c_z);",
                  code_local(code, real, code_format(code, "%c", *side), true), *side,
                  code_literal(code, p.x, false), code_literal(code, p.y, false),
                  code_literal(code, p.z, false));
    code_line(code, 2, "if (u * u > %s || v * v > %s) { continue; }", one, one);
    code_line(code, 2, "%s = $P_MODEL_DISTANT;", code_local(code, whole, "model", false));
    for (int row = 0; row < ROW_COUNT; row++)
        code_line(code, 2, "if (b.model == %s) { model = %d; }",
                  code_literal(code, blob_model_number(&rows[row]), false),
                  blob_model_number(&rows[row]));
    code_line(code, 2, "%s = $p_blob_locate(b, u, v);",
              code_local(code, "$p_blob_corner", "c", true));
    code_line(code, 2, "%s = $p_%s_shade(model, $p_blob_vary(b, c), $p_%s_carry(model, b, c));",
              code_local(code, "$p_blob_tint", "tint", true), family, family);
    code_line(code, 2, "product *= %s + tint.light_r - tint.shadow;", one);
    code_add(code, "    }\n    return product;\n}\n");
}

// A caster of each row in turn; then ones in cross-fades; then lights, near and far.
static float draw_sample(int index, const Family *family, float *arguments)
{
    Random random = random_stream(5, index);
    const Row *row = &rows[index % ROW_COUNT];
    Caster caster = draw_caster(row, &scorecard_range, DRAW_TYPICAL, &random);
    if (index >= ROW_COUNT && index < 2 * ROW_COUNT)
        caster = draw_caster_at(caster.shape, quat_about(vec3(1, 0, 0), 0.03), index % 3 * -0.015);
    bool is_light = index >= 2 * ROW_COUNT;
    caster.frame.origin.y += is_light ? pow(1.6, index - 2 * ROW_COUNT) : 0;
    caster.frame.origin.x += 0.2;
    caster.range = index % 7 ? 0 : 2 + caster.frame.origin.y;

    Receiver receiver = wall();
    double radiance = pow(caster.frame.origin.y, 2);
    caster.frame = frame_compose(&receiver.frame, &caster.frame);
    Light light = {index % 4 == 0, caster.shape, caster.frame, vec3(radiance, 0, 0), caster.range};
    Scene scene = {.casters = &caster,
                   .caster_count = !is_light,
                   .receivers = &receiver,
                   .receiver_count = 1,
                   .lights = &light,
                   .light_count = is_light,
                   .ambient = {1, 1, 1}};
    BlobSource source = pairs_source(&scene, 0);
    BlobCaster record = pairs_caster_record(&source, vec3(0, 0, 0));
    memcpy(arguments, &record, sizeof record);
    g_autoptr(View) view = view_new(&scene, 0, 2, 2);
    g_autoptr(Image) image = shade_factors(view, family, PRECISION_FLOAT, CUTOFF);
    return image->samples[0];
}

static void the_pass_matches_the_reference(void **state)
{
    const Language *language = *state;
    language_require(language);
    Family family = built_in_family(NULL);
    g_autofree Call *call = g_new0(Call, 1);
    *call = (Call){.name = "factor", .argument_count = caster_record.size};
    float wanted[CALL_SAMPLES];
    for (int i = 0; i < CALL_SAMPLES; i++)
        wanted[i] = draw_sample(i, &family, call->arguments[i]);

    ModelSet set = default_models();
    g_autofree char *include = emitted_include(language->dialect, &set);
    g_free(set.models);
    g_autoptr(Code) code = code_new(&dialects[language->dialect], "aofit");
    g_string_append(code->text, include);
    emit_blob_steps(code, PART_ALL);
    emit_blob_family(code, &family, PART_ALL);
    write_driver(code, family.name);
    language_run(language, code->text->str, call, 1);

    int changed = 0;
    for (int i = 0; i < CALL_SAMPLES; i++) {
        double tolerance = language->rounding == ROUNDS_TO_FLOAT ? 5e-4 : 0.01;
        assert_near(call->results[i], wanted[i], tolerance * fmax(wanted[i], 1));
        changed += fabsf(wanted[i] - 1) > 0.01;
    }
    assert_between(changed, CALL_SAMPLES / 2.0, CALL_SAMPLES);
}

static int write_files(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    EmitOptions options = {{true, true, true, true, true}, "game"};
    emit_files(built_in_models(), &options, files);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, files);
    for (void *name, *bytes; g_hash_table_iter_next(&iterator, &name, &bytes);)
        if (!file_write(scratch_path(name), g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                        NULL))
            return 1;
    return 0;
}

// Runs `command` with each family's whole shaders as $s, less the ending.
static void for_each_family(const char *tools, const char *command)
{
    require_tools(tools);
    g_auto(Run) run =
        run_shell("set -e; for f in game_draw_*.vert; do s=${f%%.vert}; %s; done", command);
    if (run.status == 77)
        skip();
    assert_status(run, 0);
    assert_null(strstr(run.out, "WARNING"));
}

TEST(the_includes_compile_as_they_are)
{
    require_tools("cc c++ glslangValidator");
    g_auto(Run) run =
        run_shell("set -e; strict='-fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror';"
                  "echo '#include \"game_blobs.h\"' > use.c; cc -std=c99 $strict use.c;"
                  "c++ -x c++ -std=c++11 $strict use.c;"
                  "(echo '#version 300 es'; cat game_models.glsl game_blobs.glsl; echo 'void "
                  "main() {}') > all;"
                  "glslangValidator -S vert all; glslangValidator -S frag all");
    assert_status(run, 0);
}

TEST(glsl_shaders_link_in_three_versions)
{
    for_each_family("glslangValidator spirv-val",
                    "glslangValidator -l -DGAME_HALF $s.vert $s.frag;"
                    "for e in vert frag; do sed '1s/.*/#version 330/' $s.$e > old.$e;"
                    "  sed '1s/.*/#version 450/' $s.$e > new.$e; done;"
                    "glslangValidator -l old.vert old.frag; glslangValidator -V new.vert new.frag;"
                    "spirv-val vert.spv; spirv-val frag.spv");
}

TEST(a_single_model_leaves_a_smaller_shader)
{
    require_tools("glslangValidator spirv-opt spirv-dis");
    g_auto(Run) run =
        run_shell("set -e; sed '1s/.*/#version 450/' game_draw_simplified.frag > s.frag;"
                  "count() { glslangValidator -V --quiet $1 s.frag; spirv-opt -O frag.spv -o o.spv;"
                  "  spirv-dis o.spv | grep -c OpFMul; };"
                  "test $(count '') -gt $((2 * $(count -DGAME_ONLY_MODEL=GAME_MODEL_SPHERE)))");
    assert_status(run, 0);
}

TEST(hlsl_shaders_compile)
{
    for_each_family("glslangValidator spirv-val",
                    "glslangValidator -D -V -S vert -e game_vertex $s.hlsl; spirv-val vert.spv;"
                    "glslangValidator -D -V -S frag -e game_pixel -DGAME_MIN16FLOAT $s.hlsl;"
                    "spirv-val frag.spv");
}

TEST(metal_shaders_compile_against_the_stand_in)
{
    for_each_family("c++", "c++ -x c++ -std=c++14 -fsyntax-only -Wall -Wextra -Wno-attributes "
                           "-Werror -DGAME_HALF -I\"$AOFIT_SOURCE/tests/languages\" $s.metal");
}

TEST(wgsl_shaders_make_pipelines)
{
    for_each_family("deno", "deno run --quiet --allow-read --unstable-webgpu "
                            "\"$AOFIT_SOURCE/tests/languages/link-wgsl.js\" $s.wgsl ${s}_f16.wgsl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_includes_compile_as_they_are),
        cmocka_unit_test(glsl_shaders_link_in_three_versions),
        cmocka_unit_test(a_single_model_leaves_a_smaller_shader),
        cmocka_unit_test(hlsl_shaders_compile),
        cmocka_unit_test(metal_shaders_compile_against_the_stand_in),
        cmocka_unit_test(wgsl_shaders_make_pipelines),
    };
    // One mode of each dialect; the half modes of the models have their own test.
    const char *const chosen[] = {"c99",  "glsl-es", "glsl-vulkan-float16", "hlsl", "metal-half",
                                  "wgsl", NULL};
    g_setenv("GALLIVM_PERF", "nopt", FALSE);
    struct CMUnitTest runs[G_N_ELEMENTS(chosen) - 1];
    for (const Language *language = languages; language < languages + LANGUAGE_COUNT; language++)
        if (g_strv_contains(chosen, language->name))
            runs[text_index(language->name, chosen)] = (struct CMUnitTest){
                language->name, the_pass_matches_the_reference, .initial_state = (void *)language};
    return cmocka_run_group_tests(runs, NULL, NULL) +
           cmocka_run_group_tests(tests, write_files, NULL);
}
