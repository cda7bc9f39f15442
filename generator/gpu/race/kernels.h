// Random CUDA kernels in which threads pass values through shared memory, with faults planted.
#pragma once

#include "base/memory/arena.h"
#include "base/numbers/random.h"

typedef struct {
    // The steps in which a thread reads another's element, and those in which it keeps to its own.
    int exchanges;
    int local_steps;
    // It ends with a tree reduction, perhaps with its barrier inside the `if`.
    bool has_reduction;
    bool has_misplaced_barrier;
    // It ends by adding to elements that other threads add to, with no atomic.
    bool has_total;
    // The needed barriers that are left out.
    int missing;
    // In a block; a power of two.
    int threads;
} RaceShape;

enum { RACE_MOST_EXCHANGES = 4, RACE_TOTALS = 4 };

// It reads `in` and writes `out` or `total`. NULL if it needs fewer barriers than are to be
// missing.
const char *racy_kernel_draw(Arena *arena, Random *random, RaceShape shape);
