#include "scene/table.h"

#include <csv.h>
#include <string.h>

enum { MOST_TITLE_LINES = 100 };

// Splits a text into rows, with libcsv.
typedef struct {
    struct csv_parser parser;
    const char *rest;
    int lines_read;
    bool row_ended;
    GPtrArray *cells;
    TableRow row;
} Splitter;

static Splitter splitter_new(const char *text, int lines_before, char delimiter)
{
    Splitter splitter = {.rest = text,
                         .lines_read = lines_before,
                         .cells = g_ptr_array_new_with_free_func(g_free),
                         .row.delimiter = delimiter};
    csv_init(&splitter.parser, CSV_REPALL_NL | CSV_STRICT_FINI);
    csv_set_delim(&splitter.parser, delimiter);
    return splitter;
}

static void splitter_clear(Splitter *splitter)
{
    csv_free(&splitter->parser);
    g_ptr_array_unref(splitter->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

static void on_cell(void *text, size_t length, void *splitter)
{
    g_ptr_array_add(((Splitter *)splitter)->cells,
                    g_strstrip(g_strndup(length ? text : "", length)));
}

static void on_row_end(int terminator G_GNUC_UNUSED, void *splitter)
{
    ((Splitter *)splitter)->row_ended = true;
}

// Moves past one line, however it ends, and returns its length without that ending.
static size_t skip_line(const char **text)
{
    size_t length = strcspn(*text, "\r\n");
    *text += length;
    *text += **text == '\r';
    *text += **text == '\n';
    return length;
}

// Reads the next row. Returns false if the text ends inside quotes.
static bool next_row(Splitter *splitter)
{
    g_ptr_array_set_size(splitter->cells, 0);
    splitter->row.line = splitter->lines_read + 1;
    splitter->row_ended = false;
    while (!splitter->row_ended && *splitter->rest) {
        const char *line = splitter->rest;
        csv_parse(&splitter->parser, line, skip_line(&splitter->rest), on_cell, on_row_end,
                  splitter);
        csv_parse(&splitter->parser, "\n", 1, on_cell, on_row_end, splitter);
        splitter->lines_read++;
    }
    splitter->row.cells = (char **)splitter->cells->pdata;
    splitter->row.count = (int)splitter->cells->len;
    return splitter->row_ended;
}

static bool has_cell(const TableRow *row, const char *name)
{
    for (int i = 0; i < row->count; i++)
        if (g_ascii_strcasecmp(row->cells[i], name) == 0)
            return true;
    return false;
}

// The delimiter with which `line` has all of `columns`, or 0.
static char header_delimiter(const char *line, const char *const *columns)
{
    for (const char *delimiter = ",\t;"; *delimiter; delimiter++) {
        g_auto(Splitter) splitter = splitter_new(line, 0, *delimiter);
        bool whole = next_row(&splitter);
        for (const char *const *column = columns; whole && *column; column++)
            whole = has_cell(&splitter.row, *column);
        if (whole)
            return *delimiter;
    }
    return 0;
}

static bool is_blank(const TableRow *row)
{
    for (int i = 0; i < row->count; i++)
        if (*row->cells[i])
            return false;
    return true;
}

static bool visit_rows(const char *path, Splitter *splitter, TableVisitor visit, void *data,
                       GError **error)
{
    while (*splitter->rest) {
        if (!next_row(splitter))
            return fail_input(error, "%s:%d: a quote is never closed", path, splitter->row.line);
        if (!is_blank(&splitter->row) && !visit(&splitter->row, data, error))
            return false;
    }
    return true;
}

bool table_visit(const char *path, const char *text, const char *const *columns, TableVisitor visit,
                 void *data, GError **error)
{
    for (int skipped = 0; *text && skipped <= MOST_TITLE_LINES; skipped++) {
        const char *start = text;
        g_autofree char *line = g_strndup(start, skip_line(&text));
        char delimiter = header_delimiter(line, columns);
        if (delimiter) {
            g_auto(Splitter) splitter = splitter_new(start, skipped, delimiter);
            return visit_rows(path, &splitter, visit, data, error);
        }
    }
    g_autofree char *names = g_strjoinv(", ", (char **)columns);
    return fail_input(error,
                      "%s: no header: expected a line that names the columns %s, "
                      "between commas, tabs or semicolons",
                      path, names);
}

void table_append_cell(GString *line, const char *cell)
{
    if (!strpbrk(cell, ",\"\n")) {
        g_string_append(line, cell);
        return;
    }
    size_t start = line->len, size = csv_write(NULL, 0, cell, strlen(cell));
    g_string_set_size(line, start + size);
    csv_write(line->str + start, size, cell, strlen(cell));
}
