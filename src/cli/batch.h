// Commands that turn each of many inputs into one output.
#pragma once

#include "base/error.h"

typedef bool (*BatchStep)(const char *input, const char *output, void *data, GError **error);

// Runs `step` on each of the NULL-terminated `inputs`. `output` is what -o gave, or NULL:
//
//   a name with {name}   {name} becomes the input's name, without its folder and extension
//   a folder             gets that name with `extension`, such as ".exr"
//   a file               for a single input
//
// With several inputs it reports each failure, carries on, and sums up at the end. It then fails
// with the worst code that it met.
bool batch_run(char **inputs, const char *output, const char *extension, BatchStep step, void *data,
               GError **error);

// The path for each input, as above. Fails if two are alike, or if one is its own input.
GPtrArray *batch_plan(char **inputs, const char *output, const char *extension, GError **error);

// The path that `pattern` gives for `input`, as above. The caller frees it.
char *batch_path(const char *pattern, const char *input, const char *extension);
