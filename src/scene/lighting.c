#include "scene/lighting.h"

static OrientedBox light_box(const Light *light)
{
    return caster_box(&(Caster){.shape = light->shape, .frame = light->frame});
}

// The squared radius of a ball that is about as large as the light.
static double light_size(const Light *light)
{
    Vec3 half = light_box(light).half;
    return light->is_point ? 0 : vec3_dot(half, vec3(half.y, half.z, half.x)) / 3;
}

// Irradiance over pi, which is what an albedo multiplies.
static Vec3 light_on(const Light *light, double size, const ViewPoint *point)
{
    Vec3 towards = vec3_sub(light->frame.origin, point->position);
    double rise = vec3_dot(towards, point->normal), d2 = vec3_dot(towards, towards);
    if (rise <= 0)
        return vec3(0, 0, 0);
    double spread = light->is_point ? 1 / (M_PI * d2) : fmin(size / d2, 1);
    double kept = light->range ? CLAMP(2 - 2 * d2 / (light->range * light->range), 0, 1) : 1;
    return vec3_scale(light->emission, kept * spread * rise / sqrt(d2));
}

static Vec3 caster_colour(const Scene *scene, const double *sizes, int light_count,
                          const ViewPoint *point)
{
    const Vec3 brightest = {0.3, 0.87, 0.39};
    Vec3 light = vec3_scale(scene->ambient, 0.6 + 0.4 * vec3_dot(point->normal, brightest));
    for (int i = 0; i < light_count; i++)
        light = vec3_add(light, light_on(&scene->lights[i], sizes[i], point));
    return vec3_mul(scene->casters[point->caster].colour, light);
}

Image *lighting_opaque(const View *view, bool lit)
{
    const Scene *scene = view->scene;
    int light_count = lit ? scene->light_count : 0;
    g_autofree double *sizes = g_new(double, light_count);
    for (int i = 0; i < light_count; i++)
        sizes[i] = light_size(&scene->lights[i]);

    Image *image = image_new(view->width, view->height, 3);
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            ViewPoint point = view_point(view, x, y);
            Vec3 colour = scene->background;
            if (point.receiver >= 0)
                colour = vec3_mul(scene->receivers[point.receiver].colour, scene->ambient);
            else if (point.caster >= 0)
                colour = caster_colour(scene, sizes, light_count, &point);
            colour_set(image, x, y, colour);
        }
    }
    return image;
}

static void add_lamp(const View *view, const Light *light, Image *image)
{
    OrientedBox box = light_box(light);
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        Vec3 signs = vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        corners[i] = frame_to_world(&box.frame, vec3_mul(box.half, signs));
    }
    ViewRegion region = view_region(view, corners, 8);
    for (int y = region.top; y < region.bottom; y++) {
        for (int x = region.left; x < region.right; x++) {
            RayHit hit = ray_hit_shape(view_ray(view, x, y), light->shape, &light->frame);
            if (hit.distance < view_point(view, x, y).depth)
                colour_set(image, x, y, vec3_add(colour_at(image, x, y), light->emission));
        }
    }
}

void lighting_add_lamps(const View *view, Image *image)
{
    for (int i = 0; view->receiver == VIEW_CAMERA && i < view->scene->light_count; i++)
        if (!view->scene->lights[i].is_point)
            add_lamp(view, &view->scene->lights[i], image);
}
