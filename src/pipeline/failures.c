#include "pipeline/failures.h"

#include "verify/limits.h"

void failures_add(BuildResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(result->failures, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void failures_add_models(BuildResult *result, GError **errors, double noise)
{
    ModelSet *models = result->models;
    for (int i = 0; i < models->count; i++) {
        const Model *model = models->models[i];
        if (errors[i] || !limits_check(model, noise, &errors[i]))
            failures_add(result, "%s: %s: %s", model->path, model->name, errors[i]->message);
        g_clear_error(&errors[i]);
    }
    for (int i = models->count - 1; i >= 0; i--)
        if (!models->models[i]->hash)
            model_set_remove(models, i);
}
