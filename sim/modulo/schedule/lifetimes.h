// How long a schedule keeps each value, and the registers that follow from that.
#pragma once

#include "sim/modulo/schedule/schedule.h"

// A value lives from its operation's start up to, but not including, the start of its last reader.
typedef struct {
    int op;
    int born;
    int length;
    // The iterations whose values live at once, and that rounded up to a divisor of the unroll
    // factor, so that the unrolled kernel ends where it began.
    int copies;
    int registers;
} Lifetime;

typedef struct {
    // One for each operation that a flow arc leaves.
    LIST(Lifetime) values;
    // For modulo variable expansion.
    int unroll;
    int registers;
    // The most values that live in one cycle of the steady state.
    int max_live;
} Lifetimes;

// The schedule must place every operation.
Lifetimes modulo_lifetimes(Arena *arena, const ModuloGraph *graph, const ModuloSchedule *schedule);
// Works out the rest again, after the values' lengths were changed.
void modulo_count_registers(Lifetimes *lifetimes, int ii);
// The registers that the values take in a kernel unrolled so many times.
int modulo_registers_at(const Lifetimes *lifetimes, int unroll);
