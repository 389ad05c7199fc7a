#include "emit/emit.h"

#include "emit/blobs.h"
#include "emit/models.h"
#include "emit/particles.h"
#include "emit/shaders.h"
#include "emit/textures.h"

const char *const target_names[] = {"c", "glsl", "hlsl", "metal", "wgsl", NULL};

static const char introduction[] =
    "// Written by aofit. To change it, change the fits and run `aofit build` again.\n"
    "//\n"
    "// Each model M has three stages, and a form that runs them all:\n"
    "//   $p_M_setup   once a blob, on the CPU or in the vertex shader\n"
    "//   $p_M_vertex  at each corner of the quad; its values interpolate linearly\n"
    "//   $p_M_pixel   those values to the result; for occlusion, 0 is open and 1 is covered\n"
    "//   $p_M         all three at one point, and 0 where the caster is out of reach\n"
    "\n";

static void emit_include(const Dialect *dialect, const ModelSet *models, const char *prefix,
                         GHashTable *files)
{
    g_autoptr(Code) code = code_new(dialect, prefix);
    code_add(code, "%s", introduction);
    if (dialect->has_preprocessor)
        code_add(code, "#ifndef $P_MODELS_INCLUDED\n#define $P_MODELS_INCLUDED\n\n");
    code_add(code, "%s", dialect->preamble);
    emit_textures(code, models);
    emit_models(code, models);
    if (dialect->has_preprocessor)
        code_add(code, "\n#endif\n");
    code_save(code, code_format(code, "$p_models%s", dialect->ending), files);
}

void emit_files(const ModelSet *models, const EmitOptions *options, GHashTable *files)
{
    const char *prefix = options->prefix ? options->prefix : "aofit";
    ModelSet occlusion = model_set_occlusion(models);
    for (const Dialect *dialect = dialects; dialect < dialects + DIALECT_COUNT; dialect++) {
        if (!options->targets[dialect->target])
            continue;
        emit_include(dialect, models, prefix, files);
        emit_particle_include(dialect, models, prefix, files);
        emit_particle_shaders(dialect, models, prefix, files);
        if (occlusion.count == 0)
            continue;
        emit_blob_include(dialect, &occlusion, prefix, files);
        emit_shaders(dialect, &occlusion, prefix, files);
    }
}
