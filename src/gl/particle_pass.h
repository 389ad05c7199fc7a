// The particle pass as a game would run it: the emitted GLSL draws every sprite in one instanced
// call, against a depth texture. All of it needs a current GlContext.
#pragma once

#include "gl/context.h"
#include "image/image.h"
#include "runtime/sprite.h"
#include "scene/view.h"

// What the pass runs. Tests change it, to see that they notice.
typedef struct {
    char *vertex, *fragment; // whole shaders
    GLenum blend_source, blend_frame;
} GlParticleCode;

// With `half`, the models are mediump.
GlParticleCode gl_particle_code(const Fade *fade, bool half);
void gl_particle_code_clear(GlParticleCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GlParticleCode, gl_particle_code_clear)

// As particles_draw.
bool gl_particle_draw(const GlParticleCode *code, const View *view, Image *image, GError **error);
