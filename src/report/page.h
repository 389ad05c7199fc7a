// report.html: one page, with no scripts, that needs no other file.
#pragma once

#include "verify/portrait.h"

#define PAGE_NAME "report.html"

// The page for these models and their array of Portrait. `results` is any text that determines
// both, such as their lock. The caller frees the page.
char *page_print(const ModelSet *models, const GArray *portraits, const char *results);

// Whether the file at `path` is a whole page that this version made from the same `results`.
bool page_is_current(const char *path, const char *results);
