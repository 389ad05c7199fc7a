// The colours in which errors are shown, the same in pictures and in the report.
#pragma once

#include <stdint.h>

// sRGB, as 0xRRGGBB.
typedef uint32_t Colour;

enum {
    COLOUR_LEFT_OUT = 0x86a38f,  // not compared: a green that no shadow or error can be taken for
    COLOUR_NOT_FINITE = 0xff00ff // NaN or infinity
};

// For an error in visibility as a share of the scale's end: from blue at -1 (too dark) through
// white to red at 1 (too light). Beyond the ends it stays as it is there.
Colour palette_error(float share);

// The least of 0.001, 0.002, 0.005, 0.01... that is at least `magnitude`.
double palette_round_range(double magnitude);
