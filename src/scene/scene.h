// A scene: what casts occlusion, what receives it, and where it is seen from.
// Y is up and the world is right-handed, as in glTF. Lengths are in any one unit.
#pragma once

#include "base/error.h"
#include "scene/shape.h"

typedef struct Mesh Mesh;

typedef struct {
    char *name;  // or NULL
    Shape shape; // for a mesh, `extent` is its scale along each axis
    Frame frame;
    const Mesh *mesh; // for SHAPE_MESH
} Caster;

// A rectangle in its frame's XZ plane, facing +Y. It occludes nothing.
typedef struct {
    char *name; // or NULL
    double size_x, size_z;
    Frame frame;
    int *casters; // indices of the casters that it takes, ascending, or NULL for all of them
    int caster_count;
} Receiver;

// Plain data: code may fill one in by hand, and then releases what it put there itself.
typedef struct {
    Caster *casters;
    int caster_count;
    Receiver *receivers;
    int receiver_count;
} Scene;
