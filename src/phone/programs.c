#include "phone/programs.h"

#include "base/text.h"

const char *const phone_stage_names[STAGE_COUNT] = {"sky",   "band_nodes", "gather", "fill",
                                                    "layer", "band",       "glow"};
const int phone_ray_counts[] = {64, 128, 256, 512, 0};

const PhoneSwitch phone_switches[SWITCH_COUNT] = {
    [SWITCH_FOG] =
        {"is_foggy", "FOG",
         "the frame has fog. Blend shadows on the frame with (ONE, ONE_MINUS_SRC_ALPHA)"},
    [SWITCH_TINT] = {"is_tinted", "TINT", "shadows have a tint, and there is no fog"},
    [SWITCH_GAMMA] = {"is_gamma", "GAMMA", "the frame is blended in gamma space"},
    [SWITCH_MAX_DISTANCE] = {"is_limited", "MAX_DISTANCE", "the settings have a max_distance"},
};

static const PassTarget sky_target = {"sky", .clear = {1, 1, 1, 1}};
static const PassTarget nodes_target = {.name = "nodes"}, layer_target = {.name = "layer"};
static const Blend multiply = {BLEND_ZERO, BLEND_ONE_MINUS_SRC_COLOR}, add = {BLEND_ONE, BLEND_ONE};

const Blend phone_fog_blend = {BLEND_ONE, BLEND_ONE_MINUS_SRC_ALPHA};

static const PassUniform uniforms[] = {
    {"view_projection", true, "from the world to clip space"},
    {"sizes", false,
     "the layer's width and height; $p_phone_sectors; and 1 if a target's first row is at y = -1 "
     "in "
     "clip space, as in OpenGL and Vulkan, or else -1"},
    {"colour", false,
     "with $P_TINT the shadows' tint, or with $P_FOG the fog's colour; then 1 while drawing into "
     "$p_sky, and else 0"},
    {"depth", false, "for fog: its dot product with (position, 1) is the distance from the camera"},
    {"fog", false,
     "where a smoothstep starts and 1 over its length; the densities of exponential fog and of "
     "squared exponential fog"},
};

static const struct {
    const char *record, *variable;
    Pass pass;
} stages[STAGE_COUNT] = {
    [STAGE_SKY] = {"phone_rays", "fan", {.target = &sky_target, .blend = &multiply, .quads = 4}},
    [STAGE_BAND_NODES] = {"phone_corner",
                          "corner",
                          {.target = &sky_target, .blend = &multiply, .reads = {&layer_target}}},
    [STAGE_GATHER] = {"phone_patch",
                      "area",
                      {.target = &nodes_target, .quads = 1, .reads = {&sky_target}}},
    [STAGE_FILL] = {"phone_patch",
                    "area",
                    {.target = &layer_target, .quads = 1, .reads = {&nodes_target}}},
    [STAGE_LAYER] = {"phone_corner", "corner", {.blend = &multiply, .reads = {&layer_target}}},
    [STAGE_BAND] = {"phone_corner", "corner", {.blend = &multiply, .reads = {&layer_target}}},
    [STAGE_GLOW] = {"phone_glow", "corner", {.blend = &add}},
};

// A field for each float of one of the library's records. The caller frees the fields.
static Record record_of(const Library *library, const char *name, const char *variable)
{
    const Type *type = NULL;
    for (guint i = 0; !type || !g_str_equal(type->name, name); i++)
        type = library->records->pdata[i];
    Field *fields = g_new0(Field, type->size + 1);
    for (int i = 0; i < type->size; i++)
        fields[i] = (Field){type_slot(type, NULL, i).name, "", "", i};
    return (Record){variable, name, type->note, type->size, fields};
}

static void describe_pass(Phone *phone, PhoneStage stage)
{
    phone->records[stage] = record_of(phone->library, stages[stage].record, stages[stage].variable);
    Pass *pass = &phone->passes[stage];
    *pass = stages[stage].pass;
    pass->stem = "phone_";
    pass->turn = pass->target ? TURN_BEFORE_OPAQUE : TURN_AFTER_OPAQUE;
    pass->is_decal = !pass->target;
    pass->instance = &phone->records[stage];
    pass->pixels_use_uniforms = stage != STAGE_SKY && stage != STAGE_FILL && stage != STAGE_GLOW;
    memcpy(pass->uniforms, uniforms, sizeof uniforms);
}

static PhoneProgram *add_program(Phone *phone, PhoneStage stage, const char *which, int slot)
{
    g_autofree char *name = g_strjoin("_", "phone", phone_stage_names[stage], which, NULL);
    g_strdelimit(name, "-", '_');
    g_autofree char *vertex = g_strconcat(name, "_vertex", NULL);
    g_autofree char *pixel = g_strconcat(name, "_pixel", NULL);
    PhoneProgram *program = &phone->programs[phone->program_count++];
    *program = (PhoneProgram){text_intern(name),
                              stage,
                              &phone->passes[stage],
                              slot,
                              .vertex = library_routine(phone->library, vertex),
                              .pixel = library_routine(phone->library, pixel),
                              .taps = {{0, 1}},
                              .columns = 1};
    return program;
}

