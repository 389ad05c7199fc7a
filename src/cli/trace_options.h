// The options of every command that traces rays.
#pragma once

#include "cli/options.h"
#include "trace/trace.h"

typedef struct {
    Option table[7]; // for options_parse
    double noise, max_distance;
    int samples, seed, threads;
    bool plain;
} TraceOptions;

// The table points into `options`, which must then stay where it is.
void trace_options_init(TraceOptions *options);

// After options_parse: checks the options, applies --threads and fills `settings`.
bool trace_options_apply(const TraceOptions *options, TraceSettings *settings, GError **error);

// Tells on standard error what a run reached, as `label: ...`.
void trace_options_report(const char *label, TraceStats stats);
