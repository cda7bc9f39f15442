// Random CUDA kernels whose statements read again what an earlier one has read or written.
#pragma once

#include "base/memory/arena.h"
#include "base/numbers/random.h"

typedef struct {
    int statements;
    // In each statement.
    int operations;
    // Over the whole kernel: the arrays that are only read, and the reads of an element that an
    // earlier statement has. The other operands are numbers.
    int inputs;
    int reuses;
} KernelShape;

enum { KERNEL_MOST_STATEMENTS = 5, KERNEL_MOST_OPERATIONS = 6, KERNEL_MOST_INPUTS = 8 };

// NULL if this try came to nothing.
const char *arithmetic_kernel_draw(Arena *arena, Random *random, KernelShape shape);
