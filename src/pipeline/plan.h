// What a build is to make, and how much of it is made already.
#pragma once

#include "pipeline/build.h"

// The unfitted models that `options` choose.
ModelSet *plan_models(const BuildOptions *options, GError **error);

// A hash of all that decides a model's coefficients and scores. Comments, variables' names and
// limits are no part of it. The caller frees it.
char *plan_hash(const Model *model, uint64_t seed);

// Gives each unfitted model the results in the lock at `path`, if they exist and have its hash.
bool plan_reuse(ModelSet *models, const char *path, uint64_t seed, GError **error);
