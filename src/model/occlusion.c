#include "model/occlusion.h"

enum { QUEUE_LENGTH = 4 * LANES, POINTS_PER_TASK = 4096 };

// Evaluations that wait for one model, so that it runs on full batches.
typedef struct {
    int count;
    float inputs[QUEUE_LENGTH][ROW_MAX_INPUTS];
    float shares[QUEUE_LENGTH];
    float *targets[QUEUE_LENGTH]; // the occlusion that each adds to
} Queue;

typedef struct {
    const Family *family;
    Precision precision;
    Queue queues[ROW_COUNT];
} Task;

static void flush(Task *task, int row)
{
    Queue *queue = &task->queues[row];
    if (queue->count == 0)
        return;
    const Model *model = task->family->models[row];
    Column columns[ROW_MAX_INPUTS];
    for (int i = 0; i < ROW_MAX_INPUTS; i++)
        columns[i] = (Column){&queue->inputs[0][i], ROW_MAX_INPUTS};
    float values[QUEUE_LENGTH];
    formula_evaluate(model->formula, model->coefficients, task->precision, columns, queue->count,
                     values);
    for (int i = 0; i < queue->count; i++) {
        float share = queue->shares[i], *target = queue->targets[i];
        float occlusion = share < 1 ? 1 - family_visibility(values[i], share) : values[i];
        *target += occlusion * (1 - *target);
    }
    queue->count = 0;
}

static void enqueue(Task *task, const Placement *placement, Vec3 point, float *target)
{
    const Row *row = placement->model->recipe.row;
    Queue *queue = &task->queues[row_index(row)];
    float *inputs = queue->inputs[queue->count], *xz = inputs + row->signature.blob_input_count;
    row_inputs(row, &placement->stance, point, inputs);
    if (!occlusion_in_reach(&placement->stance, xz[0], xz[1]))
        return;
    queue->shares[queue->count] = placement->share;
    queue->targets[queue->count] = target;
    if (++queue->count == QUEUE_LENGTH)
        flush(task, row_index(row));
}

static bool add_caster(Task *task, const Scene *scene, int index, const ScenePoint *point,
                       float *target, GError **error)
{
    const Caster *caster = &scene->casters[index];
    if (caster->shape.kind == SHAPE_MESH)
        return fail_input(
            error, "casters[%d]: a mesh has no model; aofit proxy finds primitives for it", index);
    if (shape_contains(caster->shape, frame_to_local(&caster->frame, point->position))) {
        *target = 1;
        return true;
    }
    Placement placements[FAMILY_MAX_PLACEMENTS];
    int count = family_place(task->family, caster->shape, &caster->frame,
                             (Plane){point->position, point->normal}, placements, error);
    for (int i = 0; i < count; i++)
        enqueue(task, &placements[i], point->position, target);
    return count >= 0;
}

static bool run_task(const Family *family, Precision precision, const Scene *scene,
                     const ScenePoint *points, size_t count, float *occlusion, GError **error)
{
    g_autofree Task *task = g_new0(Task, 1);
    task->family = family;
    task->precision = precision;
    for (size_t i = 0; i < count; i++) {
        bool all = points[i].caster == SCENE_ALL_CASTERS;
        int end = all ? scene->caster_count : points[i].caster + 1;
        occlusion[i] = 0;
        for (int caster = all ? 0 : points[i].caster; caster < end; caster++)
            if (!add_caster(task, scene, caster, &points[i], &occlusion[i], error))
                return false;
    }
    for (int row = 0; row < ROW_COUNT; row++)
        flush(task, row);
    return true;
}

bool occlusion_at_points(const Family *family, Precision precision, const Scene *scene,
                         const ScenePoint *points, size_t count, float *occlusion, GError **error)
{
    size_t tasks = (count + POINTS_PER_TASK - 1) / POINTS_PER_TASK;
    g_autofree GError **errors = g_new0(GError *, tasks);
#pragma omp parallel for schedule(dynamic) if (tasks > 1)
    for (size_t i = 0; i < tasks; i++) {
        size_t first = i * POINTS_PER_TASK;
        run_task(family, precision, scene, points + first, MIN(POINTS_PER_TASK, count - first),
                 occlusion + first, &errors[i]);
    }
    bool succeeded = true;
    for (size_t i = 0; i < tasks; i++) {
        if (errors[i])
            g_propagate_error(succeeded ? error : NULL, errors[i]);
        succeeded &= !errors[i];
    }
    return succeeded;
}
