// Vectors and rotations. Geometry is double, so that a scene far from the origin loses nothing.
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 vec3(double x, double y, double z)
{
    return (Vec3){x, y, z};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_mul(Vec3 a, Vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 vec3_scale(Vec3 a, double s)
{
    return vec3(a.x * s, a.y * s, a.z * s);
}

// The point `t` steps of `direction` from `origin`.
static inline Vec3 vec3_along(Vec3 origin, Vec3 direction, double t)
{
    return vec3_add(origin, vec3_scale(direction, t));
}

static inline Vec3 vec3_abs(Vec3 a)
{
    return vec3(fabs(a.x), fabs(a.y), fabs(a.z));
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return vec3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return vec3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

static inline double vec3_largest(Vec3 a)
{
    return fmax(a.x, fmax(a.y, a.z));
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline Vec3 vec3_normalise(Vec3 a)
{
    return vec3_scale(a, 1 / vec3_length(a));
}

// Some unit vector at a right angle to the unit vector `a`.
static inline Vec3 vec3_perpendicular(Vec3 a)
{
    return vec3_normalise(vec3_cross(a, fabs(a.z) < 0.7 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
}

// A rotation as a unit quaternion.
typedef struct {
    double x, y, z, w;
} Quat;

// `angle` radians about the unit vector `axis`, anticlockwise when it points at the viewer.
static inline Quat quat_about(Vec3 axis, double angle)
{
    Vec3 v = vec3_scale(axis, sin(angle / 2));
    return (Quat){v.x, v.y, v.z, cos(angle / 2)};
}

// The rotation `b` followed by `a`.
static inline Quat quat_mul(Quat a, Quat b)
{
    Vec3 u = vec3(a.x, a.y, a.z), v = vec3(b.x, b.y, b.z);
    Vec3 c = vec3_along(vec3_along(vec3_cross(u, v), v, a.w), u, b.w);
    return (Quat){c.x, c.y, c.z, a.w * b.w - vec3_dot(u, v)};
}

// A rigid placement: where a local origin and its unit axes lie in the world.
typedef struct {
    Vec3 origin, x, y, z;
} Frame;

static inline Frame frame_new(Vec3 origin, Quat q)
{
    double xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    double xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    double wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (Frame){origin, vec3(1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)),
                   vec3(2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)),
                   vec3(2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy))};
}

// The rotation of a right-handed frame.
static inline Quat frame_rotation(const Frame *f)
{
    // Each row is the quaternion times four times one of its parts. The largest part is safest.
    const double rows[4][4] = {
        {1 + f->x.x - f->y.y - f->z.z, f->x.y + f->y.x, f->x.z + f->z.x, f->y.z - f->z.y},
        {f->x.y + f->y.x, 1 - f->x.x + f->y.y - f->z.z, f->y.z + f->z.y, f->z.x - f->x.z},
        {f->x.z + f->z.x, f->y.z + f->z.y, 1 - f->x.x - f->y.y + f->z.z, f->x.y - f->y.x},
        {f->y.z - f->z.y, f->z.x - f->x.z, f->x.y - f->y.x, 1 + f->x.x + f->y.y + f->z.z},
    };
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    const double *row = rows[best], scale = 0.5 / sqrt(row[best]);
    return (Quat){row[0] * scale, row[1] * scale, row[2] * scale, row[3] * scale};
}

// The world's own axes, at `origin`.
static inline Frame frame_at(Vec3 origin)
{
    return frame_new(origin, (Quat){0, 0, 0, 1});
}

static inline Vec3 frame_direction_to_world(const Frame *f, Vec3 d)
{
    return vec3_along(vec3_along(vec3_scale(f->x, d.x), f->y, d.y), f->z, d.z);
}

static inline Vec3 frame_direction_to_local(const Frame *f, Vec3 d)
{
    return vec3(vec3_dot(f->x, d), vec3_dot(f->y, d), vec3_dot(f->z, d));
}

static inline Vec3 frame_to_world(const Frame *f, Vec3 p)
{
    return vec3_add(f->origin, frame_direction_to_world(f, p));
}

static inline Vec3 frame_to_local(const Frame *f, Vec3 p)
{
    return frame_direction_to_local(f, vec3_sub(p, f->origin));
}

// Where `inner`, which is given in the coordinates of `outer`, lies in the world.
static inline Frame frame_compose(const Frame *outer, const Frame *inner)
{
    return (Frame){frame_to_world(outer, inner->origin), frame_direction_to_world(outer, inner->x),
                   frame_direction_to_world(outer, inner->y),
                   frame_direction_to_world(outer, inner->z)};
}
