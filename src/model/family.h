// A family of models, and which of them answers for a caster against a plane.
#pragma once

#include "model/model.h"

// A caster this close to aligned, or sunk this little, takes the cheaper model. From there to the
// second figure the dearer one fades in, so that nothing pops.
#define FAMILY_ALIGNED_DEGREES 1.0
#define FAMILY_TILTED_DEGREES 3.0
#define FAMILY_UNSUNK_RADII 0.01
#define FAMILY_SUNK_RADII 0.03

// During a fade, no model's visibility counts as less than this: see family_visibility.
#define FAMILY_DARKEST (1.0f / 256)

typedef struct {
    const char *name;
    const Model *models[ROW_COUNT]; // by row, or NULL
} Family;

// The family `name` of `set`, which must outlive it. NULL chooses "tuned", or failing that,
// "simplified", or the set's first.
bool family_find(const ModelSet *set, const char *name, Family *family, GError **error);

// One model's part in a caster's occlusion.
typedef struct {
    const Model *model;
    Stance stance;
    float share; // 1, or during a fade, a part of it
} Placement;

enum { FAMILY_MAX_PLACEMENTS = 3 };

// Gives the number of placements: 0 for a caster behind the plane or out of reach, and more than 1
// only during a fade. A family without tilted or sunk models uses the nearest aligned pose.
// Gives -1 and an error if the family lacks the model.
int family_place(const Family *family, Shape shape, const Frame *frame, Plane plane,
                 Placement placements[FAMILY_MAX_PLACEMENTS], GError **error);

// What a placement multiplies the frame by: its visibility to the power of its share. So two models
// that agree multiply to just what either gives alone.
static inline float family_visibility(float occlusion, float share)
{
    return share < 1 ? powf(fmaxf(1 - occlusion, FAMILY_DARKEST), share) : 1 - occlusion;
}
