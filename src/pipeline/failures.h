// Collecting what went wrong in a build or a check.
#pragma once

#include "pipeline/build.h"

void failures_add(BuildResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Adds a message for each model that has an error in `errors`, which it clears, or misses a limit
// (see limits_check for `noise`). Models with no scores leave the result.
void failures_add_models(BuildResult *result, GError **errors, double noise);
