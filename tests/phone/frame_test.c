// The phone frame's CPU reference, against the tracer and against closed forms.
#include <omp.h>

#include "phone/frames.h"

enum { SIDE = 96, PROP_COUNT = 12 };

static const PhoneOptions usual;

static double between(GRand *random, double low, double high)
{
    return g_rand_double_range(random, low, high);
}

static Shape random_shape(GRand *random, bool is_thin)
{
    ShapeKind kind = g_rand_int_range(random, 0, PRIMITIVE_COUNT);
    double sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = between(random, 0.1, 0.33);
    if (is_thin && shape_traits(kind)->size_count > 1) {
        sizes[0] = between(random, 0.01, 0.03);
        sizes[1] = between(random, 0.4, 1);
    }
    return shape_from_sizes(kind, sizes);
}

// A quarter of the props are toppled, a quarter lie, and a quarter stand on the one before.
static void scatter(Caster *props, int seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < PROP_COUNT; i++) {
        Caster *prop = &props[i];
        double lean = i % 4 == 0 ? between(random, 0, M_PI_2) : i % 4 == 1 ? M_PI_2 : 0;
        Quat turn = quat_mul(quat_about(vec3(0, 1, 0), between(random, 0, 2 * M_PI)),
                             quat_about(vec3(1, 0, 0), lean));
        Vec3 place = vec3(between(random, -1.5, 1.5), 0, between(random, -1.5, 1.5));
        *prop = (Caster){.shape = random_shape(random, seed % 2 && i % 3 == 0),
                         .frame = frame_new(place, turn)};
        if (i % 4 == 3) {
            const Caster *under = prop - 1;
            prop->frame.origin = vec3_add(under->frame.origin, vec3(0.05, 0, 0));
            prop->frame.origin.y += shape_reach(under->shape, vec3(0, 1, 0));
        }
        prop->frame.origin.y +=
            shape_reach(prop->shape, frame_direction_to_local(&prop->frame, vec3(0, -1, 0))) + 1e-4;
    }
}

TEST(any_tabletop_is_accurate_and_cheap)
{
    g_autoptr(Scene) floor = scene_from("{" FLOOR "}");
    for (int seed = 1; seed <= 4; seed++) {
        Caster props[PROP_COUNT];
        scatter(props, seed);
        Scene scene = *floor;
        scene.casters = props;
        scene.caster_count = PROP_COUNT;
        scene.objects = NULL;
        g_autoptr(View) view = view_new(&scene, 0, SIDE, SIDE);
        g_autoptr(Image) truth = traced(view, 0);
        PhoneCost cost;
        g_autoptr(Image) image =
            phone_shade(built_in_phone(), &usual, PRECISION_HALF, view, &cost, NULL);
        assert_between(phone_error(truth, image).rmse_lit, 0, 0.008);
        assert_between(cost.cycles, 0.5, 2.2);
    }
}

TEST(every_half_mode_is_right)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [" PROPS "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, SIDE, SIDE);
    g_autoptr(Image) truth = traced(view, 0);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        g_autoptr(Image) image = shaded(view, usual, precision);
        assert_between(phone_error(truth, image).rmse_lit, 0, 0.0065);
    }
}

