// A particle: a spherical puff of smoke, which a game draws as a sprite.
#pragma once

#include "base/vec.h"

typedef enum {
    DENSITY_UNIFORM,
    DENSITY_FALLING, // as 1 - r^2, to nothing at the surface
    DENSITY_COUNT,
} Density;

// The names in scene files and fit files, by Density, then NULL.
extern const char *const density_names[];

typedef struct {
    Vec3 position;
    double radius;
    Vec3 colour;          // linear; what an opaque puff would show
    double optical_depth; // along a diameter
    Density density;
} Particle;

// How much of the light through its centre it stops.
static inline double particle_peak_alpha(const Particle *particle)
{
    return -expm1(-particle->optical_depth);
}
