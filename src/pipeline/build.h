// The main job: trace, fit, verify, emit and report; and the check that its results still stand.
#pragma once

#include <stdint.h>

#include "base/progress.h"
#include "emit/emit.h"

typedef struct {
    const char *const *fits;     // files and folders, then NULL
    const char *const *families; // those to build, then NULL; or NULL for all
    const char *const *shapes;   // likewise
    const char *folder;
    EmitOptions emit;
    uint64_t seed;
    int starts;         // for each fit
    bool refit;         // even what the lock has
    bool update_starts; // first write fitted values back into the formulas
    bool write_failed;  // write the outputs even if a fit fails
    Progress *progress;
} BuildOptions;

typedef struct {
    ModelSet *models;    // those that have scores
    int fitted;          // how many this run fitted; the rest came from the lock
    GPtrArray *failures; // a message for each fit or file that failed
    bool written;
} BuildResult;

void build_result_clear(BuildResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildResult, build_result_clear)

// Both fill in a zeroed `result`, and fail only on bad input: a miss goes into `failures`.
bool build_run(const BuildOptions *options, BuildResult *result, GError **error);
// Writes nothing, and fits nothing.
bool build_check(const BuildOptions *options, BuildResult *result, GError **error);
