// The casters over a patch, in the form from which their shadows follow for any direction.
#pragma once

#include "trace/tracer.h"

// A point over the patch: where its foot is seen, as patch_project gives it, and its height.
typedef struct {
    Vec3 foot;
    double height;
} Raised;

// One caster that may shade the patch.
typedef struct {
    int index;
    int first_corner, corner_count; // of the part of its box that is above the patch
    double lowest, highest;
    const Outline *outline; // for a mesh, with all that follows
    Raised origin, axes[3]; // the map from the mesh's coordinates
    GArray *waterline;      // pairs of Raised: where the mesh meets the patch
} Actor;

// What all directions share.
typedef struct {
    const Tracer *tracer;
    const Patch *patch;
    double reach;
    GArray *actors;  // Actor
    GArray *corners; // Raised
    int most_edges;
} Stage;

// `outlines` holds an Outline for each Mesh; those that it lacks are added.
Stage stage_new(const Tracer *tracer, const Patch *patch, double reach, GHashTable *outlines);
void stage_clear(Stage *stage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stage, stage_clear)

// The pixels that an actor may shade, if shadows move by `slide` on the patch as points rise by 1.
ViewRegion stage_region(const Stage *stage, const Actor *actor, Vec3 slide);

// That slide, for shadows along `direction`.
Vec3 stage_slide(const Stage *stage, Vec3 direction);

// Whether a triangle of an actor's mesh passes through `height`, and if so along which segment.
bool actor_cut(const Actor *actor, const Mesh *mesh, uint32_t triangle, double height,
               Raised cut[2]);

static inline Raised raised_along(Raised start, Raised step, double t)
{
    return (Raised){vec3_along(start.foot, step.foot, t), start.height + step.height * t};
}

// Where the line through two points is at this height.
static inline Raised raised_at_height(Raised a, Raised b, double height)
{
    return raised_along(a, raised_along(b, a, -1), (height - a.height) / (b.height - a.height));
}

static inline Raised actor_vertex(const Actor *actor, const float vertex[3])
{
    Raised point = actor->origin;
    for (int i = 0; i < 3; i++)
        point = raised_along(point, actor->axes[i], vertex[i]);
    return point;
}
