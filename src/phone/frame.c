#include "phone/frame.h"

#include "runtime/blobs.h"

// FAINTEST in fits/runtime/phone_rays.formula.
#define FAINTEST 0.0005
// The most texels of a sky: a GPU's limit of 16384 a side, and 1 GB in the CPU reference.
enum { LONGEST_SKY = 16384, LARGEST_SKY = 1 << 26 };

// What the game would pass to the generated code.
typedef struct {
    BlobCaster *casters, *lights;
    BlobReceiver *receivers;
    float (*colours)[3];
    Pair *pairs;
    int caster_count, light_count, receiver_count, pair_count;
} Inputs;

static void inputs_clear(Inputs *inputs)
{
    g_free(inputs->casters);
    g_free(inputs->receivers);
    g_free(inputs->colours);
    g_free(inputs->pairs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_clear)

static void read_inputs(const Scene *scene, Vec3 origin, Inputs *inputs)
{
    int sources = scene->caster_count + scene->light_count;
    *inputs = (Inputs){.casters = g_new(BlobCaster, sources + 1),
                       .receivers = g_new(BlobReceiver, scene->receiver_count),
                       .colours = g_malloc_n(scene->receiver_count, sizeof(float[3])),
                       .caster_count = scene->caster_count,
                       .light_count = scene->light_count,
                       .receiver_count = scene->receiver_count};
    inputs->lights = inputs->casters + scene->caster_count;
    for (int i = 0; i < sources; i++) {
        BlobSource source = pairs_source(scene, i);
        inputs->casters[i] = pairs_caster_record(&source, origin);
    }
    for (int i = 0; i < scene->receiver_count; i++)
        inputs->receivers[i] = pairs_receiver_record(&scene->receivers[i], origin);
}

// Keeps the receivers that the view shows, as a game's culling would, and their pairs.
static void cull(const View *view, const GArray *pairs, PhoneFrame *frame, Inputs *inputs)
{
    const Scene *scene = view->scene;
    g_autofree bool *is_shown = g_new0(bool, scene->receiver_count);
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            int receiver = view_receiver(view, x, y);
            frame->pixels += receiver >= 0;
            if (receiver >= 0)
                is_shown[receiver] = true;
        }
    }
    g_autofree int *places = g_new(int, scene->receiver_count);
    frame->receivers = g_new(int, scene->receiver_count);
    inputs->receiver_count = 0;
    for (int i = 0; i < scene->receiver_count; i++) {
        if (!is_shown[i])
            continue;
        Vec3 colour = vec3_mul(scene->receivers[i].colour, scene->ambient);
        int place = places[i] = inputs->receiver_count++;
        frame->receivers[place] = i;
        inputs->receivers[place] = inputs->receivers[i];
        memcpy(inputs->colours[place], (float[]){colour.x, colour.y, colour.z}, sizeof(float[3]));
    }
    inputs->pairs = g_new(Pair, pairs->len);
    for (guint i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        if (pair.source < inputs->caster_count && is_shown[pair.receiver])
            inputs->pairs[inputs->pair_count++] = (Pair){places[pair.receiver], pair.source};
    }
}

static bool call(const Phone *phone, const char *name, const Argument *arguments, GError **error)
{
    return machine_pool_run(phone->machines, library_routine(phone->library, name), PRECISION_FLOAT,
                            arguments, 1, error);
}

static Argument one(void *value)
{
    return (Argument){.values = value};
}

static Argument many(void *values, size_t count)
{
    return (Argument){values, 0, count};
}

// A buffer for a parameter of a routine. The frame owns it.
static Argument buffer_for(PhoneFrame *frame, const char *routine, const char *name, size_t count)
{
    const Variable *parameter = library_routine(frame->phone->library, routine)->variables;
    while (!g_str_equal(parameter->name, name))
        parameter++;
    void *values = g_malloc0_n(count + 1, parameter->type->element->size * sizeof(float));
    g_ptr_array_add(frame->buffers, values);
    return many(values, count);
}

