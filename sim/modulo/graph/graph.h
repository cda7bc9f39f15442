// A loop as a modulo scheduler sees it: operations that book a machine, and arcs between them.
#pragma once

#include "sim/modulo/graph/machine.h"

enum {
    // Longest paths between all pairs take cubic time.
    MODULO_MOST_OPERATIONS = 250,
    MODULO_MOST_ARCS = 5000,
    MODULO_MOST_DISTANCE = 100,
    NO_OPERATION = -1,
};

typedef enum {
    MODULO_FLOW,
    MODULO_ANTI,
    MODULO_OUTPUT,
    MODULO_MEMORY,
    MODULO_CONTROL,
    // It bounds the iterations in flight, for kernel recognition.
    MODULO_WINDOW,
} ModuloArcType;

extern const char *const MODULO_ARC_NAMES[];

typedef struct {
    const char *name;
    // What it does, such as `f1 = x[i]`; "" if the problem does not say.
    const char *text;
    int latency;
    Reservation uses;
    // The outermost `if` that it stands in, from 1, or 0; and the operation that decides that `if`.
    int conditional;
    bool is_else;
    int condition;
} ModuloOp;

// It needs t(to) + II * distance >= t(from) + latency.
typedef struct {
    int from;
    int to;
    int distance;
    int latency;
    ModuloArcType type;
    Place place;
} ModuloArc;

typedef struct {
    Vliw machine;
    LIST(ModuloOp) ops;
    LIST(ModuloArc) arcs;
} ModuloGraph;

static inline const char *modulo_name(const ModuloGraph *graph, int op) {
    return graph->ops.items[op].name;
}

// How many cycles after `from` the arc makes `to` start, at least, within one iteration.
static inline int64_t modulo_arc_delay(const ModuloArc *arc, int ii) {
    return arc->latency - (int64_t)ii * arc->distance;
}

// In any letter case; NO_OPERATION if there is none.
int modulo_find_op(const ModuloGraph *graph, const char *name);
// `a`, `b`, ..., `z`, `aa`, ...
const char *modulo_letter_name(Arena *arena, int index);
// The operations' names, parted by commas.
const char *modulo_op_names(Arena *arena, const ModuloGraph *graph, IntList ops);
// `a -> b -> a`, from a cycle's arcs.
const char *modulo_cycle_text(Arena *arena, const ModuloGraph *graph, IntList arcs);

// The operations in an order in which every arc of distance 0 leads forward. If there is none the
// list is short, and `cycle`, unless it is NULL, gets the arcs of a cycle of distance 0.
IntList modulo_order(Arena *arena, const ModuloGraph *graph, IntList *cycle);

// Far enough from the limit that two can be added.
#define NO_PATH (INT64_MIN / 4)

// At [from * count + to], the least that t(to) - t(from) can be at this II, or NO_PATH. The II must
// not be below RecMII.
int64_t *modulo_least_gaps(Arena *arena, const ModuloGraph *graph, int ii);
// For each operation, the first operation of its strongly connected component.
int *modulo_components(Arena *arena, const ModuloGraph *graph);

// Follows `reached_by`, each operation's incoming arc, back from `op` to a cycle. Returns its arcs
// in order, from its first operation.
IntList modulo_trace_cycle(Arena *arena, const ModuloGraph *graph, const int *reached_by, int op);
