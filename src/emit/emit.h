// Fitted models to source text for a game to include.
#pragma once

#include "emit/dialect.h"
#include "model/model.h"

// The names that --targets takes, by Target, then NULL.
extern const char *const target_names[];

typedef struct {
    bool targets[TARGET_COUNT];
    const char *prefix; // of every name in the code, and of the files; "aofit" by default
} EmitOptions;

// Adds the generated files to `files`, a table from a file's name to its GBytes that owns both.
// The result depends on nothing but `models` and `options`.
void emit_files(const ModelSet *models, const EmitOptions *options, GHashTable *files);
