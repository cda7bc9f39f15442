// The level method.
#include "generator/loop/overlap.h"

// Each arc into a recurrence, or between two, leads at least a stage on, unless its distance pays.
static void spread(const Graph *graph, const int *groups, int *stages) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH(arc, graph->arcs) {
            const int gap = (arc->type <= ARC_MEMORY_FLOW) - arc->distance;
            const int least = stages[groups[arc->from]] + gap;
            if (groups[arc->from] != groups[arc->to] && stages[groups[arc->to]] < least) {
                stages[groups[arc->to]] = least;
                changed = true;
            }
        }
    }
    for (int node = graph->count - 1; node >= 0; node--)
        stages[node] = stages[groups[node]];
}

// Any loop can be rotated: its first instructions go last, and work on the next iteration.
static bool rotate(Arena *arena, const LoopProblem *problem, Overlap *overlap, int moved) {
    const int count = problem->graph.count;
    for (int node = 0; node < count; node++) {
        overlap->stages[node] = node >= moved;
        overlap->order[node] = (node + moved) % count;
    }
    return overlap_measure(arena, problem, overlap);
}

Overlap overlap_by_levels(Arena *arena, const LoopProblem *problem) {
    const Graph *graph = &problem->graph;
    Overlap overlap = {.stages = NEW_ARRAY(arena, int, graph->count),
                       .order = NEW_ARRAY(arena, int, graph->count)};
    spread(graph, graph_recurrences(arena, graph), overlap.stages);
    const int last_stage = int_max(0, int_min(overlap_most_stages(problem), graph->count) - 1);
    int count = 0;
    for (int stage = last_stage; stage >= 0; stage--) {
        for (int node = 0; node < graph->count; node++) {
            overlap.stages[node] = int_min(overlap.stages[node], last_stage);
            if (overlap.stages[node] == stage)
                overlap.order[count++] = node;
        }
    }
    bool overlaps = overlap_measure(arena, problem, &overlap);
    for (int moved = 1; !overlaps && moved < graph->count; moved++)
        overlaps = rotate(arena, problem, &overlap, moved);
    return overlaps ? overlap : (Overlap){0};
}
