#include "verify/cases.h"

#include "scene/view.h"

enum { SIDE_X, SIDE_Y, SIDE_Z, LEAN, HINGE, GAP };
enum { ANCHOR_X = CASE_CASTER_GENES, ANCHOR_Y, ANCHOR_Z, SLIDE, HEADING, DISTANCE };
enum { FLOOR_HEADING = DISTANCE + 1, FLOOR_PIXEL };

#define LEAST_GAP 0.001
#define MOST_GAP 2.0
#define FURTHEST 6.0

// From 0 to 1, as `t` is. Towards both ends it closes in geometrically, to about `finest` away.
static double towards_ends(double t, double finest)
{
    double steepness = -log(finest) / 2;
    return 0.5 + 0.5 * tanh(steepness * (2 * t - 1)) / tanh(steepness);
}

// From 0 to `spans`, closing in on every whole number.
static double towards_wholes(double t, int spans, double finest)
{
    double whole = floor(t * spans);
    return whole + towards_ends(t * spans - whole, finest);
}

static double geometric(double t, double low, double high)
{
    return low * pow(high / low, t);
}

// A tenth of the gene at each end gives that end.
static double padded(double t)
{
    return CLAMP(1.25 * t - 0.125, 0, 1);
}

static Shape shape_of(ShapeKind kind, const float *gene)
{
    const ShapeTraits *traits = shape_traits(kind);
    Vec3 e = {1, 1, 1};
    if (!traits->round)
        e = vec3(pow(CASE_ASPECT, padded(gene[SIDE_X])), pow(CASE_ASPECT, padded(gene[SIDE_Y])),
                 pow(CASE_ASPECT, padded(gene[SIDE_Z])));
    else if (!traits->isotropic)
        e.y = geometric(padded(gene[SIDE_Y]), 1 / CASE_ASPECT, CASE_ASPECT);
    if (traits->flat)
        e.y = 0;
    if (traits->tapers)
        *(gene[SIDE_X] < 0.5 ? &e.x : &e.z) = padded(gene[SIDE_Z]);
    Shape shape = {kind, e};
    return shape_scaled(shape, 1 / shape_bounding_radius(shape));
}

// A turn about the floor's normal changes nothing, so only the lean and its hinge vary. A turned
// plate is never quite level.
static Quat rotation_of(const Row *row, const float *gene)
{
    double quarters = row->pose == POSE_LYING;
    if (row->pose == POSE_TILTED || row->pose == POSE_SUNK)
        quarters = fmax(towards_ends(gene[LEAN], 0.005), shape_traits(row->shape)->flat ? 1e-3 : 0);
    double hinge = shape_is_round(row->shape) ? 0 : towards_ends(gene[HINGE], 0.005) * M_PI / 2;
    return quat_about(vec3(sin(hinge), 0, cos(hinge)), quarters * M_PI / 2);
}

Caster case_caster(const Row *row, const Genes *genes)
{
    const float *gene = genes->at;
    Shape shape = shape_of(row->shape, gene);
    Quat rotation = rotation_of(row, gene);
    Caster resting = draw_caster_at(shape, rotation, 0);
    // A plate that lay flat in the floor would have no outside to score.
    if (shape_traits(row->shape)->flat && row->pose == POSE_UPRIGHT)
        return draw_caster_at(shape, rotation, geometric(gene[GAP], LEAST_GAP, MOST_GAP));
    if (row->pose == POSE_SUNK) {
        double height = resting.frame.origin.y +
                        shape_reach(shape, frame_direction_to_local(&resting.frame, vec3(0, 1, 0)));
        double t = 3 * gene[GAP], slight = 0.1;
        double share = t < 1 ? geometric(t, 0.001, slight)
                             : slight + (CASE_SUNK - slight) * fmin(0.55 * (t - 1), 1);
        return draw_caster_at(shape, rotation, -share * height);
    }
    double gap = gene[GAP] < 0.5 ? 0 : geometric(2 * gene[GAP] - 1, LEAST_GAP, MOST_GAP);
    return draw_caster_at(shape, rotation, gap);
}

// The caster's furthest point along a direction: the gradient of its support function.
static Vec3 furthest_point(const Caster *caster, Vec3 direction)
{
    const double nudge = 1e-6;
    Vec3 local = frame_direction_to_local(&caster->frame, direction);
    Vec3 u = vec3_perpendicular(local), v = vec3_cross(local, u);
    Vec3 point = vec3_scale(local, shape_reach(caster->shape, local));
    for (int i = 0; i < 2; i++) {
        Vec3 aside = i ? v : u;
        double rise = shape_reach(caster->shape, vec3_along(local, aside, nudge)) -
                      shape_reach(caster->shape, vec3_along(local, aside, -nudge));
        point = vec3_along(point, aside, rise / (2 * nudge));
    }
    return frame_to_world(&caster->frame, point);
}

