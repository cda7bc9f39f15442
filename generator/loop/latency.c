// The latency-aware ordering. The level method gives every arc a whole pass and pays for it in
// moves; here an operation comes only as much later as its inputs take.
#include "generator/loop/overlap.h"

#include "base/numbers/random.h"

#include <string.h>

// Tries for each operation. The search is seeded, so a kernel always gets the same answer.
enum { TRIES_PER_NODE = 40, MOST_TRIES = 1500 };

static Overlap copy_of(Arena *arena, const Overlap *overlap, int count) {
    Overlap copy = *overlap;
    copy.stages = COPY_ARRAY(arena, overlap->stages, count);
    copy.order = COPY_ARRAY(arena, overlap->order, count);
    return copy;
}

static double cost_of(const Overlap *overlap) {
    return overlap->cycles * 1000 + overlap->moves * 10 + overlap->depth;
}

// Takes `trial` in place of `best` if it is valid and no worse.
static void consider(const LoopProblem *problem, Overlap *best, Overlap *trial) {
    const size_t bytes = (size_t)problem->graph.count * sizeof(int);
    Arena *scratch = arena_new();
    if (overlap_measure(scratch, problem, trial) && cost_of(trial) <= cost_of(best)) {
        memcpy(best->stages, trial->stages, bytes);
        memcpy(best->order, trial->order, bytes);
        *best = (Overlap){best->stages, best->order, trial->depth, trial->moves, trial->cycles};
    }
    arena_free(scratch);
    memcpy(trial->stages, best->stages, bytes);
    memcpy(trial->order, best->order, bytes);
}

// Modulo scheduling for one issue slot: each operation takes the first free cycle after its inputs
// are ready, in a pass of `interval` cycles whose last ones belong to the loop's ending.
static void place(Arena *arena, const LoopProblem *problem, int interval, int slots,
                  Overlap *overlap) {
    const Graph *graph = &problem->graph;
    int *times = NEW_ARRAY(arena, int, graph->count);
    int *holders = NEW_ARRAY(arena, int, interval);
    for (int node = 0; node < graph->count; node++) {
        EACH(arc, graph->arcs) {
            const Unit unit = OPCODES[graph->body->instructions.items[arc->from].opcode].unit;
            const int delay =
                arc->type == ARC_FLOW ? problem->cpu.latency[unit] + !problem->cpu.forwarding : 1;
            if (arc->to == node && arc->from < node)
                times[node] =
                    int_max(times[node], times[arc->from] + delay - interval * arc->distance);
        }
        while (times[node] % interval >= slots || holders[times[node] % interval])
            times[node]++;
        holders[times[node] % interval] = node + 1;
        overlap->stages[node] = times[node] / interval;
    }
    for (int slot = 0, count = 0; slot < slots; slot++)
        if (holders[slot])
            overlap->order[count++] = holders[slot] - 1;
}

// Moves one operation a little earlier or later in time, perhaps over the end of the pass.
static void nudge(Random *random, int count, Overlap *overlap) {
    const int from = random_below(random, count);
    const int target = from + random_in(random, (Range){-count, count});
    const int to = (int)floor_mod(target, count);
    const int node = overlap->order[from];
    for (int at = from; at != to; at += to > from ? 1 : -1)
        overlap->order[at] = overlap->order[at + (to > from ? 1 : -1)];
    overlap->order[to] = node;
    overlap->stages[node] += (int)floor_div(target, count);
}

Overlap overlap_by_latency(Arena *arena, const LoopProblem *problem, const Overlap *levels) {
    const int count = problem->graph.count;
    const Program empty = {.is_python = true,
                           .registers = {problem->graph.body->registers.items, 1, 1}};
    const int ending = (int)loop_body_cycles(arena, problem, &empty);
    Overlap best = copy_of(arena, levels, count);
    Overlap trial = copy_of(arena, levels, count);
    for (int slots = count; slots + ending < levels->cycles; slots++) {
        place(arena, problem, slots + ending, slots, &trial);
        consider(problem, &best, &trial);
    }
    Random random = {0};
    for (int try = 0;
         try < int_min(TRIES_PER_NODE * count, MOST_TRIES) && best.cycles > count + ending; try++) {
        for (int nudges = 1 + try % 2; nudges > 0; nudges--)
            nudge(&random, count, &trial);
        consider(problem, &best, &trial);
    }
    return best.cycles < levels->cycles ? best : *levels;
}
