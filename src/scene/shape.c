#include "scene/shape.h"

#include <stddef.h>

const char *const shape_names[] = {"sphere", "box",     "rectangle", "disc", "cylinder",
                                   "cone",   "capsule", "ellipsoid", "mesh", NULL};

bool shape_is_round(ShapeKind kind)
{
    return kind != SHAPE_BOX && kind != SHAPE_RECTANGLE && kind != SHAPE_ELLIPSOID;
}

Shape shape_scaled(Shape shape, double factor)
{
    return (Shape){shape.kind, vec3_scale(shape.extent, factor)};
}

double shape_bounding_radius(Shape shape)
{
    Vec3 e = shape.extent;
    switch (shape.kind) {
    case SHAPE_SPHERE:
    case SHAPE_ELLIPSOID:
        return fmax(e.x, fmax(e.y, e.z));
    case SHAPE_DISC:
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        return hypot(fmax(e.x, e.z), e.y);
    case SHAPE_CAPSULE:
        return e.x + e.y;
    default:
        return vec3_length(e);
    }
}

double shape_reach(Shape shape, Vec3 direction)
{
    Vec3 e = shape.extent;
    switch (shape.kind) {
    case SHAPE_SPHERE:
    case SHAPE_ELLIPSOID:
        return vec3_length(vec3_mul(e, direction));
    case SHAPE_DISC:
    case SHAPE_CYLINDER:
    case SHAPE_CONE: {
        double sideways = sqrt(direction.x * direction.x + direction.z * direction.z);
        return fmax(e.x * sideways - e.y * direction.y, e.z * sideways + e.y * direction.y);
    }
    case SHAPE_CAPSULE:
        return e.x + e.y * fabs(direction.y);
    default:
        return vec3_dot(e, vec3_abs(direction));
    }
}

bool shape_contains(Shape shape, Vec3 point)
{
    Vec3 e = shape.extent, p = vec3_abs(point);
    switch (shape.kind) {
    case SHAPE_SPHERE:
    case SHAPE_ELLIPSOID:
        return vec3_length(vec3(p.x / e.x, p.y / e.y, p.z / e.z)) < 1;
    case SHAPE_DISC:
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        return p.y < e.y && hypot(p.x, p.z) < e.x + (e.z - e.x) * (point.y + e.y) / (2 * e.y);
    case SHAPE_CAPSULE:
        return vec3_length(vec3(p.x, fmax(p.y - e.y, 0), p.z)) < e.x;
    default:
        return p.x < e.x && p.y < e.y && p.z < e.z;
    }
}
