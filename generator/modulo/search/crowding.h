// A proof by counting that an II is impossible. People can check it by hand, and it settles the
// pigeonhole cases on which a SAT solver takes exponential time.
#pragma once

#include "sim/modulo/graph/graph.h"

// The recurrences hold `bookings` uses of `resource`, by `ops`, within `cycles` of the start of
// `anchor`, and that is more than fit.
typedef struct {
    int anchor;
    int resource;
    Range cycles;
    int bookings;
    IntList ops;
} Crowd;

// `gaps` comes from modulo_least_gaps. Finding none proves nothing.
bool modulo_find_crowd(Arena *arena, const ModuloGraph *graph, const int64_t *gaps, int ii,
                       Crowd *crowd);
