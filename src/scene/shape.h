// The primitives, each in its own frame: centred on its bounding box, with its axis along Y.
#pragma once

#include <stdbool.h>

#include "base/vec.h"

// Generated code uses these numbers: add at the end of the primitives, never reorder.
typedef enum {
    SHAPE_SPHERE,
    SHAPE_BOX,
    SHAPE_RECTANGLE,
    SHAPE_DISC,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_CAPSULE,
    SHAPE_ELLIPSOID,
    SHAPE_MESH, // not a primitive: the functions below don't take it
} ShapeKind;

enum { PRIMITIVE_COUNT = SHAPE_MESH };

// The names in scene files, by ShapeKind, then NULL.
extern const char *const shape_names[];

// `extent` holds, for each kind:
//
//   sphere     radius         radius        radius
//   box        half length    half length   half length
//   rectangle  half length    0             half length
//   disc       radius         0             radius
//   cylinder   radius         half height   radius
//   cone       bottom radius  half height   top radius
//   capsule    radius         half the distance between the caps' centres   radius
//   ellipsoid  radius         radius        radius
typedef struct {
    ShapeKind kind;
    Vec3 extent;
} Shape;

// Whether the shape is the same after any turn about its Y axis.
bool shape_is_round(ShapeKind kind);

Shape shape_scaled(Shape shape, double factor);

// The radius of the least sphere about the origin that holds the shape.
double shape_bounding_radius(Shape shape);

// How far the shape reaches along the unit vector `direction`: its support function.
double shape_reach(Shape shape, Vec3 direction);

// Whether `point` is strictly inside. Thin plates have no inside.
bool shape_contains(Shape shape, Vec3 point);

// How far `point` is from the shape; 0 inside it.
double shape_distance(Shape shape, Vec3 point);
