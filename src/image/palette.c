#include "image/palette.h"

#include <math.h>

Colour palette_error(float share)
{
    // Lightness falls evenly to each side, and blue against red survives colour blindness.
    static const Colour stops[] = {0x0b2f6b, 0x2f78c4, 0x9cc6e8, 0xfafafa,
                                   0xf5b896, 0xd8553a, 0x701018};
    if (!isfinite(share))
        return COLOUR_NOT_FINITE;
    float place = 3 + 3 * fmaxf(-1, fminf(share, 1));
    int below = (int)fminf(place, 5);
    Colour colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float from = stops[below] >> shift & 0xff, to = stops[below + 1] >> shift & 0xff;
        colour |= (Colour)lroundf(from + (to - from) * (place - below)) << shift;
    }
    return colour;
}

double palette_round_range(double magnitude)
{
    if (!isfinite(magnitude))
        return 1;
    static const double steps[] = {1, 2, 5};
    for (int i = 0;; i++) {
        int decade = i / 3 - 3;
        double range = steps[i % 3] * pow(10, decade);
        if (range >= magnitude * (1 - 1e-6)) // a float's 0.1 is still 0.1
            return range;
    }
}
