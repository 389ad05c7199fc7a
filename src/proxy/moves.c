#include "proxy/moves.h"

#include <stdlib.h>

enum {
    PIECES = 24,     // that the surface is cut into, in the search for what is missing
    ADDITIONS = 4,   // of those pieces that are tried
    MAX_SPLIT = 4,   // parts that are tried in halves
    LEAST_POINTS = 8 // in a piece that is worth a part
};

static const Frame square = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};

// A box, if the family has one.
static Part plain_part(const Problem *problem, OrientedBox box, Turn turn)
{
    static const ShapeKind kinds[] = {SHAPE_BOX,       SHAPE_CYLINDER, SHAPE_CONE,
                                      SHAPE_ELLIPSOID, SHAPE_CAPSULE,  SHAPE_SPHERE};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(kinds) && !shadow_is_modelled(problem->family, kinds[i]))
        i++;
    return part_from_box(box, kinds[i], 1, turn);
}

// Puts `part` at `index`, which may be one past the end.
static Move with_part(Move move, int index, Part part)
{
    move.layout.parts[index] = part;
    move.layout.count = MAX(move.layout.count, index + 1);
    move.changed |= 1 << index;
    return move;
}

static void add_move(GArray *moves, Move move)
{
    g_array_append_val(moves, move);
}

static Cloud copy_of(Cloud cloud)
{
    return (Cloud){g_memdup2(cloud.points, cloud.count * sizeof *cloud.points), cloud.count};
}

// Makes the one cut that saves the most volume. Returns which piece it cut; the other half goes at
// the end.
static int cut_once(Cloud *pieces, int count)
{
    int best = 0, best_axis = 0;
    double most = -INFINITY;
    Cloud halves[2];
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3 && pieces[i].count >= 2 * LEAST_POINTS; axis++) {
            double saved = cloud_cut(pieces[i], &square, axis, halves);
            // A cut that saves nothing may still lead to one that does, as between four legs.
            saved += 0.3 * (double)pieces[i].count / PROP_SURFACE_POINTS;
            if (saved > most) {
                most = saved;
                best = i;
                best_axis = axis;
            }
        }
    }
    cloud_cut(pieces[best], &square, best_axis, halves);
    pieces[best] = halves[0];
    pieces[count] = halves[1];
    return best;
}

// The surface cut into `count` pieces, with a part around each: a start that owes nothing to the
// layouts so far.
static void start_afresh(const Problem *problem, int count, GArray *moves)
{
    Cloud pieces[LAYOUT_MAX_PARTS] = {copy_of(problem->prop->surface)};
    G_GNUC_UNUSED g_autofree Vec3 *points = pieces[0].points;
    for (int i = 1; i < count; i++)
        cut_once(pieces, i);
    Move move = {0};
    for (int i = 0; i < count; i++)
        move = with_part(move, i, plain_part(problem, cloud_box(pieces[i], &square), TURN_NONE));
    add_move(moves, move);
}

static double distance_to(const Part *part, Vec3 point)
{
    Vec3 out = vec3_sub(vec3_abs(frame_to_local(&part->frame, point)), part_box(part).half);
    return vec3_length(vec3_max(out, vec3(0, 0, 0))) + fmin(fmax(out.x, fmax(out.y, out.z)), 0);
}

// The points of the surface that are nearer to this part than to the others. The caller frees them.
static Cloud surface_of(const Problem *problem, const Layout *layout, int index)
{
    Cloud surface = problem->prop->surface, own = {g_new(Vec3, surface.count), 0};
    for (size_t i = 0; i < surface.count; i++) {
        double distance = distance_to(&layout->parts[index], surface.points[i]);
        bool nearest = true;
        for (int p = 0; p < layout->count && nearest; p++)
            nearest = distance_to(&layout->parts[p], surface.points[i]) >= distance;
        if (nearest)
            own.points[own.count++] = surface.points[i];
    }
    return own;
}

static OrientedBox half_of(OrientedBox box, int axis, double side)
{
    double quarter = vec3_part(box.half, axis) / 2;
    box.frame.origin = vec3_along(box.frame.origin, frame_axis(&box.frame, axis), side * quarter);
    box.half = vec3_along(box.half, frame_axis(&square, axis), -quarter);
    return box;
}

// Along each axis: the part in two halves, and its share of the surface in two pieces.
static void split(const Problem *problem, const Layout *layout, int index, GArray *moves)
{
    const Part *part = &layout->parts[index];
    Cloud own = surface_of(problem, layout, index);
    G_GNUC_UNUSED g_autofree Vec3 *points = own.points;
    const int places[] = {index, layout->count};
    for (int axis = 0; axis < 3; axis++) {
        Move halved = {.layout = *layout}, cut = {.layout = *layout};
        for (int i = 0; i < 2; i++) {
            OrientedBox box = half_of(part_box(part), axis, i ? 1 : -1);
            halved =
                with_part(halved, places[i], part_from_box(box, part->shape.kind, 1, part->turn));
        }
        add_move(moves, halved);
        if (own.count < 2 * LEAST_POINTS)
            continue;
        Cloud pieces[2];
        cloud_cut(own, &part->frame, axis, pieces);
        for (int i = 0; i < 2; i++)
            cut = with_part(cut, places[i],
                            plain_part(problem, cloud_box(pieces[i], &part->frame), part->turn));
        add_move(moves, cut);
    }
}

typedef struct {
    Part part;
    double gain;
} Addition;

static int compare_gains(const void *a, const void *b)
{
    double gap = ((const Addition *)b)->gain - ((const Addition *)a)->gain;
    return (gap > 0) - (gap < 0);
}

