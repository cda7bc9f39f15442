// The two lower bounds on the initiation interval, each with what sets it.
#pragma once

#include "sim/modulo/graph/graph.h"

typedef struct {
    int res_mii;
    // The first resource that needs that many cycles, and every resource's uses in an iteration.
    int resource;
    const int *uses;
    // 0 if no cycle has any latency.
    int rec_mii;
    // The arcs of a cycle that needs that many cycles, and their sums.
    IntList cycle;
    int cycle_latency;
    int cycle_distance;
    // The larger of the two, and at least 1.
    int mii;
} IiBounds;

// The graph must have no cycle of distance 0.
IiBounds modulo_bounds(Arena *arena, const ModuloGraph *graph);

// The cycles that one resource needs for one iteration.
int modulo_resource_bound(const ModuloGraph *graph, const IiBounds *bounds, int resource);

static inline int ceil_div(int a, int b) {
    return (int)-floor_div(-(int64_t)a, b);
}
