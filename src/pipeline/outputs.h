// The files of a build's folder.
#pragma once

#include "pipeline/build.h"

// The source files that these fitted models give, as a table from name to GBytes.
GHashTable *outputs_sources(const ModelSet *models, const EmitOptions *options);

// The names in such a table, sorted and NULL-terminated. The caller frees the list, not the names.
const char **outputs_names(GHashTable *files);

// Makes every output in memory, then writes those that changed.
bool outputs_write(const ModelSet *models, const BuildOptions *options, GError **error);
