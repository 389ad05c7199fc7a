// The particle pass's whole shaders.
#include "emit/function.h"
#include "emit/models.h"
#include "emit/particles.h"
#include "emit/shaders.h"
#include "runtime/sprite.h"

static const char introduction[] =
    "// Written by aofit. To change it, change the fits and run `aofit build` again.\n"
    "//\n"
    "// Draws soft particles, furthest first: a triangle strip of 4 vertices, with one instance "
    "for\n"
    "// each $p_particle. Blend with (ONE, ONE_MINUS_SRC_ALPHA), with no culling and no depth "
    "test.\n"
    "// The depth texture has the frame's size. Set $P_FADE to one of $P_FADE_* to choose the "
    "model.\n"
    "//\n"
    "// The camera's block holds two matrices that multiply column vectors, then two rows:\n"
    "//   terms  the three floats of a $p_depth_terms\n"
    "//   lens   the near plane; the radii over which puffs fade in beyond it; and -1 if the "
    "camera\n"
    "//          looks along -z, or else 1\n"
    "\n";

// What differs between the languages' entry points. Varyings travel in rows of four floats.
typedef struct {
    const char *four;        // the type of a row
    const char *row;         // a format of a row's declaration, from its number
    const char *holder;      // before a row's name
    const char *before_rows; // the camera, and the start of the rows' struct
    const char *
        vertex_start; // up to where `particle`, its `centre` in view space, `u` and `v` have values
    const char *vertex_end;  // from where `corner`, in view space, and the rows have values
    const char *pixel_start; // up to where `stored`, from the depth texture, has a value
    const char *pixel_end;   // from where `colour` has a value
} Entry;

#define POSITION "(particle.position_x, particle.position_y, particle.position_z, 1.0"

