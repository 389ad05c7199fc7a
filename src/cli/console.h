// Standard error: notes, errors and progress. Data goes to standard output, with printf.
#pragma once

#include "base/error.h"
#include "base/progress.h"

// One line. It replaces a progress bar that is showing.
void console_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_error(const GError *error);

// A bar that shows on a terminal once work has run for a moment. Pass `&bar.progress` on.
typedef struct {
    Progress progress;
    const char *label;
    gint64 next_draw;
} ProgressBar;

ProgressBar console_progress(const char *label);
void console_progress_end(ProgressBar *bar);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgressBar, console_progress_end)
