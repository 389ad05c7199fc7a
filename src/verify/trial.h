// A family against the truth, for chosen casters and chosen points on the floor.
#pragma once

#include "model/family.h"
#include "scene/scene.h"

typedef struct Trial Trial;

// What is on trial: a family's models alone, unless it has a way to `draw` them.
typedef struct Entrant {
    const Family *family;
    Precision precision;
    // Fills in the occlusion at each of a trial's points, as it is drawn on its trial_floor.
    bool (*draw)(const struct Entrant *entrant, const Trial *trial, float *occlusion,
                 GError **error);
    const void *subject;
    double floor_side;
} Entrant;

Trial *trial_new(void);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

// Each point is occluded by the caster that was added last. Square floors tile the plane under a
// caster, and `floor` is the middle and the axes of one.
void trial_add_caster(Trial *trial, Caster caster, Frame floor);
void trial_add_point(Trial *trial, Vec3 point);

int trial_size(const Trial *trial);
Vec3 trial_point(const Trial *trial, int index);
const Caster *trial_caster(const Trial *trial, int index);     // of that point
Frame trial_floor(const Trial *trial, int index, double side); // the one that it is on

// At each point, the entrant's value minus the truth. The caller frees them.
float *trial_errors(const Trial *trial, const Entrant *entrant, double noise, uint64_t seed,
                    GError **error);

// The worst of some measurements.
typedef struct {
    float value;     // NaN if there were none
    char where[400]; // in words
} Finding;

// Keeps `value` if it is further from 0 than the one held. NaN counts as infinitely far.
void finding_offer(Finding *finding, float value, const char *format, ...) G_GNUC_PRINTF(3, 4);
