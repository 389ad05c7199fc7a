// The captures are made by oiiotool, so they owe nothing to aofit's own writer.
#include "support/support.h"

#include <math.h>

#include "base/file.h"
#include "image/comparison.h"

// One call, since each takes a while to start. `truth` is lopsided, so that a flip shows.
static int make_captures(void **state G_GNUC_UNUSED)
{
    g_auto(Run) run = run_shell(
        "oiiotool --nosoftwareattrib"
        " --pattern fill:topleft=0.1:topright=0.9:bottomleft=0.5:bottomright=1 48x32 1"
        " --chnames Y --label truth -d float -o truth.exr -d half -o half.exr"
        " --crop 20x10+8+4 -d float -o window.exr"
        " truth --ch 0 --flip --flip --origin -5+7 --fullpixels -o shifted.exr"
        " truth --ch R=0.3,G=0.2,B=0.7,Z=9,ssao.Y=Y -o layers.exr"
        " truth --ch R=Y,G=Y,B=Y -o rgb.hdr -d uint8 -o rgb.tga -o rgb.png -d uint16 -o deep.png"
        " truth --invert --flip -d uint8 -o odd.tga"
        " truth --colorconvert linear sRGB -d uint16 -o srgb.png"
        " truth --ch R=Y,G=Y,B=Y,A=0.0 -d float -o clear.exr"
        " --pattern checker:width=8:height=8:color1=0.8,0.3,0.1:color2=0,0,0 48x32 3 --label off"
        " --colorconvert linear sRGB -d uint8 -o off.png"
        " off truth --ch 0,0,0 --mul --colorconvert linear sRGB -d uint8 -o on.png"
        " truth --cut 40x30+0+0 -d float -o corner.exr truth --fullsize 40x30+0+0 -o overscan.exr");
    assert_status(run, 0);
    return 0;
}

static Comparison *compare(const char *a, CaptureOptions how, const char *b)
{
    ComparisonOptions options = {.a = how, .limits = {NAN, NAN, NAN, NAN, NAN, NAN}};
    return comparison_run(scratch_path(a), scratch_path(b), &options);
}

static void check_capture(const char *name, CaptureOptions how, size_t pixels, double tolerance,
                          const char *account)
{
    g_autoptr(Comparison) c = compare(name, how, "truth.exr");
    assert_string_equal(c->failures->len ? c->failures->pdata[0] : "", "");
    assert_int_equal(c->difference.pixels, pixels);
    assert_between(c->difference.max, 0, tolerance);
    assert_contains(c->a->account, account);
}

enum { ALL = 48 * 32 };
static const CaptureOptions PLAIN = {0};

TEST(every_format_reads_as_it_comes)
{
    check_capture("half.exr", PLAIN, ALL, 0x1p-12, "48x32 openexr, half, channel Y of 1");
    check_capture("rgb.png", PLAIN, ALL, 0.51 / 255, "png, uint8, channels R, G, B of 3");
    check_capture("deep.png", PLAIN, ALL, 0.51 / 65535, "png, uint16");
    check_capture("rgb.tga", PLAIN, ALL, 0.51 / 255, "targa, uint8");
    check_capture("rgb.hdr", PLAIN, ALL, 0x1p-7, "hdr, float");
}

TEST(a_data_window_is_placed_in_the_display_window)
{
    check_capture("window.exr", PLAIN, 200, 0, "data window 20x10+8+4");
    check_capture("shifted.exr", PLAIN, ALL, 0, "48x32");
    g_autoptr(Comparison) c = compare("overscan.exr", PLAIN, "corner.exr");
    assert_int_equal(c->difference.pixels, 40 * 30);
    assert_near(c->difference.max, 0, 0);
}

TEST(flags_undo_an_engine_s_conventions)
{
    check_capture("layers.exr", (CaptureOptions){.channel = "ssao.Y"}, ALL, 0, "ssao.Y of 5");
    check_capture("odd.tga", (CaptureOptions){.invert = true, .flip = true}, ALL, 0.51 / 255,
                  "inverted, flipped");
    check_capture("srgb.png", (CaptureOptions){.srgb = true}, ALL, 1e-4, "decoded from sRGB");
    check_capture("clear.exr", (CaptureOptions){.ignore_alpha = true}, ALL, 0, "alpha ignored");
}

TEST(two_colour_frames_stand_in_for_ao)
{
    CaptureOptions how = {.srgb = true, .without = scratch_path("off.png")};
    check_capture("on.png", how, ALL / 2, 0.012, "too dark in 768 pixels");
}

TEST(nothing_to_compare_is_no_pass)
{
    g_autoptr(Comparison) c = compare("clear.exr", PLAIN, "truth.exr");
    assert_int_equal(c->failures->len, 1);
    assert_contains(c->failures->pdata[0], "no pixel is left");
}

TEST(a_truncated_file_is_bad_input)
{
    const char *const names[] = {"truth.exr", "rgb.png", "deep.png",
                                 "rgb.tga",   "odd.tga", "rgb.hdr"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(scratch_path(names[i]), &bytes, &size, NULL));
        g_autofree char *name = g_strconcat("cut-", names[i], NULL);
        for (size_t tenths = 0; tenths < 8; tenths++) {
            assert_true(file_write(scratch_path(name), bytes, size * tenths / 10, NULL));
            g_autoptr(Comparison) c = compare(name, PLAIN, "truth.exr");
            if (!c->bad_input)
                fail_msg("%s was read from %zu of its %zu bytes", name, size * tenths / 10, size);
            assert_contains(c->failures->pdata[0], name);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_as_it_comes),
        cmocka_unit_test(a_data_window_is_placed_in_the_display_window),
        cmocka_unit_test(flags_undo_an_engine_s_conventions),
        cmocka_unit_test(two_colour_frames_stand_in_for_ao),
        cmocka_unit_test(nothing_to_compare_is_no_pass),
        cmocka_unit_test(a_truncated_file_is_bad_input),
    };
    return cmocka_run_group_tests(tests, make_captures, NULL);
}
