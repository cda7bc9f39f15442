#include "generator/modulo/search/least.h"

enum {
    // Once so many IIs are undecided the proof is lost, and more search would only cost time.
    MOST_UNDECIDED = 2,
    // Likewise for a graph whose bound is far out of reach.
    MOST_VERDICTS = 200,
};

ModuloSchedule modulo_serial_schedule(Arena *arena, const ModuloGraph *graph) {
    ModuloSchedule schedule = modulo_schedule_new(arena, graph, 0);
    const IntList order = modulo_order(arena, graph, NULL);
    EACH(op, order) {
        const ModuloOp *placed = &graph->ops.items[*op];
        int length = int_max(1, int_max(placed->latency, reservation_length(placed->uses)));
        EACH(arc, graph->arcs)
            length = arc->from == *op ? int_max(length, arc->latency) : length;
        schedule.start[*op] = schedule.ii;
        schedule.ii += length;
    }
    return schedule;
}

// Keeps nothing of the try but its schedule, as there may be many tries.
static bool try_heuristic(Arena *arena, const ModuloGraph *graph, int ii, ModuloSchedule *found) {
    Arena *scratch = arena_new();
    const IterativeTry try = modulo_iterate(scratch, graph, ii);
    if (try.succeeded) {
        *found = modulo_schedule_new(arena, graph, ii);
        const int first = modulo_span(graph, &try.schedule).least;
        for (int op = 0; op < graph->ops.count; op++)
            found->start[op] = try.schedule.start[op] - first;
    }
    arena_free(scratch);
    return try.succeeded;
}

ModuloSchedule modulo_heuristic_from(Arena *arena, const ModuloGraph *graph, int ii) {
    ModuloSchedule schedule = modulo_serial_schedule(arena, graph);
    schedule.ii = int_max(schedule.ii, ii);
    for (int tries = 0; ii <= schedule.ii; tries++) {
        if (try_heuristic(arena, graph, ii, &schedule))
            break;
        ii += tries < MOST_VERDICTS ? 1 : 1 + ii / 16;
    }
    return schedule;
}

static IiVerdict decide(Arena *arena, const ModuloGraph *graph, int ii, int conflicts,
                        LeastIi *least) {
    IiVerdict verdict = {.ii = ii, .outcome = SEARCH_IMPOSSIBLE};
    Arena *scratch = arena_new();
    const int64_t *gaps = modulo_least_gaps(scratch, graph, ii);
    if (!modulo_find_crowd(arena, graph, gaps, ii, &verdict.crowd) &&
        !modulo_find_mismatch(arena, graph, &least->bounds, ii, &verdict.mismatch))
        verdict.outcome = modulo_search(arena, graph, ii, conflicts, &least->schedule);
    arena_free(scratch);
    return verdict;
}

LeastIi modulo_least_ii(Arena *arena, const ModuloGraph *graph, int conflicts) {
    LeastIi least = {.bounds = modulo_bounds(arena, graph)};
    int undecided = 0;
    int ii = least.bounds.mii;
    for (; undecided < MOST_UNDECIDED && least.verdicts.count < MOST_VERDICTS; ii++) {
        least.is_heuristic = try_heuristic(arena, graph, ii, &least.schedule);
        const IiVerdict verdict = least.is_heuristic
                                      ? (IiVerdict){.ii = ii, .outcome = SEARCH_FOUND}
                                      : decide(arena, graph, ii, conflicts, &least);
        PUSH(arena, least.verdicts, verdict);
        undecided += verdict.outcome == SEARCH_UNDECIDED;
        if (verdict.outcome == SEARCH_FOUND) {
            least.is_proved = !undecided;
            return least;
        }
    }
    least.schedule = modulo_heuristic_from(arena, graph, ii);
    least.is_heuristic = true;
    PUSH(arena, least.verdicts, (IiVerdict){.ii = least.schedule.ii, .outcome = SEARCH_FOUND});
    return least;
}
