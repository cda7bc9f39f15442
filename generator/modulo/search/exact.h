// Whether any schedule exists at one II, decided by the SAT solver CaDiCaL.
#pragma once

#include "sim/modulo/schedule/schedule.h"

typedef enum { SEARCH_FOUND, SEARCH_IMPOSSIBLE, SEARCH_UNDECIDED } SearchOutcome;

// It gives up after `conflicts` conflicts, or if the formula would be too large. The II must not be
// below RecMII. A schedule that it finds starts at 0 and is as early as its slots allow.
SearchOutcome modulo_search(Arena *arena, const ModuloGraph *graph, int ii, int conflicts,
                            ModuloSchedule *schedule);

// Operations and resources that leave no schedule, even if nothing else books anything.
typedef struct {
    IntList ops;
    IntList resources;
} Clash;

// For an II that is impossible. Within the budget, none of its members can be left out.
Clash modulo_find_clash(Arena *arena, const ModuloGraph *graph, int ii, int conflicts);
