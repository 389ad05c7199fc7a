// What the files of this folder share about a tracer.
#pragma once

#include "trace/kernel.h"
#include "trace/trace.h"

struct Tracer {
    const Scene *scene;
    const Kernel *kernel;
    Solid *solids; // one for each caster
    Boxes boxes;
};
