#include "sim/modulo/graph/graph.h"

#include "base/text/strings.h"

const char *const MODULO_ARC_NAMES[] = {"flow",    "anti",   "output", "memory",
                                        "control", "window", NULL};

int modulo_find_op(const ModuloGraph *graph, const char *name) {
    for (int op = 0; op < graph->ops.count; op++)
        if (text_equals_ignoring_case(modulo_name(graph, op), name))
            return op;
    return NO_OPERATION;
}

const char *modulo_letter_name(Arena *arena, int index) {
    enum { LETTERS = 26 };
    const char *head = index < LETTERS ? "" : modulo_letter_name(arena, index / LETTERS - 1);
    return arena_printf(arena, "%s%c", head, 'a' + index % LETTERS);
}

const char *modulo_op_names(Arena *arena, const ModuloGraph *graph, IntList ops) {
    Buffer out = {.arena = arena};
    EACH(op, ops)
        buffer_join(&out, ", ", modulo_name(graph, *op));
    return buffer_text(&out);
}

const char *modulo_cycle_text(Arena *arena, const ModuloGraph *graph, IntList arcs) {
    Buffer out = {.arena = arena};
    EACH(index, arcs) {
        const ModuloArc *arc = &graph->arcs.items[*index];
        if (!out.size)
            buffer_add(&out, modulo_name(graph, arc->from));
        buffer_join(&out, " -> ", modulo_name(graph, arc->to));
    }
    return buffer_text(&out);
}

IntList modulo_trace_cycle(Arena *arena, const ModuloGraph *graph, const int *reached_by, int op) {
    const ModuloArc *arcs = graph->arcs.items;
    for (int step = 0; step < graph->ops.count; step++)
        op = arcs[reached_by[op]].from;
    int first = op;
    int length = 1;
    for (int at = arcs[reached_by[op]].from; at != op; at = arcs[reached_by[at]].from, length++)
        first = int_min(first, at);
    IntList cycle = {NEW_ARRAY(arena, int, length), length, length};
    for (int at = first; length > 0; at = arcs[reached_by[at]].from)
        cycle.items[--length] = reached_by[at];
    return cycle;
}

// Every operation that still waits does so for another that waits, so going back finds a cycle.
static IntList find_deadlock(Arena *arena, const ModuloGraph *graph, const int *waits) {
    int *reached_by = NEW_ARRAY(arena, int, graph->ops.count);
    int stuck = 0;
    EACH(arc, graph->arcs) {
        if (!arc->distance && waits[arc->from] > 0) {
            reached_by[arc->to] = (int)(arc - graph->arcs.items);
            stuck = arc->to;
        }
    }
    return modulo_trace_cycle(arena, graph, reached_by, stuck);
}

IntList modulo_order(Arena *arena, const ModuloGraph *graph, IntList *cycle) {
    const int count = graph->ops.count;
    int *waits = NEW_ARRAY(arena, int, count);
    EACH(arc, graph->arcs)
        waits[arc->to] += !arc->distance;
    IntList order = {0};
    while (order.count < count) {
        int op = 0;
        while (op < count && waits[op] != 0)
            op++;
        if (op == count)
            break;
        waits[op] = -1;
        PUSH(arena, order, op);
        EACH(arc, graph->arcs)
            waits[arc->to] -= arc->from == op && !arc->distance;
    }
    if (cycle && order.count < count)
        *cycle = find_deadlock(arena, graph, waits);
    return order;
}

// Floyd and Warshall's method.
int64_t *modulo_least_gaps(Arena *arena, const ModuloGraph *graph, int ii) {
    const int count = graph->ops.count;
    int64_t *gaps = NEW_ARRAY(arena, int64_t, count * count);
    for (int i = 0; i < count * count; i++)
        gaps[i] = i % (count + 1) ? NO_PATH : 0;
    EACH(arc, graph->arcs) {
        int64_t *gap = &gaps[arc->from * count + arc->to];
        *gap = modulo_arc_delay(arc, ii) > *gap ? modulo_arc_delay(arc, ii) : *gap;
    }
    for (int via = 0; via < count; via++) {
        for (int from = 0; from < count; from++) {
            const int64_t head = gaps[from * count + via];
            for (int to = 0; head != NO_PATH && to < count; to++) {
                const int64_t tail = gaps[via * count + to];
                if (tail != NO_PATH && head + tail > gaps[from * count + to])
                    gaps[from * count + to] = head + tail;
            }
        }
    }
    return gaps;
}

int *modulo_components(Arena *arena, const ModuloGraph *graph) {
    const int count = graph->ops.count;
    // Only the paths matter here, and no cycle is positive at so large an II.
    const int64_t *gaps = modulo_least_gaps(arena, graph, INT32_MAX);
    int *component = NEW_ARRAY(arena, int, count);
    for (int op = 0; op < count; op++)
        while (gaps[op * count + component[op]] == NO_PATH ||
               gaps[component[op] * count + op] == NO_PATH)
            component[op]++;
    return component;
}
