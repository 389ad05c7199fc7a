// The drawing half of the blob pass's CPU reference. As on a GPU, the vertex stage runs at a quad's
// corners, its results are interpolated, and the pixel stage's tint multiplies the frame.
#pragma once

#include "image/image.h"
#include "runtime/blobs.h"
#include "scene/view.h"

// The pixels that show a receiver, and the pixel shader's runs on them.
typedef struct {
    size_t pixels, runs;
} Coverage;

static inline double coverage_overdraw(Coverage coverage)
{
    return coverage.pixels ? (double)coverage.runs / coverage.pixels : 0;
}

// Multiplies the grey or RGB of `image`, a frame of `view`, by every blob. Models run in
// `precision`, and the rest in float. The result is the same on any number of threads.
Coverage raster_draw(const BlobSet *blobs, Precision precision, const View *view, Image *image);
