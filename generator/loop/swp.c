// Drawing, solving and stating `swp` problems.
#include "generator/loop/swp.h"

#include "base/text/strings.h"
#include "generator/loop/kernels.h"
#include "generator/loop/statement.h"
#include "generator/loop/worked.h"

static const void *plan_swp(Fields draw, Fields problem) {
    return kernel_plan_read(draw, problem);
}

static const char *draw_swp(const void *plan, Draw *draw) {
    const LoopProblem *problem = NULL;
    const char *unmet = kernel_draw(plan, draw, &problem);
    if (unmet || !problem)
        return unmet;
    const Overlap levels = overlap_by_levels(draw->arena, problem);
    return levels.depth && levels.cycles < problem->plain_cycles ? NULL : "operations";
}

bool swp_solve(Findings *findings, const Problem *problem, Solution *solution) {
    Arena *arena = findings->arena;
    const SwpProblem *swp = problem->data;
    const LoopProblem *loop = swp->loop;
    const Place kernel = place_whole(loop->kernel->source);
    const Overlap levels = overlap_by_levels(arena, loop);
    if (!levels.depth)
        return findings_fail(findings, kernel, "%s",
                             tr("this loop cannot be pipelined: it has too few operations or "
                                "iterations to overlap"));
    const Overlap overlap = swp->is_by_levels ? levels : overlap_by_latency(arena, loop, &levels);
    if (loop->target > 0 ? overlap.cycles > loop->target
                         : overlap.cycles >= loop->plain_cycles && !solution->is_handed_out)
        findings_warning(findings, NULL, kernel,
                         tr("the best pipeline found takes %s cycles an iteration, which is not "
                            "enough for full marks; set `target` to that"),
                         text_number(arena, overlap.cycles));
    const Listing listing = overlap_listing(arena, loop, &overlap);
    solution->answer = listing_write(arena, loop, &listing, loop->dialect);
    Metrics *metrics = &solution->metrics;
    metrics_number(metrics, "cycles_per_iteration", overlap.cycles);
    metrics_number(metrics, "plain_cycles_per_iteration", loop->plain_cycles);
    metrics_number(metrics, "stages", overlap.depth);
    metrics_number(metrics, "moves", overlap.moves);
    kernel_measure(loop, metrics);
    if (!solution->is_handed_out)
        solution->trace = worked_trace(arena, loop, solution->answer);
    if (solution->wants_steps)
        worked_add_steps(&solution->steps, loop, &overlap, overlap.cycles == levels.cycles,
                         solution->answer);
    return true;
}

void swp_complete(Arena *arena, const Problem *problem, const Solution *solution, Node *keys) {
    if (((const SwpProblem *)problem->data)->loop->target > 0)
        return;
    Node *target = node_new(arena, NODE_MAP);
    node_set(arena, target, "cycles_per_iteration",
             node_number(arena, metrics_find(&solution->metrics, "cycles_per_iteration")->number));
    node_set(arena, keys, "target", target);
}

void swp_describe_rules(Document *document, const LoopProblem *loop) {
    Arena *arena = document->arena;
    statement_add_machine(document, loop);
    document_heading(document, 3, "%s", tr("Your answer"));
    if (loop->target > 0)
        document_item(document,
                      tr("The plain loop takes %s cycles an iteration. Full marks for speed need "
                         "%s or fewer, in the steady state."),
                      text_number(arena, loop->plain_cycles), text_number(arena, loop->target));
    else
        document_item(document,
                      tr("The plain loop takes %s cycles an iteration. Full marks for speed need "
                         "fewer, in the steady state."),
                      text_number(arena, loop->plain_cycles));
    document_item(document,
                  tr_plural("An iteration must be spread over several passes of your loop: "
                            "reordering or unrolling alone is not pipelining. "
                            "A pass is credited with at most %d iteration.",
                            "An iteration must be spread over several passes of your loop: "
                            "reordering or unrolling alone is not pipelining. "
                            "A pass is credited with at most %d iterations.",
                            loop->max_unroll),
                  loop->max_unroll);
    statement_add_dialect(document, loop, loop->dialect);
}

static void describe_swp(Document *document, const Problem *problem) {
    const LoopProblem *loop = ((const SwpProblem *)problem->data)->loop;
    document_paragraph(document, "%s",
                       tr("Software-pipeline this loop: write a prologue, a loop in which several "
                          "iterations overlap, and an "
                          "epilogue. The three are marked apart."));
    statement_add_kernel(document, loop);
    swp_describe_rules(document, loop);
}

static Template template_swp(Arena *arena, const Problem *problem) {
    const LoopProblem *loop = ((const SwpProblem *)problem->data)->loop;
    return statement_template(arena, loop, loop->dialect,
                              NAMES(tr("prologue"), tr("loop"), tr("epilogue")));
}

const Maker swp_maker = {
    .title = TR_LATER("Software-pipeline a loop"),
    .parameters = NAMES(KERNEL_PARAMETERS),
    .difficulty = NAMES(KERNEL_DIFFICULTY),
    .plan = plan_swp,
    .draw = draw_swp,
    .solve = swp_solve,
    .complete = swp_complete,
    .describe = describe_swp,
    .template = template_swp,
};
