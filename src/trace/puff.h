// Ground truth for soft particles: a puff's density, integrated along a ray up to what it hits.
#pragma once

#include "scene/particle.h"
#include "scene/ray.h"

// The share of light that the particle stops between the ray's origin and `distance` steps along
// it, which may be INFINITY.
double puff_alpha(const Particle *particle, Ray ray, double distance);
