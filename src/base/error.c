#include "base/error.h"

GQuark aofit_error_quark(void)
{
    return g_quark_from_static_string("aofit-error");
}

bool fail_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(AOFIT_ERROR, ERROR_INPUT, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_check(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(AOFIT_ERROR, ERROR_CHECK, format, arguments));
    va_end(arguments);
    return false;
}
