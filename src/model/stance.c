#include "model/stance.h"

#include <stddef.h>

const char *const pose_names[] = {"upright", "lying", "tilted", "sunk", NULL};

// Which of a box's axes is nearest to `up`: 0, 1 or 2. Y wins a tie.
static int nearest_axis(Vec3 up)
{
    Vec3 a = vec3_abs(up);
    return a.y + STANCE_TIE >= fmax(a.x, a.z) ? 1 : a.x + STANCE_TIE >= a.z ? 0 : 2;
}

Bearing stance_bearing(Shape shape, const Frame *frame, Plane plane)
{
    double radius = shape_bounding_radius(shape);
    double height = vec3_dot(vec3_sub(frame->origin, plane.point), plane.normal);
    Vec3 up = frame_direction_to_local(frame, plane.normal), a = vec3_abs(up);
    Bearing bearing = {.bottom = (height - shape_reach(shape, vec3_scale(up, -1))) / radius,
                       .top = (height + shape_reach(shape, up)) / radius};
    if (shape.kind == SHAPE_SPHERE)
        return bearing;

    bool round = shape_is_round(shape.kind);
    double sideways = round ? hypot(a.x, a.z) : fmax(a.x, a.z);
    bearing.tilt = acos(fmin(fmax(a.y, sideways), 1));
    if (sideways > a.y + STANCE_TIE && (round || shape.kind == SHAPE_RECTANGLE))
        bearing.nearest = POSE_LYING;
    return bearing;
}

// The frame under `centre` whose x axis is the shadow of `heading` on the plane.
static Frame frame_under(Vec3 centre, Vec3 heading, Plane plane)
{
    Vec3 n = plane.normal, flat = vec3_along(heading, n, -vec3_dot(heading, n));
    Vec3 x = vec3_length(flat) > 1e-6 ? vec3_normalise(flat) : vec3_perpendicular(n);
    Vec3 foot = vec3_along(centre, n, -vec3_dot(vec3_sub(centre, plane.point), n));
    return (Frame){foot, x, n, vec3_cross(x, n)};
}

// Swaps the ends of a round shape's axis, which leaves the solid where it is.
static void reverse_axis(Shape *shape, Frame *frame)
{
    shape->extent = vec3(shape->extent.z, shape->extent.y, shape->extent.x);
    frame->y = vec3_scale(frame->y, -1);
}

// Fills in the shape, height and radius from lengths in the world's unit.
static Stance normalised(Stance stance, Shape shape, double height)
{
    stance.radius = shape_bounding_radius(shape);
    stance.shape = shape_scaled(shape, 1 / stance.radius);
    stance.height = height / stance.radius;
    return stance;
}

bool stance_trims_exactly(ShapeKind kind, Pose pose)
{
    return pose == POSE_UPRIGHT && kind != SHAPE_SPHERE && kind != SHAPE_CAPSULE &&
           kind != SHAPE_ELLIPSOID;
}

// A shape like this one, with only the top `share` of its height.
static Shape trimmed(Shape shape, Pose pose, double share)
{
    Vec3 e = shape.extent;
    if (pose == POSE_LYING)
        return (Shape){shape.kind, vec3(e.x * share, e.y, e.z * share)};
    if (shape.kind == SHAPE_SPHERE || shape.kind == SHAPE_CAPSULE)
        return shape_scaled(shape, share);
    if (shape.kind == SHAPE_CONE)
        e.x = e.z + (e.x - e.z) * share;
    return (Shape){shape.kind, vec3(e.x, e.y * share, e.z)};
}

// How far a caster's centre moves along the plane, for each unit that it is above its foot, when it
// is set straight about that foot. `upward` is the part of the normal that lies along the side of
// the caster that is to be up. A rounded caster rolls, and needs no such care.
static Vec3 straightening(ShapeKind kind, Vec3 upward, Bearing bearing, Vec3 normal)
{
    if (kind == SHAPE_SPHERE || kind == SHAPE_CAPSULE || kind == SHAPE_ELLIPSOID)
        return vec3(0, 0, 0);
    Vec3 lean = vec3_along(upward, normal, -vec3_dot(upward, normal));
    return vec3_scale(lean, -STANCE_MAX_LEAN / fmax(sin(bearing.tilt), STANCE_MAX_LEAN));
}

