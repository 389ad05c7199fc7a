// For tests of the blob pass: the built-in families, scenes from text, and the CPU reference.
#pragma once

#include "model/lock.h"
#include "runtime/canvas.h"
#include "runtime/raster.h"
#include "scene/lighting.h"
#include "scene/read.h"
#include "support/support.h"

// They live until the program ends.
static inline const ModelSet *built_in_models(void)
{
    static ModelSet *models;
    g_autoptr(GError) error = NULL;
    if (!models)
        models = lock_read_results(NULL, &error);
    assert_no_error(error);
    return models;
}

static inline Family built_in_family(const char *name)
{
    Family family;
    assert_true(family_find(built_in_models(), name, &family, NULL));
    return family;
}

// The JSON may have ' for ". The caller frees the scene.
G_GNUC_PRINTF(1, 2) static inline Scene *scene_from(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) error = NULL;
    Scene *scene = scene_parse("test.json", g_strdelimit(text, "'", '"'), &error);
    assert_no_error(error);
    return scene;
}

// What the blobs of all casters and lights multiply a view by, as RGB. The caller frees it.
static inline Image *shade_factors(const View *view, const Family *family, Precision precision,
                                   double cutoff)
{
    g_autoptr(GError) error = NULL;
    BlobSettings settings = {cutoff, true, true, view->receiver};
    g_autoptr(BlobSet) blobs = blobs_new(view->scene, family, &settings, &error);
    assert_no_error(error);
    Image *image = image_new(view->width, view->height, 3);
    for (size_t i = 0; i < (size_t)view->width * view->height * 3; i++)
        image->samples[i] = 1;
    raster_draw(blobs, precision, view, image);
    return image;
}
