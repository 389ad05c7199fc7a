// Ground truth for soft particles: a puff's density, integrated along a ray up to what it hits.
#pragma once

#include "image/image.h"
#include "scene/view.h"

// The share of light that the particle stops between the ray's origin and `distance` steps along
// it, which may be INFINITY.
double puff_alpha(const Particle *particle, Ray ray, double distance);

// Lays the scene's particles over `image`, an RGB frame of the camera's view, furthest first. Their
// total alpha is exact; where puffs of two colours overlap, the nearer one's counts as in front.
bool puff_draw_all(const View *view, Image *image, GError **error);
