// Every operation chooses a slot, and no cell of the reservation table may be overbooked. Only arcs
// inside a strongly connected component need start times: any other is met by delaying whole
// components by multiples of II, which changes no slot. Inside a component, the longest paths to
// and from its first operation bound every start, so the formula is finite and loses no schedule.
#include "generator/modulo/search/exact.h"

#include <ccadical.h>

enum {
    // Counted like the conflicts. It keeps the solver within about 200 MiB.
    MOST_CLAUSES = 2 * 1000 * 1000,
    // Variable 1 is true.
    ALWAYS = 1,
    SATISFIABLE = 10,
    UNSATISFIABLE = 20,
};

typedef struct {
    Arena *arena;
    const ModuloGraph *graph;
    int ii;
    CCaDiCaL *solver;
    int variables;
    int clauses;
    // For each operation: its possible starts, and the first of its variables of each sort.
    Range *window;
    int *first_slot;
    int *first_start;
} Formula;

static bool is_too_large(const Formula *formula) {
    return formula->clauses > MOST_CLAUSES;
}

static int new_variables(Formula *formula, int count) {
    formula->variables += count;
    return formula->variables - count + 1;
}

// -ALWAYS fills a shorter clause.
static void add_clause(Formula *formula, int a, int b, int c) {
    formula->clauses++;
    if (a == ALWAYS || b == ALWAYS || c == ALWAYS)
        return;
    const int literals[] = {a, b, c};
    for (int i = 0; i < COUNT_OF(literals); i++)
        if (literals[i] != -ALWAYS)
            ccadical_add(formula->solver, literals[i]);
    ccadical_add(formula->solver, 0);
}

static int in_slot(const Formula *formula, int op, int cycle) {
    return formula->first_slot[op] + modulo_slot(cycle, formula->ii);
}

// The literal for "it starts in this cycle or later".
static int starts_from(const Formula *formula, int op, int64_t cycle) {
    const Range window = formula->window[op];
    if (cycle <= window.least)
        return ALWAYS;
    return cycle > window.most ? -ALWAYS : formula->first_start[op] + (int)cycle - window.least - 1;
}

static void choose_start(Formula *formula, int op) {
    const Range window = formula->window[op];
    formula->first_slot[op] = new_variables(formula, formula->ii);
    formula->first_start[op] = new_variables(formula, window.most - window.least);
    for (int cycle = window.least; cycle <= window.most && !is_too_large(formula); cycle++) {
        const int from_here = starts_from(formula, op, cycle);
        const int later = starts_from(formula, op, cycle + 1);
        add_clause(formula, -later, from_here, -ALWAYS);
        add_clause(formula, -from_here, later, in_slot(formula, op, cycle));
    }
    // The rest follows from the above, but lets the solver reason from slots back to starts.
    for (int slot = 0; slot < formula->ii; slot++) {
        const int first = window.least + slot;
        const int last = first + (int)floor_div(window.most - first, formula->ii) * formula->ii;
        add_clause(formula, -in_slot(formula, op, first), starts_from(formula, op, first), -ALWAYS);
        add_clause(formula, -in_slot(formula, op, first), -starts_from(formula, op, last + 1),
                   -ALWAYS);
    }
    for (int slot = 0; slot < formula->ii; slot++)
        ccadical_add(formula->solver, in_slot(formula, op, slot));
    ccadical_add(formula->solver, 0);
}

static void keep_arc(Formula *formula, const ModuloArc *arc) {
    const Range window = formula->window[arc->from];
    for (int cycle = window.least; cycle <= window.most && !is_too_large(formula); cycle++)
        add_clause(formula, -starts_from(formula, arc->from, cycle),
                   starts_from(formula, arc->to, cycle + modulo_arc_delay(arc, formula->ii)),
                   -ALWAYS);
}

// Sinz's sequential counter: `reached + k` says that more than k of the literals so far hold.
static void at_most(Formula *formula, IntList literals, int most) {
    int reached = 0;
    for (int i = 0; i < literals.count && literals.count > most && !is_too_large(formula); i++) {
        const int literal = literals.items[i];
        const int next = new_variables(formula, most);
        add_clause(formula, -literal, next, -ALWAYS);
        for (int k = 0; reached && k < most; k++) {
            add_clause(formula, -(reached + k), next + k, -ALWAYS);
            add_clause(formula, -literal, -(reached + k), k + 1 < most ? next + k + 1 : -ALWAYS);
        }
        reached = next;
    }
}

