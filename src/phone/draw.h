// The phone frame's CPU reference. It draws what a GPU would: the same triangles, through the same
// routines, into 8-bit targets. It never calls the tracer.
#pragma once

#include "image/image.h"
#include "phone/frame.h"

// Draws on the grey or RGB of `image`, a frame of the `view` that `frame` was made for. Pixel
// stages run in `precision`. The result is the same on any number of threads.
//
// `overdraw`, unless it is NULL, gets a number for each draw: how often its pixel shader ran, over
// the pixels that show a receiver; or for a draw into a texture, over the pixels of 1920 x 1080.
void phone_draw(const PhoneFrame *frame, Precision precision, const View *view, Image *image,
                double *overdraw);

// What that would leave of a white map, at pixels centred on these points of its receiver. It draws
// only the nodes that they depend on, on the calling thread. The frame must have shadows.
void phone_draw_points(const PhoneFrame *frame, Precision precision, const View *view,
                       const Vec3 *points, int count, float *visibility);

#define PHONE_SCREEN_PIXELS (1920.0 * 1080.0)
