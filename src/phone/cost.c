#include "phone/cost.h"

#include "phone/draw.h"

// What one core does in a cycle. Varyings are counted in halves.
#define OPS_A_CYCLE 32.0
#define SLOW_OPS_A_CYCLE 8.0
#define VARYINGS_A_CYCLE 16.0
#define TEXELS_A_CYCLE 4.0
#define BLENDER_CYCLES 0.5

// By slot. These shaders are the same in every build, so this is what the compiler gives.
static const double fixed_cycles[SLOT_BANDS] = {[SLOT_SKY_BOX] = 2.8,
                                                [SLOT_SKY_FRUSTUM] = 2.8,
                                                [SLOT_SKY_BALL] = 3,
                                                [SLOT_FILL] = 2.6,
                                                [SLOT_LAYER] = BLENDER_CYCLES};
static const double vertex_cycles[STAGE_COUNT] = {22, 25, 8, 8, 13, 25, 30};

// What a band's pixel shader has around its model.
enum { BAND_VARYINGS = 10, BAND_OPS = 10, BAND_SLOW_OPS = 2 };

static double pixel_cycles(const PhoneProgram *program)
{
    if (program->stage == STAGE_GATHER)
        return (program->rays / 4.0 + 2) / TEXELS_A_CYCLE;
    if (program->stage != STAGE_BAND && program->stage != STAGE_GLOW)
        return fixed_cycles[program->slot];
    const Formula *formula = program->model ? program->model->formula : NULL;
    int values = formula ? formula->stages.vertex->output_count : 0;
    if (program->stage == STAGE_GLOW)
        return (2 * FLOATS_IN(BlobVaryings) + values) / VARYINGS_A_CYCLE;
    Cost cost = formula ? formula->pixel_cost : (Cost){0};
    return fmax(fmax((cost.ops - cost.slow + BAND_OPS) / OPS_A_CYCLE,
                     (cost.slow + BAND_SLOW_OPS) / SLOW_OPS_A_CYCLE),
                (values + BAND_VARYINGS) / VARYINGS_A_CYCLE);
}

PhoneCost phone_cost(const PhoneFrame *frame, const double *overdraw)
{
    PhoneCost cost = {0};
    for (guint i = 0; i < frame->draws->len; i++) {
        const PhoneDraw *draw = phone_frame_draw(frame, i);
        cost.overdraw += draw->stage >= STAGE_LAYER ? overdraw[i] : 0;
        cost.cycles += overdraw[i] * pixel_cycles(draw->program) +
                       (double)phone_draw_vertices(frame, draw) * vertex_cycles[draw->stage] /
                           PHONE_SCREEN_PIXELS;
    }
    return cost;
}

// Its varyings are floats, and they bound nearly every model.
double phone_blob_cycles(const BlobSet *blobs, double overdraw)
{
    double values = 0, area = 0;
    for (int r = 0; r < blobs->scene->receiver_count; r++) {
        for (int i = 0; i < blobs->receivers[r].count; i++) {
            const Blob *blob = &blobs->receivers[r].blobs[i];
            const Model *model = blob_model(blobs->family, blob);
            double own = (double)blob->side_u[0] * blob->side_v[2];
            values += own * (model ? model->formula->stages.vertex->output_count : 0);
            area += own;
        }
    }
    return overdraw * 2 * (FLOATS_IN(BlobVaryings) + (area > 0 ? values / area : 0)) /
           VARYINGS_A_CYCLE;
}

static cJSON *describe_draw(const PhoneFrame *frame, const PhoneDraw *draw, double overdraw)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "stage", phone_stage_names[draw->stage]);
    for (const char *const *ending = (const char *[]){"vert", "frag", NULL}; *ending; ending++) {
        g_autofree char *file = g_strdup_printf("aofit_%s.%s", draw->program->name, *ending);
        cJSON_AddStringToObject(object, *ending, file);
    }
    cJSON *defines = cJSON_AddArrayToObject(object, "defines");
    for (int i = 0; i < SWITCH_COUNT; i++) {
        g_autofree char *macro = g_strconcat("AOFIT_", phone_switches[i].macro, NULL);
        if (frame->switches[i])
            cJSON_AddItemToArray(defines, cJSON_CreateString(macro));
    }
    Blend blend = phone_stage_blend(frame, draw->stage);
    const char *factors[] = {blend_factor_name(blend.source), blend_factor_name(blend.frame)};
    cJSON_AddItemToObject(object, "blend", cJSON_CreateStringArray(factors, 2));
    json_add_float(object, "overdraw", overdraw);
    cJSON_AddNumberToObject(object, "vertices", (double)phone_draw_vertices(frame, draw));
    return object;
}

cJSON *phone_describe_draws(const PhoneFrame *frame, const double *overdraw)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < frame->draws->len; i++)
        cJSON_AddItemToArray(array, describe_draw(frame, phone_frame_draw(frame, i), overdraw[i]));
    return array;
}
