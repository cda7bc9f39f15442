// The schedulers against plain exhaustive searches that share no code with them.
#include "generator/modulo/search/least.h"
#include "sim/modulo/problems.h"
#include "tests/support/support.h"

TestSuite(modulo_search, .timeout = 300);

enum { MOST = 5, UNITS = 2, MOST_II = 64 };

static const ModuloGraph *random_graph(Random *random) {
    Buffer text = {.arena = test_arena()};
    const int count = random_in(random, (Range){2, MOST});
    const bool is_paired = random_chance(random, 15);
    buffer_printf(&text, "format: 1\nkind: modulo-schedule\nunits: {u0: 1, u1: %d}\n",
                  random_in(random, (Range){1, 2}));
    buffer_add(&text, "operations:\n");
    for (int op = 0; op < count; op++) {
        const int unit = random_below(random, UNITS);
        const int later = random_in(random, (Range){1, 4});
        buffer_printf(&text, "  o%d: {latency: %d, ", op, random_below(random, 4));
        if (is_paired)
            buffer_printf(&text, "reserves: {u0: 0, u1: %d}}\n", later);
        else if (random_chance(random, 30))
            buffer_printf(&text, "reserves: {u%d: [0, %d]}}\n", unit, later);
        else
            buffer_printf(&text, "unit: u%d, busy: %d}\n", unit, 1 + later / 4);
    }
    buffer_add(&text, "arcs:\n");
    for (int arcs = random_in(random, (Range){1, 2 * count}); arcs > 0; arcs--) {
        const int from = random_below(random, count);
        const int to = random_below(random, count);
        const int distance = random_chance(random, 20) + (from >= to);
        buffer_printf(&text, "  - {from: o%d, to: o%d, distance: %d}\n", from, to, distance);
    }
    return &((const ModuloProblem *)problem_from(buffer_text(&text))->data)->loop.graph;
}

static bool units_suffice(const ModuloGraph *graph, int ii, const int *start, int placed) {
    int taken[UNITS][MOST_II] = {{0}};
    for (int op = 0; op < placed; op++)
        EACH(use, graph->ops.items[op].uses)
            if (++taken[use->resource][(start[op] + use->cycle) % ii] >
                graph->machine.resources.items[use->resource].count)
                return false;
    return true;
}

static const ModuloArc *broken_arc(const ModuloGraph *graph, int ii, const int *start) {
    EACH(arc, graph->arcs)
        if (start[arc->to] + ii * arc->distance < start[arc->from] + arc->latency)
            return arc;
    return NULL;
}

// Tries every slot for every operation. An arc adds at most 3 cycles and a change of slot less than
// II, so a start beyond `MOST * (3 + ii)` is being pushed round a cycle for ever.
static bool exists(const ModuloGraph *graph, int ii, int *slots, int placed) {
    if (!units_suffice(graph, ii, slots, placed))
        return false;
    if (placed < graph->ops.count) {
        for (slots[placed] = 0; slots[placed] < ii; slots[placed]++)
            if (exists(graph, ii, slots, placed + 1))
                return true;
        return false;
    }
    int start[MOST];
    memcpy(start, slots, sizeof start);
    for (const ModuloArc *arc; (arc = broken_arc(graph, ii, start));)
        if ((start[arc->to] += ii) > MOST * (3 + ii))
            return false;
    return true;
}

static bool is_valid(const ModuloGraph *graph, const ModuloSchedule *schedule) {
    return units_suffice(graph, schedule->ii, schedule->start, graph->ops.count) &&
           !broken_arc(graph, schedule->ii, schedule->start);
}

Test(modulo_search, the_least_ii_is_that_of_an_exhaustive_search) {
    Random random = {1};
    int above_bound = 0;
    int by_sat = 0;
    int by_sums = 0;
    for (int i = 0; i < 1000; i++) {
        const ModuloGraph *graph = random_graph(&random);
        const LeastIi least = modulo_least_ii(test_arena(), graph, MODULO_CONFLICTS);
        int ii = 1;
        for (int slots[MOST] = {0}; !exists(graph, ii, slots, 0);)
            ii++;
        cr_assert(least.is_proved && least.schedule.ii == ii, "graph %d: %d, not %d", i,
                  least.schedule.ii, ii);
        cr_assert(is_valid(graph, &least.schedule), "graph %d", i);
        above_bound += ii > least.bounds.mii;
        by_sat += !least.is_heuristic;
        by_sums += least.verdicts.items[0].mismatch.ops.count > 0;
    }
    cr_assert(above_bound > 30 && by_sat > 3 && by_sums > 5, "%d, %d and %d", above_bound, by_sat,
              by_sums);
}

Test(modulo_search, the_exact_search_alone_decides_each_ii) {
    Random random = {2};
    for (int i = 0; i < 250; i++) {
        const ModuloGraph *graph = random_graph(&random);
        const int first = int_max(1, modulo_bounds(test_arena(), graph).rec_mii);
        for (int ii = first; ii < first + 4; ii++) {
            int slots[MOST] = {0};
            ModuloSchedule found;
            const SearchOutcome outcome =
                modulo_search(test_arena(), graph, ii, MODULO_CONFLICTS, &found);
            cr_assert(outcome == (exists(graph, ii, slots, 0) ? SEARCH_FOUND : SEARCH_IMPOSSIBLE),
                      "graph %d at %d", i, ii);
            cr_assert(outcome != SEARCH_FOUND || is_valid(graph, &found), "graph %d", i);
        }
    }
}

