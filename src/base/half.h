// IEEE 754 binary16 arithmetic on values that are kept as float.
#pragma once

#include <math.h>
#include <stdint.h>

#define HALF_MAX 65504.0f
#define HALF_MIN_NORMAL 0x1p-14f

// The nearest half, ties to even. It has no branches, so loops over it vectorise.
static inline float half_round(float x)
{
    union {
        float value;
        uint32_t bits;
    } binade = {x};
    binade.bits &= 0x7f800000;
    float scale = binade.value < HALF_MIN_NORMAL ? HALF_MIN_NORMAL : binade.value;
    // Adding 2^13 times the binade pushes out the 13 bits that a half lacks; the adder rounds.
    float pusher = (scale < 0x1p16f ? scale : 0x1p16f) * 0x1p13f;
    float rounded = (fabsf(x) + pusher) - pusher;
    return copysignf(rounded > HALF_MAX ? INFINITY : rounded, x);
}

// As half_round, on a GPU that flushes subnormal halves to zero.
static inline float half_round_flushed(float x)
{
    float rounded = half_round(x);
    return fabsf(rounded) < HALF_MIN_NORMAL ? copysignf(0, x) : rounded;
}
