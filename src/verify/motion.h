// Popping: how much the error at a fixed point can change from one frame to the next.
#pragma once

#include "verify/trial.h"

typedef enum {
    MOTION_TOPPLE, // through half a turn, a quarter of a degree at a time, resting or hovering
    MOTION_SINK,   // from just above the floor until it is buried, 0.002 radii at a time
} Motion;

// Moves several casters of the scorecard's range, and finds the largest change over one step, at
// points within 3 radii that are outside the caster before and after it.
bool motion_measure(const Family *family, ShapeKind shape, Motion motion, uint64_t seed,
                    Finding *finding, GError **error);