TEST(a_lone_sphere_has_its_closed_form)
{
    g_autoptr(Scene) scene = scene_from(
        "{'casters': [{'shape': 'sphere', 'radius': 0.5, 'position': [0, 0.5, 0]}], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, 48, 48);
    g_autoptr(Image) image = shaded(view, usual, PRECISION_HALF);
    for (int i = 0; i < 48 * 48; i++) {
        Vec3 away = vec3_sub(view_point(view, i % 48, i / 48).position, vec3(0, 0.5, 0));
        assert_near(*image_pixel(image, i % 48, i / 48), 1 - 0.125 / pow(vec3_length(away), 3),
                    0.02);
    }
}

TEST(casters_in_one_place_count_once)
{
#define CRATE "{'shape': 'box', 'size': [1, 0.8, 1], 'position': [0, 0.4, 0]}"
    g_autoptr(Scene) scene = scene_from("{'casters': [" CRATE "," CRATE "," CRATE "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, SIDE, SIDE);
    g_autoptr(Image) truth = traced(view, 0);
    g_autoptr(Image) image = shaded(view, usual, PRECISION_HALF);
    assert_between(phone_error(truth, image).rmse_lit, 0, 0.015);
}

// A stool with thin legs, mirrored in the plane x = 0, on a floor that is turned by `degrees`.
static Scene *stool_scene(double degrees)
{
#define ROUND_LEG "{'shape': 'cylinder', 'radius': 0.014, 'height': 0.44, 'position': "
#define SQUARE_LEG "{'shape': 'box', 'size': [0.03, 0.44, 0.03], 'position': "
    return scene_from(
        "{'casters': [{'shape': 'box', 'size': [0.46, 0.04, 0.44], 'position': [0, 0.46, 0]},"
        " {'shape': 'capsule', 'radius': 0.014, 'height': 0.4, 'position': [0, 0.2, 0.2],"
        " 'rotation_deg': [0, 0, 90]}," ROUND_LEG "[0.2, 0.22, 0.2]}," ROUND_LEG
        "[-0.2, 0.22, 0.2]}," SQUARE_LEG "[0.2, 0.22, -0.2]}," SQUARE_LEG "[-0.2, 0.22, -0.2]}],"
        " 'receivers': [{'size': [1.2, 1.2], 'rotation_deg': [0, %f, 0]}]}",
        degrees);
}

// Its mirror is along an axis of the floor, and then along a diagonal.
TEST(a_symmetric_prop_has_a_symmetric_shadow)
{
    for (int is_diagonal = 0; is_diagonal < 2; is_diagonal++) {
        g_autoptr(Scene) scene = stool_scene(45 * is_diagonal);
        g_autoptr(View) view = view_new(scene, 0, SIDE, SIDE);
        g_autoptr(Image) image = shaded(view, (PhoneOptions){0}, PRECISION_HALF);
        double sum = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE;
            float mirrored = is_diagonal ? *image_pixel(image, SIDE - 1 - y, SIDE - 1 - x)
                                         : *image_pixel(image, SIDE - 1 - x, y);
            sum += pow(*image_pixel(image, x, y) - mirrored, 2);
        }
        assert_between(sqrt(sum) / SIDE, 0, 0.002);
    }
}

// A crate slides, rises and topples beside a pot, by steps of a twelfth of a cell.
TEST(error_hardly_changes_from_frame_to_frame)
{
    enum { STEPS = 4, SMALL = 64 };
    for (int way = 0; way < 3; way++) {
        g_autofree float *before = g_new(float, SMALL *SMALL);
        for (int step = 0; step <= STEPS; step++) {
            double move = 0.005 * step, lean = way == 2 ? 0.6 + move / 0.35 : 0;
            g_autoptr(Scene) scene = scene_from(
                "{'casters': [{'shape': 'box', 'size': [0.5, 0.5, 0.5], 'position': [%f, %f, 0],"
                " 'rotation_deg': [0, 0, %f]}, {'shape': 'cylinder', 'radius': 0.2, 'height': 0.6,"
                " 'position': [0.7, 0.3, 0.2]}], " FLOOR "}",
                way == 0 ? move : 0, 0.25 * (cos(lean) + sin(lean)) + (way == 1 ? 0.06 + move : 0),
                lean * 180 / M_PI);
            g_autoptr(View) view = view_new(scene, 0, SMALL, SMALL);
            g_autoptr(Image) truth = traced(view, 0);
            g_autoptr(Image) image = shaded(view, usual, PRECISION_HALF);
            double sum = 0;
            for (int i = 0; i < SMALL * SMALL; i++) {
                float wanted = *image_pixel(truth, i % SMALL, i / SMALL);
                float error = *image_pixel(image, i % SMALL, i / SMALL) - wanted;
                bool counts = step > 0 && wanted > PHONE_LEAST_LIT && !isinf(before[i]);
                if (counts)
                    assert_near(error, before[i], 0.03);
                sum += counts ? pow(error - before[i], 2) : 0;
                before[i] = wanted > PHONE_LEAST_LIT ? error : INFINITY;
            }
            assert_between(sqrt(sum) / SMALL, 0, 0.002);
        }
    }
}

TEST(a_distance_limits_the_shadows_and_their_cost)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [" PROPS "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, SIDE, SIDE);
    PhoneCost last = {.cycles = INFINITY}, cost;
    for (const float *distance = (float[]){100, 0.6f, 0.15f, 0}; *distance > 0; distance++) {
        g_autoptr(Image) truth = traced(view, *distance);
        g_autoptr(Image) image =
            phone_shade(built_in_phone(), &(PhoneOptions){.settings.max_distance = *distance},
                        PRECISION_HALF, view, &cost, NULL);
        assert_between(phone_error(truth, image).rmse_lit, 0, 0.012);
        assert_true(cost.cycles < last.cycles);
        last = cost;
    }
}

