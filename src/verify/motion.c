#include "verify/motion.h"

#include "verify/cases.h"

enum { POINTS = 48 };

#define TOPPLE_DEGREES 0.25
#define SINK_RADII 0.002

// Steps are found with quick tracing, and those that may matter are then traced again, finely.
#define QUICK_NOISE 0.002
#define FINE_NOISE 0.0002
#define MAY_MATTER 0.008

typedef struct {
    Motion motion;
    Shape shape;
    Quat rotation;
    Vec3 hinge;
    double gap;
    int steps;
} Path;

// Half of the paths are square to the caster's axes, so that they pass through aligned poses.
static Path draw_path(ShapeKind kind, Motion motion, int index, Random *random)
{
    Path path = {motion, .shape = draw_shape(kind, scorecard_range.aspect, random)};
    bool square = index % 2 == 0;
    path.rotation = draw_aligned_rotation(
        kind, motion == MOTION_SINK && index == 2 ? POSE_LYING : POSE_UPRIGHT, random);
    Frame frame = frame_new(vec3(0, 0, 0), path.rotation);
    path.hinge = square ? frame.z : vec3(1, 0, 0);
    if (motion == MOTION_TOPPLE) {
        bool plate = path.shape.extent.y == 0;
        path.gap = index % 3 ? (plate ? scorecard_range.gap[0] : 0)
                             : random_log_between(random, 0.02, 0.5);
        path.steps = (int)(180 / TOPPLE_DEGREES);
        return path;
    }
    // A level plate passes through the floor all at once, and so does its occlusion.
    if (!square || (path.shape.extent.y == 0 && index != 2))
        path.rotation = random_rotation(random);
    path.gap = 0.02;
    Caster caster = draw_caster_at(path.shape, path.rotation, path.gap);
    path.steps = (int)(stance_bearing(path.shape, &caster.frame, FLOOR_PLANE).top / SINK_RADII) + 2;
    return path;
}

static Caster caster_at(const Path *path, int step)
{
    if (path->motion == MOTION_SINK)
        return draw_caster_at(path->shape, path->rotation, path->gap - step * SINK_RADII);
    Quat turn = quat_about(path->hinge, step * TOPPLE_DEGREES * M_PI / 180);
    return draw_caster_at(path->shape, quat_mul(turn, path->rotation), path->gap);
}

static bool is_clear(const Trial *trial, int before, int after)
{
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        const Caster *caster = trial_caster(trial, i ? after : before);
        Vec3 point = frame_to_local(&caster->frame, trial_point(trial, after));
        nearest = fmin(nearest, shape_distance(caster->shape, point));
    }
    return nearest >= MOTION_CLEARANCE;
}

// A trial of each step that may matter, as two points: before it and after it.
static Trial *find_jumps(const Trial *whole, Frame floor, const float *errors, GArray *steps)
{
    Trial *jumps = trial_new();
    int count = trial_size(whole);
    float largest_of[2] = {0, 0}; // near the caster, and clear of it
    for (int after = POINTS; after < count; after++) {
        int before = after - POINTS, step = after / POINTS;
        Vec3 point = trial_point(whole, after);
        float change = fabsf(errors[after] - errors[before]);
        float *largest = &largest_of[is_clear(whole, before, after)];
        if (change < MAX(*largest - MAY_MATTER, MIN(*largest, MAY_MATTER)) ||
            draw_covers(trial_caster(whole, before), point) ||
            draw_covers(trial_caster(whole, after), point))
            continue;
        *largest = fmaxf(*largest, change);
        trial_add_caster(jumps, *trial_caster(whole, before), floor);
        trial_add_point(jumps, point);
        trial_add_caster(jumps, *trial_caster(whole, after), floor);
        trial_add_point(jumps, point);
        g_array_append_val(steps, step);
    }
    return jumps;
}

static bool measure_path(const Entrant *entrant, const Path *path, Random *random, Popping *popping,
                         GError **error)
{
    const Range near = {.distance = 3};
    Vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = draw_point(NULL, &near, DRAW_TYPICAL, random);
    Frame floor = case_any_floor(entrant->floor_side, *random);
    g_autoptr(Trial) whole = trial_new();
    for (int step = 0; step <= path->steps; step++) {
        trial_add_caster(whole, caster_at(path, step), floor);
        for (int i = 0; i < POINTS; i++)
            trial_add_point(whole, points[i]);
    }
    g_autofree float *quick = trial_errors(whole, entrant, QUICK_NOISE, random_bits(random), error);
    if (!quick)
        return false;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(Trial) jumps = find_jumps(whole, floor, quick, steps);
    g_autofree float *fine = trial_errors(jumps, entrant, FINE_NOISE, random_bits(random), error);
    for (int i = 0; fine && i < trial_size(jumps); i += 2) {
        const Caster *caster = trial_caster(jumps, i + 1);
        Bearing bearing = stance_bearing(caster->shape, &caster->frame, FLOOR_PLANE);
        Vec3 e = caster->shape.extent, point = trial_point(jumps, i);
        g_autofree char *where = g_strdup_printf(
            "extent %.2f %.2f %.2f, step %d, %.2f degrees from %s, heights %.3f to %.3f, "
            "at x %.3f z %.3f",
            e.x, e.y, e.z, g_array_index(steps, int, i / 2), bearing.tilt * 180 / M_PI,
            pose_names[bearing.nearest], bearing.bottom, bearing.top, point.x, point.z);
        float change = fabsf(fine[i + 1] - fine[i]);
        finding_offer(&popping->anywhere, change, "%s", where);
        if (is_clear(jumps, i, i + 1))
            finding_offer(&popping->clear, change, "%s", where);
    }
    return fine != NULL;
}

bool motion_measure(const Entrant *entrant, ShapeKind shape, Motion motion, int casters,
                    uint64_t seed, Popping *popping, GError **error)
{
    for (int i = 0; i < casters; i++) {
        Random random =
            random_stream(seed, (motion * PRIMITIVE_COUNT + shape) * MOTION_CASTERS + i);
        Path path = draw_path(shape, motion, i, &random);
        if (!measure_path(entrant, &path, &random, popping, error))
            return false;
    }
    return true;
}
