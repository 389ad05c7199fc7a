// A part's blobs at the points of a survey. The search spends its time here.
#pragma once

#include "model/family.h"
#include "proxy/part.h"
#include "proxy/survey.h"

// Working memory for one thread.
typedef struct Shader Shader;

// `survey` and `family` must outlive the shader.
Shader *shader_new(const Survey *survey, const Family *family);
void shader_free(Shader *shader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shader, shader_free)

// Fills `visibility`, a batch for each of the survey's, with what the part's blobs multiply the
// frame by. Where the family lacks a model, the part casts nothing. Returns the blobs' ops
// for a pixel, on average over the sites.
double shader_run(Shader *shader, const Part *part, Batch *visibility);

// Whether the family has the models for every pose of this kind.
bool shadow_is_modelled(const Family *family, ShapeKind kind);