// clang-format off
static const Entry entries[TARGET_COUNT] = {
    [TARGET_GLSL] = {
        .four = "vec4",
        .row = "$P_AT(%1$d) $P_PASSED vec4 row_%1$d;\n",
        .holder = "",
        .before_rows =
            "$P_BLOCK uniform $p_sprite_camera {\n"
            "    mat4 view, projection;\n"
            "    vec4 terms, lens;\n"
            "} camera;\n"
            "\n",
        .vertex_start =
            "\n"
            "layout(location = 0) in vec4 $p_instance_0;\n"
            "layout(location = 1) in vec4 $p_instance_1;\n"
            "layout(location = 2) in vec4 $p_instance_2;\n"
            "\n"
            "void main()\n"
            "{\n"
            "    $p_particle particle = $p_particle(\n"
            "        $p_instance_0.x, $p_instance_0.y, $p_instance_0.z, $p_instance_0.w,\n"
            "        $p_instance_1.x, $p_instance_1.y, $p_instance_1.z, $p_instance_1.w,\n"
            "        $p_instance_2.x, 0.0, 0.0, 0.0);\n"
            "    vec4 centre = camera.view *\n"
            "        vec4" POSITION ");\n"
            "    float u = float($P_VERTEX & 2) - 1.0;\n"
            "    float v = float($P_VERTEX & 1) * 2.0 - 1.0;\n",
        .vertex_end = "    gl_Position = camera.projection * corner;\n}\n",
        .pixel_start =
            "\n"
            "#ifdef VULKAN\n"
            "layout(binding = 1)\n"
            "#endif\n"
            "uniform highp sampler2D $p_scene_depth;\n"
            "layout(location = 0) out vec4 $p_colour;\n"
            "\n"
            "void main()\n"
            "{\n"
            "    float stored = texelFetch($p_scene_depth, ivec2(gl_FragCoord.xy), 0).r;\n",
        .pixel_end = "    $p_colour = colour;\n}\n",
    },
    [TARGET_HLSL] = {
        .four = "float4",
        .row = "    float4 row_%1$d : TEXCOORD%1$d;\n",
        .holder = "rows.",
        .before_rows =
            "struct $p_sprite_camera {\n"
            "    float4x4 view, projection;\n"
            "    float4 terms, lens;\n"
            "};\n"
            "\n"
            "cbuffer $p_camera : register(b0) {\n"
            "    $p_sprite_camera camera;\n"
            "};\n"
            "StructuredBuffer<$p_particle> $p_particles : register(t1);\n"
            "Texture2D<float> $p_scene_depth : register(t2);\n"
            "\n"
            "struct $p_sprite_rows {\n"
            "    float4 position : SV_Position;\n",
        .vertex_start =
            "};\n"
            "\n"
            "$p_sprite_rows $p_sprite_vertex(uint index : SV_VertexID, uint instance : SV_InstanceID)\n"
            "{\n"
            "    $p_particle particle = $p_particles[instance];\n"
            "    float4 centre = mul(camera.view,\n"
            "        float4" POSITION "f));\n"
            "    float u = float(index & 2u) - 1.0f;\n"
            "    float v = float(index & 1u) * 2.0f - 1.0f;\n"
            "    $p_sprite_rows rows;\n",
        .vertex_end = "    rows.position = mul(camera.projection, corner);\n    return rows;\n}\n",
        .pixel_start =
            "\n"
            "float4 $p_sprite_pixel($p_sprite_rows rows) : SV_Target\n"
            "{\n"
            "    float stored = $p_scene_depth.Load(int3(int2(rows.position.xy), 0));\n",
        .pixel_end = "    return colour;\n}\n",
    },
    [TARGET_METAL] = {
        .four = "metal::float4",
        .row = "    metal::float4 row_%d;\n",
        .holder = "rows.",
        .before_rows =
            "struct $p_sprite_camera {\n"
            "    metal::float4x4 view, projection;\n"
            "    metal::float4 terms, lens;\n"
            "};\n"
            "\n"
            "struct $p_sprite_rows {\n"
            "    metal::float4 position [[position]];\n",
        .vertex_start =
            "};\n"
            "\n"
            "vertex $p_sprite_rows $p_sprite_vertex(\n"
            "    constant $p_sprite_camera &camera [[buffer(0)]],\n"
            "    const device $p_particle *particles [[buffer(1)]],\n"
            "    unsigned index [[vertex_id]], unsigned instance [[instance_id]])\n"
            "{\n"
            "    $p_particle particle = particles[instance];\n"
            "    metal::float4 centre = camera.view *\n"
            "        metal::float4" POSITION "f);\n"
            "    float u = float(index & 2u) - 1.0f;\n"
            "    float v = float(index & 1u) * 2.0f - 1.0f;\n"
            "    $p_sprite_rows rows;\n",
        .vertex_end = "    rows.position = camera.projection * corner;\n    return rows;\n}\n",
        .pixel_start =
            "\n"
            "fragment metal::float4 $p_sprite_pixel($p_sprite_rows rows [[stage_in]],\n"
            "    constant $p_sprite_camera &camera [[buffer(0)]],\n"
            "    metal::depth2d<float> scene_depth [[texture(0)]])\n"
            "{\n"
            "    float stored = scene_depth.read(\n"
            "        metal::uint2(unsigned(rows.position.x), unsigned(rows.position.y)));\n",
        .pixel_end = "    return colour;\n}\n",
    },
    [TARGET_WGSL] = {
        .four = "vec4f",
        .row = "    @location(%1$d) row_%1$d: vec4f,\n",
        .holder = "rows.",
        .before_rows =
            "struct $p_sprite_camera {\n"
            "    view: mat4x4f,\n"
            "    projection: mat4x4f,\n"
            "    terms: vec4f,\n"
            "    lens: vec4f,\n"
            "}\n"
            "\n"
            "@group(0) @binding(0) var<uniform> camera: $p_sprite_camera;\n"
            "@group(0) @binding(1) var<storage> $p_particles: array<$p_particle>;\n"
            "@group(0) @binding(2) var $p_scene_depth: texture_depth_2d;\n"
            "\n"
            "struct $p_sprite_rows {\n"
            "    @builtin(position) position: vec4f,\n",
        .vertex_start =
            "}\n"
            "\n"
            "@vertex\n"
            "fn $p_sprite_vertex(@builtin(vertex_index) index: u32,\n"
            "    @builtin(instance_index) instance: u32) -> $p_sprite_rows {\n"
            "    let particle = $p_particles[instance];\n"
            "    let centre = camera.view *\n"
            "        vec4f" POSITION ");\n"
            "    let u = f32(index & 2u) - 1.0;\n"
            "    let v = f32(index & 1u) * 2.0 - 1.0;\n"
            "    var rows: $p_sprite_rows;\n",
        .vertex_end = "    rows.position = camera.projection * corner;\n    return rows;\n}\n",
        .pixel_start =
            "\n"
            "@fragment\n"
            "fn $p_sprite_pixel(rows: $p_sprite_rows) -> @location(0) vec4f {\n"
            "    let stored = textureLoad($p_scene_depth, vec2i(rows.position.xy), 0);\n",
        .pixel_end = "    return colour;\n}\n",
    },
};
// clang-format on

