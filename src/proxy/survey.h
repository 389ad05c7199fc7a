// What a proxy is fitted to: the prop's traced visibility at weighted points of many planes.
#pragma once

#include "formula/evaluate.h"
#include "proxy/prop.h"

// Visibility outside this range is hardly seen: it is under the prop, or too faint.
#define SURVEY_DARKEST 0.05
#define SURVEY_LIGHTEST 0.99

enum { SURVEY_MAX_SITES = 32 };

// One plane, and the batches that hold its points.
typedef struct {
    Frame frame; // its Y is the normal
    int first, end;
} Site;

typedef struct {
    Site sites[SURVEY_MAX_SITES];
    int site_count, batch_count;
    Batch *x, *z; // in their site's frame
    Batch *visibility;
    Batch *weight; // the length of weight * error is a mean of the sites' RMS errors
    double floor;  // the height that parts must stay above, or -INFINITY
    OrientedBox bounds;
} Survey;

// Floors under the prop and walls around it, or with `tumble`, planes on every side.
Survey *survey_new(const Prop *prop, bool tumble);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
