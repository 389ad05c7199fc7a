#include "support/support.h"

#include <string.h>

#include "image/file.h"

// Every sample differs, and alpha is 0 in the first column.
static Image *ramp(int channels)
{
    Image *image = image_new(37, 23, channels);
    int count = image->width * image->height * channels;
    for (int i = 0; i < count; i++)
        image->samples[i] = (float)i / count;
    for (int y = 0; y < image->height && image_has_alpha(image); y++)
        image_pixel(image, 0, y)[channels - 1] = 0;
    return image;
}

static Image *read_back(const char *name, const char *channel)
{
    g_autoptr(GError) error = NULL;
    Image *image = image_read(scratch_path(name), channel, NULL, &error);
    assert_no_error(error);
    return image;
}

static void check_round_trip(const char *name, double tolerance)
{
    for (int channels = 1; channels <= 4; channels++) {
        g_autoptr(Image) image = ramp(channels);
        assert_true(image_write(image, scratch_path(name), NULL));
        g_autoptr(Image) back = read_back(name, NULL);
        assert_int_equal(back->width, image->width);
        assert_int_equal(back->height, image->height);
        assert_int_equal(back->channels, channels);
        for (int i = 0; i < image->width * image->height * channels; i++)
            assert_near(back->samples[i], image->samples[i], tolerance);
    }
}

TEST(exr_keeps_every_float)
{
    check_round_trip("ramp.exr", 0);
}

TEST(png_is_linear_in_16_bits_even_under_zero_alpha)
{
    check_round_trip("ramp.PNG", 0.51 / 65535);
}

TEST(colour_png_is_srgb_in_8_bits)
{
    g_autoptr(Image) image = image_new(1, 1, 4);
    memcpy(image->samples, (float[]){0.18f, 7, -1, 0.2f}, 4 * sizeof(float));
    assert_true(image_write_colour(image, scratch_path("colour.png"), NULL));
    g_autoptr(Image) back = read_back("colour.png", NULL);
    const int expected[] = {118, 255, 0, 51};
    for (int i = 0; i < 4; i++)
        assert_near(back->samples[i] * 255, expected[i], 1e-3);
}

TEST(the_same_image_gives_the_same_bytes_a_second_later)
{
    g_autoptr(Image) image = ramp(2);
    assert_true(image_write(image, scratch_path("a.exr"), NULL));
    assert_true(image_write(image, scratch_path("a.png"), NULL));
    g_usleep(1100000);
    assert_true(image_write(image, scratch_path("b.exr"), NULL));
    assert_true(image_write(image, scratch_path("b.png"), NULL));
    g_auto(Run) run = run_shell("cmp a.exr b.exr && cmp a.png b.png");
    assert_status(run, 0);
}

TEST(a_channel_is_picked_by_name_or_number)
{
    g_autoptr(Image) image = ramp(4);
    assert_true(image_write(image, scratch_path("rgba.exr"), NULL));
    const char *const greens[] = {"G", "g", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(greens); i++) {
        g_autoptr(Image) green = read_back("rgba.exr", greens[i]);
        assert_int_equal(green->channels, 2);
        assert_near(image_pixel(green, 5, 6)[0], image_pixel(image, 5, 6)[1], 0);
        assert_near(image_pixel(green, 5, 6)[1], image_pixel(image, 5, 6)[3], 0);
    }
    g_autoptr(Image) alpha = read_back("rgba.exr", "A");
    assert_int_equal(alpha->channels, 1);

    g_autoptr(GError) error = NULL;
    assert_null(image_read(scratch_path("rgba.exr"), "4", NULL, &error));
    assert_contains(error->message, "rgba.exr: no channel \"4\"; it has R, G, B, A");
}

TEST(only_exr_and_png_are_written)
{
    g_autoptr(GError) error = NULL;
    assert_true(image_check_output("a.b/c.EXR", NULL));
    assert_false(image_check_output("a.png/c", NULL));
    g_autoptr(Image) image = ramp(1);
    assert_false(image_write(image, scratch_path("a.jpg"), &error));
    assert_contains(error->message, "must end in .exr or .png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exr_keeps_every_float),
        cmocka_unit_test(png_is_linear_in_16_bits_even_under_zero_alpha),
        cmocka_unit_test(colour_png_is_srgb_in_8_bits),
        cmocka_unit_test(the_same_image_gives_the_same_bytes_a_second_later),
        cmocka_unit_test(a_channel_is_picked_by_name_or_number),
        cmocka_unit_test(only_exr_and_png_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
