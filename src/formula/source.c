#include "formula/source.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

static void file_free(gpointer data)
{
    SourceFile *file = data;
    g_free(file->name);
    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

Source *source_new(void)
{
    Source *source = g_new0(Source, 1);
    source->files = g_ptr_array_new_with_free_func(file_free);
    source->textures = g_ptr_array_new_with_free_func(g_free);
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_ptr_array_unref(source->files);
    g_ptr_array_unref(source->textures);
    g_free(source->library);
    g_free(source);
}

const SourceFile *source_add(Source *source, const char *name, const char *path, const char *text)
{
    GString *lines = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        if (c[0] != '\r' || c[1] != '\n')
            g_string_append_c(lines, *c == '\r' ? '\n' : *c);
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){g_strdup(name), g_strdup(path), g_string_free(lines, FALSE)};
    g_ptr_array_add(source->files, file);
    return file;
}

static const SourceFile *read_file(Source *source, const char *name, const char *path,
                                   GError **error)
{
    g_autofree char *text = file_read_text(path, SOURCE_MAX_BYTES, error);
    return text ? source_add(source, name, path, text) : NULL;
}

Source *source_open(const char *path, const char *library, GError **error)
{
    g_autoptr(Source) source = source_new();
    source->library = g_strdup(library);
    g_autofree char *name = g_path_get_basename(path);
    return read_file(source, name, path, error) ? g_steal_pointer(&source) : NULL;
}

const SourceFile *source_include(Source *source, const SourceFile *from, const char *name,
                                 GError **error)
{
    for (guint i = 1; i < source->files->len; i++)
        if (g_str_equal(source_file(source, i)->name, name))
            return source_file(source, i);
    if (g_str_equal(source_file(source, 0)->name, name)) {
        fail_input(error, "\"%s\" is also the formula's own name; rename one of them", name);
        return NULL;
    }
    if (source->files->len == SOURCE_MAX_FILES) {
        fail_input(error, "more than the limit of %d files", SOURCE_MAX_FILES);
        return NULL;
    }
    if (source->library) {
        g_autofree char *beside = file_beside(from->path, name);
        g_autofree char *shared = g_build_filename(source->library, name, NULL);
        if (g_file_test(beside, G_FILE_TEST_EXISTS))
            return read_file(source, name, beside, error);
        if (g_file_test(shared, G_FILE_TEST_EXISTS))
            return read_file(source, name, shared, error);
    }
    fail_input(error, "no file \"%s\" beside this one or among the built-in includes", name);
    return NULL;
}

bool source_fail(const SourceFile *file, size_t offset, const char *cause, GError **error)
{
    enum { CONTEXT = 100 }; // characters shown on each side of the caret
    const char *at = file->text + offset, *start = at, *end = at;
    for (int i = 0; i < CONTEXT && start > file->text && start[-1] != '\n'; i++)
        start = g_utf8_prev_char(start);
    for (int i = 0; i < CONTEXT && *end && *end != '\n'; i++)
        end = g_utf8_next_char(end);
    g_autoptr(GString) indent = g_string_new(NULL);
    for (const char *c = start; c < at; c = g_utf8_next_char(c))
        g_string_append_c(indent, *c == '\t' ? '\t' : ' ');
    TextPlace place = text_place(file->text, offset);
    return fail_input(error, "%s:%d:%d: %s\n%.*s\n%s^", file->path, place.line, place.column, cause,
                      (int)(end - start), start, indent->str);
}
