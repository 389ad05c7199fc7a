#include "scene/particle.h"

#include <stddef.h>

const char *const density_names[] = {"uniform", "falling", NULL};