// The squared error that `shadow` would save on top of `present`, if it could be made fainter.
static double gain_from(const Survey *survey, const Batch *present, const Batch *shadow)
{
    double along = 0, length = 1e-30;
    for (int batch = 0; batch < survey->batch_count; batch++) {
        for (int i = 0; i < LANES; i++) {
            double weight = survey->weight[batch].lane[i], now = present[batch].lane[i];
            double darkening = weight * now * (1 - shadow[batch].lane[i]);
            along += darkening * weight * (now - survey->visibility[batch].lane[i]);
            length += darkening * darkening;
        }
    }
    double strength = CLAMP(along / length, 0, 1);
    return strength * (2 * along - strength * length);
}

// Parts around those pieces of the surface whose shadows are most missed.
static void add_missing(const Problem *problem, const Layout *layout, GArray *moves)
{
    const Survey *survey = problem->survey;
    g_autoptr(Shader) shader = shader_new(survey, problem->family);
    Batch *present = batches_new(2 * survey->batch_count), *shadow = present + survey->batch_count;
    shader_run(shader, &layout->parts[0], present);
    for (int p = 1; p < layout->count; p++) {
        shader_run(shader, &layout->parts[p], shadow);
        for (int batch = 0; batch < survey->batch_count; batch++)
            for (int i = 0; i < LANES; i++)
                present[batch].lane[i] *= shadow[batch].lane[i];
    }
    Cloud pieces[PIECES] = {copy_of(problem->prop->surface)};
    G_GNUC_UNUSED g_autofree Vec3 *points = pieces[0].points;
    Addition additions[2 * PIECES];
    int found = 0;
    for (int count = 1; count < PIECES; count++) {
        const int halves[] = {cut_once(pieces, count), count};
        for (int i = 0; i < 2; i++) {
            Part part = plain_part(problem, cloud_box(pieces[halves[i]], &square), TURN_NONE);
            shader_run(shader, &part, shadow);
            additions[found++] = (Addition){part, gain_from(survey, present, shadow)};
        }
    }
    free(present);
    qsort(additions, found, sizeof *additions, compare_gains);
    for (int i = 0; i < ADDITIONS; i++)
        add_move(moves, with_part((Move){.layout = *layout}, layout->count, additions[i].part));
}

static double bulk(const Part *part)
{
    Vec3 half = part_box(part).half;
    return half.x * half.y + half.y * half.z + half.z * half.x;
}

void moves_growing(const Problem *problem, const Layout *layout, GArray *moves)
{
    start_afresh(problem, layout->count + 1, moves);
    if (layout->count == 0)
        return;
    add_missing(problem, layout, moves);
    for (int index = 0; index < layout->count; index++) {
        int larger = 0;
        for (int p = 0; p < layout->count; p++)
            larger += bulk(&layout->parts[p]) > bulk(&layout->parts[index]);
        if (larger < MAX_SPLIT)
            split(problem, layout, index, moves);
    }
}

// Whether a part of this kind, with its axis along `axis`, could stand in for the box.
static bool suits(Vec3 half, ShapeKind kind, int axis)
{
    double length = vec3_part(half, axis);
    double a = vec3_part(half, (axis + 1) % 3), b = vec3_part(half, (axis + 2) % 3);
    bool even = fmax(a, b) < 2.5 * fmin(a, b), flat = length < 0.1 * fmin(a, b);
    switch (kind) {
    case SHAPE_SPHERE:
        return axis == 1 && even && length < 2 * fmin(a, b) && 2 * length > fmax(a, b);
    case SHAPE_RECTANGLE:
        return flat;
    case SHAPE_DISC:
        return flat && even;
    case SHAPE_CAPSULE:
        return even && length > sqrt(a * b);
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        return even;
    default:
        return axis == 1;
    }
}

static void add_kinds(const Problem *problem, const Layout *layout, int index, OrientedBox box,
                      Turn turn, GArray *moves)
{
    for (ShapeKind kind = 0; kind < (ShapeKind)PRIMITIVE_COUNT; kind++)
        for (int axis = 0; axis < 3; axis++)
            if (suits(box.half, kind, axis) && shadow_is_modelled(problem->family, kind))
                add_move(moves, with_part((Move){.layout = *layout}, index,
                                          part_from_box(box, kind, axis, turn)));
}

// Near an aligned pose the models ignore small turns, so a solver can't find its way out of it.
// These moves start from the axes of the surface instead.
static void add_turns(const Problem *problem, const Layout *layout, int index, GArray *moves)
{
    Cloud own = surface_of(problem, layout, index);
    G_GNUC_UNUSED g_autofree Vec3 *points = own.points;
    if (own.count < LEAST_POINTS)
        return;
    Moments moments = {0};
    for (size_t i = 0; i < own.count; i++)
        moments_add(&moments, own.points[i], 1);
    Frame principal = moments_frame(&moments), headed = cloud_tightest_axes(own, square.y);
    add_move(moves, with_part((Move){.layout = *layout}, index,
                              plain_part(problem, cloud_box(own, &headed), TURN_HEADING)));
    add_move(moves, with_part((Move){.layout = *layout}, index,
                              plain_part(problem, cloud_box(own, &principal), TURN_ANY)));
}

void moves_reshaping(const Problem *problem, const Layout *layout, int index, GArray *moves)
{
    const Part *part = &layout->parts[index];
    add_kinds(problem, layout, index, part_box(part), part->turn, moves);
    add_turns(problem, layout, index, moves);
}
