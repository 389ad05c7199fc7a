#include "verify/stress.h"

#include "verify/awkward.h"
#include "verify/cases.h"
#include "verify/truth.h"

static bool measure_tails(const Model *model, Precision precision, uint64_t seed, Finding *finding,
                          GError **error)
{
    g_autoptr(Samples) samples =
        truth_samples(&model->recipe, DRAW_TAILS, TRUTH_FOR_SCORING, seed, error);
    if (!samples)
        return false;
    g_autofree float *values =
        samples_evaluate(samples, model->formula, model->coefficients, precision);
    double sum = 0;
    int count = 0;
    for (int i = 0; i < samples->count; i++) {
        if (samples->truth[i] >= 0.002) {
            sum += values[i] - samples->truth[i];
            count++;
        }
    }
    finding_offer(finding, (float)(sum / count), "%s", model->recipe.row->name);
    return true;
}

static void count_invalid(const Model *model, uint64_t seed, Stress *stress)
{
    Finding *finding = &stress->invalid;
    g_autoptr(Samples) samples = awkward_samples(&model->recipe, true, seed);
    for (Precision precision = PRECISION_FLOAT; precision < PRECISION_COUNT; precision++) {
        g_autofree float *values =
            samples_evaluate(samples, model->formula, model->coefficients, precision);
        for (int i = 0; i < samples->count; i++) {
            stress->not_finite += !isfinite(values[i]) && precision <= PRECISION_HALF;
            if ((values[i] >= 0 && values[i] <= 1) || finding->value++ > 0)
                continue;
            g_autofree char *where = samples_describe(samples, model->formula, i);
            g_snprintf(finding->where, sizeof finding->where, "%s gives %g in %s at %s",
                       model->name, values[i], precisions[precision].name, where);
        }
    }
}

typedef struct {
    const char *name;
    Shape shape;
} Prop;

static const Prop props[] = {
    {"table leg", {SHAPE_BOX, {1, 20, 1}}},    {"table leg", {SHAPE_CYLINDER, {1, 20, 1}}},
    {"table leg", {SHAPE_CONE, {0.6, 20, 1}}}, {"table leg", {SHAPE_CAPSULE, {1, 19, 1}}},
    {"door", {SHAPE_BOX, {22, 50, 1}}},        {"rug", {SHAPE_BOX, {100, 1, 70}}},
    {"rug", {SHAPE_RECTANGLE, {100, 0, 70}}},  {"rug", {SHAPE_CYLINDER, {100, 1, 100}}},
    {"rug", {SHAPE_DISC, {1, 0, 1}}},          {"ball", {SHAPE_SPHERE, {1, 1, 1}}},
};

// Each prop faces the receiver in every aligned way, as it does a floor and the walls. A plate's
// gap starts at a rug's thickness.
static bool measure_prop(const Entrant *entrant, const Prop *prop, uint64_t seed, Finding *finding,
                         GError **error)
{
    enum { POINTS = 512 };
    const double gaps[] = {0, 0.01, 0.1, 1, 10, 400};
    const Quat turns[] = {
        {0, 0, 0, 1}, quat_about(vec3(0, 0, 1), M_PI / 2), quat_about(vec3(1, 0, 0), M_PI / 2)};
    Shape shape = shape_scaled(prop->shape, 1 / shape_bounding_radius(prop->shape));
    bool plate = shape.extent.y == 0;
    size_t turn_count = plate ? 1 : shape_is_round(shape.kind) ? 2 : 3;
    g_autoptr(Trial) trial = trial_new();
    Random random = random_stream(seed, shape.kind);
    for (size_t turn = 0; turn < turn_count; turn++) {
        for (size_t gap = plate; gap < G_N_ELEMENTS(gaps); gap++) {
            Caster caster = draw_caster_at(shape, turns[turn], gaps[gap]);
            trial_add_caster(trial, caster, case_any_floor(entrant->floor_side, random));
            for (int i = 0; i < POINTS; i++)
                trial_add_point(trial,
                                draw_point(&caster, &scorecard_range, DRAW_EXTREMES, &random));
        }
    }
    g_autofree float *errors = trial_errors(trial, entrant, 0.001, seed, error);
    for (int i = 0; errors && i < trial_size(trial); i++) {
        const Caster *caster = trial_caster(trial, i);
        Vec3 point = trial_point(trial, i);
        if (!draw_covers(caster, point))
            finding_offer(finding, fabsf(errors[i]), "%s, %s, centre %.3g up, at x %.3f z %.3f",
                          prop->name, caster->frame.y.y > 0.5 ? "upright" : "on its side",
                          caster->frame.origin.y, point.x, point.z);
    }
    return errors != NULL;
}

Stress stress_new(void)
{
    const Finding none = {NAN, ""};
    return (Stress){none, none, {none, none}, {none, none}, {0, ""}, 0};
}

bool stress_shape(const Entrant *entrant, ShapeKind shape, int casters, uint64_t seed,
                  Stress *stress, GError **error)
{
    for (int i = 0; i < ROW_COUNT; i++) {
        const Model *model = entrant->family->models[i];
        if (!model || rows[i].shape != shape || entrant->draw)
            continue;
        count_invalid(model, seed, stress);
        if (!measure_tails(model, entrant->precision, seed, &stress->tails, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(props); i++)
        if (props[i].shape.kind == shape &&
            !measure_prop(entrant, &props[i], seed, &stress->props, error))
            return false;
    return motion_measure(entrant, shape, MOTION_TOPPLE, casters, seed, &stress->topple, error) &&
           motion_measure(entrant, shape, MOTION_SINK, casters, seed, &stress->sink, error);
}
