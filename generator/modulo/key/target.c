#include "generator/modulo/key/target.h"

#include "sim/modulo/schedule/lifetimes.h"

LeastIi modulo_solve_loop(Findings *findings, const Problem *problem, const ModuloLoop *loop) {
    const ModuloProblem *data = problem->data;
    const LeastIi least = modulo_least_ii(findings->arena, &loop->graph, data->conflicts);
    const Node *target = node_get(problem->root, "target");
    const Place place = target ? target->place : place_whole(problem->root->place.source);
    if (!least.is_proved) {
        findings_warning(findings, NULL, place,
                         tr("II = %d is the best found, but not proved least"), least.schedule.ii);
        findings_hint(findings, tr("The exact search had %d conflicts; raise `search_conflicts`."),
                      data->conflicts);
    } else if (least.schedule.ii > loop->target) {
        findings_warning(findings, NULL, place, tr("II = %d is out of reach; the least is %d"),
                         loop->target, least.schedule.ii);
        findings_hint(findings, "%s",
                      tr("Full marks need a `target` that can be reached. `generate` sets one in "
                         "the problems that it hands out."));
    }
    return least;
}

void modulo_measure_least(Metrics *metrics, const ModuloGraph *graph, const LeastIi *least) {
    const Lifetimes lifetimes = modulo_lifetimes(metrics->arena, graph, &least->schedule);
    metrics_number(metrics, "operations", graph->ops.count);
    metrics_number(metrics, "res_mii", least->bounds.res_mii);
    metrics_number(metrics, "rec_mii", least->bounds.rec_mii);
    metrics_number(metrics, "ii", least->schedule.ii);
    metrics_flag(metrics, "valid", true);
    metrics_flag(metrics, "proved", least->is_proved);
    metrics_flag(metrics, "by_heuristic", least->is_heuristic);
    metrics_number(metrics, "stages", modulo_stages(graph, &least->schedule));
    metrics_number(metrics, "unroll", lifetimes.unroll);
    metrics_number(metrics, "registers", lifetimes.registers);
    metrics_number(metrics, "max_live", lifetimes.max_live);
}

void modulo_set_target(Arena *arena, const Solution *solution, const char *metric,
                       const ModuloLoop *loop, const char *key, Node *keys) {
    if (metrics_find(&solution->metrics, "proved")->number == 0) {
        node_set(arena, keys, "target", node_text(arena, MODULO_UNPROVED));
        return;
    }
    const Node *given = node_get(keys, "target");
    Node *target =
        given && given->type == NODE_MAP ? node_copy(arena, given) : node_new(arena, NODE_MAP);
    const int least = (int)metrics_find(&solution->metrics, metric)->number;
    node_set(arena, target, key, node_number(arena, int_max(least, loop->target)));
    node_set(arena, keys, "target", target);
}

void modulo_complete(Arena *arena, const Problem *problem, const Solution *solution, Node *keys) {
    modulo_set_target(arena, solution, "ii", &((const ModuloProblem *)problem->data)->loop, "ii",
                      keys);
}
