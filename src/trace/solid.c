#include "trace/solid.h"

// In bounding radii: some 30 times the rounding of a float.
#define LIFT 2e-6

enum { WIDEST_VECTOR = 16 };

Vec3 solid_half_lengths(Shape shape)
{
    return vec3(shape_reach(shape, vec3(1, 0, 0)), shape_reach(shape, vec3(0, 1, 0)),
                shape_reach(shape, vec3(0, 0, 1)));
}

Solid solid_from_primitive(const Caster *caster)
{
    Vec3 e = caster->shape.extent, unit = solid_half_lengths(caster->shape);
    double bounding_radius = shape_bounding_radius(caster->shape);
    Solid solid = {.centre = caster->frame.origin, .lift = LIFT * bounding_radius};
    if (unit.y == 0)
        unit.y = bounding_radius;
    switch (caster->shape.kind) {
    case SHAPE_BOX:
    case SHAPE_RECTANGLE:
        solid.form = FORM_BOX;
        break;
    case SHAPE_DISC:
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        solid.form = FORM_FRUSTUM;
        solid.radius = (e.z + e.x) / (2 * unit.x);
        solid.slope = (e.z - e.x) / (2 * unit.x);
        break;
    case SHAPE_CAPSULE:
        solid.form = FORM_CAPSULE;
        unit.y = unit.x;
        break;
    default:
        solid.form = FORM_BALL;
    }
    solid.half_height = e.y / unit.y;
    solid.rows[0] = vec3_scale(caster->frame.x, 1 / unit.x);
    solid.rows[1] = vec3_scale(caster->frame.y, 1 / unit.y);
    solid.rows[2] = vec3_scale(caster->frame.z, 1 / unit.z);
    return solid;
}

Boxes boxes_new(int capacity)
{
    size_t room = (size_t)capacity + WIDEST_VECTOR;
    Boxes boxes = {.lift = g_new0(float, room), .solid = g_new0(int, room)};
    for (int i = 0; i < 3; i++) {
        boxes.centre[i] = g_new0(double, room);
        for (int j = 0; j < 3; j++)
            boxes.half_axis[i][j] = g_new0(float, room);
    }
    return boxes;
}

void boxes_clear(Boxes *boxes)
{
    for (int i = 0; i < 3; i++) {
        g_free(boxes->centre[i]);
        for (int j = 0; j < 3; j++)
            g_free(boxes->half_axis[i][j]);
    }
    g_free(boxes->lift);
    g_free(boxes->solid);
}

void boxes_add(Boxes *boxes, Solid *solids, int index, const Frame *frame, Vec3 half)
{
    int box = boxes->count++;
    if (solids[index].box_count++ == 0)
        solids[index].first_box = box;
    boxes->centre[0][box] = frame->origin.x;
    boxes->centre[1][box] = frame->origin.y;
    boxes->centre[2][box] = frame->origin.z;
    const Vec3 axes[] = {vec3_scale(frame->x, half.x), vec3_scale(frame->y, half.y),
                         vec3_scale(frame->z, half.z)};
    for (int i = 0; i < 3; i++) {
        boxes->half_axis[i][0][box] = axes[i].x;
        boxes->half_axis[i][1][box] = axes[i].y;
        boxes->half_axis[i][2][box] = axes[i].z;
    }
    boxes->lift[box] = solids[index].lift;
    boxes->solid[box] = index;
}
