// Levenberg-Marquardt, by GSL's solver for large systems. Slopes are finite differences, and as
// visibilities multiply, each needs only its own part shaded again.
#include "proxy/refine.h"

#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multilarge_nlinear.h>

#include "base/simd.h"
#include "fit/normal.h"

#define NUDGE 2e-3
#define LIFTING_NUDGE 0.02  // models see no gap that is too small for a half to square
#define CONVERGED_GAIN 2e-3 // a step that gains less than this share of the error is the last

// A part that sticks out of the prop's bounds would darken what is beside the prop. Past the
// leeway, each unit of that counts as this much error.
#define LEEWAY 0.03
#define STRAYING_COST 0.1

enum { MAX_UNKNOWNS = LAYOUT_MAX_PARTS * PART_MAX_NUMBERS };

// The residuals are the survey's batches, then one with a lane for each part's straying.
typedef struct {
    const Survey *survey;
    Shader *shader;
    const Layout *start;
    int first[LAYOUT_MAX_PARTS + 1]; // each part's first unknown; a fixed part has none

    Layout now;
    double numbers[MAX_UNKNOWNS];     // those of `now`
    Batch *shadows[LAYOUT_MAX_PARTS]; // the visibility under each part of `now`
    Batch *others;                    // scratch
    Batch *nudged;                    // scratch
    Batch *slopes;                    // by batch, then by unknown
} Descent;

static int unknowns(const Descent *descent)
{
    return descent->first[descent->start->count];
}

static double straying(const Survey *survey, const Part *part)
{
    const OrientedBox *bounds = &survey->bounds;
    Vec3 offset = vec3_sub(part->frame.origin, bounds->frame.origin);
    double sum = 0;
    for (int side = 0; side < 6; side++) {
        Vec3 out = vec3_scale(frame_axis(&bounds->frame, side / 2), side % 2 ? -1 : 1);
        double reach = shape_reach(part->shape, frame_direction_to_local(&part->frame, out));
        double excess = vec3_dot(offset, out) + reach - vec3_part(bounds->half, side / 2) - LEEWAY;
        sum += excess > 0 ? excess * excess : 0;
    }
    return STRAYING_COST * sqrt(sum);
}

static void move_to(Descent *descent, const gsl_vector *x)
{
    for (int p = 0; p < descent->now.count; p++) {
        bool moved = false;
        for (int k = descent->first[p]; k < descent->first[p + 1]; k++) {
            moved |= descent->numbers[k] != gsl_vector_get(x, k);
            descent->numbers[k] = gsl_vector_get(x, k);
        }
        if (!moved)
            continue;
        descent->now.parts[p] =
            part_with_numbers(&descent->start->parts[p], &descent->numbers[descent->first[p]],
                              descent->survey->floor);
        descent->now.ops[p] =
            shader_run(descent->shader, &descent->now.parts[p], descent->shadows[p]);
    }
}

// Sets `others` to the weight times the visibility under every part but `skipped`.
VECTORISED static void multiply_others(Descent *descent, int skipped)
{
    for (int batch = 0; batch < descent->survey->batch_count; batch++) {
        Batch product = descent->survey->weight[batch];
        for (int p = 0; p < descent->now.count; p++)
            for (int i = 0; p != skipped && i < LANES; i++)
                product.lane[i] *= descent->shadows[p][batch].lane[i];
        descent->others[batch] = product;
    }
}

static int residuals_at(const gsl_vector *x, void *context, gsl_vector *residuals)
{
    Descent *descent = context;
    const Survey *survey = descent->survey;
    move_to(descent, x);
    multiply_others(descent, -1);
    size_t next = 0;
    for (int batch = 0; batch < survey->batch_count; batch++)
        for (int i = 0; i < LANES; i++)
            residuals->data[next++ * residuals->stride] =
                descent->others[batch].lane[i] -
                survey->weight[batch].lane[i] * survey->visibility[batch].lane[i];
    for (int p = 0; p < descent->now.count; p++)
        gsl_vector_set(residuals, next++, straying(survey, &descent->now.parts[p]));
    return GSL_SUCCESS;
}

