#include "emit/shaders.h"

#include "emit/blobs.h"
#include "emit/models.h"
#include "emit/textures.h"
#include "runtime/steps.h"

// Varyings travel in rows of four floats: the pass's own, and then the model's.
enum { OWN_ROWS = FLOATS_IN(BlobVaryings) / 4, FIRST_FLAT_ROW = FLOAT_AT(BlobVaryings, light) / 4 };

// What differs between the languages' entry points.
typedef struct {
    const char *four;           // the type of a row
    const char *row, *flat_row; // formats of a row's declaration, from its number
    const char *holder;         // before a row's name
    const char *model;          // a format of the model's number, from that number as a float
    const char *before_rows;    // the camera, and the start of the rows' struct
    const char *vertex_start;   // up to where `blob`, `u` and `v` have values
    const char *vertex_end;     // from where `world` and the rows have values
    const char *pixel_start;
    const char *pixel_end; // from where `tint` has a value
} Entry;

#define CHOICE_OF_MODEL                          \
    "#ifdef $P_ONLY_MODEL\n"                     \
    "#define $P_CHOSEN(model) ($P_ONLY_MODEL)\n" \
    "#else\n"                                    \
    "#define $P_CHOSEN(model) int(model)\n"      \
    "#endif\n"

#define TINT "(tint.light_r, tint.light_g, tint.light_b, tint.shadow);\n}\n"

const char emit_glsl_start[] =
    "precision highp float;\n"
    "precision highp int;\n"
    "\n"
    "// For desktop OpenGL or Vulkan, change the first line to #version 330 or #version 450.\n"
    "#ifdef VULKAN\n"
    "#define $P_AT(n) layout(location = n)\n"
    "#define $P_BLOCK layout(std140, binding = 0)\n"
    "#define $P_VERTEX gl_VertexIndex\n"
    "#else\n"
    "#define $P_AT(n)\n"
    "#define $P_BLOCK layout(std140)\n"
    "#define $P_VERTEX gl_VertexID\n"
    "#endif\n"
    "\n";

