// Covering a mesh with a few boxes, so that rays can be aimed at its parts.
#pragma once

#include "scene/mesh.h"

typedef struct {
    Vec3 low, high;
} Bounds;

// At most `most` Bounds, in the mesh's coordinates, that between them hold every triangle.
GArray *cover_mesh(const Mesh *mesh, int most);