// A point of the caster's bounding box.
static Vec3 anchor_of(const Caster *caster, const float *gene)
{
    Vec3 half = {shape_reach(caster->shape, vec3(1, 0, 0)),
                 shape_reach(caster->shape, vec3(0, 1, 0)),
                 shape_reach(caster->shape, vec3(0, 0, 1))};
    Vec3 place = {towards_wholes(gene[ANCHOR_X], 2, 0.02) - 1,
                  towards_wholes(gene[ANCHOR_Y], 2, 0.02) - 1,
                  towards_wholes(gene[ANCHOR_Z], 2, 0.02) - 1};
    return frame_to_world(&caster->frame, vec3_mul(half, place));
}

static double distance_to(const Caster *caster, Vec3 point)
{
    return shape_distance(caster->shape, frame_to_local(&caster->frame, point));
}

bool case_is_clear(const Caster *caster, Vec3 point)
{
    return distance_to(caster, point) >= CASE_CLEARANCE;
}

// The first place along `way` that is clear. A seam that hugs the caster is too thin to be met by
// chance, and gives a climber no slope to follow.
static Vec3 cleared(const Caster *caster, Vec3 point, Vec3 way)
{
    if (case_is_clear(caster, point))
        return point;
    double near = 0, far = 2.5;
    while (far - near > 0.01 * CASE_CLEARANCE) {
        double middle = (near + far) / 2;
        *(case_is_clear(caster, vec3_along(point, way, middle)) ? &far : &near) = middle;
    }
    return vec3_along(point, way, far);
}

// The anchor slides part of the way to where the caster meets the floor, or comes nearest to it.
// The point is then some way from under it.
Vec3 case_point(const Caster *caster, const Genes *genes)
{
    const float *gene = genes->at;
    Vec3 anchor = anchor_of(caster, gene);
    Vec3 way = vec3_sub(furthest_point(caster, vec3(0, anchor.y > 0 ? -1 : 1, 0)), anchor);
    double to_floor = fabs(anchor.y) < fabs(way.y) ? -anchor.y / way.y : 1;
    Vec3 slid = vec3_along(anchor, way, to_floor * towards_ends(gene[SLIDE], 0.005));
    double heading = towards_wholes(gene[HEADING], 4, 0.2) * M_PI / 2;
    Vec3 aside = {cos(heading), 0, sin(heading)};
    double distance = geometric(gene[DISTANCE], CASE_CLEARANCE / 2, FURTHEST);
    return cleared(caster, vec3_along(vec3(slid.x, 0, slid.z), aside, distance), aside);
}

// One gene counts through all the pixels, so any change to it tries a new place among the nodes.
Frame case_floor(Vec3 point, double side, const Genes *genes)
{
    const int last = VIEW_MAP_SIDE * VIEW_MAP_SIDE - 1;
    div_t pixel = div((int)((double)genes->at[FLOOR_PIXEL] * last), VIEW_MAP_SIDE);
    double heading = towards_wholes(genes->at[FLOOR_HEADING], 2, 0.005) * M_PI / 4;
    Frame floor = frame_new(point, quat_about(vec3(0, 1, 0), heading));
    Vec3 middle = {0.5 - (pixel.rem + 0.5) / VIEW_MAP_SIDE, 0,
                   0.5 - (pixel.quot + 0.5) / VIEW_MAP_SIDE};
    floor.origin = frame_to_world(&floor, vec3_scale(middle, side));
    return floor;
}

Frame case_any_floor(double side, Random random)
{
    Random own = random_stream(random_bits(&random), 0);
    Genes genes = genes_random(&own);
    return case_floor(vec3(0, 0, 0), side, &genes);
}

bool case_barely_leans(const Caster *caster)
{
    const ShapeTraits *traits = shape_traits(caster->shape.kind);
    Vec3 up = vec3_abs(frame_direction_to_local(&caster->frame, vec3(0, 1, 0)));
    double cosine = traits->round ? fmax(up.y, hypot(up.x, up.z)) : vec3_largest(up);
    return !traits->isotropic && cosine < 1 - 1e-12 && cosine > cos(CASE_LEAN * M_PI / 180);
}

double case_close_up(const Caster *caster, Vec3 point)
{
    return fmin(20 * distance_to(caster, point), 2 + distance_to(caster, point));
}
