// A family's worst case on one row, as a game would meet it: with the model for
// each pose chosen as at run time.
#pragma once

#include "verify/trial.h"

// A point near a caster is a miss if it is off by more than this.
#define HUNT_MISS 0.1

typedef struct {
    Caster caster;
    Vec3 point;        // on the floor
    Frame floor;       // the entrant's, if it has one
    double floor_side; // or else 0
    float error;       // the family's value there, minus the truth
    float miss_rate;   // the share of misses among random cases, at up to half a radius aside
} Quarry;

typedef struct {
    Entrant entrant; // poses for which its family lacks a model don't count
    const Row *row;
    bool barely_leaning; // only the row's poses that lean by under CASE_LEAN, or only the others
} Hunt;

// `starts` is the search's.
bool hunt_run(const Hunt *hunt, int starts, uint64_t seed, Quarry *quarry, GError **error);

// The case in words. The caller frees them.
char *hunt_describe(const Quarry *quarry);

// The case as a scene file. The point is at the origin, which is the middle of the camera's view.
// The receiver "floor" is the entrant's, or else a small one round the point. The caller frees the
// text.
char *hunt_scene(const Quarry *quarry);
