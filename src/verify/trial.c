#include "verify/trial.h"

#include "model/occlusion.h"
#include "trace/trace.h"

struct Trial {
    GArray *casters, *floors, *points;
};

Trial *trial_new(void)
{
    Trial *trial = g_new(Trial, 1);
    *trial =
        (Trial){g_array_new(FALSE, FALSE, sizeof(Caster)), g_array_new(FALSE, FALSE, sizeof(Frame)),
                g_array_new(FALSE, FALSE, sizeof(TracePoint))};
    return trial;
}

void trial_free(Trial *trial)
{
    g_array_unref(trial->casters);
    g_array_unref(trial->floors);
    g_array_unref(trial->points);
    g_free(trial);
}

void trial_add_caster(Trial *trial, Caster caster, Frame floor)
{
    g_array_append_val(trial->floors, floor);
    g_array_append_val(trial->casters, caster);
}

void trial_add_point(Trial *trial, Vec3 point)
{
    TracePoint added = {point, {0, 1, 0}, (int)trial->casters->len - 1};
    g_array_append_val(trial->points, added);
}

int trial_size(const Trial *trial)
{
    return (int)trial->points->len;
}

Vec3 trial_point(const Trial *trial, int index)
{
    return g_array_index(trial->points, TracePoint, index).position;
}

const Caster *trial_caster(const Trial *trial, int index)
{
    return &g_array_index(trial->casters, Caster,
                          g_array_index(trial->points, TracePoint, index).caster);
}

Frame trial_floor(const Trial *trial, int index, double side)
{
    const TracePoint *point = &g_array_index(trial->points, TracePoint, index);
    Frame floor = g_array_index(trial->floors, Frame, point->caster);
    Vec3 local = frame_to_local(&floor, point->position);
    floor.origin =
        frame_to_world(&floor, vec3(side * round(local.x / side), 0, side * round(local.z / side)));
    return floor;
}

float *trial_errors(const Trial *trial, const Entrant *entrant, double noise, uint64_t seed,
                    GError **error)
{
    Scene scene = {.casters = (Caster *)trial->casters->data,
                   .caster_count = (int)trial->casters->len};
    const TracePoint *points = (const TracePoint *)trial->points->data;
    size_t count = trial->points->len;
    g_autofree float *errors = g_new(float, count + 1);
    g_autofree float *truth = g_new(float, count + 1);
    if (entrant->draw ? !entrant->draw(entrant, trial, errors, error)
                      : !occlusion_at_points(entrant->family, entrant->precision, &scene, points,
                                             count, errors, error))
        return NULL;
    g_autoptr(Tracer) tracer = tracer_new(&scene, error);
    if (!tracer)
        return NULL;
    TraceSettings settings = {.noise = noise, .seed = seed, .max_distance = INFINITY};
    trace_points(tracer, &settings, points, count, truth, NULL);
    for (size_t i = 0; i < count; i++)
        errors[i] -= truth[i];
    return g_steal_pointer(&errors);
}

void finding_offer(Finding *finding, float value, const char *format, ...)
{
    value = isnan(value) ? INFINITY : value;
    if (fabsf(value) <= fabsf(finding->value))
        return;
    finding->value = value;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(finding->where, sizeof finding->where, format, arguments);
    va_end(arguments);
}
