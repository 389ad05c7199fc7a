// Ground truth: the cosine-weighted share of the hemisphere that casters block, by tracing rays.
#pragma once

#include <stdint.h>

#include "base/progress.h"
#include "scene/scene.h"

#define TRACE_DEFAULT_NOISE 0.001

typedef struct {
    double noise; // the RMS error to reach, if `samples` is 0
    int samples;  // rays for each point, or 0
    uint64_t seed;
    double max_distance; // casters further along a ray don't count; INFINITY for no limit
} TraceSettings;

enum { TRACE_ALL_CASTERS = -1 };

typedef struct {
    Vec3 position;
    Vec3 normal; // a unit vector
    int caster;  // the one caster that occludes this point, or TRACE_ALL_CASTERS
} TracePoint;

// What a run cost and reached.
typedef struct {
    double noise; // the RMS error, estimated from the rays themselves
    uint64_t rays;
} TraceStats;

typedef struct Tracer Tracer;

// `scene` must outlive the tracer.
Tracer *tracer_new(const Scene *scene, GError **error);
void tracer_free(Tracer *tracer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracer, tracer_free)

// Fills `occlusion` for `count` points, on OpenMP's threads. A point inside a caster gets 1.
// The result is the same on any number of threads.
TraceStats trace_points(const Tracer *tracer, const TraceSettings *settings,
                        const TracePoint *points, size_t count, float *occlusion,
                        Progress *progress);
