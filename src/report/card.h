// One model's part of the report: its figures, its two poses and its formula.
#pragma once

#include "verify/portrait.h"

// The element's id is the model's name. `colour` is its family's.
void card_add(GString *page, const Portrait *portrait, const char *colour);

// A formula file's text, with its comments set apart.
void card_add_source(GString *page, const char *text);
