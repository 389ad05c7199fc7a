// The normal equations of least squares, J^T J and J^T r, summed a batch of J's rows at a time.
// J is never stored, and the sums have one fixed order, so they are the same on any processor.
#pragma once

#include <glib.h>

#include "formula/op.h"

typedef struct Normal Normal;

Normal *normal_new(int unknowns);
void normal_free(Normal *normal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Normal, normal_free)

// Adds the first `count` lanes. `slopes` has a batch for each unknown. A slope that isn't finite,
// as at the very tip of a square root, counts as 0.
void normal_add(Normal *normal, const Batch *slopes, const double *residuals, int count);

double normal_product(const Normal *normal, int i, int j); // of J^T J
double normal_gradient(const Normal *normal, int i);       // of J^T r
