// Props for tests and benchmarks, joined from the facets of primitives.
#pragma once

#include "scene/scene.h"

// A primitive at `position`, after `turn`.
Caster piece(ShapeKind kind, Vec3 extent, Vec3 position, Quat turn);

// The pieces as one mesh, with `sides` around each curved one. The caller frees it.
Mesh *props_join(const Caster *pieces, int count, int sides);

// The names that props_make knows, then NULL.
extern const char *const prop_names[];

Mesh *props_make(const char *name, int sides);

// The mesh as the text of an OBJ file. The caller frees it.
char *props_as_obj(const Mesh *mesh);

#define UNTURNED ((Quat){0, 0, 0, 1})
