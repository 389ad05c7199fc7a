#include "formula/pool.h"

typedef struct {
    const Routine *routine;
    Precision precision;
    Machine *machine;
} Idle;

struct MachinePool {
    GMutex lock;
    GArray *idle; // of Idle, the last used last
};

MachinePool *machine_pool_new(void)
{
    MachinePool *pool = g_new(MachinePool, 1);
    g_mutex_init(&pool->lock);
    pool->idle = g_array_new(FALSE, FALSE, sizeof(Idle));
    return pool;
}

void machine_pool_free(MachinePool *pool)
{
    for (guint i = 0; i < pool->idle->len; i++)
        machine_free(g_array_index(pool->idle, Idle, i).machine);
    g_array_unref(pool->idle);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

// NULL if there is none.
static Machine *take(MachinePool *pool, const Routine *routine, Precision precision)
{
    Machine *found = NULL;
    g_mutex_lock(&pool->lock);
    for (guint i = pool->idle->len; !found && i-- > 0;) {
        Idle idle = g_array_index(pool->idle, Idle, i);
        if (idle.routine == routine && idle.precision == precision) {
            found = idle.machine;
            g_array_remove_index(pool->idle, i);
        }
    }
    g_mutex_unlock(&pool->lock);
    return found;
}

bool machine_pool_run(MachinePool *pool, const Routine *routine, Precision precision,
                      const Argument *arguments, size_t calls, GError **error)
{
    Idle used = {routine, precision, take(pool, routine, precision)};
    if (!used.machine)
        used.machine = machine_new(routine, precision);
    bool done = machine_run(used.machine, arguments, calls, error);
    g_mutex_lock(&pool->lock);
    g_array_append_val(pool->idle, used);
    g_mutex_unlock(&pool->lock);
    return done;
}
