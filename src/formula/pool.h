// Machines that wait to be used again, since making one can cost more than running it. Threads may
// share a pool.
#pragma once

#include "formula/machine.h"

typedef struct MachinePool MachinePool;

MachinePool *machine_pool_new(void);
void machine_pool_free(MachinePool *pool); // with its machines

// As machine_run, on an idle machine for this routine and precision, or else a new one.
bool machine_pool_run(MachinePool *pool, const Routine *routine, Precision precision,
                      const Argument *arguments, size_t calls, GError **error);