static void add_draws(PhoneFrame *frame, PhoneStage stage, const int *draws, const float *records)
{
    const Phone *phone = frame->phone;
    for (int i = 0; i < phone->program_count; i++) {
        const PhoneProgram *program = &phone->programs[i];
        if (!phone_program_draws(program, stage) ||
            (program->rays && program->rays != (int)frame->settings.rays))
            continue;
        const int *range = draws + 2 * (size_t)program->slot;
        PhoneDraw draw = {program, stage, records + (size_t)range[0] * phone->records[stage].size,
                          range[1]};
        if (draw.count > 0)
            g_array_append_val(frame->draws, draw);
    }
}

static bool check_size(const PhoneFrame *frame, GError **error)
{
    int width, height;
    phone_target_size(frame, STAGE_SKY, &width, &height);
    if (MAX(width, height) <= LONGEST_SKY && (double)width * height <= LARGEST_SKY)
        return true;
    return fail_input(error,
                      "a layer of %dx%d nodes with %d rays needs a texture of %dx%d, which is too "
                      "large; use fewer receivers, nodes or rays",
                      frame->width, frame->height, (int)frame->settings.rays, width, height);
}

static bool holds(PhoneRoom room, PhoneRoom needed)
{
    return needed.width <= room.width && needed.height <= room.height && needed.rays <= room.rays &&
           needed.bands <= room.bands && needed.corners <= room.corners;
}

// As a game does, this starts with the room that it has, and takes what is asked for.
static bool add_shadows(PhoneFrame *frame, Inputs *in, PhoneRoom needed, GError **error)
{
    const char *name = "phone_frame";
    PhoneRoom room;
    Argument patches, rays, vertices, draws;
    do {
        room = needed;
        g_ptr_array_set_size(frame->buffers, 0);
        patches = buffer_for(frame, name, "patches", in->receiver_count);
        rays = buffer_for(frame, name, "rays", (size_t)room.rays);
        vertices = buffer_for(frame, name, "vertices", (size_t)room.corners);
        draws = buffer_for(frame, name, "draws", 2 * (size_t)frame->phone->slot_count);
        const Argument arguments[] = {one(&frame->settings),
                                      many(in->casters, in->caster_count),
                                      one(&in->caster_count),
                                      many(in->receivers, in->receiver_count),
                                      one(&in->receiver_count),
                                      many(in->pairs, 2 * (size_t)in->pair_count),
                                      one(&in->pair_count),
                                      one(&room),
                                      patches,
                                      rays,
                                      buffer_for(frame, name, "bands", (size_t)room.bands),
                                      vertices,
                                      draws,
                                      one(&needed)};
        if (!call(frame->phone, name, arguments, error))
            return false;
        frame->width = (int)fmaxf(needed.width, room.width);
        frame->height = (int)fmaxf(needed.height, room.height);
        frame->bands = (int)needed.bands;
        if (!check_size(frame, error))
            return false;
    } while (!holds(room, needed));

    const void *records[] = {rays.values,    vertices.values, patches.values,
                             patches.values, vertices.values, vertices.values};
    for (PhoneStage stage = 0; stage < STAGE_GLOW; stage++)
        add_draws(frame, stage, draws.values, records[stage]);
    return true;
}

static bool add_lights(PhoneFrame *frame, Inputs *in, float cutoff, GError **error)
{
    const char *name = "phone_lights";
    int room, needed = 0;
    Argument glows;
    Argument draws = buffer_for(frame, name, "draws", 2 * (size_t)frame->phone->glow_slot_count);
    do {
        room = needed;
        glows = buffer_for(frame, name, "glows", room);
        const Argument arguments[] = {many(in->lights, in->light_count),
                                      one(&in->light_count),
                                      many(in->receivers, in->receiver_count),
                                      many(in->colours, in->receiver_count),
                                      one(&in->receiver_count),
                                      one(&cutoff),
                                      one(&room),
                                      glows,
                                      draws,
                                      one(&needed)};
        if (!call(frame->phone, name, arguments, error))
            return false;
    } while (needed > room);
    add_draws(frame, STAGE_GLOW, draws.values, glows.values);
    return true;
}

