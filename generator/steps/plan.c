#include "generator/steps/plan.h"

#include "generator/steps/schedule.h"

const StepsPlan *steps_plan_read(Fields draw, Fields problem, bool needs_gain) {
    const Range any = {1, 10000};
    StepsPlan *plan = NEW(draw.findings->arena, StepsPlan);
    plan->kernel = kernel_plan_read(draw, problem);
    plan->gain = needs_gain ? fields_range(draw, "gain", any, any) : (Range){0, 0};
    return plan;
}

// An operation such as `a - 7` could be lifted out of the loop, which would meet a target for speed
// with no scheduling at all.
static bool has_invariant(const Graph *graph) {
    for (int node = 0; node < graph->count; node++) {
        bool varies = graph->body->instructions.items[node].opcode == OP_LOAD;
        EACH(arc, graph->arcs)
            varies |= arc->to == node;
        if (!varies)
            return true;
    }
    return false;
}

const char *steps_plan_draw(const StepsPlan *plan, Draw *draw, const LoopProblem **loop) {
    const char *unmet = kernel_draw(plan->kernel, draw, loop);
    if (unmet || !*loop)
        return unmet;
    if (has_invariant(&(*loop)->graph))
        return "scalars";
    if (!plan->gain.most)
        return NULL;
    LoopProblem in_assembly = **loop;
    in_assembly.dialect = DIALECT_COURSE;
    const LoopCode code = code_scheduled(draw->arena, &in_assembly, 1);
    return range_has(plan->gain, (int)(in_assembly.plain_cycles - code_cycles_per_iteration(&code)))
               ? NULL
               : "gain";
}