// Fills in the slopes by unknown `k`, of part `p`. `others` must be without that part.
VECTORISED static void find_slopes(Descent *descent, int p, int k)
{
    const Survey *survey = descent->survey;
    double numbers[PART_MAX_NUMBERS];
    for (int j = descent->first[p]; j < descent->first[p + 1]; j++)
        numbers[j - descent->first[p]] = descent->numbers[j];
    int own = k - descent->first[p];
    double nudge =
        own == PART_HEIGHT ? fmax(survey->floor + LIFTING_NUDGE - numbers[own], NUDGE) : NUDGE;
    numbers[own] += nudge;
    Part part = part_with_numbers(&descent->start->parts[p], numbers, survey->floor);
    shader_run(descent->shader, &part, descent->nudged);

    Batch *slope = &descent->slopes[k];
    const float per_nudge = 1 / nudge;
    for (int batch = 0; batch < survey->batch_count; batch++, slope += unknowns(descent)) {
        const float *before = descent->shadows[p][batch].lane, *after = descent->nudged[batch].lane;
#pragma omp simd
        for (int i = 0; i < LANES; i++)
            slope->lane[i] = descent->others[batch].lane[i] * (after[i] - before[i]) * per_nudge;
    }
    *slope = (Batch){0};
    slope->lane[p] = (straying(survey, &part) - straying(survey, &descent->now.parts[p])) / nudge;
}

// GSL's Levenberg-Marquardt asks only for J^T J together with J^T times the residuals at `x`.
static int normal_equations_at(CBLAS_TRANSPOSE_t transpose, const gsl_vector *x,
                               const gsl_vector *residuals, void *context, gsl_vector *gradient,
                               gsl_matrix *product)
{
    if (transpose != CblasTrans || !gradient || !product)
        return GSL_EUNIMPL;
    Descent *descent = context;
    move_to(descent, x);
    for (int p = 0; p < descent->now.count; p++) {
        if (descent->first[p] < descent->first[p + 1])
            multiply_others(descent, p);
        for (int k = descent->first[p]; k < descent->first[p + 1]; k++)
            find_slopes(descent, p, k);
    }
    int count = unknowns(descent);
    g_autoptr(Normal) normal = normal_new(count);
    for (size_t first = 0; first < residuals->size; first += LANES)
        normal_add(normal, &descent->slopes[first / LANES * count], residuals->data + first,
                   (int)MIN(LANES, residuals->size - first));
    for (int i = 0; i < count; i++) {
        gsl_vector_set(gradient, i, normal_gradient(normal, i));
        for (int j = 0; j < count; j++)
            gsl_matrix_set(product, i, j, normal_product(normal, i, j));
    }
    return GSL_SUCCESS;
}

// Leaves `now` at the best that it found.
static void descend(Descent *descent, int steps)
{
    gsl_multilarge_nlinear_fdf system = {.f = residuals_at,
                                         .df = normal_equations_at,
                                         .n = descent->survey->batch_count * LANES +
                                              descent->now.count,
                                         .p = unknowns(descent),
                                         .params = descent};
    gsl_multilarge_nlinear_parameters settings = gsl_multilarge_nlinear_default_parameters();
    settings.trs = gsl_multilarge_nlinear_trs_lm;
    settings.scale = gsl_multilarge_nlinear_scale_levenberg;
    settings.solver = gsl_multilarge_nlinear_solver_mcholesky;
    gsl_multilarge_nlinear_workspace *solver =
        gsl_multilarge_nlinear_alloc(gsl_multilarge_nlinear_trust, &settings, system.n, system.p);
    gsl_vector_view x = gsl_vector_view_array(descent->numbers, system.p);
    gsl_multilarge_nlinear_init(&x.vector, &system, solver);

    double error = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(solver));
    for (int i = 0; i < steps && gsl_multilarge_nlinear_iterate(solver) == GSL_SUCCESS; i++) {
        double before = error;
        error = gsl_blas_dnrm2(gsl_multilarge_nlinear_residual(solver));
        if (i > 1 && error > before * (1 - CONVERGED_GAIN))
            break;
    }
    move_to(descent, gsl_multilarge_nlinear_position(solver));
    descent->now.error = error;
    gsl_multilarge_nlinear_free(solver);
}

void refine(const Survey *survey, Shader *shader, Layout *layout, int loose, int steps)
{
    int batches = survey->batch_count;
    Descent descent = {survey, shader, layout, .now = *layout};
    Batch *room = batches_new((layout->count + 2) * batches);
    for (int p = 0; p < layout->count; p++) {
        double *numbers = &descent.numbers[descent.first[p]];
        int count = part_numbers(&layout->parts[p], numbers);
        numbers[PART_HEIGHT] = fmax(numbers[PART_HEIGHT], survey->floor);
        descent.first[p + 1] = descent.first[p] + (loose >> p & 1 ? count : 0);
        descent.now.parts[p] = part_with_numbers(&layout->parts[p], numbers, survey->floor);
        descent.shadows[p] = room + (p + 2) * batches;
        descent.now.ops[p] = shader_run(shader, &descent.now.parts[p], descent.shadows[p]);
    }
    descent.others = room;
    descent.nudged = room + batches;
    descent.slopes = batches_new((batches + 1) * unknowns(&descent));
    descend(&descent, steps);
    *layout = descent.now;
    free(descent.slopes);
    free(room);
}
