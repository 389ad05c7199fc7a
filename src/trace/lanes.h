// Vectors as wide as the instruction set that this file is compiled for.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/vec.h"

#if defined(__AVX512F__)
#define LANES 16
#define INTRINSIC(name) _mm512_##name
#elif defined(__AVX2__)
#define LANES 8
#define INTRINSIC(name) _mm256_##name
#elif defined(__SSE2__)
#define LANES 4
#define INTRINSIC(name) _mm_##name
#else
#define LANES 4
#endif

#ifdef INTRINSIC
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

// Both may be read from and written to any place in an array of their elements.
// A comparison gives Ints: -1 where it holds, 0 elsewhere.
typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

INLINE Floats splat(float x)
{
    return x - (Floats){0};
}

INLINE Floats *floats_at(const float *array)
{
    return (Floats *)array;
}

INLINE Ints *ints_at(const int32_t *array)
{
    return (Ints *)array;
}

INLINE Ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *ints_at(numbers);
}

INLINE Floats to_floats(Ints x)
{
    return __builtin_convertvector(x, Floats);
}

INLINE Floats keep(Ints where, Floats x)
{
    return (Floats)(where & (Ints)x);
}

INLINE Floats choose(Ints where, Floats yes, Floats no)
{
    return (Floats)((where & (Ints)yes) | (~where & (Ints)no));
}

INLINE Floats magnitude(Floats x)
{
    return (Floats)((Ints)x & INT32_MAX);
}

// `x`, negated where `sign` is negative.
INLINE Floats signed_by(Floats x, Floats sign)
{
    return (Floats)((Ints)x ^ ((Ints)sign & INT32_MIN));
}

#ifdef INTRINSIC
INLINE Floats lesser(Floats a, Floats b)
{
    return INTRINSIC(min_ps)(a, b);
}

INLINE Floats greater(Floats a, Floats b)
{
    return INTRINSIC(max_ps)(a, b);
}

INLINE Floats root(Floats x)
{
    return INTRINSIC(sqrt_ps)(x);
}

// Bit i is set where lane i of a comparison holds.
INLINE unsigned lane_bits(Ints where)
{
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)where);
#else
    return INTRINSIC(movemask_ps)((Floats)where);
#endif
}
#else
INLINE Floats lesser(Floats a, Floats b)
{
    return choose(a < b, a, b);
}

INLINE Floats greater(Floats a, Floats b)
{
    return choose(a > b, a, b);
}

INLINE Floats root(Floats x)
{
    return (Floats){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

INLINE unsigned lane_bits(Ints where)
{
    return (where[0] & 1) | (where[1] & 2) | (where[2] & 4) | (where[3] & 8);
}
#endif

INLINE Floats clamp(Floats x, Floats low, Floats high)
{
    return lesser(greater(x, low), high);
}

// Finite even at zero, so that no product with it is NaN.
INLINE Floats reciprocal(Floats x)
{
    return 1 / signed_by(greater(magnitude(x), splat(1e-18f)), x);
}

INLINE float lane_sum(Floats x)
{
    typedef float Four __attribute__((vector_size(16)));
    Four parts[LANES / 4], sum = {0};
    memcpy(parts, &x, sizeof parts);
    for (int i = 0; i < LANES / 4; i++)
        sum += parts[i];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

// The sine of an angle in turns, from -0.75 to 0.75, within 2e-7.
INLINE Floats sine_of_turns(Floats turns)
{
    Floats size = magnitude(turns);
    Floats x = signed_by(lesser(size, 0.5f - size), turns) * (float)(2 * M_PI), xx = x * x;
    Floats series = xx * (-1 / 39916800.0f) + 1 / 362880.0f;
    series = ((series * xx - 1 / 5040.0f) * xx + 1 / 120.0f) * xx - 1 / 6.0f;
    return series * xx * x + x;
}

// atan2(y, x) in turns, within 1e-7.
INLINE Floats turns_towards(Floats y, Floats x)
{
    Floats ay = magnitude(y), ax = magnitude(x);
    Floats t = lesser(ax, ay) * reciprocal(greater(ax, ay));
    // Halving the angle twice leaves one so small that four terms of the series are enough.
    t /= 1 + root(1 + t * t);
    t /= 1 + root(1 + t * t);
    Floats tt = t * t;
    Floats turns = (((tt * (-1 / 7.0f) + 1 / 5.0f) * tt - 1 / 3.0f) * tt + 1) * t * (float)M_2_PI;
    turns = choose(ay > ax, 0.25f - turns, turns);
    return signed_by(choose(x < 0, 0.5f - turns, turns), y);
}

// A 3D vector in each lane.
typedef struct {
    Floats x, y, z;
} Vectors;

INLINE Vectors vectors_splat(Vec3 v)
{
    return (Vectors){splat(v.x), splat(v.y), splat(v.z)};
}

INLINE Floats vectors_dot(Vectors a, Vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vectors vectors_along(Vectors origin, Vectors direction, Floats t)
{
    return (Vectors){origin.x + direction.x * t, origin.y + direction.y * t,
                     origin.z + direction.z * t};
}

// A 3 x 3 matrix, by rows, the same in every lane.
typedef struct {
    Vectors x, y, z;
} Rows;

INLINE Rows rows_splat(Vec3 x, Vec3 y, Vec3 z)
{
    return (Rows){vectors_splat(x), vectors_splat(y), vectors_splat(z)};
}

INLINE Vectors rows_apply(const Rows *rows, Vectors v)
{
    return (Vectors){vectors_dot(rows->x, v), vectors_dot(rows->y, v), vectors_dot(rows->z, v)};
}
