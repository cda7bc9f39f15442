// Drawing, solving and stating `race` problems.
#include "generator/gpu/programs.h"
#include "generator/gpu/race/kernels.h"
#include "generator/gpu/race/repair.h"
#include "generator/gpu/rules.h"

typedef struct {
    Range exchanges;
    Range local_steps;
    Range missing;
    RaceShape shape;
} Plan;

static const void *plan_race(Fields draw, Fields problem) {
    Plan *plan = NEW(draw.findings->arena, Plan);
    plan->exchanges =
        fields_range(draw, "exchanges", (Range){0, RACE_MOST_EXCHANGES}, (Range){2, 2});
    plan->local_steps = fields_range(draw, "local_steps", (Range){0, 4}, (Range){1, 1});
    plan->missing = fields_range(draw, "missing_barriers", (Range){0, 8}, (Range){1, 1});
    plan->shape.has_misplaced_barrier = fields_flag(draw, "misplaced_barrier", false);
    plan->shape.has_reduction =
        fields_flag(draw, "reduction", false) || plan->shape.has_misplaced_barrier;
    plan->shape.has_total = fields_flag(draw, "missing_atomic", false);
    const Launch *launch = empty_launch(problem.findings, problem.map);
    const int threads = plan->shape.threads = launch ? launch->threads_per_block : 4;
    if (threads < 4 || (threads & (threads - 1)))
        findings_fail(
            problem.findings, fields_place(problem, "threads_per_block"), "%s",
            tr("a drawn kernel needs blocks of 4, 8, 16 or another power of two threads"));
    return plan;
}

static const char *draw_race(const void *data, Draw *draw) {
    const Plan *plan = data;
    RaceShape shape = plan->shape;
    shape.exchanges = random_in(draw->random, plan->exchanges);
    shape.local_steps = random_in(draw->random, plan->local_steps);
    shape.missing = random_in(draw->random, plan->missing);
    const char *text = racy_kernel_draw(draw->arena, draw->random, shape);
    if (!text || !(shape.missing || shape.has_total || shape.has_misplaced_barrier))
        return "missing_barriers";
    node_set(draw->arena, draw->keys, "kernel", node_text(draw->arena, text));
    return NULL;
}

static void explain(Document *steps, const RaceProblem *problem, const Repair *repair) {
    const GpuProgram *program = problem->launch->program;
    document_paragraph(steps, "%s",
                       tr("For each element, ask which threads write it and which others read or "
                          "write it, and look for a barrier between the two. Counting lines from "
                          "the kernel's first:"));
    EACH(pc, problem->faults.stuck)
        document_item(steps, tr("Only some threads of a block reach the barrier on line %d."),
                      kernel_line_of(problem, *pc) + 1);
    EACH(race, problem->faults.run->device.races) {
        const int first = int_min(race->first, race->second);
        const int second = int_max(race->first, race->second);
        document_item(steps,
                      tr("One thread's access to `%s` on line %d races with another's on line %d."),
                      program->arrays.items[program->instructions.items[first].array].name,
                      kernel_line_of(problem, first) + 1, kernel_line_of(problem, second) + 1);
    }
    document_paragraph(steps, "%s", tr("The repair:"));
    EACH(change, repair->changes)
        document_item(steps, "%s", *change);
    document_code(steps, "cuda", repair->text);
}

static bool solve_race(Findings *findings, const Problem *problem, Solution *solution) {
    const RaceProblem *data = problem->data;
    Repair repair;
    if (!kernel_repair(findings->arena, data, &repair))
        return findings_fail(findings, place_whole(data->launch->source), "%s",
                             tr("barriers between lines and atomic additions do not repair this "
                                "kernel; give each statement a line, and read another thread's "
                                "element on a line before the one that overwrites it"));
    solution->answer = repair.text;
    metrics_number(&solution->metrics, "faults", data->faults.count);
    metrics_number(&solution->metrics, "barriers_added", repair.barriers_added);
    metrics_number(&solution->metrics, "atomics", repair.atomics);
    if (solution->wants_steps)
        explain(&solution->steps, data, &repair);
    return true;
}

static void describe_race(Document *document, const Problem *problem) {
    const RaceProblem *data = problem->data;
    document_paragraph(document, "%s",
                       tr("This kernel is meant to give the results that it would if it ran line "
                          "by line, with every thread finishing a line, one after another, before "
                          "any starts the next. A GPU promises no such order. Repair it."));
    gpu_describe_kernel(document, data->launch, false);
    document_heading(document, 3, "%s", tr("The machine"));
    gpu_describe_launch(document, data->launch);
    document_item(document, "%s",
                  tr("Two threads race if they touch one element, at least one of them writes it, "
                     "and nothing orders them. Two atomics do not race."));
    document_item(document, "%s",
                  tr("Only `__syncthreads()` orders the threads of a block, even those of one "
                     "warp, and all of them must reach the same one. Nothing orders blocks."));
    document_heading(document, 3, "%s", tr("Your answer"));
    document_paragraph(document, "%s",
                       tr("Hand in the whole kernel. You may add, move or take out barriers, and "
                          "make an update atomic: `n[k] += v;` becomes `atomicAdd(&n[k], v);`."));
    document_item(document, "%s",
                  tr("It is run on random whole numbers, and must give the meant results with no "
                     "race."));
    document_item(document, "%s",
                  tr("Every thread must still read and write the elements that it does now."));
    document_item(document, "%s",
                  tr("A barrier that you add costs marks if the kernel has no race without it."));
}

static Template template_race(Arena *arena, const Problem *problem) {
    (void)arena;
    return (Template){"cu", ((const RaceProblem *)problem->data)->launch->source->text};
}

const Maker race_maker = {
    .title = TR_LATER("Find and repair a kernel's races"),
    .parameters = NAMES("exchanges", "local_steps", "reduction", "misplaced_barrier",
                        "missing_atomic", "missing_barriers"),
    .difficulty = NAMES("barriers_added", "atomics"),
    .plan = plan_race,
    .draw = draw_race,
    .solve = solve_race,
    .describe = describe_race,
    .template = template_race,
};
