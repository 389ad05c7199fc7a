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

static inline bool image_has_alpha(const Image *image)
{
    return image->channels % 2 == 0;
}

// 1 or 3: the channels before alpha.
static inline int image_colours(const Image *image)
{
    return image->channels - image_has_alpha(image);
}

// False where alpha is 0.
static inline bool image_shows(const Image *image, int x, int y)
{
    return !image_has_alpha(image) || image_pixel(image, x, y)[image->channels - 1] != 0;
}

static inline bool image_same_size(const Image *a, const Image *b)
{
    return a->width == b->width && a->height == b->height;
}

// A block of pixels: its top left corner and its size.
typedef struct {
    int x, y, width, height;
} ImageRegion;

static inline bool image_region_holds(ImageRegion region, int x, int y)
{
    return x >= region.x && x - region.x < region.width && y >= region.y &&
           y - region.y < region.height;
}

// The sRGB transfer function (IEC 61966-2-1), each way.
float srgb_from_linear(float linear);
float srgb_to_linear(float encoded);
