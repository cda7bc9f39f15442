// From a modulo schedule to bundles that run, in the three ways of keeping a value that outlives
// II.
#pragma once

#include "sim/modulo/problems.h"

typedef enum {
    // Unroll the kernel, and give each copy of a value a register.
    CODE_BY_EXPANSION,
    // Copy the value on before the next iteration overwrites it.
    CODE_BY_MOVES,
    // Rotating registers rename it, and stage predicates stand for the prologue and the epilogue.
    CODE_BY_ROTATION,
    CODE_STYLES,
} CodeStyle;

typedef struct {
    // NULL if it would be too long.
    const char *text;
    // Above the schedule's, if that has no room for the moves.
    int ii;
    int stages;
    int unroll;
    int moves;
    int registers;
    // It works for so many iterations or more.
    int min_iterations;
} EmittedCode;

// The problem must have a kernel and the class `int`, and the schedule must start at 0.
EmittedCode modulo_emit(Arena *arena, const ModuloProblem *problem, const ModuloSchedule *schedule,
                        CodeStyle style);
