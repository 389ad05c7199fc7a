// The rows of the scorecard. A row is one shape in one kind of pose, and fixes what its models
// take. After those for occlusion come the rows for soft particles, one for each density.
#pragma once

#include "formula/formula.h"
#include "model/stance.h"
#include "scene/particle.h"

typedef struct {
    const char *name; // "cone-lying"
    ShapeKind shape;
    Pose pose;
    Signature signature; // a model's arguments: a promise, since generated code has them
    bool is_puff;        // a soft particle's row, which has a density and no shape or pose
    Density density;
} Row;

// ROW_COUNT is of the rows for occlusion alone.
enum { ROW_COUNT = 26, ROW_MAX_INPUTS = 16 };

extern const Row rows[ROW_COUNT + DENSITY_COUNT];

// The inputs of a puff's row.
enum { PUFF_OPTICAL_DEPTH, PUFF_X, PUFF_Y, PUFF_GAP, PUFF_ALPHA, PUFF_INPUT_COUNT };

static inline const Row *row_for_puff(Density density)
{
    return &rows[ROW_COUNT + density];
}

// What "shape" may be in a fit file: the primitives by ShapeKind, then "puff", then NULL.
extern const char *const row_shape_names[];

static inline const char *row_shape_name(const Row *row)
{
    return row_shape_names[row->is_puff ? PRIMITIVE_COUNT : row->shape];
}

// NULL if the shape has no such pose.
const Row *row_find(ShapeKind shape, Pose pose);

static inline int row_index(const Row *row)
{
    return (int)(row - rows);
}

// What an input means, for comments and the report.
const char *row_input_meaning(const Row *row, int input);

// The values of the row's per-blob inputs.
void row_blob_inputs(const Row *row, const Stance *stance, float *inputs);

// Those, then x and z for a point of the world on the stance's plane.
void row_inputs(const Row *row, const Stance *stance, Vec3 point, float *inputs);
