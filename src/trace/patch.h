// Rows of a view's pixels that show one receiver, and so lie in one plane.
#pragma once

#include "scene/view.h"

// Pixel `first` + i lies at `start` + `step` * i / (1 + `bend` * i): perspective bends the spacing.
typedef struct {
    int first, end; // other surfaces may hide some of the pixels between
    Vec3 start, step;
    double bend;
} CanvasRow;

// Its pixel (x, y) is the view's (`region.left` + x, `region.top` + y * `row_stride`).
// An image of bits over it has `row_words` words in a row, with room for one pixel more.
typedef struct {
    const View *view;
    int receiver;
    Frame frame; // the receiver's
    ViewRegion region;
    int row_stride;
    int width, height, row_words;
    CanvasRow *rows;
} Canvas;

Canvas canvas_new(const View *view, int receiver, ViewRegion region, int row_stride);
void canvas_clear(Canvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_clear)

// Whether the pixel shows the receiver.
bool canvas_shows(const Canvas *canvas, int x, int y);

// As view_project, in the canvas's own pixels.
Vec3 canvas_project(const Canvas *canvas, Vec3 point);

static inline Vec3 canvas_position(const CanvasRow *row, int x)
{
    return vec3_along(row->start, row->step, (x - row->first) / (1 + row->bend * (x - row->first)));
}
