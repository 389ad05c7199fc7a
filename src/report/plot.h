// The report's plots, appended to a page as SVG.
#pragma once

#include "verify/portrait.h"

// Every model's RMSE in half against its ops. Each point links to the element named as its model.
void plot_add_costs(GString *page, const ModelSet *models);

// The model's curves over the traced points, along x and along z through the study's focus.
void plot_add_falloff(GString *page, const Study *study);

// Two curves of a soft particle, over their true points.
void plot_add_fades(GString *page, const PuffCurve curves[2]);

// The CSS colour that stands for a family of this set.
const char *plot_family_colour(const ModelSet *models, const char *family);
