// Primitives as triangles.
#pragma once

#include "scene/mesh.h"
#include "scene/scene.h"

// Casters, which must be primitives, as one mesh, in the world. Round shapes get `segments` sides,
// a multiple of 4, with their vertices on the true surface. The caller frees it.
Mesh *tessellate(const Caster *casters, int count, int segments);
