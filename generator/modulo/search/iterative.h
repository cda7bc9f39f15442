// Rau's iterative modulo scheduling: a list scheduler that may take back what it has placed.
#pragma once

#include "sim/modulo/schedule/schedule.h"

// The placements that one try may make, for each operation.
enum { PLACEMENTS_PER_OPERATION = 6 };

typedef struct {
    int op;
    // What its placed predecessors allow, and where it went.
    int earliest;
    int cycle;
    // No slot had room, so it took one from others.
    bool is_forced;
    IntList evicted;
} Placement;

typedef struct {
    ModuloSchedule schedule;
    bool succeeded;
    // The priorities: how long the iteration must go on after each operation starts.
    const int *heights;
    LIST(Placement) log;
} IterativeTry;

// The II must not be below RecMII.
IterativeTry modulo_iterate(Arena *arena, const ModuloGraph *graph, int ii);
