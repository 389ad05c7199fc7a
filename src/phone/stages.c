#include "phone/stages.h"

#include "base/half.h"

enum { MOST_PARAMETERS = PHONE_MAX_TAPS + 6 };

// What is the same for all of a draw's calls.
typedef struct {
    PhoneUniforms uniforms;
    int32_t switches[SWITCH_COUNT];
} Constants;

static Constants constants_of(const PhoneFrame *frame, const PhoneDraw *draw)
{
    Constants constants = {.uniforms = phone_stage_uniforms(frame, draw->stage)};
    for (int i = 0; i < SWITCH_COUNT; i++)
        constants.switches[i] = frame->switches[i];
    return constants;
}

// NULL if the parameter isn't one of those.
static void *constant_for(Constants *constants, const Variable *parameter)
{
    int uniform = phone_uniform_of(parameter), chosen = phone_switch_of(parameter);
    if (uniform >= 0)
        return (float *)&constants->uniforms + uniform;
    return chosen >= 0 ? &constants->switches[chosen] : NULL;
}

// No shader has a buffer, so no index can be out of range.
static void run(const PhoneFrame *frame, const Routine *routine, Precision precision,
                const Argument *arguments, size_t calls)
{
    g_autoptr(GError) error = NULL;
    if (!machine_pool_run(frame->phone->machines, routine, precision, arguments, calls, &error))
        g_error("%s", error->message);
}

// The records' positions in clip space, but for depth. The caller frees them.
static float *project(const PhoneFrame *frame, const View *view, const float *records, int size,
                      int count)
{
    float *projected = g_new0(float, 4 * (size_t)count);
    for (size_t i = 0; i < (size_t)count; i++) {
        const float *position = records + i * size;
        Vec3 p = view_project(view,
                              vec3_add(frame->origin, vec3(position[0], position[1], position[2])));
        projected[4 * i] = (2 * p.x + p.z) / view->width - p.z;
        projected[4 * i + 1] = (2 * p.y + p.z) / view->height - p.z;
        projected[4 * i + 3] = p.z;
    }
    return projected;
}

float *stages_run_vertices(const PhoneFrame *frame, const PhoneDraw *draw, const View *view,
                           int first, int count)
{
    const Pass *pass = &frame->phone->passes[draw->stage];
    const Routine *routine = draw->program->vertex;
    int size = pass->instance->size, corners = MAX(4 * pass->quads, 1);
    const float *records = draw->records + (size_t)first * size;
    g_autofree float *projected = pass->quads ? NULL : project(frame, view, records, size, count);

    // Each call gets its record, then its quad, u and v, so that all of them run in step.
    size_t calls = (size_t)corners * count, stride = size + 3;
    g_autofree float *inputs = g_new(float, calls *stride);
    for (size_t i = 0; i < calls; i++) {
        size_t corner = i % corners;
        const float place[] = {(float)(corner >> 2), corner & 2 ? 1 : -1, corner & 1 ? 1 : -1};
        memcpy(inputs + i * stride, records + i / corners * size, size * sizeof(float));
        memcpy(inputs + i * stride + size, place, sizeof place);
    }
    Constants constants = constants_of(frame, draw);
    Argument arguments[MOST_PARAMETERS] = {{inputs, stride, 0}};
    for (int i = 1; i < routine->parameter_count; i++) {
        const char *name = routine->variables[i].name;
        int part = g_str_equal(name, "quad") ? 0 : g_str_equal(name, "u") ? 1 : 2;
        void *constant = constant_for(&constants, &routine->variables[i]);
        arguments[i] = g_str_equal(name, "projected") ? (Argument){projected, 4, 0}
                       : constant                     ? (Argument){constant, 0, 0}
                                                      : (Argument){inputs + size + part, stride, 0};
    }
    float *passed = g_new(float, calls * routine->result->size);
    arguments[routine->parameter_count] = (Argument){passed, routine->result->size, 0};
    run(frame, routine, PRECISION_FLOAT, arguments, calls);
    return passed;
}

PixelStage *pixel_stage_new(const PhoneFrame *frame, const PhoneDraw *draw, const Image *texture,
                            Precision precision)
{
    PixelStage *stage = g_new0(PixelStage, 1);
    stage->frame = frame;
    stage->draw = draw;
    stage->texture = texture;
    stage->precision = precision;
    stage->size = draw->program->vertex->result->size;
    stage->passed = g_new0(float, (size_t)stage->size *STAGES_MAX_PIXELS);
    return stage;
}

void pixel_stage_free(PixelStage *stage)
{
    g_free(stage->passed);
    g_free(stage);
}

// Bilinear and clamped, with the 8 bits between texels that GPUs have.
static void add_sample(const Image *texture, float u, float v, float *sum)
{
    int x = (int)floorf((CLAMP(u, 0, 1) * texture->width + 0.5f) * 256 + 0.5f);
    int y = (int)floorf((CLAMP(v, 0, 1) * texture->height + 0.5f) * 256 + 0.5f);
    for (int i = 0; i < 4; i++) {
        int weight = (i & 1 ? x & 255 : 256 - (x & 255)) * (i & 2 ? y & 255 : 256 - (y & 255));
        const float *texel =
            image_pixel(texture, CLAMP((x >> 8) - 1 + (i & 1), 0, texture->width - 1),
                        CLAMP((y >> 8) - 1 + (i >> 1), 0, texture->height - 1));
        for (int c = 0; weight && c < 4; c++)
            sum[c] += texel[c] * ((float)weight / 65536);
    }
}

static void read_taps(PixelStage *stage, int which, int count)
{
    const PhoneProgram *program = stage->draw->program;
    int place = phone_member_of(program->vertex->result, "place");
    int stride = MAX(phone_member_of(program->vertex->result, "stride"), 0);
    bool rounds = stage->precision != PRECISION_FLOAT && phone_passes_half(program, place);
    PhoneTaps taps = program->taps[which];
    memset(stage->texels[which], 0, sizeof stage->texels[which]);
    for (int i = 0; stage->texture && i < count; i++) {
        const float *passed = stage->passed + (size_t)i * stage->size;
        float u = rounds ? half_round(passed[place]) : passed[place];
        float v = rounds ? half_round(passed[place + 1]) : passed[place + 1];
        for (int tap = taps.first; tap < taps.first + taps.count; tap++) {
            int column = tap % program->columns, row = tap / program->columns;
            add_sample(stage->texture, u + (float)column * passed[stride],
                       v + (float)row * passed[stride + 1], stage->texels[which][i]);
        }
    }
}

void pixel_stage_run(PixelStage *stage, int count)
{
    const Routine *routine = stage->draw->program->pixel;
    Constants constants = constants_of(stage->frame, stage->draw);
    Argument arguments[MOST_PARAMETERS];
    for (int i = 0, taps = 0; i < routine->parameter_count; i++) {
        void *constant = constant_for(&constants, &routine->variables[i]);
        if (constant) {
            arguments[i] = (Argument){constant, 0, 0};
        } else if (routine->variables[i].type->kind == TYPE_RECORD) {
            arguments[i] = (Argument){stage->passed, stage->size, 0};
        } else {
            read_taps(stage, taps, count);
            arguments[i] = (Argument){stage->texels[taps++], 4, 0};
        }
    }
    arguments[routine->parameter_count] = (Argument){stage->colours, 4, 0};
    run(stage->frame, routine, stage->precision, arguments, count);
}
