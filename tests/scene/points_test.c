#include <string.h>

#include "scene/points.h"
#include "support/scenes.h"

static PointTable *read_table(const char *text, GError **error)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [" CROWD_CASTERS "]}");
    return point_table_read(scratch_file("points.csv", text), scene, error);
}

TEST(tables_as_people_save_them_read_as_a_clean_one)
{
    const char *const texts[] = {
        "x,y,z,note\n1.5,-2,0.25,a b\n",
        "x,y,z,note\n1.5,-2,0.25,a b",
        "\xef\xbb\xbfx,y,z,note\r\n1.5,-2,0.25,a b\r\n",
        "x,y,z,note\r1.5,-2,0.25,a b\r",
        "Probes, \"north\" room\n\nX, Y, Z, note\n\n 1.5 , -2, 0.25, a b\n,,,\n\n",
        "x\ty\tz\tnote\n1.5\t-2\t0.25\ta b\n",
        "sep=;\nx;y;z;note;;\n1,5;-2;0,25;a b;;\n",
        "\"x\",\"y\",\"z\",\"note\"\n\"1.5\",\"-2\",\"0.25\",\"a b\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(PointTable) table = read_table(texts[i], &error);
        assert_no_error(error);
        assert_int_equal(table->count, 1);
        assert_string_equal(table->header, "x,y,z,note");
        assert_string_equal(table->rows[0], "1.5,-2,0.25,a b");
        assert_vec3(table->points[0].position, 1.5, -2, 0.25);
        assert_vec3(table->points[0].normal, 0, 1, 0);
    }
}

TEST(columns_come_in_any_order_and_may_be_left_empty)
{
    g_autoptr(PointTable) table = read_table("Caster,nz,z,note,ny,y,nx,x\n"
                                             "ball,4,3,\"a, \"\"b\"\"\nc\",0,2,3,1\n"
                                             ",,6,,,5,,4\n",
                                             NULL);
    assert_vec3(table->points[0].position, 1, 2, 3);
    assert_vec3(table->points[0].normal, 0.6, 0, 0.8);
    assert_int_equal(table->points[0].caster, 0);
    assert_string_equal(table->rows[0], "ball,4,3,\"a, \"\"b\"\"\nc\",0,2,3,1");
    assert_vec3(table->points[1].normal, 0, 1, 0);
    assert_int_equal(table->points[1].caster, SCENE_ALL_CASTERS);
}

TEST(faults_name_their_line_and_cause)
{
    const char *const cases[][2] = {
        {"", "no header"},
        {"1,2,3\n", "no header"},
        {"x,y,z,X\n", "points.csv:1: the column x appears twice"},
        {"x,y,z,nx\n", "all of the columns nx, ny and nz"},
        {"title\r\nx,y,z\r\n\r\n1,2\r\n", "points.csv:4: 2 cells, but the header has 3"},
        {"x,y,z\n1,5,2,3\n", "decimal commas need semicolons"},
        {"x,y,z\n1,nan,3\n", "points.csv:2: y: expected a number"},
        {"x,y,z\n1,,3\n", "y: expected a number"},
        {"x,y,z\n\"1,234\",2,3\n", "x: expected a number"},
        {"x;y;z\n1,5;2;3\n1.234;2;3\n", "a comma on line 2 and a point on line 3"},
        {"x,y,z,nx,ny,nz\n1,2,3,0,0,0\n", "the normal has length 0"},
        {"x,y,z,caster\n1,2,3,bal\n", "did you mean \"ball\""},
        {"x,y,z,note\n1,2,3,\"oops\n4,5,6,b\n", "points.csv:2: a quote is never closed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_table(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

TEST(every_prefix_of_a_table_is_read_or_refused)
{
    const char *text = "Title\r\nx;y;z;nx;ny;nz;caster;note\r\n1,5;2;3;0;1;0;ball;\"a;\r\nb\"\r\n";
    for (size_t length = 0; length <= strlen(text); length++) {
        g_autofree char *prefix = g_strndup(text, length);
        g_autoptr(GError) error = NULL;
        g_autoptr(PointTable) table = read_table(prefix, &error);
        assert_true(table ? !error && table->count <= 1 : error->code == ERROR_INPUT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_as_people_save_them_read_as_a_clean_one),
        cmocka_unit_test(columns_come_in_any_order_and_may_be_left_empty),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(every_prefix_of_a_table_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
