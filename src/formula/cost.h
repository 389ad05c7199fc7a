// Counting ops, by the costs in the operator table.
#pragma once

#include "formula/graph.h"

typedef struct {
    int ops;
    int slow; // how many of them are reciprocals, roots, exponentials and logarithms
} Cost;

// An add or subtract is fused with one multiply that has no other use, and they count as one.
Cost graph_cost(const Graph *graph);
