// An answer's code, in either dialect, tied to the arrays and scalars of its problem.
#pragma once

#include "sim/loop/problem.h"
#include "sim/parse/assembly.h"

// A Python statement does the work of several instructions. It is run and timed as those.
extern const Code CODE_NOT_ONE_OPERATION;
// A loop that ends with `beq` is run as if it ended with `bne`.
extern const Code CODE_BEQ_AS_BNE;

typedef struct {
    const LoopProblem *problem;
    const Source *source;
    Program *program;
    // The registers that hold something at the start; NO_REGISTER where the code never names one.
    int scalars[MOST_SCALARS];
    int pointers[MOST_ARRAYS];
    // N in Python; in assembly, the pointer at the first array's element N.
    int size;
    int zero;
    // Python's loops have theirs written out as nops.
    int delay_slots;
    // The arrays as the answer calls them.
    const char *array_names[MOST_ARRAYS];
} Routine;

// Whether the text is Python rather than assembly.
bool routine_is_python(const Source *source);

// NULL, after findings, if the code cannot be run. It may add findings and still succeed.
Routine *routine_parse(Findings *findings, const LoopProblem *problem, const Source *source);

// The float registers that it reads.
int routine_float_registers(Arena *arena, const Routine *routine);
