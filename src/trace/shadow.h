// The rays from every pixel of a canvas along one direction: the casters' hard shadow.
//
// A primitive is tested from each pixel that its box may shade. For a mesh, the answer can change
// along a row only where the shadow of its outline crosses, so Embree traces one ray for each run
// of pixels between crossings. Either way every pixel gets just what its own ray would find.
#pragma once

#include "trace/tracer.h"

// A point over the canvas: where its foot is seen, as canvas_project gives it, and its height.
typedef struct {
    Vec3 foot;
    double height;
} Raised;

// One caster that may shade the canvas.
typedef struct {
    int index;
    int first_corner, corner_count; // of the part of its box that is above the canvas
    double lowest, highest;
    const Outline *outline; // for a mesh, with all that follows
    Raised origin, axes[3]; // the map from the mesh's coordinates
    GArray *waterline;      // pairs of Raised: where the mesh meets the canvas
} Actor;

// What all directions share.
typedef struct {
    const Tracer *tracer;
    const Canvas *canvas;
    double reach;
    GArray *actors;  // Actor
    GArray *corners; // Raised
    int most_edges;
} Stage;

// `outlines` holds an Outline for each Mesh; those that it lacks are added.
Stage stage_new(const Tracer *tracer, const Canvas *canvas, double reach, GHashTable *outlines);
void stage_clear(Stage *stage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stage, stage_clear)

// The pixels that an actor may shade, if shadows move by `slide` on the canvas as points rise by 1.
ViewRegion stage_region(const Stage *stage, const Actor *actor, Vec3 slide);

// One thread's images of bits over the canvas.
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
