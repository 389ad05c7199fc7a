// Images in memory: linear float samples, interleaved, with the top row first.
#pragma once

#include "base/error.h"

// Channels are grey (1), grey and alpha (2), RGB (3) or RGBA (4). Alpha is not premultiplied.
// An AO image's first channel is visibility; alpha 0 marks pixels that show no receiving surface.
typedef struct {
    int width, height, channels;
    float *samples;
} Image;

enum { IMAGE_MAX_SIDE = 16384 };

// All zeros.
Image *image_new(int width, int height, int channels);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

static inline float *image_pixel(const Image *image, int x, int y)
{
    return image->samples + ((size_t)y * image->width + x) * image->channels;
}
