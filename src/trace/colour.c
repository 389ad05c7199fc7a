#include "trace/colour.h"

#include "scene/lighting.h"
#include "trace/plain.h"
#include "trace/puff.h"

enum { LEAST_SHADOW_RAYS = 8, MOST_SHADOW_RAYS = 1024, TRIES_FOR_EACH_RAY = 64 };

typedef struct {
    Vec3 centre;
    double radius;
} Ball;

typedef struct {
    const Tracer *tracer;
    const TraceSettings *settings;
    const View *view;
    Ball *balls; // around each caster
    const Light *light;
    Image *unshadowed; // the visibility past the light's shape alone; NULL for a point
} Lamp;

static Ball ball_around(const Caster *caster)
{
    OrientedBox box = caster_box(caster);
    return (Ball){box.frame.origin,
                  caster->mesh ? vec3_length(box.half) : shape_bounding_radius(caster->shape)};
}

// Whether any caster is near enough to the way from the group to the light to shadow it.
static bool may_be_shadowed(const Lamp *lamp, const Group *group, Ball light)
{
    Vec3 origin = group->positions[0], way = vec3_sub(light.centre, origin);
    double per_length2 = 1 / vec3_dot(way, way);
    int count = group->casters ? group->caster_count : lamp->view->scene->caster_count;
    for (int i = 0; i < count; i++) {
        Ball ball = lamp->balls[group->casters ? group->casters[i] : i];
        Vec3 offset = vec3_sub(ball.centre, origin);
        double along = vec3_dot(offset, way) * per_length2, reach = ball.radius + light.radius;
        Vec3 aside = vec3_along(offset, way, -CLAMP(along, 0, 1));
        if (!(vec3_dot(aside, aside) > reach * reach))
            return true;
    }
    return false;
}

// The cosine-weighted share of a shaped light that no caster hides. Directions come from Roberts'
// R2 sequence over the cone that holds the light, until `rays` of them have met it.
static double share_seen(const Lamp *lamp, const Group *group, Ball ball, int rays, Random *random)
{
    Vec3 origin = group->positions[0], way = vec3_sub(ball.centre, origin);
    double sine2 = ball.radius * ball.radius / vec3_dot(way, way);
    bool outside = sine2 < 1;
    double depth = outside ? sine2 / (1 + sqrt(1 - sine2)) : 1; // 1 minus the cone's cosine
    Vec3 axis = outside ? vec3_normalise(way) : group->normal, side = vec3_perpendicular(axis);
    Frame cone = {.x = side, .y = axis, .z = vec3_cross(side, axis)};

    double u = random_between(random, 0, 1), v = random_between(random, 0, 1), seen = 0, all = 0;
    for (int tries = rays * TRIES_FOR_EACH_RAY; tries > 0 && rays > 0; tries--) {
        u += 0.7548776662466927 - (u >= 1 - 0.7548776662466927);
        v += 0.5698402909980532 - (v >= 1 - 0.5698402909980532);
        double drop = u * depth, flat = sqrt(drop * (2 - drop));
        float angle = 2 * M_PI * v;
        Ray ray = {origin, frame_direction_to_world(
                               &cone, vec3(flat * cosf(angle), 1 - drop, flat * sinf(angle)))};
        double cosine = vec3_dot(ray.direction, group->normal);
        double distance = ray_hit_shape(ray, lamp->light->shape, &lamp->light->frame).distance;
        if (cosine <= 0 || isinf(distance))
            continue;
        all += cosine;
        seen += plain_blocks(lamp->tracer, group, ray, distance) ? 0 : cosine;
        rays--;
    }
    return all > 0 ? seen / all : !plain_blocks(lamp->tracer, group, (Ray){origin, way}, 1);
}

