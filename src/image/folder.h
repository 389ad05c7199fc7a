// The images under a folder, to be paired with another folder's by name.
#pragma once

#include "base/error.h"

// Paths within the two folders. Either is NULL if the other has no partner.
typedef struct {
    char *a, *b;
} ImagePair;

// Every image under `a` and `b`, as an array of ImagePair sorted by name. A file with no partner of
// its whole name takes one that differs only in extension, so shot.png meets shot.exr.
GArray *folder_pair_images(const char *a, const char *b, GError **error);
