// The scorecard: every model's cost and error.
#pragma once

#include "model/model.h"

enum { SCORECARD_VERSION = 1 };

// As a table that reads in a terminal and is valid Markdown. The caller frees it.
char *scorecard_table(const ModelSet *models);

// As the text of scorecard.json. The caller frees it.
char *scorecard_json(const ModelSet *models);
