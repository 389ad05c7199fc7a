// Appending to a page.
#pragma once

#include <glib.h>

// As printf, with every argument escaped: what comes from users' files stays text.
void html_add(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
