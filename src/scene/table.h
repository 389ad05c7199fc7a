// Tables of text, as spreadsheets and scripts write them.
#pragma once

#include "base/error.h"

typedef struct {
    char **cells; // without the spaces around them
    int count;
    int line; // where the row starts, from 1
    char delimiter;
} TableRow;

typedef bool (*TableVisitor)(const TableRow *row, void *data, GError **error);

// Visits the header and then each row that isn't blank, until a visit fails. The header is the
// first line that has all the NULL-terminated `columns`, in any case, when split at commas, tabs or
// semicolons. Lines above it are skipped. `path` names the text in messages.
bool table_visit(const char *path, const char *text, const char *const *columns, TableVisitor visit,
                 void *data, GError **error);

// Appends one cell of comma-separated values, quoted if it needs to be.
void table_append_cell(GString *line, const char *cell);
