// One primitive of a proxy, and the numbers that a solver may change in it.
#pragma once

#include "proxy/cloud.h"

#define PART_LEAST_EXTENT 0.004

// How a part may turn. Each step makes it dearer to shade.
typedef enum {
    TURN_NONE,    // square to the prop: aligned with the floor, and with walls along its sides
    TURN_HEADING, // about Y: still aligned with the floor
    TURN_ANY,
} Turn;

typedef struct {
    Shape shape;
    Frame frame;
    Turn turn;
} Part;

enum { LAYOUT_MAX_PARTS = 16, PART_MAX_NUMBERS = 9 };

typedef struct {
    Part parts[LAYOUT_MAX_PARTS];
    int count;
    // Once it is refined:
    double error;                 // against the survey
    double ops[LAYOUT_MAX_PARTS]; // of each part, as shader_run gives them
} Layout;

// A part of about the bulk of `box`. A round one has its axis along `axis` (0, 1 or 2) of the box.
Part part_from_box(OrientedBox box, ShapeKind kind, int axis, Turn turn);

// A box of about the bulk of the part.
OrientedBox part_box(const Part *part);

enum { PART_HEIGHT = 1 }; // which of the numbers is the height of its lowest point

// Fills in the part's place, size and turn as numbers, and returns how many there are.
int part_numbers(const Part *part, double *numbers);

// `start`, changed to those numbers. No part of it comes below the height `floor`.
Part part_with_numbers(const Part *start, const double *numbers, double floor);