enum { COLOURS = 3 };

// What travels from vertex to pixel: the colour, the sprite, and its model's values.
static GPtrArray *passengers_of(Code *code, const ModelSet *puffs)
{
    GPtrArray *passengers = g_ptr_array_new();
    for (int i = 0; i < COLOURS; i++)
        g_ptr_array_add(passengers, (void *)code_format(code, "particle.colour_%c", "rgb"[i]));
    const char *const *members = emit_output_members(code, sprite_graph(SPRITE_CORNER));
    for (int i = SPRITE_DEPTH; i < SPRITE_FLOATS; i++)
        g_ptr_array_add(passengers, (void *)code_format(code, "sprite.%s", members[i]));
    for (int i = 0; i < emit_sprite_value_count(puffs); i++)
        g_ptr_array_add(passengers, (void *)code_format(code, "carried.value_%d", i));
    return passengers;
}

static void write_vertex(Code *code, const Entry *entry, const GPtrArray *passengers)
{
    code_add(code, "%s", entry->vertex_start);
    code_line(code, 1,
              "%s = $p_sprite_corner(centre.x, centre.y, camera.lens.z * centre.z, "
              "particle.radius, particle.optical_depth, particle.density, camera.terms.z, "
              "camera.lens.x, camera.lens.y, u, v);",
              code_local(code, "$p_sprite", "sprite", true));
    code_line(code, 1, "%s = $p_sprite_carry($P_FADE, sprite);",
              code_local(code, "$p_sprite_values", "carried", true));
    for (guint first = 0; first < passengers->len; first += 4) {
        const char *row[4];
        for (guint i = 0; i < 4; i++)
            row[i] = first + i < passengers->len ? passengers->pdata[first + i]
                                                 : code_literal(code, 0, false);
        code_line(code, 1, "%srow_%u = %s(%s, %s, %s, %s);", entry->holder, first / 4, entry->four,
                  row[0], row[1], row[2], row[3]);
    }
    code_line(code, 1, "%s = %s(sprite.view_x, sprite.view_y, camera.lens.z * sprite.depth, %s);",
              code_local(code, entry->four, "corner", true), entry->four,
              code_literal(code, 1, false));
    code_add(code, "%s", entry->vertex_end);
}

