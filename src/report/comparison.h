// A comparison of two images, laid out as text or JSON.
#pragma once

#include <cJSON.h>

#include "image/comparison.h"

// How each file was read, then the figures. Failures aren't included. The caller frees it.
char *comparison_as_text(const Comparison *comparison);

// Every key is always there; a figure that is unknown or infinite is null. The caller frees it.
cJSON *comparison_as_json(const Comparison *comparison);
