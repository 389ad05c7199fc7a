#include "phone/library.h"

#include "model/built_in.h"
#include "phone/texts.h"
#include "runtime/steps.h"

int phone_sky_slot(ShapeKind shape)
{
    int form = shape_traits(shape)->form;
    return form == FORM_BOX       ? SLOT_SKY_BOX
           : form == FORM_FRUSTUM ? SLOT_SKY_FRUSTUM
                                  : SLOT_SKY_BALL;
}

// What the blob pass's code defines.
static void declare_blobs(GString *text, GArray *imports)
{
    const StepId used[] = {STEP_SHARE, STEP_STAND, STEP_QUAD, STEP_VARY, STEP_GLOW, STEP_FADE};
    steps_declare_records(text);
    for (size_t i = 0; i < G_N_ELEMENTS(used); i++)
        step_import(used[i], text, imports);
}

static void write_slots(GString *text, int models)
{
    g_string_append_printf(
        text,
        "/// Places in a frame's `draws`. The three sky programs come first, and "
        "each model's band program last.\n"
        "export const int PHONE_GATHER = %d;\n"
        "export const int PHONE_FILL = %d;\n"
        "export const int PHONE_LAYER = %d;\n"
        "export const int PHONE_BANDS = %d;\n"
        "export const int PHONE_SLOTS = %d;\n"
        "export const int PHONE_GLOW_SLOTS = %d;\n",
        SLOT_GATHER, SLOT_FILL, SLOT_LAYER, SLOT_BANDS, SLOT_BANDS + models, 1 + models);
}

static void write_tables(GString *text, const Family *family)
{
    int forms[PRIMITIVE_COUNT], poses[PRIMITIVE_COUNT] = {0}, slots[4 * PRIMITIVE_COUNT];
    for (int i = 0; i < 4 * PRIMITIVE_COUNT; i++) {
        forms[i / 4] = phone_sky_slot(i / 4);
        slots[i] = -1;
    }
    for (int row = 0, slot = SLOT_BANDS; row < ROW_COUNT; row++) {
        if (family->models[row]) {
            poses[rows[row].shape] |= 1 << rows[row].pose;
            slots[blob_model_number(&rows[row])] = slot++;
        }
    }
    const struct {
        const char *function, *table;
        const int *values;
        int count, otherwise;
    } tables[] = {{"int form_of", "FORMS", forms, PRIMITIVE_COUNT, -1},
                  {"float poses_of", "POSES", poses, PRIMITIVE_COUNT, 0},
                  {"int slot_of", "SLOTS", slots, 4 * PRIMITIVE_COUNT, -1}};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        g_string_append_printf(text, "const int %s[%d] = {", tables[t].table, tables[t].count);
        for (int i = 0; i < tables[t].count; i++)
            g_string_append_printf(text, "%s%d", i ? ", " : "", tables[t].values[i]);
        g_string_append_printf(text,
                               "};\n%s(int key) { if (key < 0 || key >= %d) return %d; "
                               "return %s[key]; }\n",
                               tables[t].function, tables[t].count, tables[t].otherwise,
                               tables[t].table);
    }
}

// One of a row's per-blob inputs, as a member of `placement`.
static void write_input(GString *text, const Row *row, int input)
{
    int index = blob_input_index(row, input);
    const Field *field = record_field(&blob_record, index);
    g_string_append_printf(text, "%splacement.%s", input ? ", " : "", field->name);
    if (*field->parts)
        g_string_append_printf(text, ".%c", field->parts[index - field->first]);
}

static void write_model_values(GString *text, const Family *family)
{
    g_string_append(text, "/// A placement's model, at its places (0, 0), (1, 0) and (0, 1).\n"
                          "void model_values(blob_placement placement, out phone_values at,\n"
                          "    out phone_values along, out phone_values across) {\n"
                          "at = phone_values(0.0); along = at; across = at;\n"
                          "int model = 4 * int(placement.shape) + int(placement.pose);\n");
    for (const Row *row = rows; row < rows + ROW_COUNT; row++) {
        const Model *model = family->models[row_index(row)];
        if (!model)
            continue;
        g_string_append_printf(text, "if (model == %1$d) { %2$s_blob setup = %2$s_setup(",
                               blob_model_number(row), model->name);
        for (int i = 0; i < row->signature.blob_input_count; i++)
            write_input(text, row, i);
        g_string_append_printf(text,
                               ");\nat = phone_values(%1$s_vertex(setup, 0.0, 0.0));\n"
                               "along = phone_values(%1$s_vertex(setup, 1.0, 0.0));\n"
                               "across = phone_values(%1$s_vertex(setup, 0.0, 1.0)); }\n",
                               model->name);
    }
    g_string_append(text, "}\n");
}

