// Proofs by counting that an II is impossible. People can check them by hand, and they settle cases
// on which a SAT solver takes exponential time.
#pragma once

#include "sim/modulo/schedule/bounds.h"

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

// Two resources have no cell to spare, so the slots of their bookings add up to the same. But `ops`
// book them equally often, and in all book the second `lag` cycles later, which II does not divide.
typedef struct {
    int first;
    int second;
    int lag;
    IntList ops;
} Mismatch;

bool modulo_find_mismatch(Arena *arena, const ModuloGraph *graph, const IiBounds *bounds, int ii,
                          Mismatch *mismatch);