// The worst of all cycles that go on from a path of `first` to `at`.
static int worst_cycle(const ModuloGraph *graph, int first, int at, unsigned seen, int latency,
                       int distance) {
    int worst = 0;
    EACH(arc, graph->arcs) {
        const int sum = latency + arc->latency;
        const int laps = distance + arc->distance;
        if (arc->from == at && arc->to == first)
            worst = int_max(worst, (sum + laps - 1) / int_max(1, laps));
        else if (arc->from == at && !(seen >> arc->to & 1))
            worst =
                int_max(worst, worst_cycle(graph, first, arc->to, seen | 1U << arc->to, sum, laps));
    }
    return worst;
}

Test(modulo_search, rec_mii_is_that_of_the_worst_cycle_and_names_one) {
    Random random = {3};
    for (int i = 0; i < 500; i++) {
        const ModuloGraph *graph = random_graph(&random);
        const IiBounds bounds = modulo_bounds(test_arena(), graph);
        int worst = 0;
        for (int op = 0; op < graph->ops.count; op++)
            worst = int_max(worst, worst_cycle(graph, op, op, 0, 0, 0));
        cr_assert(bounds.rec_mii == worst, "graph %d", i);
        cr_assert(!worst || ceil_div(bounds.cycle_latency, bounds.cycle_distance) == worst);
        for (int k = 0; k < bounds.cycle.count; k++)
            cr_assert(graph->arcs.items[bounds.cycle.items[k]].to ==
                      graph->arcs.items[bounds.cycle.items[(k + 1) % bounds.cycle.count]].from);
    }
}

Test(modulo_search, the_pattern_is_what_plain_unrolling_settles_into) {
    enum { ITERATIONS = 150 };
    Random random = {4};
    int longer = 0;
    for (int i = 0; i < 300; i++) {
        ModuloGraph graph = *random_graph(&random);
        if (!petri_is_bounded(test_arena(), &graph))
            petri_add_window(test_arena(), &graph, 3);
        PetriRun run;
        cr_assert(petri_run(test_arena(), &graph, &run));
        int start[ITERATIONS][MOST] = {{0}};
        for (int k = 0; k < ITERATIONS; k++) {
            for (int op = 0; op < graph.ops.count; op++) {
                start[k][op] = k ? start[k - 1][op] + 1 : 0;
                EACH(arc, graph.arcs)
                    if (arc->to == op && k >= arc->distance)
                        start[k][op] = int_max(start[k][op],
                                               start[k - arc->distance][arc->from] + arc->latency);
                cr_assert(start[k][op] < run.first ||
                              start[k][op] == petri_steady_start(&run, op, k),
                          "graph %d", i);
            }
        }
        longer += run.iterations > 1;
    }
    cr_assert(longer > 30);
}

// Two of these fit in II = 4 by their count, but never by their shape.
static const char SHAPES[] = "format: 1\nkind: modulo-schedule\nunits: {bus: 1, alu: 1}\n"
                             "operations:\n  a: {reserves: {bus: [0, 2]}}\n  b: {unit: alu}\n"
                             "  c: {unit: bus, busy: 2}\n";

static const char *steps_of(const Problem *problem) {
    Buffer out = {.arena = test_arena()};
    const Solution solution = solution_of(problem);
    EACH(block, solution.steps.blocks)
        buffer_join(&out, "\n", block->text ? block->text : "");
    return buffer_text(&out);
}

Test(modulo_search, the_key_says_what_clashes) {
    assert_has(steps_of(problem_from(SHAPES)), "the bookings of a, c clash on `bus`");
    const char *crowded =
        "format: 1\nkind: modulo-schedule\nunits: {alu: 1, mem: 2}\n"
        "operations: {a: {unit: mem}, b: {unit: alu}, c: {unit: alu}}\n"
        "arcs: [{from: a, to: b}, {from: a, to: c}, {from: b, to: a, distance: 1},"
        " {from: c, to: a, distance: 1}]\n";
    assert_has(steps_of(problem_from(crowded)),
               "make b, c take `alu` 2 times within cycles 1 to 1");
}

Test(modulo_search, what_is_not_proved_says_so_and_is_not_handed_out) {
    scratch_write("set.yaml",
                  "format: 1\nname: a\nseed: b\nproblems: [{id: p, exercise: p.yaml}]\n");
    scratch_write("p.yaml", text_of("%ssearch_conflicts: 0\n", SHAPES));
    const Run solved = run("pipegrade solve p.yaml");
    assert_status(solved, 0);
    assert_has(solved.err, "not proved least");
    const Run refused = run("pipegrade generate set.yaml --count 1 --out class");
    assert_status(refused, 2);
    assert_has(refused.err, "not proved least");

    scratch_write("p.yaml", SHAPES);
    assert_has(run("pipegrade solve p.yaml").err, "II = 4 is out of reach; the least is 5");
    const Run made = run("pipegrade generate set.yaml --count 1 --out class");
    assert_status(made, 0);
    assert_has(scratch_read("class/students/s1/problems/p.yaml"), "target: {ii: 5}");
}

Test(modulo_search, exercises_are_bound_as_they_ask) {
    for (int seed = 0; seed < 5; seed++) {
        const Metrics units = variant_of("modulo-schedule/resource-bound", seed).solution.metrics;
        cr_assert(metric_of(&units, "res_mii") == 4 && metric_of(&units, "rec_mii") < 4);
        const Metrics cycle = variant_of("modulo-schedule/recurrence-bound", seed).solution.metrics;
        cr_assert(metric_of(&cycle, "rec_mii") == 5 && metric_of(&cycle, "res_mii") < 5);
        const Metrics far = variant_of("modulo-schedule/out-of-reach", seed).solution.metrics;
        cr_assert(metric_of(&far, "rec_mii") < 6 && metric_of(&far, "res_mii") < 6 &&
                  metric_of(&far, "ii") == 6 && metric_of(&far, "proved") == 1);
    }
}
