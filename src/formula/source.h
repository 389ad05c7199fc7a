// The text of a formula: its own file and the files that it includes.
#pragma once

#include "base/error.h"

enum { SOURCE_MAX_BYTES = 1 << 20, SOURCE_MAX_FILES = 64 };

typedef struct {
    char *name; // as an #include spells it; for the first file, without its folder
    char *path; // for messages
    char *text; // with Unix line ends
} SourceFile;

typedef struct {
    GPtrArray *files;    // of SourceFile; the first is the formula's own
    char *library;       // the folder of shared includes, or NULL if `files` is all there is
    GPtrArray *textures; // of Texture: those that the parser met
} Source;

// Includes are read as the parser meets them: from beside the including file, or from `library`.
Source *source_open(const char *path, const char *library, GError **error);

// A source that never touches the disk. Fill it with source_add.
Source *source_new(void);
const SourceFile *source_add(Source *source, const char *name, const char *path, const char *text);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

static inline const SourceFile *source_file(const Source *source, guint index)
{
    return source->files->pdata[index];
}

// The file that `#include "name"` means inside `from`.
const SourceFile *source_include(Source *source, const SourceFile *from, const char *name,
                                 GError **error);

// Sets an error that shows the line at `offset` with a caret under the place. Returns false.
bool source_fail(const SourceFile *file, size_t offset, const char *cause, GError **error);
