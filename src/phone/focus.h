// The part of a frame that a few points of a map depend on.
#pragma once

#include "phone/frame.h"

typedef struct {
    Vec3 *pixels;    // each point's column and row, which need not be whole, as x and y
    int (*nodes)[2]; // texels of the layer, each listed once
    int node_count;
} Focus;

// `view` is the map that `frame` was made for, with shadows. The points are on its receiver.
Focus focus_new(const PhoneFrame *frame, const View *view, const Vec3 *points, int count);
void focus_clear(Focus *focus);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Focus, focus_clear)
