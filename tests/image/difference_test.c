#include "support/support.h"

#include <math.h>
#include <omp.h>

#include "base/random.h"
#include "image/difference.h"
#include "image/palette.h"

static const Selection EVERYTHING = {0};

static Image *flat(int channels, float value)
{
    Image *image = image_new(40, 25, channels);
    for (int i = 0; i < 40 * 25 * channels; i++)
        image->samples[i] = value;
    return image;
}

static Image *noise(uint64_t seed)
{
    Random random = {seed};
    Image *image = flat(1, 0);
    for (int i = 0; i < 40 * 25; i++)
        image->samples[i] = (float)random_between(&random, 0, 1);
    return image;
}

TEST(an_offset_has_closed_forms)
{
    g_autoptr(Image) a = flat(1, 0.25f), b = flat(1, 0.5f);
    g_auto(Difference) d = difference_measure(a, b, &EVERYTHING);
    assert_int_equal(d.pixels, 1000);
    assert_near(d.rmse, 0.25, 1e-12);
    assert_near(d.bias, -0.25, 1e-12);
    assert_near(d.psnr, 12.0412, 1e-4);
    assert_near(d.ssim, (2 * 0.25 * 0.5 + 1e-4) / (0.25 * 0.25 + 0.5 * 0.5 + 1e-4), 1e-9);
}

TEST(black_equals_black)
{
    g_autoptr(Image) a = flat(3, 0);
    g_auto(Difference) d = difference_measure(a, a, &EVERYTHING);
    assert_near(d.rmse, 0, 0);
    assert_near(d.ssim, 1, 1e-12);
    assert_true(isinf(d.psnr) && d.psnr > 0);
}

TEST(the_percentile_and_the_maximum_are_ranks)
{
    g_autoptr(Image) a = flat(1, 0), b = flat(1, 0);
    for (int i = 0; i < 1000; i++)
        b->samples[i * 7 % 1000] = (float)(i + 1);
    g_auto(Difference) d = difference_measure(a, b, &EVERYTHING);
    assert_near(d.p99, 990, 0);
    assert_near(d.max, 1000, 0);
    assert_int_equal(d.y * 40 + d.x, 999 * 7 % 1000);
}

// Equation 13 of the paper, in two passes over the whole window.
static double ssim_at(const Image *a, const Image *b, int cx, int cy)
{
    double mean_a = 0, mean_b = 0, total = 0, var_a = 0, var_b = 0, covariance = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int y = MAX(cy - 5, 0); y <= MIN(cy + 5, a->height - 1); y++) {
            for (int x = MAX(cx - 5, 0); x <= MIN(cx + 5, a->width - 1); x++) {
                double w = exp(-((x - cx) * (x - cx) + (y - cy) * (y - cy)) / 4.5);
                double u = *image_pixel(a, x, y), v = *image_pixel(b, x, y);
                if (pass == 0) {
                    total += w;
                    mean_a += (u - mean_a) * w / total;
                    mean_b += (v - mean_b) * w / total;
                } else {
                    var_a += w / total * (u - mean_a) * (u - mean_a);
                    var_b += w / total * (v - mean_b) * (v - mean_b);
                    covariance += w / total * (u - mean_a) * (v - mean_b);
                }
            }
        }
    }
    return (2 * mean_a * mean_b + 1e-4) / (mean_a * mean_a + mean_b * mean_b + 1e-4) *
           (2 * covariance + 9e-4) / (var_a + var_b + 9e-4);
}

TEST(ssim_follows_its_definition_on_any_number_of_threads)
{
    g_autoptr(Image) a = noise(1), b = noise(2);
    for (int i = 0; i < 1000; i++)
        b->samples[i] = 0.6f * a->samples[i] + 0.3f * b->samples[i];
    double expected = 0;
    for (int i = 0; i < 1000; i++)
        expected += ssim_at(a, b, i % 40, i / 40) / 1000;
    omp_set_num_threads(1);
    g_auto(Difference) one = difference_measure(a, b, &EVERYTHING);
    omp_set_num_threads(3);
    g_auto(Difference) three = difference_measure(a, b, &EVERYTHING);
    assert_near(one.ssim, expected, 1e-9);
    assert_near(three.ssim, one.ssim, 0);
}

TEST(pixels_left_out_touch_no_figure)
{
    g_autoptr(Image) a = flat(2, 1), b = flat(1, 1), mask = flat(1, 1);
    image_pixel(a, 3, 3)[0] = image_pixel(a, 3, 3)[1] = 0;
    *image_pixel(b, 5, 5) = NAN;
    *image_pixel(mask, 5, 5) = 0.4f;
    *image_pixel(b, 12, 5) = 9;
    g_auto(Difference) d = difference_measure(a, b, &(Selection){mask, {2, 1, 10, 10}});
    assert_int_equal(d.pixels, 98);
    assert_near(d.max, 0, 0);
    assert_near(d.ssim, 1, 1e-9);
}

TEST(values_that_are_not_finite_spoil_every_figure)
{
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (int c = 0; c < 3; c++) {
        g_autoptr(Image) a = flat(3, 1), b = flat(3, 0);
        image_pixel(a, 7, 9)[c] = image_pixel(b, 7, 9)[c] = values[c];
        g_auto(Difference) d = difference_measure(a, b, &EVERYTHING);
        assert_int_equal(d.not_finite, 1);
        assert_true(d.x == 7 && d.y == 9);
        assert_true(isnan(d.rmse) && isnan(d.max) && isnan(d.ssim));
    }
}

TEST(grey_meets_the_first_channel_and_colour_all_three)
{
    g_autoptr(Image) grey = flat(1, 1), white = flat(3, 1), red = flat(3, 0);
    for (int i = 0; i < 1000; i++)
        red->samples[3 * i] = 1;
    g_auto(Difference) first = difference_measure(grey, red, &EVERYTHING);
    g_auto(Difference) all = difference_measure(white, red, &EVERYTHING);
    assert_near(first.rmse, 0, 0);
    assert_near(all.rmse, sqrt(2.0 / 3), 1e-12);
}

TEST(scales_end_at_round_numbers)
{
    assert_near(palette_round_range(0), 0.001, 1e-12);
    assert_near(palette_round_range(0.1f), 0.1, 1e-12);
    assert_near(palette_round_range(0.21), 0.5, 1e-12);
    assert_int_equal(palette_error(5), palette_error(1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_offset_has_closed_forms),
        cmocka_unit_test(black_equals_black),
        cmocka_unit_test(the_percentile_and_the_maximum_are_ranks),
        cmocka_unit_test(ssim_follows_its_definition_on_any_number_of_threads),
        cmocka_unit_test(pixels_left_out_touch_no_figure),
        cmocka_unit_test(values_that_are_not_finite_spoil_every_figure),
        cmocka_unit_test(grey_meets_the_first_channel_and_colour_all_three),
        cmocka_unit_test(scales_end_at_round_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
