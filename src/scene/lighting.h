// The part of a colour image that stands in for a game's own rendering. It is the same in a traced
// image and a shaded one, so they differ only in how receivers are darkened and lit.
#pragma once

#include "image/image.h"
#include "scene/view.h"

// The opaque pass, as linear RGB. A receiver is its colour times the ambient. A caster has a plain
// shading that shows its form and, if `lit`, takes the lights without shadows.
Image *lighting_opaque(const View *view, bool lit);

// Adds the glow of the lights' own shapes, where the camera sees them.
void lighting_add_lamps(const View *view, Image *image);

static inline Vec3 colour_at(const Image *image, int x, int y)
{
    const float *pixel = image_pixel(image, x, y);
    return vec3(pixel[0], pixel[1], pixel[2]);
}

static inline void colour_set(Image *image, int x, int y, Vec3 colour)
{
    float *pixel = image_pixel(image, x, y);
    pixel[0] = colour.x;
    pixel[1] = colour.y;
    pixel[2] = colour.z;
}

static inline void colour_cover(Image *image, int x, int y, Vec3 colour, double alpha)
{
    colour_set(image, x, y,
               vec3_along(vec3_scale(colour, alpha), colour_at(image, x, y), 1 - alpha));
}
