// The search of the phone frame, and the faults that it has found.
#include "phone/frames.h"

#include "image/file.h"

TEST(points_are_drawn_as_their_pixels_are)
{
    enum { WIDTH = 150, HEIGHT = 100, COUNT = 12 };
    g_autoptr(Scene) scene = scene_from(
        "{'casters': [" PROPS "], 'receivers': [{'size': [3, 2], 'rotation_deg': [0, 25, 0]}]}");
    g_autoptr(View) view = view_new(scene, 0, WIDTH, HEIGHT);
    g_autoptr(PhoneFrame) frame = frame_of(view, (PhoneOptions){.settings.rays = 64});
    g_autoptr(Image) image = canvas_white(view);
    phone_draw(frame, PRECISION_HALF, view, image, NULL);
    // They are far apart, so that none draws the nodes that another forgot.
    for (int first = 0; first < WIDTH * HEIGHT / COUNT; first += 7) {
        Vec3 points[COUNT];
        float wanted[COUNT], visibility[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int pixel = first + i * (WIDTH * HEIGHT / COUNT), x = pixel % WIDTH, y = pixel / WIDTH;
            points[i] = view_point(view, x, y).position;
            wanted[i] = *image_pixel(image, x, y);
        }
        phone_draw_points(frame, PRECISION_HALF, view, points, COUNT, visibility);
        for (int i = 0; i < COUNT; i++)
            assert_near(visibility[i], wanted[i], 1e-5);
    }
}

// What a command draws at a pixel of a scene's floor.
static double drawn(const char *command, const char *scene, int x, int y)
{
    g_auto(Run) run = run_shell("aofit %s %s --receiver floor -o map.exr", command, scene);
    assert_status(run, 0);
    g_autoptr(Image) map = image_read(scratch_path("map.exr"), NULL, NULL, NULL);
    assert_non_null(map);
    return *image_pixel(map, x, y);
}

// With so few rays and so narrow a band, the frame is far worse than its models.
TEST(a_written_scene_reproduces_the_worst_case)
{
    g_auto(Run) run = run_shell("aofit stress --preset phone --cell 0.3 --rays 64 --band 1 --shape "
                                "disc --search-only --starts 4 -o . | grep '| disc-tilted, too'");
    assert_status(run, 0);
    g_auto(GStrv) cells = g_strsplit(run.out, "|", -1);
    double worst = g_ascii_strtod(cells[3], NULL);
    assert_between(worst, 0.05, 1);
    char *rest = strstr(cells[4], "pixel ");
    assert_non_null(rest);
    int x = (int)strtol(rest + strlen("pixel "), &rest, 10), y = (int)strtol(rest, NULL, 10);
    double off = drawn("shade --preset phone --rays 64 --band 1 --half", "disc-tilted.json", x, y) -
                 drawn("trace", "disc-tilted.json", x, y);
    assert_near(off, strstr(cells[4], "too dark") ? -worst : worst, 0.004);
}

TEST(its_settings_need_the_preset_and_a_sane_cell)
{
    g_auto(Run) alone = run_shell("aofit stress --cell 0.2");
    assert_status(alone, 2);
    assert_contains(alone.err, "settings of --preset phone");
    g_auto(Run) none = run_shell("aofit stress --preset phone --cell 0");
    assert_status(none, 2);
    assert_contains(none.err, "--cell");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_drawn_as_their_pixels_are),
        cmocka_unit_test(a_written_scene_reproduces_the_worst_case),
        cmocka_unit_test(its_settings_need_the_preset_and_a_sane_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
