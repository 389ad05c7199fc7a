#include "trace/trace.h"

#include "base/text.h"
#include "trace/estimate.h"

// The widest kernel that the processor runs and AOFIT_ISA allows.
static const Kernel *choose_kernel(GError **error)
{
    static const char *const names[] = {"sse2", "avx2", "avx512", NULL};
    const char *name = g_getenv("AOFIT_ISA");
    int limit = name && *name ? text_index(name, names) : 2;
    if (limit < 0) {
        g_autofree char *hint = text_suggest(name, names);
        fail_input(error, "AOFIT_ISA: unknown value \"%s\"; %s", name, hint);
        return NULL;
    }
#ifdef __x86_64__
    if (limit >= 2 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return &kernel_avx512;
    if (limit >= 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernel_avx2;
#endif
    return &kernel_base;
}

Tracer *tracer_new(const Scene *scene, GError **error)
{
    const Kernel *kernel = choose_kernel(error);
    if (!kernel)
        return NULL;
    Tracer *tracer = g_new0(Tracer, 1);
    *tracer =
        (Tracer){scene, kernel, g_new(Solid, scene->caster_count), boxes_new(scene->caster_count)};
    for (int i = 0; i < scene->caster_count; i++) {
        const Caster *caster = &scene->casters[i];
        tracer->solids[i] = solid_from_primitive(caster);
        boxes_add(&tracer->boxes, tracer->solids, i, &caster->frame,
                  solid_half_lengths(caster->shape));
    }
    return tracer;
}

void tracer_free(Tracer *tracer)
{
    if (!tracer)
        return;
    boxes_clear(&tracer->boxes);
    g_free(tracer->solids);
    g_free(tracer);
}

TraceStats trace_points(const Tracer *tracer, const TraceSettings *settings,
                        const TracePoint *points, size_t count, float *occlusion,
                        Progress *progress)
{
    enum { BATCH = 16 };
    size_t batches = (count + BATCH - 1) / BATCH, done = 0;
    g_autofree double *variances = g_new0(double, batches);
    uint64_t rays = 0;
#pragma omp parallel reduction(+ : rays)
    {
        g_auto(Estimator) estimator = estimator_new(tracer, settings);
#pragma omp for schedule(dynamic)
        for (size_t batch = 0; batch < batches; batch++) {
            Group group = {.count = 1, .caster_count = 1};
            for (size_t i = batch * BATCH; i < MIN(count, (batch + 1) * BATCH); i++) {
                group.positions[0] = points[i].position;
                group.normal = points[i].normal;
                group.casters = points[i].caster == TRACE_ALL_CASTERS ? NULL : &points[i].caster;
                variances[batch] += estimate_group(&estimator, &group, i, &occlusion[i]);
            }
            if (progress)
                progress_report(progress, __atomic_add_fetch(&done, 1, __ATOMIC_RELAXED), batches);
        }
        rays += estimator.rays;
    }
    double variance = 0;
    for (size_t batch = 0; batch < batches; batch++)
        variance += variances[batch];
    return (TraceStats){count ? sqrt(variance / count) : 0, rays};
}
