// A kind of model: all that a build must know to read, fit, score and show one. Each is a file of
// src/kinds, and the folders below that reach it only through this record.
#pragma once

#include <stdint.h>

#include "model/model.h"

typedef struct Samples Samples;           // fit/samples.h
typedef struct TruthRequest TruthRequest; // verify/truth.h

// What the report's pictures of one model are made from.
typedef struct {
    uint64_t seed; // that it was scored with
    // A place for truth that the next model can use, if it has the same samples. It starts as NULL,
    // and is released with g_free.
    gpointer kept;
} Sitting;

struct Kind {
    const char *name; // a fit file's "kind"; sets of models are sorted by it
    bool implied;     // by the file's "shape", so that "kind" need not be written

    // A row's signature gives the inputs of its models, and the stage that first knows each.
    const char *(*meaning)(const Row *row, int input);
    const char *unit; // of lengths
    bool has_reach;   // its inputs include height, x and z, and beyond MODEL_REACH it gives 0

    // The keys of a fit file, beyond those that every kind has. Ends with NULL.
    const char *const *keys;
    // Sets the recipe's row, and whatever those keys change. Until then it has the scorecard's
    // range, and learns from typical samples alone. The row must be set even after a failure.
    void (*read)(JsonReader *json, const cJSON *object, Recipe *recipe);
    // What `read` reads back as the same recipe, but for "shape". It is part of a model's hash.
    void (*write)(const Recipe *recipe, cJSON *object);
    // Where the model is valid, as the end of a sentence. The caller frees it.
    char *(*describe_range)(const Recipe *recipe);

    // Draws inputs and traces their truth. The result depends on the arguments alone.
    Samples *(*samples)(const Recipe *recipe, const TruthRequest *request, GError **error);
    // Inputs, with no truth, from the corners of all that the runtime may ask. A model must be
    // finite at each. NULL if the scored samples cover that.
    Samples *(*awkward_samples)(const Recipe *recipe, uint64_t seed);
    // What the search for a model's worst case roams over. Gives a sample for each of these cases,
    // with its index as its pose. NULL for no search.
    Samples *(*cases)(const Recipe *recipe, const TruthRequest *request, const Genes *genes,
                      int count, GError **error);

    const char *title, *about;         // of its section of the report, in plain text
    void (*add_legend)(GString *page); // or NULL
    bool (*add_pictures)(GString *page, const Model *model, Sitting *sitting, GError **error);
    // What a reader can move, on each card, and once after them all the code for it. Or both NULL.
    void (*add_controls)(GString *page, const Model *model);
    void (*add_script)(GString *page, const ModelSet *models);
};
