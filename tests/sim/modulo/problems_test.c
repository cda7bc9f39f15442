#include "sim/modulo/problems.h"
#include "tests/support/support.h"

TestSuite(modulo_problems, .timeout = 300);

static const char GRAPH[] = "format: 1\nkind: modulo-schedule\nunits: {alu: 1}\noperations:\n"
                            "  a: {unit: alu, latency: 2}\n  b: {unit: alu}\n  c: {unit: alu}\n"
                            "arcs:\n  - {from: a, to: b}\n  - {from: b, to: c}\n"
                            "  - {from: c, to: b, distance: 1}\n";

static const ModuloProblem *read_loop(const char *kind, const char *keys) {
    return problem_from(text_of("format: 1\nkind: %s\n%s", kind, keys))->data;
}

Test(modulo_problems, bad_input_names_the_place_and_the_cause) {
    static const char *const rows[][4] = {
        {"distance: 1", "distance: 0", ":11:5:", "`b -> c -> b` has distance 0"},
        {"to: c}", "to: b}", ":10:5:", "`b -> b` has distance 0"},
        {"b: {unit: alu", "b: {unit: fpu", ":6:13:", "no unit `fpu`; it has: alu"},
        {"to: c}", "to: cc}", ":10:19:", "no operation `cc`; the nearest is `c`"},
        {"latency: 2", "latency: -2", ":5:27:", "`latency`"},
        {"to: b}", "to: b, latency: -1}", ":9:31:", "`latency`"},
        {"distance: 1", "distance: -1", ":11:32:", "`distance`"},
        {"{alu: 1}", "{alu: 0}", ":3:14:", "`alu`"},
        {"b: {unit: alu}", "b: {latency: 1}", ":6:3:", "needs a `unit`"},
        {"b: {unit: alu}", "b: {class: mul}", ":6:14:", "no class `mul`"},
        {"b: {unit: alu}", "b: {reserves: {alu: [1, 1]}}", ":6:17:", "takes 2 of `alu`"},
        {"  c: {", "  A: {", ":7:3:", "only in its capitals"},
        {"arcs:", "target: {ii: 2}\narcs:", ":8:14:", "the bounds need an II of 3"},
        {"modulo-schedule", "modulo-conditional", ":5:3:", "side of an `if`"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const char *errors = problem_errors(replaced(GRAPH, rows[i][0], rows[i][1]));
        assert_has(errors, rows[i][2]);
        assert_has(errors, rows[i][3]);
    }
    scratch_write("p.yaml", replaced(GRAPH, "distance: 1", "distance: 0"));
    const Run done = run("pipegrade solve p.yaml");
    assert_status(done, 2);
}

Test(modulo_problems, issue_width_and_busy_units_count_in_res_mii) {
    const char *kernel = "kernel: |\n  for i in range(N):\n    z[i] = x[i] / y[i] + a\n";
    const ModuloLoop *divider = &read_loop("modulo-bounds", kernel)->loop;
    cr_assert(divider->bounds.res_mii == 6);
    assert_text(divider->graph.machine.resources.items[divider->bounds.resource].name, "div");
    const ModuloLoop *narrow =
        &read_loop("modulo-bounds",
                   text_of("machine: {base: vliw, units: {div: 3}, issue_width: 1}\n%s", kernel))
             ->loop;
    cr_assert(narrow->bounds.res_mii == 5);
    assert_text(narrow->graph.machine.resources.items[narrow->bounds.resource].name, "issue");
}

Test(modulo_problems, a_kernel_has_arcs_of_every_type) {
    const ModuloLoop *loop =
        &read_loop("modulo-bounds", "renaming: false\nkernel: |\n"
                                    "  for i in range(2, N):\n    v[i] = v[i - 2] * 3\n")
             ->loop;
    Buffer arcs = {.arena = test_arena()};
    EACH(arc, loop->graph.arcs)
        buffer_printf(&arcs, "%d>%d %s %d,%d; ", arc->from, arc->to, MODULO_ARC_NAMES[arc->type],
                      arc->distance, arc->latency);
    assert_text(buffer_text(&arcs), "2>0 memory 2,1; 0>1 flow 0,2; 1>2 flow 0,3; 1>0 anti 1,0; "
                                    "2>1 anti 1,0; 0>0 output 1,1; 1>1 output 1,1; ");
}

Test(modulo_problems, a_reduced_if_takes_the_union_of_its_sides_after_its_condition) {
    const ModuloProblem *problem = read_loop(
        "modulo-conditional", "kernel: |\n  for i in range(N):\n    if x[i] > 0:\n"
                              "      y[i] = x[i] * a * b\n    else:\n      y[i] = x[i] * c + d\n");
    const ModuloGraph *reduced = &problem->reduced.graph;
    const int node = modulo_find_op(reduced, "if");
    assert_text(reservation_text(test_arena(), &reduced->machine, reduced->ops.items[node].uses),
                "alu@3 mul@0 mul@3");
    cr_assert(reduced->ops.count == problem->loop.graph.ops.count - 3);
    int delays = 0;
    EACH(arc, reduced->arcs)
        delays += arc->type == MODULO_CONTROL ? arc->latency
                  : arc->from == node         ? 10 * arc->latency
                                              : 0;
    cr_assert(delays == 62, "%d", delays);
}

Test(modulo_problems, a_kernel_needs_only_units_of_the_usual_names) {
    const char *keys = "units: {alu: 2, mul: 1, mem: 2}\nkernel: |\n  for i in range(N):\n    s = "
                       "s * x[i] + y[i]\n";
    const IiBounds *bounds = &read_loop("modulo-schedule", keys)->loop.bounds;
    cr_assert(bounds->res_mii == 1 && bounds->rec_mii == 5);
    assert_has(
        problem_errors(text_of("format: 1\nkind: modulo-schedule\n%s", replaced(keys, "*", "/"))),
        "no class `div`");
}
