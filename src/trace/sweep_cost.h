// Whether a receiver is traced sooner by a sweep or in tiles. Both reach the same error. The choice
// comes from counts and never from a clock, so a seed always gives the same bytes.
#pragma once

#include "scene/view.h"
#include "trace/tracer.h"

// One sweep that might be made.
typedef struct {
    const Tracer *tracer;
    const TraceSettings *settings;
    const View *view;
    GHashTable *outlines; // as outline_of takes them
    int receiver;
    ViewRegion region; // the box around the receiver's pixels
    size_t pixels;     // in each of its bands
    int rays;          // the directions that it expects to need
} SweepPlan;

bool sweep_pays(const SweepPlan *plan);
