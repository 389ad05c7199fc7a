// The best layouts of one part, of two, and so on.
#pragma once

#include "base/progress.h"
#include "proxy/moves.h"

// Fills `layouts[n - 1]` with the best found of n parts, up to `count`. The result is the same on
// any number of threads.
void search(const Problem *problem, int count, Layout *layouts, Progress *progress);
