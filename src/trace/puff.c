#include "trace/puff.h"

#include <glib.h>

// The integral of density from the middle of a chord to `t` along it, in radii, scaled so that a
// whole diameter holds 1.
static double mass_to(Density density, double half_chord, double t)
{
    t = CLAMP(t, -half_chord, half_chord);
    return density == DENSITY_UNIFORM ? t / 2 : t * (3 * half_chord * half_chord - t * t) / 4;
}

double puff_alpha(const Particle *particle, Ray ray, double distance)
{
    double step = vec3_length(ray.direction);
    Vec3 to_centre = vec3_scale(vec3_sub(particle->position, ray.origin), 1 / particle->radius);
    double middle = vec3_dot(to_centre, ray.direction) / step;
    Vec3 miss = vec3_along(to_centre, ray.direction, -middle / step);
    if (vec3_dot(miss, miss) >= 1)
        return 0;
    double half_chord = sqrt(1 - vec3_dot(miss, miss));
    double mass =
        mass_to(particle->density, half_chord, distance * step / particle->radius - middle) -
        mass_to(particle->density, half_chord, -middle);
    return -expm1(-particle->optical_depth * mass);
}
