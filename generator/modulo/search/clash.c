// Finds what makes an II impossible, by dropping bookings for as long as it stays so.
#include "generator/modulo/search/exact.h"

enum { ANY = -1 };

// The graph without the bookings of this operation, or those of this resource.
static ModuloGraph without(Arena *arena, const ModuloGraph *graph, int op, int resource) {
    ModuloGraph rest = *graph;
    rest.ops.items = COPY_ARRAY(arena, graph->ops.items, graph->ops.count);
    for (int i = 0; i < graph->ops.count; i++) {
        Reservation kept = {0};
        EACH(use, graph->ops.items[i].uses)
            if (i != op && use->resource != resource)
                PUSH(arena, kept, *use);
        rest.ops.items[i].uses = kept;
    }
    return rest;
}

static bool books(const ModuloGraph *graph, int resource) {
    EACH(op, graph->ops)
        EACH(use, op->uses)
            if (use->resource == resource)
                return true;
    return false;
}

// Takes `smaller` in place of `core` if it has no schedule either.
static bool shrink(Arena *arena, ModuloGraph *core, ModuloGraph smaller, int ii, int conflicts) {
    ModuloSchedule ignored;
    if (modulo_search(arena, &smaller, ii, conflicts, &ignored) != SEARCH_IMPOSSIBLE)
        return false;
    *core = smaller;
    return true;
}

Clash modulo_find_clash(Arena *arena, const ModuloGraph *graph, int ii, int conflicts) {
    // All the searches together get one budget.
    const int each = conflicts / (graph->ops.count + graph->machine.resources.count) + 1;
    ModuloGraph core = *graph;
    Clash clash = {0};
    for (int resource = graph->machine.resources.count - 1; resource >= 0; resource--)
        if (books(&core, resource))
            shrink(arena, &core, without(arena, &core, ANY, resource), ii, each);
    for (int op = 0; op < graph->ops.count; op++)
        if (core.ops.items[op].uses.count &&
            !shrink(arena, &core, without(arena, &core, op, ANY), ii, each))
            PUSH(arena, clash.ops, op);
    for (int resource = 0; resource < graph->machine.resources.count; resource++)
        if (books(&core, resource))
            PUSH(arena, clash.resources, resource);
    return clash;
}