// The two stages of a band program. The arguments are its row's name and its model's.
static const char band_text[] =
    "export struct phone_band_%1$s_passed { phone_spot spot; phone_window window;\n"
    "    %2$s_values values; };\n"
    "export phone_band_%1$s_passed phone_band_%1$s_vertex(phone_corner corner, vec4 projected,\n"
    "    vec4 sizes, vec4 colour, vec4 depth, vec4 fog) {\n"
    "    return phone_band_%1$s_passed(spot_of(corner.position, corner.place, projected, sizes,\n"
    "        colour, depth, fog), corner.window, %2$s_values(corner.values)); }\n"
    "export half vec4 phone_band_%1$s_pixel(phone_band_%1$s_passed passed, vec4 colour,\n"
    "    bool is_foggy, bool is_tinted, vec4 texel) {\n"
    "    return band_ink(%2$s_pixel(passed.values), passed.window, texel.w, passed.spot.haze,\n"
    "        colour, is_foggy, is_tinted); }\n";

// Likewise for a glow program: its name, the type of its values, and its occlusion.
static const char glow_text[] =
    "export struct phone_glow_%1$s_passed { vec4 clip; blob_varyings varyings; vec3 haze;\n"
    "    %2$s values; };\n"
    "export phone_glow_%1$s_passed phone_glow_%1$s_vertex(phone_glow corner, vec4 projected,\n"
    "    vec4 depth, vec4 fog) {\n"
    "    return phone_glow_%1$s_passed(projected, corner.varyings,\n"
    "        haze_at(corner.position, depth, fog), %2$s(corner.values)); }\n"
    "export vec4 phone_glow_%1$s_pixel(phone_glow_%1$s_passed passed, bool is_foggy) {\n"
    "    return glow_colour(passed.varyings, %3$s, passed.haze, is_foggy); }\n";

static void write_programs(GString *text, const Family *family)
{
    g_string_append(text, "struct phone_no_values { float " TYPE_NO_MEMBER "; };\n");
    g_string_append_printf(text, glow_text, "distant", "phone_no_values", "0.0");
    for (int row = 0; row < ROW_COUNT; row++) {
        const Model *model = family->models[row];
        if (!model)
            continue;
        g_autofree char *name = g_strdelimit(g_strdup(rows[row].name), "-", '_');
        g_autofree char *values = g_strconcat(model->name, "_values", NULL);
        g_autofree char *occlusion = g_strconcat(model->name, "_pixel(passed.values)", NULL);
        g_string_append_printf(text, band_text, name, model->name);
        g_string_append_printf(text, glow_text, name, values, occlusion);
    }
}

Library *phone_library_new(const Family *family)
{
    g_autoptr(GString) text = g_string_new("#include \"phone_common.formula\"\n");
    g_autoptr(GArray) imports = g_array_new(FALSE, FALSE, sizeof(Import));
    declare_blobs(text, imports);
    int models = 0;
    for (int row = 0; row < ROW_COUNT; row++) {
        const Model *model = family->models[row];
        if (model)
            formula_import(model->formula, model->coefficients, model->name, text, imports);
        models += model != NULL;
    }
    write_slots(text, models);
    write_tables(text, family);
    write_model_values(text, family);
    g_string_append(text, "#include \"phone_sky.formula\"\n#include \"phone_lights.formula\"\n");
    write_programs(text, family);

    Source *source = built_in_source("phone", text->str);
    for (size_t i = 0; i < G_N_ELEMENTS(phone_texts); i++)
        source_add(source, phone_texts[i][0], phone_texts[i][0], phone_texts[i][1]);
    g_autoptr(GError) error = NULL;
    Library *library = library_new(source, imports, &error);
    if (!library)
        g_error("%s", error->message);
    return library;
}