static void fill_uniforms(PhoneFrame *frame, const PhoneOptions *options, const Camera *camera)
{
    Vec3 colour = options->colour, forward = vec3_scale(camera->frame.z, -1);
    frame->uniforms = (PhoneUniforms){
        .sizes = {frame->width, frame->height, frame->settings.rays / (4 * PHONE_RINGS), 1},
        .colour = {colour.x, colour.y, colour.z},
        .depth = {forward.x, forward.y, forward.z,
                  vec3_dot(forward, vec3_sub(frame->origin, camera->frame.origin))}};
    memcpy(frame->uniforms.fog, options->fog_terms, sizeof options->fog_terms);
    frame->switches[SWITCH_FOG] = options->fog;
    frame->switches[SWITCH_TINT] = !options->fog && vec3_largest(colour) > 0;
    frame->switches[SWITCH_GAMMA] = options->gamma;
    frame->switches[SWITCH_MAX_DISTANCE] = frame->settings.max_distance > 0;
}

PhoneFrame *phone_frame_new(const Phone *phone, const PhoneOptions *options, const View *view,
                            GError **error)
{
    // The blob pass's set-up finds the pairs, and any model that is missing.
    BlobSettings wanted = {.cutoff = FAINTEST,
                           .shadows = !options->no_shadows,
                           .lights = options->lights,
                           .receiver = view->receiver};
    g_autoptr(BlobSet) blobs = blobs_new(view->scene, &phone->family, &wanted, error);
    if (!blobs)
        return NULL;
    const Scene *scene = scene_for_models(view->scene);
    bool is_map = view->receiver != VIEW_CAMERA;
    g_autoptr(PhoneFrame) frame = g_new(PhoneFrame, 1);
    *frame = (PhoneFrame){
        phone,
        .origin = (is_map ? scene->receivers[view->receiver].frame : scene->camera.frame).origin,
        .draws = g_array_new(FALSE, FALSE, sizeof(PhoneDraw)),
        .buffers = g_ptr_array_new_with_free_func(g_free)};

    g_auto(Inputs) inputs;
    read_inputs(scene, frame->origin, &inputs);
    PhoneSettings given = options->settings;
    const Argument arguments[] = {one(&given), one(&inputs.caster_count),
                                  many(inputs.receivers, inputs.receiver_count),
                                  one(&inputs.receiver_count), one(&frame->settings)};
    if (!call(phone, "phone_defaults", arguments, error))
        return NULL;
    cull(view, blobs->pairs, frame, &inputs);
    if ((!options->no_shadows && !add_shadows(frame, &inputs, options->room, error)) ||
        (options->lights && !add_lights(frame, &inputs, options->cutoff, error)))
        return NULL;
    fill_uniforms(frame, options, &scene->camera);
    return g_steal_pointer(&frame);
}

void phone_frame_free(PhoneFrame *frame)
{
    g_free(frame->receivers);
    g_array_unref(frame->draws);
    g_ptr_array_unref(frame->buffers);
    g_free(frame);
}

size_t phone_draw_vertices(const PhoneFrame *frame, const PhoneDraw *draw)
{
    return (size_t)draw->count * MAX(4 * frame->phone->passes[draw->stage].quads, 1);
}

void phone_target_size(const PhoneFrame *frame, PhoneStage stage, int *width, int *height)
{
    bool is_sky = stage <= STAGE_BAND_NODES;
    int tiles_down = (int)frame->settings.rays / 4 / PHONE_TILES_ACROSS + 1;
    *width = frame->width * (is_sky ? PHONE_TILES_ACROSS : 1);
    *height = frame->height * (is_sky ? tiles_down : 1);
}

PhoneUniforms phone_stage_uniforms(const PhoneFrame *frame, PhoneStage stage)
{
    PhoneUniforms uniforms = frame->uniforms;
    uniforms.colour[3] = stage <= STAGE_BAND_NODES;
    return uniforms;
}

Blend phone_stage_blend(const PhoneFrame *frame, PhoneStage stage)
{
    if (frame->switches[SWITCH_FOG] && (stage == STAGE_LAYER || stage == STAGE_BAND))
        return phone_fog_blend;
    const Blend *blend = frame->phone->passes[stage].blend;
    return blend ? *blend : (Blend){BLEND_ONE, BLEND_ZERO};
}
