#include "cli/console.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, FIRST_DRAW_US = 300000, REDRAW_US = 100000 };

static const char *clear_line(void)
{
    return isatty(STDERR_FILENO) ? "\r\033[K" : "";
}

void console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s%s\n", clear_line(), line);
}

void console_error(const GError *error)
{
    console_note("aofit: %s", error->message);
}

static void draw(Progress *progress, size_t done, size_t total)
{
    ProgressBar *bar = (ProgressBar *)progress;
    gint64 now = g_get_monotonic_time();
    flockfile(stderr);
    if (now >= bar->next_draw && total > 0) {
        bar->next_draw = now + REDRAW_US;
        char cells[BAR_WIDTH + 1] = "";
        for (size_t i = 0; i < BAR_WIDTH; i++)
            cells[i] = i < done * BAR_WIDTH / total ? '#' : '.';
        fprintf(stderr, "%s%s [%s] %zu%%", clear_line(), bar->label, cells, done * 100 / total);
    }
    funlockfile(stderr);
}

ProgressBar console_progress(const char *label)
{
    gint64 first = isatty(STDERR_FILENO) ? g_get_monotonic_time() + FIRST_DRAW_US : G_MAXINT64;
    return (ProgressBar){{draw}, label, first};
}

void console_progress_end(ProgressBar *bar)
{
    bar->next_draw = G_MAXINT64;
    fputs(clear_line(), stderr);
}
