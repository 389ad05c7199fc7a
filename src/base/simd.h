// One binary for every processor.
#pragma once

// Compiles a function once for each vector width; the loader picks the widest that can run.
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
