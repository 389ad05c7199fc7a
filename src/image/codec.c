#include "image/codec.h"

#include <dlfcn.h>

#include "base/file.h"

const Codec *codec_load(GError **error)
{
    g_autofree char *path = file_builtin("aofit-image.so");
    void *module = dlopen(path, RTLD_LAZY);
    const Codec *codec = module ? dlsym(module, "aofit_codec") : NULL;
    if (!codec)
        fail_input(error, "cannot load the image module: %s", dlerror());
    return codec;
}
