#include "emit/dialect.h"

static const char c_preamble[] = //
    "// C99 or C++. All arithmetic is in float.\n"
    "#include <math.h>\n"
    "#include <stdbool.h>\n"
    "\n"
    "static inline float $p_min(float a, float b)\n"
    "{\n"
    "    return a < b ? a : b;\n"
    "}\n"
    "\n"
    "static inline float $p_max(float a, float b)\n"
    "{\n"
    "    return a > b ? a : b;\n"
    "}\n"
    "\n"
    "static inline float $p_saturate(float a)\n"
    "{\n"
    "    return $p_min($p_max(a, 0.0f), 1.0f);\n"
    "}\n"
    "\n"
    "static inline float $p_rsqrt(float a)\n"
    "{\n"
    "    return 1.0f / sqrtf(a);\n"
    "}\n";

// glslang rounds a half constant toward zero, so constants come already rounded to nearest.
#define CONSTANT_MACRO(is_half)                                      \
    "\n"                                                             \
    "// A constant, as a float and as the half that was measured.\n" \
    "#if " is_half "\n"                                              \
    "#define $P_K(as_float, as_half) $P_H(as_half)\n"                \
    "#else\n"                                                        \
    "#define $P_K(as_float, as_half) $P_H(as_float)\n"               \
    "#endif\n"

static const char glsl_preamble[] = //
    "// GLSL ES 3.00, GLSL 3.30 or Vulkan GLSL. Pixel functions run in highp unless you define:\n"
    "//   $P_HALF     mediump\n"
    "//   $P_FLOAT16  float16_t; enable GL_EXT_shader_explicit_arithmetic_types_float16 first\n"
    "#if defined($P_FLOAT16)\n"
    "#define $p_half float16_t\n"
    "#define $P_H(x) float16_t(x)\n"
    "#elif defined($P_HALF)\n"
    "#define $p_half mediump float\n"
    "#define $P_H(x) (x)\n"
    "#else\n"
    "#define $p_half highp float\n"
    "#define $P_H(x) (x)\n"
    "#endif\n" CONSTANT_MACRO("defined($P_FLOAT16)");

static const char hlsl_preamble[] = //
    "// HLSL. Pixel functions run in float unless you define:\n"
    "//   $P_HALF        half, as your engine defines it; the one for Unity\n"
    "//   $P_MIN16FLOAT  min16float\n"
    "//   $P_FLOAT16     float16_t; needs shader model 6.2 and -enable-16bit-types\n"
    "#if defined($P_FLOAT16) && defined(__HLSL_VERSION)\n"
    "#define $p_half float16_t\n"
    "#elif defined($P_MIN16FLOAT)\n"
    "#define $p_half min16float\n"
    "#elif defined($P_HALF) || defined($P_FLOAT16) // glslang's 16-bit float is called half\n"
    "#define $p_half half\n"
    "#else\n"
    "#define $p_half float\n"
    "#endif\n"
    "#define $P_H(x) (($p_half)(x))\n" CONSTANT_MACRO(
        "defined($P_FLOAT16) || defined($P_MIN16FLOAT)");

static const char metal_preamble[] = //
    "// Metal. Pixel functions run in float unless you define $P_HALF.\n"
    "#include <metal_stdlib>\n"
    "\n"
    "#if defined($P_HALF)\n"
    "typedef half $p_half;\n"
    "#else\n"
    "typedef float $p_half;\n"
    "#endif\n"
    "#define $P_H(x) static_cast<$p_half>(x)\n" CONSTANT_MACRO("defined($P_HALF)");

static const char wgsl_preamble[] = //
    "// WGSL. Pixel functions run in f32. For f16, use $p_models_f16.wgsl in this file's place.\n"
    "alias $p_half = f32;\n";

static const char wgsl_f16_preamble[] = //
    "// WGSL. Pixel functions run in f16, which needs the device feature \"shader-f16\".\n"
    "// This text must come before any declaration of yours.\n"
    "enable f16;\n"
    "\n"
    "alias $p_half = f16;\n";

