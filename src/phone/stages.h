// A program's two shader stages on the CPU: its routines, with their parameters filled as its
// entry points fill them.
#pragma once

#include "image/image.h"
#include "phone/frame.h"

// Runs the vertex stage on `count` of a draw's records from `first` on. Gives what it passes on for
// each corner of each, which the caller frees.
float *stages_run_vertices(const PhoneFrame *frame, const PhoneDraw *draw, const View *view,
                           int first, int count);

enum { STAGES_MAX_PIXELS = 4 * LANES };

// One thread's pixel stage.
typedef struct {
    const PhoneFrame *frame;
    const PhoneDraw *draw;
    const Image *texture; // what the pass reads, or NULL
    Precision precision;
    int size;      // the floats that are passed for one pixel
    float *passed; // room for STAGES_MAX_PIXELS times that
    float texels[PHONE_MAX_TAPS][STAGES_MAX_PIXELS][4];
    float colours[STAGES_MAX_PIXELS][4];
} PixelStage;

PixelStage *pixel_stage_new(const PhoneFrame *frame, const PhoneDraw *draw, const Image *texture,
                            Precision precision);
void pixel_stage_free(PixelStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PixelStage, pixel_stage_free)

// From the first `count` pixels of `passed` to their `colours`.
void pixel_stage_run(PixelStage *stage, int count);
