#include "emit/particles.h"

#include "emit/function.h"
#include "runtime/sprite.h"

static const char introduction[] =
    "// Written by aofit. To change it, change the fits and run `aofit build` again.\n"
    "//\n"
    "// The particle pass: sprites that fade where they meet the scene. Depth is the distance in\n"
    "// front of the camera's plane, and a flag is 0 or 1. The files $p_sprites.* are whole "
    "shaders\n"
    "// that are made of these functions.\n";

int emit_sprite_value_count(const ModelSet *puffs)
{
    int count = 1;
    for (int i = 0; i < puffs->count; i++)
        count = MAX(count, puffs->models[i]->formula->stages.vertex->output_count);
    return count;
}

const char *emit_fade_constant(Code *code, const char *family)
{
    g_autofree char *capitals = g_ascii_strup(family, -1);
    return code_format(code, "$P_FADE_%s", capitals);
}

static void write_constants(Code *code, const ModelSet *puffs)
{
    code_add(code, "\n// A particle's `density`.\n");
    code_constant(code, "$P_DENSITY_UNIFORM", code_literal(code, DENSITY_UNIFORM, false), NULL);
    code_constant(code, "$P_DENSITY_FALLING", code_literal(code, DENSITY_FALLING, false),
                  "as 1 - r^2");
    code_add(code, "\n// The families of models. Their numbers change with the fits.\n");
    g_autofree const char **families = model_set_families(puffs);
    for (int i = 0; families[i]; i++)
        code_constant(code, emit_fade_constant(code, families[i]), code_format(code, "%d", i),
                      NULL);
}

static void write_instance(Code *code)
{
    static const char *const members[] = {"position_x", "position_y", "position_z", "radius",
                                          "colour_r",   "colour_g",   "colour_b",   "optical_depth",
                                          "density",    "padding_0",  "padding_1",  "padding_2"};
    G_STATIC_ASSERT(G_N_ELEMENTS(members) * sizeof(float) == sizeof(SpriteInstance));
    code_add(code, "\n// One instance of the draw call: a spherical puff, in the world.\n");
    code_struct(code, "$p_particle", members, G_N_ELEMENTS(members));
    code_assert_size(code, "$p_particle", sizeof(SpriteInstance));
}

static EmitStruct struct_from(Code *code, const SpriteStep *step)
{
    return step && step->gives ? (EmitStruct){code_format(code, "$p_%s", step->gives), step->gives}
                               : (EmitStruct){0};
}

static void write_step(Code *code, SpriteStepId id)
{
    const SpriteStep *step = &sprite_steps[id];
    EmitFunction function = {code_format(code, "$p_%s", step->name), sprite_graph(id),
                             .from = struct_from(code, step->takes), .to = struct_from(code, step)};
    if (step->takes)
        function.members = sprite_graph(step->takes - sprite_steps)->output_count;
    if (step->gives && (id == 0 || g_strcmp0(step->gives, step[-1].gives) != 0)) {
        code_add(code, "\n");
        emit_output_struct(code, function.to.type, function.graph);
    }
    code_add(code, "\n");
    code_comment(code, "%s Cost: %d ops.", step->meaning, graph_cost(function.graph).ops);
    emit_function(code, &function);
}

// Opens the branch for one model. In a family with one density, that model serves for both.
static void begin_branch(Code *code, const ModelSet *puffs, const Model *model)
{
    Fade fade;
    fade_find(puffs, model->recipe.family, &fade, NULL);
    const char *density = "";
    if (fade.models[DENSITY_UNIFORM] && fade.models[DENSITY_FALLING])
        density = code_format(code, " && sprite.density %s %s",
                              model->recipe.row->density == DENSITY_UNIFORM ? "<=" : ">",
                              code_literal(code, 0.5f, false));
    code_line(code, 1, "if (fade == %s%s) {", emit_fade_constant(code, fade.name), density);
}

static const char *fade_and_sprite(Code *code)
{
    return code_format(code, "%s, %s",
                       code_typed(code, code->dialect->types_follow ? "i32" : "int", "fade"),
                       code_typed(code, "$p_sprite", "sprite"));
}

