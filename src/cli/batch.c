#include "cli/batch.h"

#include <string.h>

#include "base/file.h"
#include "cli/console.h"

#define NAME "{name}"

static bool is_folder(const char *path)
{
    return g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

char *batch_path(const char *pattern, const char *input, const char *extension)
{
    g_autofree char *name = g_path_get_basename(input);
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    if (strstr(pattern, NAME)) {
        GString *path = g_string_new(pattern);
        g_string_replace(path, NAME, name, 0);
        return g_string_free(path, FALSE);
    }
    g_autofree char *file = g_strconcat(name, extension, NULL);
    return is_folder(pattern) ? g_build_filename(pattern, file, NULL) : g_strdup(pattern);
}

// With several inputs, a new name without an extension is a folder too.
static char *pattern_for(const char *output, guint count)
{
    g_autofree char *last = g_path_get_basename(output);
    bool new_folder = count > 1 && !strchr(last, '.') && !strstr(output, NAME);
    return g_strconcat(output, new_folder ? "/" : "", NULL);
}

GPtrArray *batch_plan(char **inputs, const char *output, const char *extension, GError **error)
{
    g_autofree char *pattern = pattern_for(output, g_strv_length(inputs));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) makers = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **input = inputs; *input; input++) {
        char *path = batch_path(pattern, *input, extension);
        g_ptr_array_add(paths, path);
        const char *other = g_hash_table_lookup(makers, path);
        if (other) {
            fail_input(error,
                       "%s and %s would both be written to %s; give inputs with different "
                       "names, and write to a folder or a name with " NAME,
                       other, *input, path);
            return NULL;
        }
        g_hash_table_insert(makers, path, *input);
        if (!file_check_distinct(path, *input, error))
            return NULL;
    }
    return g_steal_pointer(&paths);
}

bool batch_run(char **inputs, const char *output, const char *extension, BatchStep step, void *data,
               GError **error)
{
    if (!output || !*output)
        return fail_input(error, "say where to write with -o, as in -o out%s", extension);
    g_autoptr(GPtrArray) paths = batch_plan(inputs, output, extension, error);
    if (!paths)
        return false;
    if (paths->len == 1)
        return step(inputs[0], paths->pdata[0], data, error);

    g_autoptr(GString) failed = g_string_new(NULL);
    guint failures = 0;
    int worst = ERROR_CHECK;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) cause = NULL;
        if (step(inputs[i], paths->pdata[i], data, &cause))
            continue;
        console_error(cause);
        g_string_append_printf(failed, "%s%s", failures++ ? ", " : "", inputs[i]);
        worst = g_error_matches(cause, AOFIT_ERROR, ERROR_CHECK) ? worst : ERROR_INPUT;
    }
    if (failures)
        g_set_error(error, AOFIT_ERROR, worst, "%u done, %u failed: %s", paths->len - failures,
                    failures, failed->str);
    else
        console_note("%u done, 0 failed", paths->len);
    return failures == 0;
}
