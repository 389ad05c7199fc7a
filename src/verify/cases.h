// What the search roams over: the props that levels are made of, in every pose of a row, and points
// on every scale of distance from them. A caster has bounding radius 1, over the floor y = 0.
#pragma once

#include "base/genes.h"
#include "verify/draw.h"

#define CASE_ASPECT 100.0    // the greatest ratio of two sides
#define CASE_SUNK 0.9        // the greatest share of a caster's height that is below the floor
#define CASE_CLEARANCE 0.002 // nearer points don't count
#define CASE_LEAN 0.7 // in degrees; at less, a family may still be fading to its tilted model

// A caster takes this many genes, from the first. The rest are for the point and the floor.
enum { CASE_CASTER_GENES = 6 };

// Random genes give every lean from 0.1 degrees up and every depth, with the slight ones as common
// as the rest. Half of the casters that can touch the floor do.
Caster case_caster(const Row *row, const Genes *genes);

// A point on the floor that is clear of the caster. Random genes favour its contact, its edges and
// its axes.
Vec3 case_point(const Caster *caster, const Genes *genes);

// A square floor that has `point` at the centre of a pixel of its map: any pixel, out to its edges.
// Random genes favour floors that are square to the caster, or diagonal.
Frame case_floor(Vec3 point, double side, const Genes *genes);

// Such a floor round the origin. It leaves `random` as it is, so that all entrants meet the same
// casters and points.
Frame case_any_floor(double side, Random random);

// Whether the caster leans, but by less than CASE_LEAN.
bool case_barely_leans(const Caster *caster);

// Whether a point is at least CASE_CLEARANCE from the caster.
bool case_is_clear(const Caster *caster, Vec3 point);

// How far a picture should reach from the point, to show what happens there.
double case_close_up(const Caster *caster, Vec3 point);
