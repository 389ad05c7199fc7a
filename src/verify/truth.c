#include "verify/truth.h"

#include "trace/trace.h"
#include "verify/puff_truth.h"

#define FITTING_NOISE 0.001

// Many poses with few points each, since formulas may fit their coefficients to the pose.
enum { TYPICAL_POSES = 2048, TYPICAL_POINTS = 8, OTHER_POSES = 1024, OTHER_POINTS = 4 };

// Rounds of drawing points to replace those that a draw doesn't keep.
enum { MAX_ROUNDS = 40 };

static Random pose_stream(const Recipe *recipe, Draw draw, TruthUse use, uint64_t seed, int pose)
{
    uint64_t kind =
        (((uint64_t)recipe->row->shape * 16 + recipe->row->pose) * 16 + draw) * 16 + use;
    return random_stream(seed, kind << 32 | (uint32_t)pose);
}

Caster truth_caster(const Recipe *recipe, Draw draw, TruthUse use, uint64_t seed, int pose)
{
    Random random = pose_stream(recipe, draw, use, seed, pose);
    return draw_caster(recipe->row, &recipe->range, draw, &random);
}

bool truth_is_shared(const Recipe *a, const Recipe *b)
{
    const Range *p = &a->range, *q = &b->range;
    return a->row == b->row && p->aspect == q->aspect && p->distance == q->distance &&
           p->gap[0] == q->gap[0] && p->gap[1] == q->gap[1] && p->sunk[0] == q->sunk[0] &&
           p->sunk[1] == q->sunk[1] && p->optical_depth[0] == q->optical_depth[0] &&
           p->optical_depth[1] == q->optical_depth[1];
}

// A pose whose points are being collected.
typedef struct {
    Random random;
    Stance stance;
    int missing;
} Quota;

Samples *truth_samples(const Recipe *recipe, Draw draw, TruthUse use, uint64_t seed, GError **error)
{
    const Row *row = recipe->row;
    if (row->is_puff)
        return puff_samples(recipe, pose_stream(recipe, draw, use, seed, 0), error);
    int poses = draw == DRAW_TYPICAL ? TYPICAL_POSES : OTHER_POSES;
    int points_each = draw == DRAW_TYPICAL ? TYPICAL_POINTS : OTHER_POINTS;
    g_autofree Caster *casters = g_new(Caster, poses);
    g_autofree Quota *quotas = g_new(Quota, poses);
    for (int i = 0; i < poses; i++) {
        Random random = pose_stream(recipe, draw, use, seed, i);
        casters[i] = draw_caster(row, &recipe->range, draw, &random);
        quotas[i] = (Quota){random, draw_stance(row, &casters[i]), points_each};
    }
    Scene scene = {.casters = casters, .caster_count = poses};
    g_autoptr(Tracer) tracer = tracer_new(&scene, error);
    if (!tracer)
        return NULL;

    int wanted = poses * points_each;
    Samples *samples = samples_new(wanted, row->signature.blob_input_count + 2);
    g_autofree TracePoint *points = g_new(TracePoint, wanted);
    g_autofree float *occlusion = g_new(float, wanted);
    TraceSettings settings = {.noise =
                                  use == TRUTH_FOR_SCORING ? TRUTH_SCORING_NOISE : FITTING_NOISE,
                              .max_distance = INFINITY};
    for (int round = 0; round < MAX_ROUNDS && samples->count < wanted; round++) {
        int count = 0;
        for (int i = 0; i < poses; i++)
            for (int k = 0; k < quotas[i].missing; k++)
                points[count++] = (TracePoint){
                    draw_point(&casters[i], &recipe->range, draw, &quotas[i].random), {0, 1, 0}, i};
        settings.seed = random_bits(&quotas[0].random);
        trace_points(tracer, &settings, points, count, occlusion, NULL);
        for (int k = 0; k < count; k++) {
            int pose = points[k].caster;
            if (!draw_keeps(&casters[pose], points[k].position, draw, occlusion[k]))
                continue;
            quotas[pose].missing--;
            row_inputs(row, &quotas[pose].stance, points[k].position,
                       samples_add(samples, pose, occlusion[k]));
        }
    }
    return samples;
}