static double from_shape(const Lamp *lamp, const Group *group, int x, int y)
{
    const Light *light = lamp->light;
    double occlusion = 1 - image_pixel(lamp->unshadowed, x, y)[0];
    Ball ball = {light->frame.origin, shape_bounding_radius(light->shape)};
    if (occlusion <= 0 || !may_be_shadowed(lamp, group, ball))
        return occlusion;

    // N well-spread rays find a share to about 0.45 / N^0.75.
    double at_stake = occlusion * vec3_largest(light->emission);
    double rays = pow(0.45 * at_stake / lamp->settings->noise, 4 / 3.0);
    rays = lamp->settings->samples ?: CLAMP(rays, LEAST_SHADOW_RAYS, MOST_SHADOW_RAYS);
    uint64_t pixel = (uint64_t)y * lamp->view->width + x;
    Random random =
        random_stream(lamp->settings->seed + (light - lamp->view->scene->lights), pixel);
    return occlusion * share_seen(lamp, group, ball, (int)rays, &random);
}

static double from_point(const Lamp *lamp, const Group *group)
{
    Ray ray = {group->positions[0], vec3_sub(lamp->light->frame.origin, group->positions[0])};
    double rise = vec3_dot(ray.direction, group->normal);
    if (rise <= 0 || plain_blocks(lamp->tracer, group, ray, 1))
        return 0;
    return rise / (M_PI * pow(vec3_length(ray.direction), 3));
}

// Traces the light's shape as if it were the only caster, and every receiver took it.
static Image *trace_unshadowed(const Lamp *lamp, GError **error)
{
    Caster caster = {.shape = lamp->light->shape, .frame = lamp->light->frame};
    Scene alone = {.casters = &caster, .caster_count = 1}, open = *lamp->view->scene;
    g_autoptr(Tracer) tracer = tracer_new(&alone, error);
    if (!tracer)
        return NULL;
    g_autofree Receiver *receivers =
        g_memdup2(open.receivers, open.receiver_count * sizeof(Receiver));
    for (int i = 0; i < open.receiver_count; i++)
        receivers[i].casters = NULL;
    open.receivers = receivers;
    View view = *lamp->view;
    view.scene = &open;

    TraceSettings settings = *lamp->settings;
    settings.noise /= fmax(vec3_largest(lamp->light->emission), 1);
    settings.max_distance = INFINITY;
    return trace_image(tracer, &settings, &view, &(TraceStats){0}, NULL);
}

static void add_light(const Lamp *lamp, Image *image)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            ViewPoint point = view_point(lamp->view, x, y);
            if (point.receiver < 0)
                continue;
            const Receiver *receiver = &lamp->view->scene->receivers[point.receiver];
            Group group = {
                {point.position}, 1, point.normal, receiver->casters, receiver->caster_count};
            double amount =
                lamp->light->is_point ? from_point(lamp, &group) : from_shape(lamp, &group, x, y);
            Vec3 reflected = vec3_mul(receiver->colour, lamp->light->emission);
            colour_set(image, x, y, vec3_along(colour_at(image, x, y), reflected, amount));
        }
    }
}

Image *trace_colour(const Tracer *tracer, const TraceSettings *settings, const View *view,
                    TraceStats *stats, Progress *progress, GError **error)
{
    const Scene *scene = view->scene;
    g_autoptr(Image) image = lighting_opaque(view, true);
    g_autoptr(Image) visibility = trace_image(tracer, settings, view, stats, progress);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            colour_set(image, x, y,
                       vec3_scale(colour_at(image, x, y), image_pixel(visibility, x, y)[0]));

    g_autofree Ball *balls = g_new(Ball, scene->caster_count);
    for (int i = 0; i < scene->caster_count; i++)
        balls[i] = ball_around(&scene->casters[i]);
    for (int i = 0; i < scene->light_count; i++) {
        Lamp lamp = {tracer, settings, view, balls, &scene->lights[i], NULL};
        if (!lamp.light->is_point) {
            lamp.unshadowed = trace_unshadowed(&lamp, error);
            if (!lamp.unshadowed)
                return NULL;
        }
        add_light(&lamp, image);
        g_clear_pointer(&lamp.unshadowed, image_free);
        progress_report(progress, i + 1, scene->light_count);
    }
    lighting_add_lamps(view, image);
    if (view_shows_particles(view) && !puff_draw_all(view, image, error))
        return NULL;
    return g_steal_pointer(&image);
}
