// Whole receivers at once. All the pixels of a receiver share one lattice of directions, and each
// direction's shadow is cast over them together.
#pragma once

#include "trace/tracer.h"

// Fills in the pixels of each receiver that shows enough of them for this to pay, with alpha 1.
// Leaves all others as they are.
Tally sweep_receivers(const Tracer *tracer, const TraceSettings *settings, const View *view,
                      Image *image, Progress *progress);
