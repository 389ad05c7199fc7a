// Rows of a view's pixels that show one receiver, and so lie in one plane.
#pragma once

#include "scene/view.h"

// Pixel `first` + i lies at `start` + `step` * i / (1 + `bend` * i): perspective bends the spacing.
typedef struct {
    int first, end; // other surfaces may hide some of the pixels between
    Vec3 start, step;
    double bend;
} PatchRow;

// Its pixel (x, y) is the view's (`region.left` + x, `region.top` + y * `row_stride`).
// An image of bits over it has `row_words` words in a row, with room for one pixel more.
typedef struct {
    const View *view;
    int receiver;
    Frame frame; // the receiver's
    ViewRegion region;
    int row_stride;
    int width, height, row_words;
    PatchRow *rows;
} Patch;

Patch patch_new(const View *view, int receiver, ViewRegion region, int row_stride);
void patch_clear(Patch *patch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Patch, patch_clear)

// Whether the pixel shows the receiver.
bool patch_shows(const Patch *patch, int x, int y);

// As view_project, in the patch's own pixels.
Vec3 patch_project(const Patch *patch, Vec3 point);

static inline Vec3 patch_position(const PatchRow *row, int x)
{
    return vec3_along(row->start, row->step, (x - row->first) / (1 + row->bend * (x - row->first)));
}