TEST(strength_scales_a_shadow_and_range_ends_it)
{
    const char *text = "{'casters': [{'shape': 'sphere', 'radius': 0.5, 'position': [0, 0.9, 0],"
                       " 'strength': 0.5, 'range': 1}], " FLOOR "}";
    g_autoptr(Scene) scene = scene_from("%s", text);
    g_autoptr(View) view = view_new(scene, 0, 33, 33);
    g_autoptr(Image) image = shaded(view, usual, PRECISION_HALF);
    assert_near(*image_pixel(image, 16, 16), 1 - 0.5 * 0.25 / 0.81, 0.01);
    assert_near(*image_pixel(image, 16, 28), 1, 0);
}

TEST(a_faint_caster_is_as_faint_at_its_contact)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [{'shape': 'sphere', 'radius': 0.5,"
                                        " 'position': [0, 0.52, 0], 'strength': 0.4}], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, 33, 33);
    g_autoptr(Image) image = shaded(view, usual, PRECISION_HALF);
    assert_near(*image_pixel(image, 16, 16), 1 - 0.4 * 0.25 / (0.52 * 0.52), 0.03);
}

static double largest_difference(const Image *a, const Image *b)
{
    double most = 0;
    for (size_t i = 0; i < (size_t)a->width * a->height * a->channels; i++) {
        double off = fabsf(a->samples[i] - b->samples[i]);
        assert_between(off, 0, 1e9);
        most = fmax(most, off);
    }
    return most;
}

// One rug lies within the floor, one hangs over its edge at an angle, and one is a little higher.
TEST(receivers_in_one_plane_darken_once)
{
    g_autoptr(Scene) scene = scene_from(
        "{'casters': [" PROPS "], 'camera': {'position': [0.5, 6, 3]}, 'receivers': ["
        "{'size': [1.5, 1], 'position': [-0.9, 0, 0]}, {'size': [4, 4]}, {'size': [1, 1]},"
        "{'size': [2, 1.5], 'position': [1.6, 0, -1], 'rotation_deg': [0, 30, 0]},"
        "{'size': [1, 1], 'position': [0.3, 0.0002, 1]}]}");
    g_autoptr(View) view = view_new(scene, VIEW_CAMERA, 128, 96);
    g_autoptr(PhoneFrame) frame = frame_of(view, usual);
    g_autoptr(Image) image = canvas_white(view);
    g_autofree double *overdraw = g_new(double, frame->draws->len);
    phone_draw(frame, PRECISION_HALF, view, image, overdraw);
    for (guint i = 0; i < frame->draws->len; i++)
        if (phone_frame_draw(frame, i)->stage == STAGE_LAYER)
            assert_near(overdraw[i], 1, 0.001);
    g_autoptr(Image) truth = traced(view, 0);
    assert_between(phone_error(truth, image).rmse_lit, 0, 0.009);
}

TEST(lights_add)
{
    g_autoptr(Scene) scene = scene_from(
        "{'ambient': [0.02, 0.02, 0.02], 'receivers': [{'size': [4, 4], 'colour': [0.5, 0.5, "
        "0.5]}],"
        " 'lights': [{'shape': 'point', 'position': [0, 1, 0], 'intensity': 0.3},"
        " {'shape': 'point', 'position': [0, 1, 0], 'intensity': 0.6},"
        " {'shape': 'sphere', 'radius': 0.2, 'position': [0, 0.5, 0], 'intensity': 2}]}");
    g_autoptr(View) view = view_new(scene, 0, 9, 9);
    g_autoptr(PhoneFrame) frame =
        frame_of(view, (PhoneOptions){.lights = true, .cutoff = BLOB_DEFAULT_CUTOFF});
    g_autoptr(Image) image = lighting_opaque(view, true);
    phone_draw(frame, PRECISION_HALF, view, image, NULL);
    assert_near(*image_pixel(image, 4, 4), 0.5 * (0.02 + 0.9 / M_PI + 2 * 0.04 / 0.25), 0.001);

    g_autoptr(PhoneFrame) unlit = frame_of(view, usual);
    for (guint i = 0; i < unlit->draws->len; i++)
        assert_int_not_equal(phone_frame_draw(unlit, i)->stage, STAGE_GLOW);
}

TEST(a_gamma_frame_decodes_to_the_linear_one)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [" PROPS "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, 48, 48);
    g_autoptr(Image) linear = shaded(view, usual, PRECISION_HALF);
    g_autoptr(Image) gamma = shaded(view, (PhoneOptions){.gamma = true}, PRECISION_HALF);
    for (int i = 0; i < 48 * 48; i++)
        *image_pixel(gamma, i % 48, i / 48) = powf(*image_pixel(gamma, i % 48, i / 48), 2.2f);
    assert_between(largest_difference(linear, gamma), 0, 0.015);
}

