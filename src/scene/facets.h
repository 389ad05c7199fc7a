// Primitives as triangles.
#pragma once

#include "scene/mesh.h"
#include "scene/shape.h"

// The shape in its own frame, with `sides` around if it is curved. Vertices lie on its surface, and
// a plate faces up. The caller frees the mesh.
Mesh *facets_of(Shape shape, int sides);
