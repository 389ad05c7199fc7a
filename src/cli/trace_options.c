#include "cli/trace_options.h"

#include "cli/console.h"

void trace_options_init(TraceOptions *options)
{
    *options = (TraceOptions){
        .table =
            {
                {"noise", 0, "E", "The RMS error to reach (default: 0.001)",
                 .number = &options->noise, .min = 1e-6, .max = 0.5},
                {"samples", 0, "N", "Cast N rays from each point instead",
                 .integer = &options->samples, .min = 1, .max = 1e9},
                {"seed", 0, "N", "Pick other rays (default: 0)", .integer = &options->seed,
                 .max = G_MAXINT},
                {"max-distance", 0, "D", "Ignore what is further along a ray (default: no limit)",
                 .number = &options->max_distance, .min = 1e-9, .max = 1e30},
                {"plain", 0, NULL,
                 "Count rays over the whole hemisphere: a slow, independent check",
                 .flag = &options->plain},
                options_threads(&options->threads),
            },
        .max_distance = INFINITY,
    };
}

bool trace_options_apply(const TraceOptions *options, TraceSettings *settings, GError **error)
{
    *settings = (TraceSettings){
        .noise = options->noise ? options->noise : TRACE_DEFAULT_NOISE,
        .samples = options->samples,
        .seed = options->seed,
        .max_distance = options->max_distance,
        .plain = options->plain,
    };
    options_use_threads(options->threads);
    return !(options->noise && options->samples) ||
           fail_input(error, "give --noise or --samples, not both");
}

void trace_options_report(const char *label, TraceStats stats)
{
    console_note("%s: RMS error about %.2g, from %.3g million rays", label, stats.noise,
                 (double)stats.rays / 1e6);
}