static const Entry entries[TARGET_COUNT] = {
    [TARGET_GLSL] =
        {
            .four = "vec4",
            .row = "$P_AT(%1$d) $P_PASSED vec4 row_%1$d;\n",
            .flat_row = "$P_AT(%1$d) flat $P_PASSED vec4 row_%1$d;\n",
            .holder = "",
            .model = "$P_CHOSEN(%s)",
            .before_rows = CHOICE_OF_MODEL "\n",
            .vertex_start = "\n$P_BLOCK uniform $p_camera {\n"
                            "    mat4 $p_view_projection;\n"
                            "};\n"
                            "\n"
                            "void main()\n{\n"
                            "    $p_blob blob = $p_instance();\n"
                            "    float u = float($P_VERTEX & 2) - 1.0;\n"
                            "    float v = float($P_VERTEX & 1) * 2.0 - 1.0;\n",
            .vertex_end = "    gl_Position = $p_view_projection * world;\n}\n",
            .pixel_start = "\nlayout(location = 0) out vec4 $p_colour;\n\nvoid main()\n{\n",
            .pixel_end = "    $p_colour = vec4" TINT,
        },
    [TARGET_HLSL] =
        {
            .four = "float4",
            .row = "    float4 row_%1$d : TEXCOORD%1$d;\n",
            .flat_row = "    nointerpolation float4 row_%1$d : TEXCOORD%1$d;\n",
            .holder = "rows.",
            .model = "$P_CHOSEN(%s)",
            .before_rows = CHOICE_OF_MODEL "\n"
                                           "cbuffer $p_camera : register(b0) {\n"
                                           "    float4x4 $p_view_projection;\n"
                                           "};\n"
                                           "StructuredBuffer<$p_blob> $p_blobs : register(t1);\n"
                                           "\n"
                                           "struct $p_rows {\n"
                                           "    float4 position : SV_Position;\n",
            .vertex_start = "};\n\n"
                            "$p_rows $p_vertex(uint index : SV_VertexID, uint instance : "
                            "SV_InstanceID)\n{\n"
                            "    $p_blob blob = $p_blobs[instance];\n"
                            "    float u = float(index & 2u) - 1.0f;\n"
                            "    float v = float(index & 1u) * 2.0f - 1.0f;\n"
                            "    $p_rows rows;\n",
            .vertex_end = "    rows.position = mul($p_view_projection, world);\n"
                          "    return rows;\n}\n",
            .pixel_start = "\nfloat4 $p_pixel($p_rows rows) : SV_Target\n{\n",
            .pixel_end = "    return float4" TINT,
        },
    [TARGET_METAL] =
        {
            .four = "metal::float4",
            .row = "    metal::float4 row_%d;\n",
            .flat_row = "    metal::float4 row_%d [[flat]];\n",
            .holder = "rows.",
            .model = "$P_CHOSEN(%s)",
            .before_rows = CHOICE_OF_MODEL "\n"
                                           "struct $p_rows {\n"
                                           "    metal::float4 position [[position]];\n",
            .vertex_start = "};\n\n"
                            "vertex $p_rows $p_vertex(\n"
                            "    constant metal::float4x4 &view_projection [[buffer(0)]],\n"
                            "    const device $p_blob *blobs [[buffer(1)]],\n"
                            "    unsigned index [[vertex_id]], unsigned instance [[instance_id]])\n"
                            "{\n"
                            "    $p_blob blob = blobs[instance];\n"
                            "    float u = float(index & 2u) - 1.0f;\n"
                            "    float v = float(index & 1u) * 2.0f - 1.0f;\n"
                            "    $p_rows rows;\n",
            .vertex_end = "    rows.position = view_projection * world;\n    return rows;\n}\n",
            .pixel_start = "\nfragment metal::float4 $p_pixel($p_rows rows [[stage_in]])\n{\n",
            .pixel_end = "    return metal::float4" TINT,
        },
    [TARGET_WGSL] =
        {
            .four = "vec4f",
            .row = "    @location(%1$d) row_%1$d: vec4f,\n",
            .flat_row = "    @location(%1$d) @interpolate(flat) row_%1$d: vec4f,\n",
            .holder = "rows.",
            .model = "select($P_ONLY_MODEL, i32(%s), $P_ONLY_MODEL < $P_MODEL_DISTANT)",
            .before_rows = "override $P_ONLY_MODEL: i32 = -2;\n"
                           "\n"
                           "@group(0) @binding(0) var<uniform> $p_view_projection: mat4x4f;\n"
                           "@group(0) @binding(1) var<storage> $p_blobs: array<$p_blob>;\n"
                           "\n"
                           "struct $p_rows {\n"
                           "    @builtin(position) position: vec4f,\n",
            .vertex_start = "}\n\n"
                            "@vertex\n"
                            "fn $p_vertex(@builtin(vertex_index) index: u32,\n"
                            "    @builtin(instance_index) instance: u32) -> $p_rows {\n"
                            "    let blob = $p_blobs[instance];\n"
                            "    let u = f32(index & 2u) - 1.0;\n"
                            "    let v = f32(index & 1u) * 2.0 - 1.0;\n"
                            "    var rows: $p_rows;\n",
            .vertex_end = "    rows.position = $p_view_projection * world;\n    return rows;\n}\n",
            .pixel_start = "\n@fragment\nfn $p_pixel(rows: $p_rows) -> @location(0) vec4f {\n",
            .pixel_end = "    return vec4f" TINT,
        },
};

static int row_count(const Family *family)
{
    return OWN_ROWS + emit_carried_count(family) / 4;
}

// The float that travels in this place of the rows.
static const char *passenger(Code *code, int place)
{
    return place < varyings_record.size
               ? code_format(code, "varyings.%s", record_member(&varyings_record, place))
               : code_format(code, "carried.value_%d", place - varyings_record.size);
}

