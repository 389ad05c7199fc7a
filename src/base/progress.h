// How long work tells the command line how far it has come.
#pragma once

#include <stddef.h>

typedef struct Progress Progress;
struct Progress {
    // May be called from any thread, and often.
    void (*report)(Progress *self, size_t done, size_t total);
};

// `progress` may be NULL.
static inline void progress_report(Progress *progress, size_t done, size_t total)
{
    if (progress)
        progress->report(progress, done, total);
}
