// The least II. From the bound upwards, each II gets the heuristic, and if that fails, a proof by
// counting or the exact search. None is skipped: with reservation tables, an II can be possible
// though the next one is not.
#pragma once

#include "generator/modulo/search/crowding.h"
#include "generator/modulo/search/exact.h"
#include "generator/modulo/search/iterative.h"
#include "sim/modulo/schedule/bounds.h"

typedef struct {
    int ii;
    SearchOutcome outcome;
    // Either proves the II impossible, if it has operations.
    Crowd crowd;
    Mismatch mismatch;
} IiVerdict;

typedef struct {
    IiBounds bounds;
    // From the bound to the schedule's II.
    LIST(IiVerdict) verdicts;
    // It starts at 0.
    ModuloSchedule schedule;
    // Every lower II is impossible.
    bool is_proved;
    // The heuristic found the schedule without the exact search.
    bool is_heuristic;
} LeastIi;

// `conflicts` is the exact search's budget at one II.
LeastIi modulo_least_ii(Arena *arena, const ModuloGraph *graph, int conflicts);

// The heuristic's schedule at the first II, from `ii` on, at which it finds one. It starts at 0.
ModuloSchedule modulo_heuristic_from(Arena *arena, const ModuloGraph *graph, int ii);
// One operation after another, with an II that leaves nothing in flight.
ModuloSchedule modulo_serial_schedule(Arena *arena, const ModuloGraph *graph);
