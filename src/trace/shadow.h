// The rays from every pixel of a patch along one direction: the casters' hard shadow.
//
// A primitive is tested from each pixel that its box may shade. For a mesh, the answer can change
// along a row only where the shadow of its outline crosses, so Embree traces one ray for each run
// of pixels between crossings. Either way every pixel gets just what its own ray would find.
#pragma once

#include "trace/stage.h"

// One thread's images of bits over the patch.
typedef struct {
    uint64_t *blocked;
    uint64_t *crossings; // where a run starts; all 0 between calls
    uint32_t *folds;
} Shadow;

Shadow shadow_new(const Stage *stage);
void shadow_clear(Shadow *shadow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shadow, shadow_clear)

// Sets the bits in `blocked` of pixels whose ray along the unit vector `direction` meets a caster.
// It may also set those of pixels that don't show the receiver.
void shadow_cast(Shadow *shadow, const Stage *stage, Vec3 direction);
