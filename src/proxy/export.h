// A proxy as the text of files, all in the mesh's own coordinates. The caller frees each.
#pragma once

#include "proxy/proxy.h"

// A scene: the casters, and a floor under them so that it can be shaded as it is.
char *export_scene(const Proxy *proxy);

// A C header with an array of the blob pass's caster records. Its names come from `name`.
char *export_table(const Proxy *proxy, const char *name);

// A self-contained glTF 2.0 file with a translucent node for each caster.
char *export_gltf(const Proxy *proxy);
