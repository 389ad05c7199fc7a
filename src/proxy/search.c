// Each count of parts starts from the best layouts with one fewer. Moves from those run a race: all
// get a few steps of the solver, and only the leaders get more.
#include "proxy/search.h"

#include <gsl/gsl_errno.h>

#include "proxy/refine.h"

// The share of the error that a part must save to be worth turning, by Turn.
static const double turn_costs[] = {0, 0.03, 0.08};

// The error that an op must save.
#define OP_COST 1e-5

// Lower is better.
static double handicap(const Layout *layout)
{
    double sum = layout->error;
    for (int p = 0; p < layout->count; p++)
        sum += layout->error * turn_costs[layout->parts[p].turn] + OP_COST * layout->ops[p];
    return sum;
}

static int compare_moves(const void *a, const void *b)
{
    double gap = handicap(&((const Move *)a)->layout) - handicap(&((const Move *)b)->layout);
    return (gap > 0) - (gap < 0);
}

typedef struct {
    int steps;
    bool whole; // every part moves, and not just the new ones
    guint survivors;
} Heat;

static void run_heat(const Problem *problem, GArray *moves, Heat heat)
{
#pragma omp parallel
    {
        g_autoptr(Shader) shader = shader_new(problem->survey, problem->family);
#pragma omp for schedule(dynamic)
        for (guint i = 0; i < moves->len; i++) {
            Move *move = &g_array_index(moves, Move, i);
            refine(problem->survey, shader, &move->layout, heat.whole ? REFINE_ALL : move->changed,
                   heat.steps);
        }
    }
    g_array_sort(moves, compare_moves);
    g_array_set_size(moves, MIN(moves->len, heat.survivors));
}

static GArray *moves_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Move));
}

// Tries other kinds and turns for each part in turn.
static void reshape(const Problem *problem, Layout *layout, int parts)
{
    for (int index = 0; index < layout->count; index++) {
        if (!(parts >> index & 1))
            continue;
        g_autoptr(GArray) moves = moves_new();
        moves_reshaping(problem, layout, index, moves);
        run_heat(problem, moves, (Heat){3, false, 4});
        run_heat(problem, moves, (Heat){5, true, 1});
        const Layout *best = &g_array_index(moves, Move, 0).layout;
        if (handicap(best) < handicap(layout))
            *layout = *best;
    }
}

static Layout grow(const Problem *problem, const Layout *from)
{
    g_autoptr(GArray) moves = moves_new();
    moves_growing(problem, from, moves);
    run_heat(problem, moves, (Heat){4, true, 6});
    run_heat(problem, moves, (Heat){8, true, 2});
    run_heat(problem, moves, (Heat){20, true, 1});
    Move best = g_array_index(moves, Move, 0);
    reshape(problem, &best.layout, best.layout.count <= 4 ? REFINE_ALL : best.changed);
    return best.layout;
}

void search(const Problem *problem, int count, Layout *layouts, Progress *progress)
{
    gsl_set_error_handler_off(); // the default one aborts
    for (int n = 0; n < count; n++) {
        layouts[n] = grow(problem, n ? &layouts[n - 1] : &(Layout){0});
        progress_report(progress, n + 1, count);
    }
}
