// The rows of the scorecard. A row is one shape in one kind of pose, and fixes what its models
// take.
#pragma once

#include "formula/formula.h"
#include "model/stance.h"

typedef struct {
    const char *name; // "cone-lying"
    ShapeKind shape;
    Pose pose;
    Signature signature; // a model's arguments: a promise, since generated code has them
} Row;

enum { ROW_COUNT = 26, ROW_MAX_INPUTS = 16 };

extern const Row rows[ROW_COUNT];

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