// WGSL has saturate, but for f16 wgpu turns it into SPIR-V that no driver takes.
// clang-format off
#define WGSL_COMMON                                                           \
    .target = TARGET_WGSL,                                                    \
    .types_follow = true,                                                     \
    .float_type = "f32", .half_type = "$p_half", .float_suffix = "",          \
    .function_start = "fn ",                                                  \
    .out_parameter = "%2$s: ptr<function, %1$s>", .out_target = "*", .out_argument = "&", \
    .call_start = "", .call_end = "",                                         \
    .calls = {[OP_RSQRT] = "inverseSqrt", [OP_SELECT] = "select", [OP_SATURATE] = "clamp"}

const Dialect dialects[DIALECT_COUNT] = {
    [TARGET_C] = {
        .target = TARGET_C, .ending = ".h", .preamble = c_preamble,
        .has_preprocessor = true,
        .float_type = "float", .half_type = "float", .float_suffix = "f",
        .to_float = "", .to_half = "", .half_style = HALF_NEVER,
        .function_start = "static inline ",
        .out_parameter = "%s *%s", .out_target = "*", .out_argument = "&",
        .call_start = "", .call_end = "f",
        .calls = {[OP_ABS] = "fabsf", [OP_MIN] = "$p_min", [OP_MAX] = "$p_max",
                  [OP_SATURATE] = "$p_saturate", [OP_RSQRT] = "$p_rsqrt"},
    },
    [TARGET_GLSL] = {
        .target = TARGET_GLSL, .ending = ".glsl", .preamble = glsl_preamble,
        .has_preprocessor = true,
        // An ES fragment shader has no default precision, and an include shouldn't set one.
        .float_type = "highp float", .half_type = "$p_half", .float_suffix = "",
        .to_float = "float", .to_half = "$P_H", .half_style = HALF_BY_MACRO,
        .function_start = "",
        .out_parameter = "out %s %s", .out_target = "", .out_argument = "",
        .call_start = "", .call_end = "",
        .calls = {[OP_SATURATE] = "clamp"},
    },
    [TARGET_HLSL] = {
        .target = TARGET_HLSL, .ending = ".hlsl", .preamble = hlsl_preamble,
        .has_preprocessor = true,
        // With no suffix, DXC may carry out a choice between two literals in double.
        .float_type = "float", .half_type = "$p_half", .float_suffix = "f",
        .to_float = "float", .to_half = "$P_H", .half_style = HALF_BY_MACRO,
        .function_start = "",
        .out_parameter = "out %s %s", .out_target = "", .out_argument = "",
        .call_start = "", .call_end = "",
        .calls = {[OP_RSQRT] = "rsqrt"}, .calls_widen = true,
    },
    [TARGET_METAL] = {
        .target = TARGET_METAL, .ending = ".metal", .preamble = metal_preamble,
        .has_preprocessor = true,
        .float_type = "float", .half_type = "$p_half", .float_suffix = "f",
        .to_float = "float", .to_half = "$P_H", .half_style = HALF_BY_MACRO,
        .function_start = "inline ",
        .out_parameter = "thread %s &%s", .out_target = "", .out_argument = "",
        .call_start = "metal::", .call_end = "",
        .calls = {[OP_RSQRT] = "metal::rsqrt"},
    },
    [TARGET_WGSL] = {
        WGSL_COMMON, .ending = ".wgsl", .preamble = wgsl_preamble,
        .to_float = "", .to_half = "", .half_style = HALF_NEVER,
    },
    [DIALECT_WGSL_F16] = {
        WGSL_COMMON, .ending = "_f16.wgsl", .preamble = wgsl_f16_preamble,
        .to_float = "f32", .to_half = "f16", .half_style = HALF_ALWAYS,
    },
};
// clang-format on
