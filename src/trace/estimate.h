// The occlusion of one group of points: how many rays it needs, and their sum.
#pragma once

#include "trace/tracer.h"

// One thread's working memory, and its totals so far.
typedef struct {
    const Tracer *tracer;
    const TraceSettings *settings;
    Sky sky;
    Fan fan;
    uint64_t rays;
} Estimator;

Estimator estimator_new(const Tracer *tracer, const TraceSettings *settings);
void estimator_clear(Estimator *estimator);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Estimator, estimator_clear)

// Fills `occlusion` for the group's points, and returns the sum of their variances. The result
// depends only on the group, the settings and `index`.
double estimate_group(Estimator *estimator, const Group *group, uint64_t index, float *occlusion);