static void write_cost(Code *code, const Family *family)
{
    int count = 0, least = G_MAXINT, most = 0, sum = 0, most_at_corner = 0;
    for (int row = 0; row < ROW_COUNT; row++) {
        if (!family->models[row])
            continue;
        const Formula *formula = family->models[row]->formula;
        count++;
        least = MIN(least, formula->pixel_cost.ops);
        most = MAX(most, formula->pixel_cost.ops);
        sum += formula->pixel_cost.ops;
        most_at_corner = MAX(most_at_corner, formula->blob_cost.ops);
    }
    int ops[STEP_COUNT];
    for (StepId step = STEP_LOCATE; step < STEP_COUNT; step++)
        ops[step] = graph_cost(step_graph(step)).ops;
    int around = ops[STEP_FADE] + 2; // with the tests for a light and for a cross-fade
    code_comment(code,
                 "Cost: %d to %d ops a pixel and one switch; %d of them are around the model. A "
                 "light adds %d, and a cross-fade %d. All %d models together make a pixel shader "
                 "of %d ops. A corner takes at most %d, and passes on %d rows of four floats.",
                 least + around, most + around, around, ops[STEP_GLOW], ops[STEP_WEIGH], count,
                 sum + around + ops[STEP_GLOW] + ops[STEP_WEIGH],
                 most_at_corner + ops[STEP_LOCATE] + ops[STEP_VARY], row_count(family));
}

static void write_introduction(Code *code, const Family *family)
{
    code_add(code,
             "// Written by aofit. To change it, change the fits and run `aofit build` again.\n"
             "//\n");
    code_comment(
        code,
        "Draws the blobs of $p_%s_place, after the opaque geometry: a triangle strip of 4 "
        "vertices, with one instance for each blob. Blend colour with (DST_COLOR, "
        "ONE_MINUS_SRC_ALPHA), cull back faces, test depth with a bias and don't write it.",
        family->name);
    code_add(code, "//\n");
    code_comment(code, "For the shader of a single model, set $P_ONLY_MODEL to one of $P_MODEL_*.");
    code_add(code, "//\n");
    write_cost(code, family);
    code_add(code, "\n");
}

// What the entry points call: by #include where the language has it, or else in full.
static void write_functions(Code *code, const Family *family, BlobParts parts)
{
    const Dialect *dialect = code->dialect;
    if (dialect->target == TARGET_HLSL || dialect->target == TARGET_METAL) {
        code_add(code, "#include \"$p_blobs%s\"\n", dialect->ending);
        return;
    }
    code_add(code, "%s", dialect->preamble);
    Model *models[ROW_COUNT];
    ModelSet set = {models, 0};
    for (int row = 0; row < ROW_COUNT; row++)
        if (family->models[row])
            models[set.count++] = (Model *)family->models[row];
    emit_textures(code, &set);
    for (int i = 0; i < set.count; i++)
        emit_model_stages(code, models[i], parts & PART_VERTEX, parts & PART_PIXEL);
    emit_blob_steps(code, parts);
    emit_blob_family(code, family, parts);
}

// OpenGL ES 3.0 has no storage buffers, so a blob arrives as instanced attributes.
static void write_glsl_instance(Code *code)
{
    code_add(code, "\n");
    for (int i = 0; i < blob_record.size / 4; i++)
        code_line(code, 0, "layout(location = %d) in vec4 $p_instance_%d;", i, i);
    code_add(code, "\n$p_blob $p_instance()\n{\n    $p_blob blob;\n");
    for (int i = 0; i < blob_record.size; i++)
        code_line(code, 1, "blob.%s = $p_instance_%d.%c;", record_member(&blob_record, i), i / 4,
                  "xyzw"[i % 4]);
    code_add(code, "    return blob;\n}\n");
}

