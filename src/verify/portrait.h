// What a model looks like beside the truth: the numbers behind the report's maps and curves.
#pragma once

#include <stdint.h>

#include "verify/puff_truth.h"

enum {
    STUDY_SIDE = 81, // odd, so that a row and a column pass under the caster's centre
    STUDY_PIXELS = STUDY_SIDE * STUDY_SIDE,
    OUTLINE_CORNERS = 64,
};

// The RMS error that tracing leaves in a study's truth.
#define STUDY_NOISE 0.0007

// A convex polygon, in bounding radii.
typedef struct {
    float corners[OUTLINE_CORNERS][2];
} Outline;

// One pose. Its maps hold occlusion in rows along x, the first at -z.
typedef struct {
    float inputs[ROW_MAX_INPUTS]; // the row's per-blob inputs
    float extent;                 // the maps reach this far each way from under the centre
    Outline side, top;            // the caster in x and height, and in x and z

    float truth[STUDY_PIXELS];
    bool covered[STUDY_PIXELS]; // inside the caster, where nothing is seen or scored
    float model[STUDY_PIXELS];  // in strict half
    float largest_error;        // in magnitude, of the pixels not covered
    int focus;                  // the pixel that the falloff curves pass through
} Study;

typedef struct {
    const Model *model;
    char *misses; // the limits that it misses, or NULL

    // For a soft particle: through its centre and off it, each at the least and greatest optical
    // depth.
    PuffCurve curves[2][2];

    // For occlusion:
    Study typical; // the same pose for all models with one row and range; its focus is the centre
    Study worst;   // the scored pose with the largest error; its focus is its worst pixel
} Portrait;

// An array of a Portrait for each of these models, which were scored with `seed`.
GArray *portraits_make(const ModelSet *models, uint64_t seed, GError **error);