// The layer and each band apply the tint t. So a visibility v lies between its value if it is
// applied once, t + (1 - t) v, and if in endless small steps, v^(1 - t).
TEST(a_tint_gives_back_its_share_of_a_shadow)
{
    g_autoptr(Scene) scene = scene_from("{'casters': [" PROPS "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, 0, 48, 48);
    g_autoptr(Image) wanted = shaded(view, usual, PRECISION_HALF);
    g_autoptr(Image) image = shaded(view, (PhoneOptions){.colour = {0.3, 0, 0}}, PRECISION_HALF);
    for (int i = 0; i < 48 * 48; i++) {
        float visibility = *image_pixel(wanted, i % 48, i / 48);
        assert_between(*image_pixel(image, i % 48, i / 48), powf(visibility, 0.7f) - 0.002,
                       0.3 + 0.7 * visibility + 0.002);
    }
}

TEST(a_shadow_darkens_the_surface_and_not_the_fog)
{
    const float fog = 0.7f, albedo = 0.4f, density = 0.2f;
    g_autoptr(Scene) scene = scene_from("{'casters': [" PROPS "], " FLOOR "}");
    g_autoptr(View) view = view_new(scene, VIEW_CAMERA, 64, 48);
    g_autoptr(Image) wanted = shaded(view, usual, PRECISION_HALF);
    g_autoptr(Image) image = canvas_white(view);
    for (int i = 0; i < 64 * 48; i++) {
        float clear = expf(-density * (float)view_point(view, i % 64, i / 64).depth);
        float *visibility = image_pixel(wanted, i % 64, i / 64);
        *visibility = fog * (1 - clear) + clear * albedo * *visibility;
        *image_pixel(image, i % 64, i / 64) = fog * (1 - clear) + clear * albedo;
    }
    g_autoptr(PhoneFrame) frame = frame_of(
        view, (PhoneOptions){.fog = true, .colour = {fog, fog, fog}, .fog_terms = {0, 0, density}});
    phone_draw(frame, PRECISION_HALF, view, image, NULL);
    assert_between(largest_difference(wanted, image), 0, 0.002);
}

TEST(threads_and_far_places_change_nothing)
{
    const char *text =
        "{'casters': [{'shape': 'cone', 'radius': 0.4, 'height': 1, 'position': "
        "[%d.25, 0.5, 0]}], 'receivers': [{'size': [4, 4], 'position': [%d, 0, 0]}]}";
    g_autoptr(Scene) here = scene_from(text, 0, 0);
    g_autoptr(Scene) far = scene_from(text, 1000000, 1000000);
    g_autoptr(View) view = view_new(here, 0, 40, 40);
    g_autoptr(View) far_view = view_new(far, 0, 40, 40);
    int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    g_autoptr(Image) one = shaded(view, usual, PRECISION_HALF);
    omp_set_num_threads(3);
    g_autoptr(Image) three = shaded(far_view, usual, PRECISION_HALF);
    omp_set_num_threads(threads);
    assert_near(largest_difference(one, three), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_tabletop_is_accurate_and_cheap),
        cmocka_unit_test(every_half_mode_is_right),
        cmocka_unit_test(a_lone_sphere_has_its_closed_form),
        cmocka_unit_test(casters_in_one_place_count_once),
        cmocka_unit_test(a_symmetric_prop_has_a_symmetric_shadow),
        cmocka_unit_test(error_hardly_changes_from_frame_to_frame),
        cmocka_unit_test(a_distance_limits_the_shadows_and_their_cost),
        cmocka_unit_test(strength_scales_a_shadow_and_range_ends_it),
        cmocka_unit_test(a_faint_caster_is_as_faint_at_its_contact),
        cmocka_unit_test(receivers_in_one_plane_darken_once),
        cmocka_unit_test(lights_add),
        cmocka_unit_test(a_gamma_frame_decodes_to_the_linear_one),
        cmocka_unit_test(a_tint_gives_back_its_share_of_a_shadow),
        cmocka_unit_test(a_shadow_darkens_the_surface_and_not_the_fog),
        cmocka_unit_test(threads_and_far_places_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
