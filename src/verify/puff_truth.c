#include "verify/puff_truth.h"

#include "trace/puff.h"
#include "trace/trace.h"

enum { SAMPLE_COUNT = 16384 };

// Fills in a model's inputs for the ray, a unit one that ends after `distance`, and gives the
// truth. The sprite's x axis is `across`.
static float sight(const Particle *puff, Ray ray, Vec3 across, double distance, float *inputs)
{
    Vec3 offset = vec3_sub(ray.origin, puff->position);
    double peak = particle_peak_alpha(puff);
    inputs[PUFF_OPTICAL_DEPTH] = (float)puff->optical_depth;
    inputs[PUFF_X] = (float)vec3_dot(offset, across);
    inputs[PUFF_Y] = (float)vec3_dot(offset, vec3_cross(across, ray.direction));
    inputs[PUFF_GAP] = (float)(distance + vec3_dot(offset, ray.direction));
    inputs[PUFF_ALPHA] = (float)(puff_alpha(puff, ray, INFINITY) / peak);
    return (float)(puff_alpha(puff, ray, distance) / peak);
}

// Each ray comes down on a floor, and a puff of radius 1 is put near the place that it was aimed
// at.
Samples *puff_samples(const Recipe *recipe, Random random, GError **error)
{
    Caster floor = {.shape = {SHAPE_RECTANGLE, {10, 0, 10}},
                    .frame = frame_new(vec3(0, 0, 0), (Quat){0, 0, 0, 1})};
    Scene scene = {.casters = &floor, .caster_count = 1};
    g_autoptr(Tracer) tracer = tracer_new(&scene, error);
    if (!tracer)
        return NULL;

    const double *depths = recipe->range.optical_depth;
    Samples *samples = samples_new(SAMPLE_COUNT, PUFF_INPUT_COUNT);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        Vec3 direction = vec3_normalise(vec3(random_between(&random, -3, 3), -1, 0));
        Vec3 across = vec3_perpendicular(direction);
        double offset = sqrt(random_between(&random, 0, 1));
        double angle = random_between(&random, 0, 2 * M_PI);
        Particle puff = {.position = vec3_scale(direction, random_between(&random, -1, 1)),
                         .radius = 1,
                         .density = recipe->row->density};
        puff.optical_depth = random_log_between(&random, depths[0], depths[1]);
        puff.position = vec3_along(puff.position, across, offset * cos(angle));
        puff.position =
            vec3_along(puff.position, vec3_cross(across, direction), offset * sin(angle));

        Ray ray = {vec3_scale(direction, -4), direction};
        float *inputs = samples_add(samples, i, 0);
        samples->truth[i] = sight(&puff, ray, across, trace_hit(tracer, ray), inputs);
    }
    return samples;
}

PuffCurve puff_curve(const Model *model, double optical_depth, double offset)
{
    PuffCurve curve = {.optical_depth = (float)optical_depth, .offset = (float)offset};
    Particle puff = {
        .radius = 1, .optical_depth = optical_depth, .density = model->recipe.row->density};
    Ray ray = {{offset, 0, 2}, {0, 0, -1}};
    float inputs[PUFF_CURVE_POINTS][PUFF_INPUT_COUNT];
    for (int i = 0; i < PUFF_CURVE_POINTS; i++) {
        double gap = PUFF_CURVE_REACH * (2.0 * i / (PUFF_CURVE_POINTS - 1) - 1);
        curve.truth[i] = sight(&puff, ray, vec3(1, 0, 0), ray.origin.z + gap, inputs[i]);
    }
    Column columns[PUFF_INPUT_COUNT];
    for (int k = 0; k < PUFF_INPUT_COUNT; k++)
        columns[k] = (Column){&inputs[0][k], PUFF_INPUT_COUNT};
    formula_evaluate(model->formula, model->coefficients, PRECISION_HALF, columns,
                     PUFF_CURVE_POINTS, curve.model);
    return curve;
}
