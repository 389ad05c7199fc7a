// The phone frame's programs. Each is a Pass and two routines, from which its shaders are written
// and its CPU reference is run. docs/phone.md explains the frame.
#pragma once

#include "formula/pool.h"
#include "phone/library.h"
#include "runtime/pass.h"

// The order in which a frame is drawn.
typedef enum {
    STAGE_SKY,
    STAGE_BAND_NODES, // the band programs again, drawn into the sky
    STAGE_GATHER,
    STAGE_FILL,
    STAGE_LAYER,
    STAGE_BAND,
    STAGE_GLOW,
    STAGE_COUNT,
} PhoneStage;

extern const char *const phone_stage_names[STAGE_COUNT];

// The numbers of rays that there is a gather program for, then 0.
extern const int phone_ray_counts[];

// As in fits/runtime/phone_common.formula.
enum { PHONE_RINGS = 4, PHONE_TILES_ACROSS = 8 };

// The block that all the programs share. Their Pass says what each member means.
typedef struct {
    float view_projection[16], sizes[4], colour[4], depth[4], fog[4];
} PhoneUniforms;

// The sum of `count` reads of the pass's texture, from the place `first` on in a grid.
typedef struct {
    int first, count;
} PhoneTaps;

enum { PHONE_MAX_TAPS = 9 };

// The routines' parameters are filled by what they are:
//   a record                  the instance, or in the pixel stage, what the vertex stage gave
//   sizes, colour, depth, fog that uniform
//   projected                 the record's position times the view-projection matrix
//   quad, u, v                the corner
//   a bool                    a PhoneSwitch
//   any other vec4            the next of `taps`
// What the vertex stage gives starts with its position in clip space.
typedef struct {
    const char *name; // of its files, after the prefix: "phone_band_box"
    PhoneStage stage;
    const Pass *pass;
    int slot;           // in the frame's draws, or the lights'
    int rays;           // the only number of them that it serves, or 0
    const Model *model; // or NULL
    const Routine *vertex, *pixel;

    // The grid's first place and its strides are the passed members `place` and `stride`.
    PhoneTaps taps[PHONE_MAX_TAPS];
    int columns;
} PhoneProgram;

// What a game chooses with a define.
typedef enum {
    SWITCH_FOG,
    SWITCH_TINT,
    SWITCH_GAMMA,
    SWITCH_MAX_DISTANCE,
    SWITCH_COUNT
} PhoneSwitchId;

typedef struct {
    const char *parameter, *macro, *meaning;
} PhoneSwitch;

extern const PhoneSwitch phone_switches[SWITCH_COUNT];

// With fog, the layer and the bands blend on the frame by this.
extern const Blend phone_fog_blend;

// Threads can share it.
typedef struct {
    Family family;
    Library *library;
    MachinePool *machines; // for its routines
    Pass passes[STAGE_COUNT];
    PhoneProgram *programs; // by stage
    int program_count, slot_count, glow_slot_count;
    Record records[STAGE_COUNT];
} Phone;

// The family's models must outlive the result.
Phone *phone_new(const Family *family);
void phone_free(Phone *phone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phone, phone_free)

static inline bool phone_program_draws(const PhoneProgram *program, PhoneStage stage)
{
    return program->stage == (stage == STAGE_BAND_NODES ? STAGE_BAND : stage);
}

// The switch that a parameter stands for, or -1.
int phone_switch_of(const Variable *parameter);
// Where in PhoneUniforms a parameter's floats start, or -1.
int phone_uniform_of(const Variable *parameter);
// The first slot of the member with this name, at any depth of a record; or -1.
int phone_member_of(const Type *record, const char *name);
// Whether a float that a program passes to its pixels is mediump.
bool phone_passes_half(const PhoneProgram *program, int slot);
