// What a game asks of a family beyond the scorecard. All of it is measured on poses
// that no fit has seen, with the model for each pose chosen as at run time.
#pragma once

#include "verify/motion.h"

typedef struct {
    // Faint tails add up across blobs: the mean error where the truth is 0.002 to 0.01, in the row
    // where it is furthest from 0.
    Finding tails;
    // The largest error on real props outside the scorecard's range: a table leg, a door, a rug,
    // a ball far up. NaN for shapes that make none of them.
    Finding props;
    // Popping: the largest change in the error over one step, as the caster topples by a quarter
    // of a degree, or sinks by 0.002 radii.
    Popping topple, sink;
    // How many values aren't within 0 to 1, in float or any mode of half, at awkward inputs.
    Finding invalid;
    int not_finite; // of those, in float or strict half
} Stress;

Stress stress_new(void); // with no findings

// Adds one seed's findings to those in `stress`. Needs all the models that the family uses for
// `shape`. `casters` is how many topple and sink, which takes most of the time. Tails and invalid
// values are of models alone, so an entrant that draws gets neither.
bool stress_shape(const Entrant *entrant, ShapeKind shape, int casters, uint64_t seed,
                  Stress *stress, GError **error);
