// Perfect pipelining as a timed Petri net. Each operation is a transition, and each arc a place
// that starts with `distance` tokens and holds a new token back for `latency` cycles. A transition
// fires as soon as it can, at most once a cycle. A marking decides all that follows it, so the
// first one that repeats closes the pattern.
#pragma once

#include "sim/modulo/graph/graph.h"

enum { PETRI_MOST_CYCLES = 2000, PETRI_MOST_TOKENS = 2 * 1000 * 1000 };

typedef struct {
    // For each operation, the cycle in which each of its iterations starts.
    const IntList *starts;
    // The markings as cycles `first` and `first + cycles` begin are the first two that are equal.
    int first;
    int cycles;
    // How often every operation starts in between.
    int iterations;
} PetriRun;

// Whether the arcs tie every operation to every other. Otherwise some could run ahead for ever, and
// no marking need repeat.
bool petri_is_bounded(Arena *arena, const ModuloGraph *graph);
// Makes it so, with arcs of distance `window` from an iteration's last operations to its first.
void petri_add_window(Arena *arena, ModuloGraph *graph, int window);

// The graph must be bounded. Returns false if no marking repeats within the limits.
bool petri_run(Arena *arena, const ModuloGraph *graph, PetriRun *run);

// How many iterations of `op` start before `cycle`, which must not be past the run's end.
int petri_started(const PetriRun *run, int op, int cycle);
// An arc's tokens as `cycle` begins, oldest first, each as the cycles that it must still wait.
IntList petri_tokens(Arena *arena, const PetriRun *run, const ModuloArc *arc, int cycle);
// When the pattern, repeated for ever in both directions, starts this iteration of `op`.
int64_t petri_steady_start(const PetriRun *run, int op, int64_t iteration);
