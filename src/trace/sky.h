// Finding the part of the hemisphere that casters may fill, so that no ray is spent elsewhere.
#pragma once

#include "trace/tracer.h"

// Room to survey any group of this tracer's.
Sky sky_new(const Tracer *tracer);
void sky_clear(Sky *sky);

// Bounds every caster that the group takes and that lies within `reach`, in at most `most_sectors`.
void sky_survey(Sky *sky, const Tracer *tracer, const Group *group, double reach, int most_sectors);
