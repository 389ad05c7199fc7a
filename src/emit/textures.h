// Formulas' textures, as tables with a function that samples each, so an include needs no binding.
#pragma once

#include "emit/code.h"
#include "model/model.h"

// Defines $p_texels_NAME and $p_texture_NAME(u, v) for each texture that the models sample.
void emit_textures(Code *code, const ModelSet *models);