static void write_carry(Code *code, const ModelSet *puffs)
{
    int count = emit_sprite_value_count(puffs);
    g_autofree const char **names = g_new(const char *, count);
    for (int i = 0; i < count; i++)
        names[i] = code_format(code, "value_%d", i);
    code_add(code, "\n");
    code_struct(code, "$p_sprite_values", names, count);

    code_add(code,
             "\n// For the vertex shader: the values of the sprite's model in one of $P_FADE_*.\n");
    code_begin_function(code, "$p_sprite_values", "$p_sprite_carry", fade_and_sprite(code));
    code_line(code, 1, "%s;", code_local(code, "$p_sprite_values", "carried", false));
    for (int i = 0; i < count; i++)
        code_line(code, 1, "carried.%s = %s;", names[i], code_literal(code, 0, false));
    for (int m = 0; m < puffs->count; m++) {
        const Model *model = puffs->models[m];
        const char *const *members = emit_output_members(code, model->formula->stages.vertex);
        if (!*members)
            continue;
        const char *name = code_format(code, "$p_%s", model->name);
        begin_branch(code, puffs, model);
        code_line(code, 2, "%s = %s_vertex(%s_setup(sprite.optical_depth), sprite.u, sprite.v);",
                  code_local(code, code_format(code, "%s_values", name), "values", true), name,
                  name);
        for (int i = 0; members[i]; i++)
            code_line(code, 2, "carried.%s = values.%s;", names[i], members[i]);
        code_line(code, 1, "}");
    }
    if (code->dialect->target == TARGET_C || code->dialect->target == TARGET_METAL)
        code_add(code, "    (void)fade;\n    (void)sprite;\n");
    code_add(code, "    return carried;\n}\n");
}

static void write_shade(Code *code, const ModelSet *puffs)
{
    const Dialect *dialect = code->dialect;
    const char *number = dialect->float_type;
    code_add(code, "\n// For the pixel shader: the alpha to blend with.\n");
    code_begin_function(code, number, "$p_sprite_shade",
                        code_format(code, "%s, %s, %s, %s", fade_and_sprite(code),
                                    code_typed(code, "$p_sprite_values", "carried"),
                                    code_typed(code, number, "gap"),
                                    code_typed(code, number, "alpha")));
    if (dialect->target == TARGET_C || dialect->target == TARGET_METAL)
        code_line(code, 1, "(void)carried;");
    code_line(code, 1, "%s = %s;", code_local(code, number, "faded", false),
              code_literal(code, 0, false));
    for (int m = 0; m < puffs->count; m++) {
        const Model *model = puffs->models[m];
        const char *const *members = emit_output_members(code, model->formula->stages.vertex);
        begin_branch(code, puffs, model);
        code_line(
            code, 2, "%s;",
            code_local(code, code_format(code, "$p_%s_values", model->name), "values", false));
        for (int i = 0; i == 0 || (*members && members[i]); i++)
            code_line(code, 2, "values.%s = carried.value_%d;",
                      *members ? members[i] : CODE_NO_MEMBER, i);
        // One WGSL text serves f32 and f16, so it always converts.
        code_line(code, 2, "faded = %s;",
                  code_convert(code, dialect->types_follow ? number : dialect->to_float,
                               code_format(code, "$p_%s_pixel(values, gap, alpha)", model->name)));
        code_line(code, 1, "}");
    }
    code_add(code, "    return sprite.opacity * faded;\n}\n");
}

void emit_particle_functions(Code *code, const ModelSet *puffs)
{
    write_constants(code, puffs);
    write_instance(code);
    for (SpriteStepId id = 0; id < SPRITE_STEP_COUNT; id++)
        write_step(code, id);
    write_carry(code, puffs);
    write_shade(code, puffs);
}

void emit_particle_include(const Dialect *dialect, const ModelSet *models, const char *prefix,
                           GHashTable *files)
{
    ModelSet puffs = model_set_puffs(models);
    if (puffs.count == 0 || dialect == &dialects[DIALECT_WGSL_F16])
        return;
    g_autoptr(Code) code = code_new(dialect, prefix);
    code_add(code, "%s", introduction);
    if (dialect->has_preprocessor)
        code_add(code, "#ifndef $P_PARTICLES_INCLUDED\n#define $P_PARTICLES_INCLUDED\n");
    if (dialect->target == TARGET_GLSL || dialect->target == TARGET_WGSL)
        code_add(code, "\n// This text must come after that of $p_models%s.\n", dialect->ending);
    else
        code_add(code, "\n#include \"$p_models%s\"\n", dialect->ending);
    emit_particle_functions(code, &puffs);
    if (dialect->has_preprocessor)
        code_add(code, "\n#endif\n");
    code_save(code, code_format(code, "$p_particles%s", dialect->ending), files);
}