static void add_gather(Phone *phone, int rays)
{
    PhoneProgram *program = add_program(phone, STAGE_GATHER, NULL, SLOT_GATHER);
    g_autofree char *name = g_strdup_printf("%s_%d", program->name, rays);
    program->name = text_intern(name);
    program->rays = rays;
    program->columns = PHONE_TILES_ACROSS;
    int tiles = rays / 4, sectors = tiles / PHONE_RINGS;
    for (int ring = 0; ring < PHONE_RINGS; ring++)
        program->taps[ring] = (PhoneTaps){ring * sectors, sectors};
    program->taps[PHONE_RINGS] = (PhoneTaps){tiles, 1};
    program->taps[PHONE_RINGS + 1] = (PhoneTaps){tiles + 1, 1};
}

static void add_fill(Phone *phone)
{
    PhoneProgram *program = add_program(phone, STAGE_FILL, NULL, SLOT_FILL);
    program->columns = 3;
    for (int i = 0; i < 9; i++)
        program->taps[i] = (PhoneTaps){i, 1};
}

static void add_sky(Phone *phone, int slot)
{
    static const char *const names[] = {"box", "frustum", "ball"};
    for (int row = 0; row < ROW_COUNT; row++) {
        if (phone->family.models[row] && phone_sky_slot(rows[row].shape) == slot) {
            add_program(phone, STAGE_SKY, names[slot], slot);
            return;
        }
    }
}

// A program for each model. Gives the slot after the last.
static int add_models(Phone *phone, PhoneStage stage, int slot)
{
    for (int row = 0; row < ROW_COUNT; row++)
        if (phone->family.models[row])
            add_program(phone, stage, rows[row].name, slot++)->model = phone->family.models[row];
    return slot;
}

Phone *phone_new(const Family *family)
{
    Phone *phone = g_new0(Phone, 1);
    phone->family = *family;
    phone->library = phone_library_new(&phone->family);
    phone->machines = machine_pool_new();
    for (PhoneStage stage = 0; stage < STAGE_COUNT; stage++)
        describe_pass(phone, stage);

    phone->programs =
        g_new(PhoneProgram, SLOT_BANDS + G_N_ELEMENTS(phone_ray_counts) + 2 * (size_t)ROW_COUNT);
    for (int slot = SLOT_SKY_BOX; slot <= SLOT_SKY_BALL; slot++)
        add_sky(phone, slot);
    for (const int *rays = phone_ray_counts; *rays; rays++)
        add_gather(phone, *rays);
    add_fill(phone);
    add_program(phone, STAGE_LAYER, NULL, SLOT_LAYER);
    phone->slot_count = add_models(phone, STAGE_BAND, SLOT_BANDS);
    add_program(phone, STAGE_GLOW, "distant", 0);
    phone->glow_slot_count = add_models(phone, STAGE_GLOW, 1);
    return phone;
}

void phone_free(Phone *phone)
{
    for (PhoneStage stage = 0; stage < STAGE_COUNT; stage++)
        g_free((Field *)phone->records[stage].fields);
    g_free(phone->programs);
    machine_pool_free(phone->machines);
    library_free(phone->library);
    g_free(phone);
}

int phone_switch_of(const Variable *parameter)
{
    for (int i = 0; i < SWITCH_COUNT; i++)
        if (g_str_equal(parameter->name, phone_switches[i].parameter))
            return i;
    return -1;
}

int phone_uniform_of(const Variable *parameter)
{
    for (int i = 1; i < (int)G_N_ELEMENTS(uniforms); i++)
        if (g_str_equal(parameter->name, uniforms[i].name))
            return FLOAT_AT(PhoneUniforms, sizes) + 4 * (i - 1);
    return -1;
}

int phone_member_of(const Type *record, const char *name)
{
    for (int i = 0; i < record->member_count; i++) {
        const TypeMember *member = &record->members[i];
        // A model's values have names of its formula's choosing.
        bool is_own = member->type->linkage != LINKAGE_EXTERN;
        int within = g_str_equal(member->name, name) ? 0
                     : is_own                        ? phone_member_of(member->type, name)
                                                     : -1;
        if (within >= 0)
            return member->first + within;
    }
    return -1;
}

bool phone_passes_half(const PhoneProgram *program, int slot)
{
    const Type *passed = program->vertex->result;
    if (program->stage == STAGE_GLOW)
        return slot >= phone_member_of(passed, "haze");
    // A band reads only the layer's power, which varies slowly, so even its place is a half.
    return program->stage == STAGE_SKY || program->stage == STAGE_BAND;
}
