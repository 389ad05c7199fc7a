// The search of the phone frame, and the faults that it has found.
#include "phone/frames.h"

#include "image/file.h"
#include "phone/entrant.h"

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

// Cases that the search found. Each has its point at the origin.
static const struct {
    const char *fault, *caster, *floor;
    double cell;
} found[] = {
    {"dark nodes under a plank darken the floor beside it",
     "'shape': 'box', 'size': [1.3504322, 1.4751662, 0.014751662], 'position': [0.32949686,"
     " 0.07919763, 0.75921625], 'rotation': [0.67489789, 0, 0.0050199051, 0.73789406]",
     "'position': [4.637795, 0, -3.473422], 'rotation': [0, 0.0046650645, 0, 0.99998912]", 0.16},
    {"a lone band has its power lowered by noise",
     "'shape': 'box', 'size': [0.06728777, 0.019987678, 1.9987679],"
     " 'position': [0.0077681676, 0.011861596, 1.0012076]",
     "'position': [-4.516713, 0, 2.991639], 'rotation': [0, 0.69930804, 0, 0.71482045]", 0.16},
    {"a lid that covers a corner's nodes blackens the corner",
     "'shape': 'cylinder', 'radius': 0.99995, 'height': 0.019999,"
     " 'position': [1.006556, 0.012353114, 0.055643816], 'rotation': [0, 0, 0.0011768805, "
     "0.99999931]",
     "'position': [6.668238, 0, 2.785462], 'rotation': [0, 0.19362388, 0, 0.98107583]", 0.16},
    {"the dim nodes under a plate's edge are believed in a corner",
     "'shape': 'rectangle', 'size': [1.9943714, 0.14994238],"
     " 'position': [0.99916035, 0.0029626586, -0.059432562],"
     " 'rotation': [0.011299545, 0, 0.00063607398, 0.99993596]",
     "'position': [1.6024323, 0, -1.5912985], 'rotation': [0, 0.70587317, 0, 0.70833824]", 0.05},
    {"nodes at a wall's foot are believed, as the floor ends and has no others",
     "'shape': 'box', 'size': [1.0593903, 1.1971353, 1.2018982],"
     " 'position': [-0.24509525, 0.5995747, 0.60267717]",
     "'position': [0.409375, 0, 1.5968751], 'rotation': [0, 0.70710678, 0, 0.70710678]", 0.05},
    {"a model's error at a dim node grows at the bright pixels by it",
     "'shape': 'ellipsoid', 'radii': [0.33060777, 0.01191967, 1],"
     " 'position': [0.1693432, 0.01191967, 0.87900734]",
     "'position': [-0.60440123, 0, -0.78508556], 'rotation': [0, 0.426817, 0, 0.90433802]", 0.05},
    {"rays pass through a flat cone from under its tip",
     "'shape': 'cone', 'radius': 0, 'top_radius': 0.99995, 'height': 0.019999,"
     " 'position': [-0.0019239723, 0.3758888, -0.0019932913]",
     "'position': [-1.6054859, 0, -1.5882175], 'rotation': [0, 0.0027034703, 0, 0.99999635]", 0.05},
    {"a wire is widened, and no fainter for it",
     "'shape': 'capsule', 'radius': 0.00990099, 'height': 1.980198,"
     " 'position': [0.3356488, 0.13847923, -0.051046964], 'rotation_deg': [0, 0, 90]",
     "'position': [33.921204, 0, -12.448172], 'rotation': [0, 0.53841625, 0, 0.84267903]", 0.8},
};

TEST(the_frame_adds_little_to_its_models_where_it_once_failed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++) {
        g_autoptr(Scene) scene =
            scene_from("{'casters': [{%s}], 'receivers': [{'size': [1, 1], %s}]}", found[i].caster,
                       found[i].floor);
        g_autoptr(Trial) trial = trial_new();
        trial_add_caster(trial, scene->casters[0], scene->receivers[0].frame);
        trial_add_point(trial, vec3(0, 0, 0));
        PhoneSubject subject = {built_in_phone(), {.cell = found[i].cell}};
        Entrant framed = phone_entrant(&subject, PRECISION_HALF);
        Entrant alone = {framed.family, .precision = PRECISION_HALF};
        g_autofree float *with = trial_errors(trial, &framed, 0.001, 0, NULL);
        g_autofree float *without = trial_errors(trial, &alone, 0.001, 0, NULL);
        if (!(fabsf(*with) <= fabsf(*without) + 0.05))
            fail_msg("%s: off by %g, and the model by %g", found[i].fault, *with, *without);
    }
}

// What shows of each is far smaller than a cell, and its model far from it would overflow a half.
TEST(a_caster_that_is_all_but_buried_casts_next_to_nothing)
{
    g_autoptr(Scene) scene = scene_from(
        "{'casters': [{'shape': 'cone', 'radius': 0.25, 'height': 1, 'position': [-1, -0.497, 0]},"
        " {'shape': 'cone', 'radius': 0.5, 'height': 0.02, 'position': [1, -0.0099, 0]},"
        " {'shape': 'box', 'size': [0.003, 1, 0.003], 'position': [0, -0.497, 1]}], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, 96, 96);
    g_autoptr(Image) image = shaded(view, (PhoneOptions){0}, PRECISION_HALF);
    for (int i = 0; i < 96 * 96; i++)
        assert_between(*image_pixel(image, i % 96, i / 96), 0.99, 1);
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
        cmocka_unit_test(the_frame_adds_little_to_its_models_where_it_once_failed),
        cmocka_unit_test(a_caster_that_is_all_but_buried_casts_next_to_nothing),
        cmocka_unit_test(its_settings_need_the_preset_and_a_sane_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
