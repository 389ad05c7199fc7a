// The particle pass as code: an include of its steps, and whole shaders that are made of them.
#pragma once

#include "emit/code.h"
#include "model/model.h"

// The floats in a $p_sprite_values, which are called value_0 onwards.
int emit_sprite_value_count(const ModelSet *puffs);

// The text of $p_particles.*, which needs the stages of these models before it.
void emit_particle_functions(Code *code, const ModelSet *puffs);

// Both add files to the table that emit_files fills, if `models` has any soft particles:
// $p_particles.*, and the shaders $p_sprites.*.
void emit_particle_include(const Dialect *dialect, const ModelSet *models, const char *prefix,
                           GHashTable *files);
void emit_particle_shaders(const Dialect *dialect, const ModelSet *models, const char *prefix,
                           GHashTable *files);

// The name of a family's number in that code: $P_FADE_TUNED.
const char *emit_fade_constant(Code *code, const char *family);
