// The truth for the rows of soft particles: a puff's alpha where a surface cuts it, as a share of
// its peak alpha.
#pragma once

#include "base/random.h"
#include "fit/samples.h"
#include "model/model.h"

// Points spread evenly over the puff's disc, with the surface within one radius of its centre.
Samples *puff_samples(const Recipe *recipe, Random random, GError **error);

enum { PUFF_CURVE_POINTS = 101 };

// The surface in a curve moves from this many radii before the centre to as many behind it.
#define PUFF_CURVE_REACH 1.25

// Alpha along one line of sight, as the surface moves through the puff.
typedef struct {
    float optical_depth, offset; // the second from the centre of the disc, in radii
    float truth[PUFF_CURVE_POINTS], model[PUFF_CURVE_POINTS]; // the second in strict half
} PuffCurve;

PuffCurve puff_curve(const Model *model, double optical_depth, double offset);
