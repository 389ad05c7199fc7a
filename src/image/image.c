#include "image/image.h"

#include <math.h>

Image *image_new(int width, int height, int channels)
{
    size_t count = (size_t)width * height * channels;
    Image *image = g_new(Image, 1);
    *image = (Image){width, height, channels, g_new0(float, count)};
    return image;
}

void image_free(Image *image)
{
    if (image)
        g_free(image->samples);
    g_free(image);
}

float srgb_from_linear(float linear)
{
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

float srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}
