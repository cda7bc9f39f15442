#include "sim/modulo/schedule/petri.h"

#include "base/memory/map.h"

bool petri_is_bounded(Arena *arena, const ModuloGraph *graph) {
    const int *component = modulo_components(arena, graph);
    for (int op = 0; op < graph->ops.count; op++)
        if (component[op])
            return false;
    return true;
}

void petri_add_window(Arena *arena, ModuloGraph *graph, int window) {
    bool *is_followed = NEW_ARRAY(arena, bool, graph->ops.count);
    bool *is_preceded = NEW_ARRAY(arena, bool, graph->ops.count);
    EACH(arc, graph->arcs)
        if (!arc->distance)
            is_followed[arc->from] = is_preceded[arc->to] = true;
    for (int from = 0; from < graph->ops.count; from++)
        for (int to = 0; !is_followed[from] && to < graph->ops.count; to++)
            if (!is_preceded[to])
                PUSH(arena, graph->arcs,
                     (ModuloArc){from, to, window, graph->ops.items[from].latency, MODULO_WINDOW,
                                 NOWHERE});
}

int petri_started(const PetriRun *run, int op, int cycle) {
    int count = run->starts[op].count;
    while (count && run->starts[op].items[count - 1] >= cycle)
        count--;
    return count;
}

// Token k is the one that iteration k of `to` takes.
static int token_ready(const PetriRun *run, const ModuloArc *arc, int token) {
    return token < arc->distance
               ? 0
               : run->starts[arc->from].items[token - arc->distance] + arc->latency;
}

IntList petri_tokens(Arena *arena, const PetriRun *run, const ModuloArc *arc, int cycle) {
    IntList waits = {0};
    const int made = petri_started(run, arc->from, cycle) + arc->distance;
    for (int token = petri_started(run, arc->to, cycle); token < made; token++)
        PUSH(arena, waits, int_max(0, token_ready(run, arc, token) - cycle));
    return waits;
}

// Tokens that wait no cycle can be taken at once, so it goes round until nothing more fires.
static void fire(Arena *arena, const ModuloGraph *graph, PetriRun *run, IntList *starts,
                 int cycle) {
    for (bool fired = true; fired;) {
        bool is_held[MODULO_MOST_OPERATIONS] = {false};
        EACH(arc, graph->arcs) {
            const int token = starts[arc->to].count;
            is_held[arc->to] |= token >= starts[arc->from].count + arc->distance ||
                                token_ready(run, arc, token) > cycle;
        }
        fired = false;
        for (int op = 0; op < graph->ops.count; op++) {
            if (!is_held[op] && (!starts[op].count || LAST(starts[op]) < cycle)) {
                PUSH(arena, starts[op], cycle);
                fired = true;
            }
        }
    }
}

static const char *marking_key(Arena *arena, const ModuloGraph *graph, const PetriRun *run,
                               int cycle, int *work) {
    Buffer key = {.arena = arena};
    EACH(arc, graph->arcs) {
        const IntList waits = petri_tokens(arena, run, arc, cycle);
        EACH(wait, waits)
            buffer_printf(&key, "%d ", *wait);
        buffer_add_char(&key, ';');
        *work += waits.count + 1;
    }
    return buffer_text(&key);
}

bool petri_run(Arena *arena, const ModuloGraph *graph, PetriRun *run) {
    IntList *starts = NEW_ARRAY(arena, IntList, graph->ops.count);
    *run = (PetriRun){.starts = starts};
    Arena *scratch = arena_new();
    Map seen = {0};
    int work = 0;
    for (int cycle = 0; cycle <= PETRI_MOST_CYCLES && work <= PETRI_MOST_TOKENS; cycle++) {
        const char *key = marking_key(scratch, graph, run, cycle, &work);
        run->first = map_get(&seen, key);
        if (run->first != NOT_FOUND) {
            run->cycles = cycle - run->first;
            run->iterations = starts[0].count - petri_started(run, 0, run->first);
            break;
        }
        map_put(scratch, &seen, key, cycle);
        fire(arena, graph, run, starts, cycle);
    }
    arena_free(scratch);
    return run->cycles > 0;
}

int64_t petri_steady_start(const PetriRun *run, int op, int64_t iteration) {
    const int before = run->starts[op].count - run->iterations;
    const int64_t later = iteration - before;
    return run->starts[op].items[before + floor_mod(later, run->iterations)] +
           floor_div(later, run->iterations) * run->cycles;
}