static void write_vertex(Code *code, const Entry *entry, const Family *family)
{
    code_add(code, "%s", entry->vertex_start);
    code_line(code, 1, "%s = $p_blob_locate(blob, u, v);",
              code_local(code, "$p_blob_corner", "corner", true));
    code_line(code, 1, "%s = $p_blob_vary(blob, corner);",
              code_local(code, "$p_blob_varyings", "varyings", true));
    code_line(code, 1, "%s = $p_%s_carry(%s, blob, corner);",
              code_local(code, code_format(code, "$p_%s_carried", family->name), "carried", true),
              family->name, code_format(code, entry->model, "blob.model"));
    for (int row = 0; row < row_count(family); row++)
        code_line(code, 1, "%srow_%d = %s(%s, %s, %s, %s);", entry->holder, row, entry->four,
                  passenger(code, 4 * row), passenger(code, 4 * row + 1),
                  passenger(code, 4 * row + 2), passenger(code, 4 * row + 3));
    code_line(code, 1, "%s = %s(corner.position_x, corner.position_y, corner.position_z, %s);",
              code_local(code, entry->four, "world", true), entry->four,
              code_literal(code, 1, false));
    code_add(code, "%s", entry->vertex_end);
}

static void write_pixel(Code *code, const Entry *entry, const Family *family)
{
    code_add(code, "%s", entry->pixel_start);
    code_line(code, 1, "%s;", code_local(code, "$p_blob_varyings", "varyings", false));
    code_line(code, 1, "%s;",
              code_local(code, code_format(code, "$p_%s_carried", family->name), "carried", false));
    for (int i = 0; i < 4 * row_count(family); i++)
        code_line(code, 1, "%s = %srow_%d.%c;", passenger(code, i), entry->holder, i / 4,
                  "xyzw"[i % 4]);
    code_line(code, 1, "%s = $p_%s_shade(%s, varyings, carried);",
              code_local(code, "$p_blob_tint", "tint", true), family->name,
              code_format(code, entry->model, "varyings.model"));
    code_add(code, "%s", entry->pixel_end);
}

static void write_file(const Dialect *dialect, const Family *family, BlobParts parts,
                       const char *ending, const char *prefix, GHashTable *files)
{
    const Entry *entry = &entries[dialect->target];
    bool is_glsl = dialect->target == TARGET_GLSL;
    g_autoptr(Code) code = code_new(dialect, prefix);
    code_add(code, "%s", is_glsl ? "#version 300 es\n" : "");
    write_introduction(code, family);
    code_add(code, "%s", is_glsl ? emit_glsl_start : "");
    write_functions(code, family, parts);

    code_add(code, "\n// ---- Entry points ----\n\n");
    if (is_glsl)
        code_add(code, "#define $P_PASSED %s\n", parts == PART_VERTEX ? "out" : "in");
    code_add(code, "%s", entry->before_rows);
    for (int row = 0; row < row_count(family); row++)
        code_add(code, row >= FIRST_FLAT_ROW && row < OWN_ROWS ? entry->flat_row : entry->row, row);
    if (is_glsl && parts == PART_VERTEX)
        write_glsl_instance(code);
    if (parts & PART_VERTEX)
        write_vertex(code, entry, family);
    if (parts & PART_PIXEL)
        write_pixel(code, entry, family);
    code_save(code, code_format(code, "$p_draw_%s%s", family->name, ending), files);
}

void emit_family_shaders(const Dialect *dialect, const Family *family, const char *prefix,
                         GHashTable *files)
{
    if (dialect->target == TARGET_GLSL) {
        write_file(dialect, family, PART_VERTEX, ".vert", prefix, files);
        write_file(dialect, family, PART_PIXEL, ".frag", prefix, files);
    } else if (dialect->target != TARGET_C) {
        write_file(dialect, family, PART_VERTEX | PART_PIXEL, dialect->ending, prefix, files);
    }
}

void emit_shaders(const Dialect *dialect, const ModelSet *models, const char *prefix,
                  GHashTable *files)
{
    g_autofree const char **names = model_set_families(models);
    for (const char **name = names; *name; name++) {
        Family family;
        family_find(models, *name, &family, NULL);
        emit_family_shaders(dialect, &family, prefix, files);
    }
}
