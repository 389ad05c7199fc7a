// Samples of ray-traced truth for fitting and scoring. They depend on their arguments alone.
#pragma once

#include "fit/samples.h"
#include "verify/draw.h"

// Scores are taken on poses that no fit has seen.
typedef enum { TRUTH_FOR_FITTING, TRUTH_FOR_SCORING } TruthUse;

// The RMS error that tracing leaves in the samples for scoring.
#define TRUTH_SCORING_NOISE 0.0003

Samples *truth_samples(const Recipe *recipe, Draw draw, TruthUse use, uint64_t seed,
                       GError **error);

// The caster behind the samples whose pose is `pose`.
Caster truth_caster(const Recipe *recipe, Draw draw, TruthUse use, uint64_t seed, int pose);

// Whether two recipes have the same samples.
bool truth_is_shared(const Recipe *a, const Recipe *b);
