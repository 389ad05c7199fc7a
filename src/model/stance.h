// A caster as a model sees it: against one plane, in units of its bounding radius, and turned and
// mirrored into one standard position, so that a formula has few cases to cover.
#pragma once

#include "scene/shape.h"

typedef enum {
    POSE_UPRIGHT, // the axis, or any axis of a box or ellipsoid, lies along the normal
    POSE_LYING,   // the axis lies across the normal
    POSE_TILTED,  // any rotation, wholly in front of the plane
    POSE_SUNK,    // any rotation, partly behind the plane
} Pose;

// The names in fit files, by Pose, then NULL.
extern const char *const pose_names[];

// Parts of unit vectors that differ by less count as equal, and a fixed rule settles the tie. So a
// pose of exactly 45 or 90 degrees gets the same stance in generated code, in float, as here.
#define STANCE_TIE 1e-5

// The sine of the greatest angle by which a caster is turned about its foot.
#define STANCE_MAX_LEAN 0.0524

typedef struct {
    Vec3 point;
    Vec3 normal; // a unit vector
} Plane;

typedef struct {
    Pose pose;
    Shape shape;   // of bounding radius 1
    double height; // of its centre above the plane
    // The x, y and z axes of `frame`, written in the shape's own axes. They may be left-handed.
    Vec3 along, up, across;

    double radius; // the bounding radius, in the world's unit
    Frame frame;   // in the world: on the plane, under the centre, with y along the normal
} Stance;

// How a caster stands to a plane. Lengths are in bounding radii.
typedef struct {
    double bottom, top; // the heights of its lowest and highest points
    Pose nearest;       // POSE_UPRIGHT or POSE_LYING; a plate on its edge is lying
    double tilt;        // radians from that pose
} Bearing;

Bearing stance_bearing(Shape shape, const Frame *frame, Plane plane);

// The caster turned to the nearest aligned pose: about its foot for the first few degrees, so that
// the blob stays under it, and then about its centre. If it then reaches behind the plane, it is
// trimmed to rest on it, and if nothing is left, `radius` is 0.
// A rectangle on its edge becomes a thin box, and a disc a short lying cylinder.
Stance stance_aligned(Shape shape, const Frame *frame, Plane plane);

// Whether trimming gives exactly the part in front of the plane.
bool stance_trims_exactly(ShapeKind kind, Pose pose);

// The caster as it is turned. For POSE_TILTED it is lifted, if need be, to rest on the plane.
Stance stance_turned(Shape shape, const Frame *frame, Plane plane, Pose pose);
