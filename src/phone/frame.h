// A scene as a phone frame: the CPU's work done, and its draw calls listed.
#pragma once

#include "phone/programs.h"
#include "scene/view.h"

// As phone_settings in fits/runtime/phone_patches.formula: a 0 takes the default.
typedef struct {
    float cell, nodes, rays, band, max_distance;
} PhoneSettings;

// As phone_room there.
typedef struct {
    float width, height, rays, bands, corners;
} PhoneRoom;

// What a game would choose, beyond those. All 0 gives plain shadows.
typedef struct {
    PhoneSettings settings;
    bool no_shadows, lights;
    double cutoff; // of lights
    bool gamma, fog;
    Vec3 colour;        // the shadows' tint, or with `fog`, the fog's
    float fog_terms[4]; // the shaders' `fog`
    PhoneRoom room; // what it has from earlier frames; with too little, the CPU's work is repeated
} PhoneOptions;

typedef struct {
    const PhoneProgram *program;
    PhoneStage stage;
    const float *records; // positions are from the frame's `origin`
    int count;
} PhoneDraw;

typedef struct {
    const Phone *phone;
    PhoneSettings settings; // with the defaults filled in
    int width, height;      // of the layer
    int bands;
    Vec3 origin;    // the camera's place, or a map's middle
    int *receivers; // the scene's index for each of the records'
    size_t pixels;  // of the view, that show a receiver

    PhoneUniforms uniforms; // but for the view-projection matrix
    bool switches[SWITCH_COUNT];
    GArray *draws; // of PhoneDraw, in order; none is empty
    GPtrArray *buffers;
} PhoneFrame;

// The frame for a view: the receivers that it shows, each with the nodes that it would have
// among them all. It fails on a mesh with no proxy, or if the family lacks a model.
PhoneFrame *phone_frame_new(const Phone *phone, const PhoneOptions *options, const View *view,
                            GError **error);
void phone_frame_free(PhoneFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PhoneFrame, phone_frame_free)

static inline const PhoneDraw *phone_frame_draw(const PhoneFrame *frame, guint index)
{
    return &g_array_index(frame->draws, PhoneDraw, index);
}

// How many times a draw runs its vertex shader.
size_t phone_draw_vertices(const PhoneFrame *frame, const PhoneDraw *draw);

// The size of what a stage draws into, unless that is the frame.
void phone_target_size(const PhoneFrame *frame, PhoneStage stage, int *width, int *height);

// The uniforms while a stage is drawn.
PhoneUniforms phone_stage_uniforms(const PhoneFrame *frame, PhoneStage stage);

// How it blends, which on the frame depends on fog.
Blend phone_stage_blend(const PhoneFrame *frame, PhoneStage stage);
