// Moving and sizing a layout's parts until their blobs best match a survey.
#pragma once

#include "proxy/shadow.h"

enum { REFINE_ALL = -1 };

// Takes up to `steps` steps downhill, and sets the layout's error. Only the parts whose bits are in
// `loose` change.
void refine(const Survey *survey, Shader *shader, Layout *layout, int loose, int steps);
