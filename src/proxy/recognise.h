// Meshes that are just one primitive.
#pragma once

#include "proxy/part.h"
#include "proxy/prop.h"

// Whether the prop's triangles are the facets of one whole primitive, in any pose. If so, `part` is
// that primitive, with the size that its vertices give.
bool recognise(const Prop *prop, Part *part);
