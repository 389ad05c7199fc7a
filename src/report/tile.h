// A study's square pictures, each appended to a page as one element.
#pragma once

#include "verify/portrait.h"

// The caster from the side, at the scale of the maps.
void tile_add_sketch(GString *page, const Study *study);

// A map of occlusion, as visibility: white is open.
void tile_add_map(GString *page, const float *occlusion, const char *description);

// The model minus the truth, under the caster's outline and the lines of the falloff curves.
void tile_add_error(GString *page, const Study *study);

// The colour scale that all error maps share.
void tile_add_legend(GString *page);
