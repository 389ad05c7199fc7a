// A graph as a function in any dialect. It does the graph's operations and no others, bracketed so
// that they round in the same order.
#pragma once

#include "emit/code.h"
#include "formula/graph.h"

// A struct that code_struct declared, and what to call a variable that holds one.
typedef struct {
    const char *type, *variable;
} EmitStruct;

// Only `name` and `graph` are required.
typedef struct {
    const char *name; // "$p_place"
    const Graph *graph;
    const float *coefficients;
    const char *const *coefficient_macros; // by coefficient, to write in place of its value

    // Computes and returns $p_half. Its inputs are still floats, and it rounds them first.
    bool half;

    // Each input is a float parameter, but for the first `members`, which arrive in one `from`
    // struct, declared with those inputs' names.
    EmitStruct from;
    int members;
    // The next `also_members` may arrive in a second.
    EmitStruct also;
    int also_members;

    // The outputs are returned in a `to` struct, declared by emit_output_struct. With none, an
    // output without a name is returned and the others are out parameters, after the inputs.
    EmitStruct to;
} EmitFunction;

void emit_function(Code *code, const EmitFunction *function);

// Declares a struct with a member for each of the graph's outputs.
void emit_output_struct(Code *code, const char *type, const Graph *graph);

// What those members are called, in order, then NULL.
const char *const *emit_output_members(Code *code, const Graph *graph);
