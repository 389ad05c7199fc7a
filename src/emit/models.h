// Each model as code: its comment, its two structs and its four functions.
#pragma once

#include "emit/code.h"
#include "model/model.h"

// For the model m, these are:
//   $p_m_blob    $p_m_setup(the row's per-blob inputs)   members: the set-up stage's outputs
//   $p_m_values  $p_m_vertex($p_m_blob, x, z)            members: the vertex stage's outputs
//   $p_half      $p_m_pixel($p_m_values)
//   float        $p_m(all the row's inputs)
// A puff's vertex function takes x and y, and its pixel function also takes gap and alpha.
// emit_output_members gives the members' names.
void emit_models(Code *code, const ModelSet *models);

// Just what a vertex shader needs of one model, or a pixel shader, or both.
void emit_model_stages(Code *code, const Model *model, bool vertex, bool pixel);