Stance stance_aligned(Shape shape, const Frame *frame, Plane plane)
{
    Bearing bearing = stance_bearing(shape, frame, plane);
    Stance stance = {bearing.nearest, .along = {1, 0, 0}, .up = {0, 1, 0}, .across = {0, 0, 1}};
    Frame own = *frame;
    Vec3 n = plane.normal, heading = own.x, axis = own.y;
    if (!shape_is_round(shape.kind)) {
        const double extents[] = {shape.extent.x, shape.extent.y, shape.extent.z};
        int y = nearest_axis(frame_direction_to_local(frame, plane.normal));
        shape.extent = vec3(extents[(y + 2) % 3], extents[y], extents[(y + 1) % 3]);
        shape.kind = stance.pose == POSE_LYING ? SHAPE_BOX : shape.kind;
        heading = (Vec3[]){own.z, own.x, own.y}[y];
        axis = (Vec3[]){own.x, own.y, own.z}[y];
        stance.pose = POSE_UPRIGHT;
    } else if (stance.pose == POSE_LYING) {
        if (shape.extent.z > shape.extent.x)
            reverse_axis(&shape, &own);
        shape.kind = shape.kind == SHAPE_DISC ? SHAPE_CYLINDER : shape.kind;
        heading = own.y;
        stance.along = vec3(0, 1, 0);
        stance.up = vec3(1, 0, 0);
    } else if (vec3_dot(own.y, n) < 0) {
        reverse_axis(&shape, &own);
    }

    double height = vec3_dot(vec3_sub(own.origin, plane.point), n);
    double reach = shape_reach(shape, stance.up), top = height + reach;
    Vec3 axial = vec3_scale(axis, vec3_dot(axis, n));
    Vec3 upward = stance.pose == POSE_LYING ? vec3_sub(n, axial) : axial;
    Vec3 shift = straightening(shape.kind, upward, bearing, n);
    stance.frame = frame_under(vec3_along(own.origin, shift, fmin(height, reach)), heading, plane);
    if (top <= 0)
        return stance;
    if (height >= reach)
        return normalised(stance, shape, height);
    return normalised(stance, trimmed(shape, stance.pose, top / (2 * reach)), top / 2);
}

static Vec3 facing(Vec3 axis, Vec3 normal)
{
    return vec3_scale(axis, vec3_dot(axis, normal) < -STANCE_TIE ? -1 : 1);
}

Stance stance_turned(Shape shape, const Frame *frame, Plane plane, Pose pose)
{
    Frame own = *frame;
    Vec3 n = plane.normal, heading;
    if (shape_is_round(shape.kind)) {
        bool points_down = vec3_dot(own.y, n) < -STANCE_TIE;
        if (shape.kind == SHAPE_CONE ? shape.extent.z > shape.extent.x : points_down)
            reverse_axis(&shape, &own);
        heading = vec3_length(vec3_cross(own.y, n)) > STANCE_TIE ? own.y : own.x;
    } else {
        own = (Frame){own.origin, facing(own.x, n), facing(own.y, n), facing(own.z, n)};
        heading = fabs(vec3_dot(own.x, n)) <= fabs(vec3_dot(own.z, n)) + STANCE_TIE ? own.x : own.z;
    }
    Stance stance = {pose, .frame = frame_under(own.origin, heading, plane)};
    stance.along = frame_direction_to_local(&own, stance.frame.x);
    stance.up = frame_direction_to_local(&own, n);
    stance.across = frame_direction_to_local(&own, stance.frame.z);
    // A tie may leave a part just below 0 that formulas are promised never is.
    if (!shape_is_round(shape.kind))
        stance.up = vec3_abs(stance.up);
    else
        stance.along.y = fabs(stance.along.y);
    if (shape.kind != SHAPE_CONE)
        stance.up.y = fabs(stance.up.y);

    double height = vec3_dot(vec3_sub(own.origin, plane.point), n);
    if (pose == POSE_TILTED)
        height = fmax(height, shape_reach(shape, vec3_scale(stance.up, -1)));
    return normalised(stance, shape, height);
}
