// Whole shaders that draw a family's blobs: $p_draw_F.vert and .frag, .hlsl, .metal and .wgsl.
#pragma once

#include "emit/dialect.h"
#include "model/family.h"

// Both add to the table that emit_files fills. C has no shaders.
void emit_family_shaders(const Dialect *dialect, const Family *family, const char *prefix,
                         GHashTable *files);
void emit_shaders(const Dialect *dialect, const ModelSet *models, const char *prefix,
                  GHashTable *files);

// The start of every whole GLSL shader. It defines $P_AT(location), $P_BLOCK and $P_VERTEX, which
// differ between OpenGL and Vulkan.
extern const char emit_glsl_start[];