// A resource with no cycle to spare must also be booked in every slot, which prunes far sooner.
static void share_resource(Formula *formula, int resource) {
    const ModuloGraph *graph = formula->graph;
    const int units = graph->machine.resources.items[resource].count;
    IntList takers = {0};
    for (int slot = 0; slot < formula->ii && !is_too_large(formula); slot++) {
        takers.count = 0;
        for (int op = 0; op < graph->ops.count; op++)
            EACH(use, graph->ops.items[op].uses)
                if (use->resource == resource)
                    PUSH(formula->arena, takers, in_slot(formula, op, slot - use->cycle));
        at_most(formula, takers, units);
        if (takers.count >= (int64_t)units * formula->ii) {
            EACH(taker, takers)
                ccadical_add(formula->solver, *taker);
            ccadical_add(formula->solver, 0);
        }
    }
}

// Turning the whole schedule changes nothing, so the largest component starts in slot 0.
static int pinned_component(Arena *arena, const ModuloGraph *graph, const int *component) {
    int *weight = NEW_ARRAY(arena, int, graph->ops.count);
    int best = 0;
    for (int op = 0; op < graph->ops.count; op++) {
        weight[component[op]] += graph->ops.items[op].uses.count;
        best = weight[component[op]] > weight[best] ? component[op] : best;
    }
    return best;
}

static bool find_windows(Formula *formula, const int *component) {
    const int count = formula->graph->ops.count;
    const int64_t *gaps = modulo_least_gaps(formula->arena, formula->graph, formula->ii);
    const int pinned = pinned_component(formula->arena, formula->graph, component);
    int64_t size = 0;
    for (int op = 0; op < count; op++) {
        const int anchor = component[op];
        const int64_t least = gaps[anchor * count + op];
        const int64_t most = (anchor == pinned ? 0 : formula->ii - 1) - gaps[op * count + anchor];
        size += most - least + formula->ii;
        if (size > MOST_CLAUSES || least < INT32_MIN / 2 || most > INT32_MAX / 2)
            return false;
        formula->window[op] = (Range){(int)least, (int)most};
    }
    return true;
}

static bool encode(Formula *formula) {
    const ModuloGraph *graph = formula->graph;
    const int *component = modulo_components(formula->arena, graph);
    if (!find_windows(formula, component))
        return false;
    ccadical_add(formula->solver, new_variables(formula, 1));
    ccadical_add(formula->solver, 0);
    for (int op = 0; op < graph->ops.count; op++)
        choose_start(formula, op);
    EACH(arc, graph->arcs)
        if (arc->from != arc->to && component[arc->from] == component[arc->to])
            keep_arc(formula, arc);
    for (int resource = 0; resource < graph->machine.resources.count; resource++)
        share_resource(formula, resource);
    return !is_too_large(formula);
}

// Keeps the solver's slots, and delays by whole IIs until every arc is met.
static void decode(const Formula *formula, int *start) {
    const ModuloGraph *graph = formula->graph;
    const int ii = formula->ii;
    for (int op = 0; op < graph->ops.count; op++) {
        int cycle = formula->window[op].least;
        while (cycle < formula->window[op].most &&
               ccadical_val(formula->solver, starts_from(formula, op, cycle + 1)) > 0)
            cycle++;
        start[op] = modulo_slot(cycle, ii);
    }
    for (bool moved = true; moved;) {
        moved = false;
        EACH(arc, graph->arcs) {
            const int64_t early = start[arc->from] + modulo_arc_delay(arc, ii) - start[arc->to];
            if (early > 0) {
                start[arc->to] += (int)((early + ii - 1) / ii) * ii;
                moved = true;
            }
        }
    }
    const int first = modulo_span(graph, &(ModuloSchedule){ii, start}).least;
    for (int op = 0; op < graph->ops.count; op++)
        start[op] -= first;
}

SearchOutcome modulo_search(Arena *arena, const ModuloGraph *graph, int ii, int conflicts,
                            ModuloSchedule *schedule) {
    Arena *scratch = arena_new();
    Formula formula = {.arena = scratch,
                       .graph = graph,
                       .ii = ii,
                       .solver = ccadical_init(),
                       .window = NEW_ARRAY(scratch, Range, graph->ops.count),
                       .first_slot = NEW_ARRAY(scratch, int, graph->ops.count),
                       .first_start = NEW_ARRAY(scratch, int, graph->ops.count)};
    ccadical_set_option(formula.solver, "quiet", 1);
    int result = 0;
    if (conflicts > 0 && encode(&formula)) {
        ccadical_limit(formula.solver, "conflicts", conflicts);
        result = ccadical_solve(formula.solver);
    }
    if (result == SATISFIABLE) {
        *schedule = modulo_schedule_new(arena, graph, ii);
        decode(&formula, schedule->start);
    }
    ccadical_release(formula.solver);
    arena_free(scratch);
    if (result == SATISFIABLE)
        return SEARCH_FOUND;
    return result == UNSATISFIABLE ? SEARCH_IMPOSSIBLE : SEARCH_UNDECIDED;
}
