#include "generator/modulo/search/iterative.h"

typedef struct {
    Arena *arena;
    const ModuloGraph *graph;
    int ii;
    int *start;
    // Where each operation last stood, so that forcing it again makes progress.
    int *previous;
    SlotTable table;
} Scheduler;

static const int *find_heights(Arena *arena, const ModuloGraph *graph, int ii) {
    int *heights = NEW_ARRAY(arena, int, graph->ops.count);
    for (int op = 0; op < graph->ops.count; op++)
        heights[op] = graph->ops.items[op].latency;
    for (bool moved = true; moved;) {
        moved = false;
        for (int i = graph->arcs.count - 1; i >= 0; i--) {
            const ModuloArc *arc = &graph->arcs.items[i];
            const int64_t height = heights[arc->to] + modulo_arc_delay(arc, ii);
            if (height > heights[arc->from]) {
                heights[arc->from] = (int)height;
                moved = true;
            }
        }
    }
    return heights;
}

static int highest_unplaced(const Scheduler *scheduler, const int *heights) {
    int best = NO_OPERATION;
    for (int op = 0; op < scheduler->graph->ops.count; op++)
        if (scheduler->start[op] == UNPLACED &&
            (best == NO_OPERATION || heights[op] > heights[best]))
            best = op;
    return best;
}

static int earliest_start(const Scheduler *scheduler, int op) {
    int earliest = 0;
    EACH(arc, scheduler->graph->arcs) {
        if (arc->to != op || scheduler->start[arc->from] == UNPLACED)
            continue;
        const int64_t ready = scheduler->start[arc->from] + modulo_arc_delay(arc, scheduler->ii);
        earliest = ready > earliest ? (int)ready : earliest;
    }
    return earliest;
}

static void evict(Scheduler *scheduler, int op, Placement *placement) {
    modulo_occupy(&scheduler->table, scheduler->graph->ops.items[op].uses, scheduler->start[op],
                  -1);
    scheduler->start[op] = UNPLACED;
    PUSH(scheduler->arena, placement->evicted, op);
}

static int last_holder(const Scheduler *scheduler, int resource, int cycle) {
    for (int op = scheduler->graph->ops.count - 1; op >= 0; op--)
        if (scheduler->start[op] != UNPLACED)
            EACH(use, scheduler->graph->ops.items[op].uses)
                if (use->resource == resource &&
                    (scheduler->start[op] + use->cycle - cycle) % scheduler->ii == 0)
                    return op;
    return NO_OPERATION;
}

// Returns false if the operation is in its own way, which no eviction mends.
static bool make_room(Scheduler *scheduler, Reservation uses, Placement *placement) {
    for (;;) {
        const Use *use = modulo_blocked_use(&scheduler->table, uses, placement->cycle);
        if (!use)
            return true;
        const int holder = last_holder(scheduler, use->resource, placement->cycle + use->cycle);
        if (holder == NO_OPERATION)
            return false;
        evict(scheduler, holder, placement);
    }
}

static bool place(Scheduler *scheduler, Placement *placement) {
    const int op = placement->op;
    const Reservation uses = scheduler->graph->ops.items[op].uses;
    const int earliest = placement->earliest = earliest_start(scheduler, op);
    int cycle = earliest;
    while (cycle < earliest + scheduler->ii && modulo_blocked_use(&scheduler->table, uses, cycle))
        cycle++;
    placement->is_forced = cycle == earliest + scheduler->ii;
    if (placement->is_forced)
        cycle = int_max(earliest, scheduler->previous[op] + 1);
    placement->cycle = cycle;
    if (!make_room(scheduler, uses, placement))
        return false;
    EACH(arc, scheduler->graph->arcs)
        if (arc->from == op && scheduler->start[arc->to] != UNPLACED &&
            scheduler->start[arc->to] < cycle + modulo_arc_delay(arc, scheduler->ii))
            evict(scheduler, arc->to, placement);
    modulo_occupy(&scheduler->table, uses, cycle, 1);
    scheduler->start[op] = scheduler->previous[op] = cycle;
    return true;
}

IterativeTry modulo_iterate(Arena *arena, const ModuloGraph *graph, int ii) {
    IterativeTry try = {.schedule = modulo_schedule_new(arena, graph, ii),
                        .heights = find_heights(arena, graph, ii)};
    Scheduler scheduler = {.arena = arena,
                           .graph = graph,
                           .ii = ii,
                           .start = try.schedule.start,
                           .previous = modulo_schedule_new(arena, graph, ii).start,
                           .table = modulo_slot_table(arena, &graph->machine, ii)};
    for (;;) {
        Placement placement = {.op = highest_unplaced(&scheduler, try.heights)};
        try.succeeded = placement.op == NO_OPERATION;
        if (try.succeeded || try.log.count == PLACEMENTS_PER_OPERATION * graph->ops.count ||
            !place(&scheduler, &placement))
            return try;
        PUSH(arena, try.log, placement);
    }
}
