// The error and cost of each count of primitives. `mesh` and `scene` are the files' names.
#pragma once

#include "base/json.h"
#include "proxy/proxy.h"

// The caller frees either.
char *summary_as_text(const Proxy *proxy, const char *mesh, const char *scene);
cJSON *summary_as_json(const Proxy *proxy, const char *mesh, const char *scene);
