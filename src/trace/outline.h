// The edges of a mesh that can bound its shadow: all but those between two triangles in one plane.
#pragma once

#include "scene/mesh.h"

enum { BLOCK_EDGES = 32 };

// An edge is a fold, as seen along a direction, when the normals of its two triangles disagree
// about that direction. Windings don't matter, and an open edge has two opposite normals.
typedef struct {
    float normals[2][3][BLOCK_EDGES]; // [triangle][coordinate][edge]
    float ends[BLOCK_EDGES][2][3];
} EdgeBlock;

// Every normal of a block is within `spread` of `axis`.
typedef struct {
    float axis[3];
    float spread;
} BlockCone;

// Edges are sorted by their normals, so that a direction finds its folds in a few blocks.
typedef struct {
    int count;
    EdgeBlock *blocks;
    BlockCone *cones;
} Outline;

// `outlines` holds an Outline for each Mesh, and gains this one if it lacks it.
const Outline *outline_of(GHashTable *outlines, const Mesh *mesh);
void outline_free(Outline *outline);
