// Seeded random numbers that are the same on every machine.
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/vec.h"

// The SplitMix64 generator (Steele, Lea and Flood, 2014).
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

// An independent stream for each pair of `seed` and `index`, so that work can run in any order.
static inline Random random_stream(uint64_t seed, uint64_t index)
{
    Random mixer = {seed};
    mixer.state = random_bits(&mixer) ^ index;
    return (Random){random_bits(&mixer)};
}

// Uniform in [low, high).
static inline double random_between(Random *random, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

static inline double random_log_between(Random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

// Uniform over all rotations (Shoemake, 1992).
static inline Quat random_rotation(Random *random)
{
    double share = random_between(random, 0, 1), p = sqrt(1 - share), q = sqrt(share);
    double a = random_between(random, 0, 2 * M_PI);
    double b = random_between(random, 0, 2 * M_PI);
    return (Quat){p * sin(a), p * cos(a), q * sin(b), q * cos(b)};
}
