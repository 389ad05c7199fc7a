// Casting a fan at a mesh, in Embree's ray packets.
#pragma once

#include "trace/kernel.h"

// Marks the rays that the mesh blocks within `reach`. Rays that are marked already aren't cast.
void packets_cast(Fan *fan, const Sky *sky, const Sighting *sighting, const Solid *solid,
                  const Group *group, double reach);
