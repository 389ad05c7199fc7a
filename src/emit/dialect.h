// What differs between the languages that aofit writes. In these texts, $p stands for the prefix of
// generated names and $P for the same in capitals.
#pragma once

#include "formula/op.h"

typedef enum { TARGET_C, TARGET_GLSL, TARGET_HLSL, TARGET_METAL, TARGET_WGSL, TARGET_COUNT } Target;

// How the type $p_half gets its meaning.
typedef enum {
    HALF_NEVER,    // it is a float
    HALF_BY_MACRO, // the user chooses; $P_H converts to it, and $P_K picks a constant for it
    HALF_ALWAYS,   // it is a 16-bit float
} HalfStyle;

typedef struct {
    Target target;
    bool has_preprocessor;
    bool types_follow; // `let x: f32` and `fn f() -> f32`, not `float x` and `float f()`
    bool calls_widen;  // some compiler's built-ins give a float for a half
    HalfStyle half_style;

    const char *ending;   // of a file's name: ".glsl"
    const char *preamble; // of the models' file: how to use it, $p_half, and helpers

    const char *float_type, *half_type;
    const char *float_suffix; // of a literal
    const char *to_float;     // a conversion, written as a call; "" if none is needed
    const char *to_half;

    const char *function_start; // before a definition
    const char *out_parameter;  // a format: the type, then the name
    const char *out_target;     // before that name, to assign to it
    const char *out_argument;   // before a variable, to pass it there

    // A built-in function is `calls[op]`, or else its name in formulas between these two.
    const char *call_start, *call_end;
    const char *calls[OP_COUNT];
} Dialect;

// The first five are by Target. WGSL has no preprocessor, so f16 is a dialect with its own file.
enum { DIALECT_WGSL_F16 = TARGET_COUNT, DIALECT_COUNT };

extern const Dialect dialects[DIALECT_COUNT];
