#include "sim/modulo/schedule/bounds.h"

int modulo_resource_bound(const ModuloGraph *graph, const IiBounds *bounds, int resource) {
    return ceil_div(bounds->uses[resource], graph->machine.resources.items[resource].count);
}

static void bound_by_resources(Arena *arena, const ModuloGraph *graph, IiBounds *bounds) {
    int *uses = NEW_ARRAY(arena, int, graph->machine.resources.count);
    EACH(op, graph->ops)
        EACH(use, op->uses)
            uses[use->resource]++;
    bounds->uses = uses;
    for (int resource = 0; resource < graph->machine.resources.count; resource++) {
        if (modulo_resource_bound(graph, bounds, resource) > bounds->res_mii) {
            bounds->res_mii = modulo_resource_bound(graph, bounds, resource);
            bounds->resource = resource;
        }
    }
}

// Bellman and Ford's method: start times that still move after as many rounds as there are
// operations are pushed by a cycle that needs more than `ii`. Returns its arcs, or none.
static IntList find_longer_cycle(Arena *arena, const ModuloGraph *graph, int ii) {
    int64_t *start = NEW_ARRAY(arena, int64_t, graph->ops.count);
    int *reached_by = NEW_ARRAY(arena, int, graph->ops.count);
    int moved = NO_OPERATION;
    for (int round = 0; round <= graph->ops.count; round++) {
        moved = NO_OPERATION;
        EACH(arc, graph->arcs) {
            if (start[arc->from] + modulo_arc_delay(arc, ii) > start[arc->to]) {
                start[arc->to] = start[arc->from] + modulo_arc_delay(arc, ii);
                reached_by[arc->to] = (int)(arc - graph->arcs.items);
                moved = arc->to;
            }
        }
        if (moved == NO_OPERATION)
            return (IntList){0};
    }
    return modulo_trace_cycle(arena, graph, reached_by, moved);
}

// A binary search, so that no cycles are listed: there can be exponentially many.
static void bound_by_recurrences(Arena *arena, const ModuloGraph *graph, IiBounds *bounds) {
    int enough = 0;
    EACH(arc, graph->arcs)
        enough += int_max(0, arc->latency);
    while (bounds->rec_mii < enough) {
        const int ii = bounds->rec_mii + (enough - bounds->rec_mii) / 2;
        const IntList cycle = find_longer_cycle(arena, graph, ii);
        if (cycle.count) {
            bounds->rec_mii = ii + 1;
            bounds->cycle = cycle;
        } else {
            enough = ii;
        }
    }
    EACH(index, bounds->cycle) {
        bounds->cycle_latency += graph->arcs.items[*index].latency;
        bounds->cycle_distance += graph->arcs.items[*index].distance;
    }
}

IiBounds modulo_bounds(Arena *arena, const ModuloGraph *graph) {
    IiBounds bounds = {0};
    bound_by_resources(arena, graph, &bounds);
    bound_by_recurrences(arena, graph, &bounds);
    bounds.mii = int_max(1, int_max(bounds.res_mii, bounds.rec_mii));
    return bounds;
}
