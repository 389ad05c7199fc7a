#include "proxy/part.h"

// For each kind, which of its numbers each of the three extents is, or -1 where it is 0.
static const struct {
    int count;
    int number[3];
    double fullness; // about the share of its bounding box's width that it fills
} sizes[PRIMITIVE_COUNT] = {
    [SHAPE_SPHERE] = {1, {0, 0, 0}, 0.82},   [SHAPE_BOX] = {3, {0, 1, 2}, 1},
    [SHAPE_RECTANGLE] = {2, {0, -1, 1}, 1},  [SHAPE_DISC] = {1, {0, -1, 0}, 0.89},
    [SHAPE_CYLINDER] = {2, {0, 1, 0}, 0.89}, [SHAPE_CONE] = {3, {0, 1, 2}, 0.89},
    [SHAPE_CAPSULE] = {2, {0, 1, 0}, 0.89},  [SHAPE_ELLIPSOID] = {3, {0, 1, 2}, 0.85},
};

Part part_from_box(OrientedBox box, ShapeKind kind, int axis, Turn turn)
{
    int before = (axis + 2) % 3, after = (axis + 1) % 3;
    Frame frame = {box.frame.origin, frame_axis(&box.frame, before), frame_axis(&box.frame, axis),
                   frame_axis(&box.frame, after)};
    Vec3 half =
        vec3(vec3_part(box.half, before), vec3_part(box.half, axis), vec3_part(box.half, after));
    half = vec3_max(half, vec3(PART_LEAST_EXTENT, PART_LEAST_EXTENT, PART_LEAST_EXTENT));
    Vec3 extent = vec3_scale(half, 1 / sizes[kind].fullness);
    if (shape_is_round(kind))
        extent = vec3(sqrt(extent.x * extent.z), half.y, sqrt(extent.x * extent.z));
    if (kind == SHAPE_SPHERE)
        extent.x = extent.y = extent.z = cbrt(half.x * half.y * half.z) / sizes[kind].fullness;
    if (kind == SHAPE_CAPSULE)
        extent.y = fmax(half.y - 0.7 * extent.x, PART_LEAST_EXTENT);
    if (sizes[kind].number[1] < 0)
        extent.y = 0;
    return (Part){{kind, extent}, frame, turn};
}

OrientedBox part_box(const Part *part)
{
    ShapeKind kind = part->shape.kind;
    Vec3 extent = part->shape.extent, half = vec3_scale(extent, sizes[kind].fullness);
    if (kind == SHAPE_CYLINDER || kind == SHAPE_CONE)
        half = vec3((half.x + half.z) / 2, extent.y, (half.x + half.z) / 2);
    if (kind == SHAPE_CAPSULE)
        half.y = extent.y + 0.7 * extent.x;
    return (OrientedBox){part->frame, half};
}

// The axes that the part may turn about. Returns how many there are.
static int pivots(const Part *part, Vec3 axes[3])
{
    axes[0] = part->turn == TURN_HEADING ? vec3(0, 1, 0) : part->frame.x;
    axes[1] = part->frame.z;
    axes[2] = part->frame.y;
    if (part->turn == TURN_ANY)
        return shape_is_round(part->shape.kind) ? 2 : 3;
    return part->turn == TURN_HEADING;
}

static double depth(const Part *part)
{
    return shape_reach(part->shape, frame_direction_to_local(&part->frame, vec3(0, -1, 0)));
}

// The height that is solved for is that of the lowest point, so a part can rest exactly on the
// floor while its size changes.
int part_numbers(const Part *part, double *numbers)
{
    numbers[0] = part->frame.origin.x;
    numbers[PART_HEIGHT] = part->frame.origin.y - depth(part);
    numbers[2] = part->frame.origin.z;
    for (int i = 0; i < 3; i++)
        if (sizes[part->shape.kind].number[i] >= 0)
            numbers[3 + sizes[part->shape.kind].number[i]] = vec3_part(part->shape.extent, i);
    int count = 3 + sizes[part->shape.kind].count;
    Vec3 axes[3];
    for (int turns = pivots(part, axes); turns > 0; turns--)
        numbers[count++] = 0;
    return count;
}

Part part_with_numbers(const Part *start, const double *numbers, double floor)
{
    Part part = *start;
    double extent[3];
    for (int i = 0; i < 3; i++) {
        int number = sizes[part.shape.kind].number[i];
        extent[i] = number < 0 ? 0 : fmax(numbers[3 + number], PART_LEAST_EXTENT);
    }
    part.shape.extent = vec3(extent[0], extent[1], extent[2]);

    Vec3 axes[3];
    const double *angles = numbers + 3 + sizes[part.shape.kind].count;
    for (int i = pivots(start, axes); i-- > 0;) {
        Frame turn = frame_new(vec3(0, 0, 0), quat_about(axes[i], angles[i]));
        part.frame = frame_compose(&turn, &part.frame);
    }
    part.frame.origin =
        vec3(numbers[0], fmax(numbers[PART_HEIGHT], floor) + depth(&part), numbers[2]);
    return part;
}
