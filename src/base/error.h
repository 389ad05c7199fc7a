// Errors are GError values. Their message is complete: the file, the place and the cause.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define AOFIT_ERROR (aofit_error_quark())
GQuark aofit_error_quark(void);

// An error's code is the exit status that it leads to.
typedef enum {
    ERROR_CHECK = 1, // a check or a limit failed
    ERROR_INPUT = 2, // bad usage or input
} ErrorCode;

// Both set `error` and return false, so that a caller can `return fail_input(...)`.
bool fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_check(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