static void write_pixel(Code *code, const Entry *entry, const GPtrArray *passengers)
{
    const char *number = code->dialect->float_type, *zero = code_literal(code, 0, false);
    code_add(code, "%s", entry->pixel_start);
    code_line(code, 1, "%s;", code_local(code, "$p_depth_terms", "terms", false));
    code_add(code, "    terms.scale = camera.terms.x;\n"
                   "    terms.offset = camera.terms.y;\n"
                   "    terms.orthographic = camera.terms.z;\n");
    code_line(code, 1, "%s;", code_local(code, "$p_sprite", "sprite", false));
    code_line(code, 1, "%s;", code_local(code, "$p_sprite_values", "carried", false));
    code_add(code, "    sprite.view_x = %s;\n    sprite.view_y = %s;\n", zero, zero);
    for (guint i = COLOURS; i < passengers->len; i++)
        code_line(code, 1, "%s = %srow_%u.%c;", (char *)passengers->pdata[i], entry->holder, i / 4,
                  "xyzw"[i % 4]);
    code_line(code, 1, "%s = $p_sprite_gap(sprite, $p_linear_depth(terms, stored));",
              code_local(code, number, "gap", true));
    code_line(code, 1,
              "%s = $p_sprite_shade($P_FADE, sprite, carried, gap, $p_sprite_alpha(sprite));",
              code_local(code, number, "alpha", true));
    code_line(code, 1,
              "%1$s = %2$s(%3$srow_0.x * alpha, %3$srow_0.y * alpha, %3$srow_0.z * alpha, alpha);",
              code_local(code, entry->four, "colour", true), entry->four, entry->holder);
    code_add(code, "%s", entry->pixel_end);
}

// What the entry points call: by #include where the language has it, or else in full.
static void write_functions(Code *code, const ModelSet *puffs)
{
    const Dialect *dialect = code->dialect;
    if (dialect->target == TARGET_HLSL || dialect->target == TARGET_METAL) {
        code_add(code, "#include \"$p_particles%s\"\n", dialect->ending);
        return;
    }
    code_add(code, "%s", dialect->preamble);
    for (int i = 0; i < puffs->count; i++)
        emit_model_stages(code, puffs->models[i], true, true);
    emit_particle_functions(code, puffs);
}

static void write_choice(Code *code, const ModelSet *puffs)
{
    Fade usual;
    fade_find(puffs, NULL, &usual, NULL);
    code_add(code,
             code->dialect->has_preprocessor ? "#ifndef $P_FADE\n#define $P_FADE %s\n#endif\n\n"
                                             : "override $P_FADE: i32 = %s;\n\n",
             emit_fade_constant(code, usual.name));
}

static void write_file(Code *code, const ModelSet *puffs, bool vertex, bool pixel)
{
    const Entry *entry = &entries[code->dialect->target];
    bool is_glsl = code->dialect->target == TARGET_GLSL;
    code_add(code, "%s%s%s", is_glsl ? "#version 300 es\n" : "", introduction,
             is_glsl ? emit_glsl_start : "");
    write_functions(code, puffs);
    code_add(code, "\n// ---- Entry points ----\n\n");
    write_choice(code, puffs);
    if (is_glsl)
        code_add(code, "#define $P_PASSED %s\n\n", vertex ? "out" : "in");
    code_add(code, "%s", entry->before_rows);
    g_autoptr(GPtrArray) passengers = passengers_of(code, puffs);
    for (int row = 0; 4u * row < passengers->len; row++)
        code_add(code, entry->row, row);
    if (vertex)
        write_vertex(code, entry, passengers);
    if (pixel)
        write_pixel(code, entry, passengers);
}

void emit_particle_shaders(const Dialect *dialect, const ModelSet *models, const char *prefix,
                           GHashTable *files)
{
    ModelSet puffs = model_set_puffs(models);
    if (puffs.count == 0 || dialect->target == TARGET_C)
        return;
    bool split = dialect->target == TARGET_GLSL;
    for (int part = 0; part <= split; part++) {
        g_autoptr(Code) code = code_new(dialect, prefix);
        write_file(code, &puffs, part == 0, part == split);
        const char *ending = !split ? dialect->ending : part == 0 ? ".vert" : ".frag";
        code_save(code, code_format(code, "$p_sprites%s", ending), files);
    }
}
