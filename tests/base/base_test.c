#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/half.h"
#include "base/json.h"
#include "base/random.h"
#include "base/text.h"

static float half_from_bits(int bits)
{
    int exponent = bits >> 10, fraction = bits & 1023;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                    : ldexpf((float)fraction, -24);
}

TEST(every_half_is_kept_and_ties_go_to_even)
{
    for (int bits = 0; bits < 0x7bff; bits++) {
        float low = half_from_bits(bits), high = half_from_bits(bits + 1), tie = (low + high) / 2;
        assert_true(half_round(low) == low && half_round(-low) == -low);
        assert_true(half_round(tie) == (bits % 2 ? high : low));
        assert_true(half_round(nextafterf(tie, 0)) == low);
        assert_true(half_round(nextafterf(tie, INFINITY)) == high);
    }
}

TEST(half_overflows_and_flushes)
{
    assert_true(half_round(65519) == HALF_MAX);
    assert_true(half_round(65520) == INFINITY && half_round(-3e38f) == -INFINITY);
    assert_true(half_round(INFINITY) == INFINITY && isnan(half_round(NAN)));
    assert_true(half_round_flushed(0x1p-15f) == 0 && half_round_flushed(0x1p-14f) == 0x1p-14f);
}

TEST(floats_round_trip_and_never_look_whole)
{
    assert_string_equal(text_from_float(1).text, "1.0");
    assert_string_equal(text_from_float(0.1f).text, "0.1");
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        float value = (float)random_log_between(&random, 1e-30, 1e30);
        assert_true(strtof(text_from_float(value).text, NULL) == value);
    }
}

TEST(numbers_are_read_strictly)
{
    double number;
    assert_true(text_to_number("010", &number) && number == 10);
    const char *const bad[] = {"", "nan", "inf", "1e999", "0x10", "1,5", "2 m"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(text_to_number(bad[i], &number));
}

TEST(json_errors_name_the_place_and_cause)
{
    const char *const cases[][2] = {
        {"{\"a\": [{\"radius\": -1}]}", "a[0].radius: expected a number above 0, found -1"},
        {"{\"a\": [{\"radius\": \"1\"}]}", "a[0].radius: expected a number, found \"1\""},
        {"{\"a\": [{\"radius\": 1e999}]}", "expected a number of at most 10, found inf"},
        {"{\"a\": [{\"raduis\": 1}]}", "a[0]: unknown key \"raduis\"; did you mean \"radius\"?"},
        {"{\"a\": [{\"radius\": 1, \"radius\": 2}]}", "\"radius\" appears twice"},
        {"{\"a\": [{}]}", "a[0]: the key \"radius\" is missing"},
        {"{\"version\": 2}", "version 2 needs a newer aofit"},
        {"{}\n x", "f.json:2:2: not valid JSON"},
        {"", "the file is empty"},
        {"[]", "top level: expected an object"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonReader) json = json_parse("f.json", cases[i][0]);
        json_version(json, 1);
        const cJSON *first = json_elements(json, json_get(json->root, "a"));
        json_allow_keys(json, first, (const char *[]){"radius", NULL});
        json_number(json, json_require(json, first, "radius"),
                    (JsonRange){0, 10, .above_min = true}, 1);
        assert_contains(json->error ? json->error->message : NULL, cases[i][1]);
    }
}

TEST(text_files_drop_a_bom_and_refuse_other_encodings)
{
    g_autofree char *text = read_text(scratch_file("bom.txt", "\xef\xbb\xbfx"));
    assert_string_equal(text, "x");
    g_autoptr(GError) error = NULL;
    assert_null(file_read_text(scratch_file("latin.txt", "ok\ncaf\xe9"), 100, &error));
    assert_contains(error->message, "latin.txt:2:4: not UTF-8");
    assert_null(file_read_text(scratch_file("long.txt", "12345"), 4, NULL));
}

TEST(writing_keeps_links_and_leaves_equal_files_alone)
{
    const char *target = scratch_file("deep/target.txt", "old"), *link = scratch_path("link.txt");
    assert_int_equal(symlink(target, link), 0);
    assert_true(file_write_text(link, "new", NULL));
    assert_true(file_holds(target, "new", 3));

    struct stat before, after;
    assert_int_equal(stat(target, &before), 0);
    assert_true(file_write_text(target, "new", NULL));
    assert_int_equal(stat(target, &after), 0);
    assert_int_equal(before.st_ino, after.st_ino);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_is_kept_and_ties_go_to_even),
        cmocka_unit_test(half_overflows_and_flushes),
        cmocka_unit_test(floats_round_trip_and_never_look_whole),
        cmocka_unit_test(numbers_are_read_strictly),
        cmocka_unit_test(json_errors_name_the_place_and_cause),
        cmocka_unit_test(text_files_drop_a_bom_and_refuse_other_encodings),
        cmocka_unit_test(writing_keeps_links_and_leaves_equal_files_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
