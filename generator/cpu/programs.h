// Random CPU programs in which every result is used.
#pragma once

#include "base/numbers/random.h"
#include "base/text/buffer.h"

typedef struct {
    int loads;
    int operations;
    bool divides;
    // It ends with the pointer's step and a branch back, followed by this many delay slots.
    bool is_loop;
    int delay_slots;
} ProgramShape;

// Returns the assembly, or NULL if this draw left a value unused.
const char *program_draw(Arena *arena, Random *random, const ProgramShape *shape);
