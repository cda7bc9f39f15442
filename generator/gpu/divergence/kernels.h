// Random CUDA kernels whose threads go different ways.
#pragma once

#include "base/memory/arena.h"
#include "base/numbers/random.h"

typedef struct {
    int ifs;
    // Their trip counts differ between threads.
    int loops;
    // How deep they may stand inside one another.
    int nesting;
    // In the whole launch, which bounds the numbers in conditions.
    int threads;
    bool has_blocks;
} BranchShape;

const char *branching_kernel_draw(Arena *arena, Random *random, BranchShape shape);
