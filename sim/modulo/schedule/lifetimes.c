#include "sim/modulo/schedule/lifetimes.h"

#include "sim/modulo/schedule/bounds.h"

// The least divisor of `unroll` that is at least `copies`.
static int registers_for(int copies, int unroll) {
    int least = int_max(copies, unroll);
    for (int divisor = 1; divisor <= unroll / divisor; divisor++) {
        if (unroll % divisor)
            continue;
        if (divisor >= copies)
            return divisor;
        if (unroll / divisor >= copies)
            least = unroll / divisor;
    }
    return least;
}

int modulo_registers_at(const Lifetimes *lifetimes, int unroll) {
    int64_t total = 0;
    EACH(value, lifetimes->values)
        total += registers_for(value->copies, unroll);
    return total > INT32_MAX ? INT32_MAX : (int)total;
}

static int live_in(const Lifetimes *lifetimes, int ii, int cycle) {
    int live = 0;
    EACH(value, lifetimes->values)
        live += value->length / ii + (modulo_slot(cycle - value->born, ii) < value->length % ii);
    return live;
}

void modulo_count_registers(Lifetimes *lifetimes, int ii) {
    lifetimes->unroll = 1;
    lifetimes->max_live = 0;
    EACH(value, lifetimes->values) {
        value->copies = int_max(1, ceil_div(value->length, ii));
        lifetimes->unroll = int_max(lifetimes->unroll, value->copies);
        // The count only rises where a value is born.
        lifetimes->max_live = int_max(lifetimes->max_live, live_in(lifetimes, ii, value->born));
    }
    EACH(value, lifetimes->values)
        value->registers = registers_for(value->copies, lifetimes->unroll);
    lifetimes->registers = modulo_registers_at(lifetimes, lifetimes->unroll);
}

Lifetimes modulo_lifetimes(Arena *arena, const ModuloGraph *graph, const ModuloSchedule *schedule) {
    Lifetimes lifetimes = {0};
    for (int op = 0; op < graph->ops.count; op++) {
        Lifetime value = {.op = op, .born = schedule->start[op]};
        bool is_read = false;
        EACH(arc, graph->arcs) {
            if (arc->from != op || arc->type != MODULO_FLOW)
                continue;
            is_read = true;
            const int read = schedule->start[arc->to] + schedule->ii * arc->distance;
            value.length = int_max(value.length, read - value.born);
        }
        if (is_read)
            PUSH(arena, lifetimes.values, value);
    }
    modulo_count_registers(&lifetimes, schedule->ii);
    return lifetimes;
}
