#include "sim/gpu/problems/warp_trace.h"

#include "sim/gpu/trace/tables.h"
#include "sim/problem/problem.h"

// What an atomic returns depends on the order of the warps, and so may whatever is built on it.
static bool steers_by_atomics(const Launch *launch) {
    bool has_atomic = false;
    bool can_steer = launch->gpu.has_cache || launch->gpu.replay;
    EACH(instruction, launch->program->instructions) {
        has_atomic |= gpu_is_atomic(instruction);
        can_steer |= gpu_is_conditional(instruction) || instruction->guard != GPU_NONE;
    }
    return has_atomic && can_steer;
}

const GpuRun *gpu_run_by_hand(Fields fields, const Launch *launch) {
    Findings *findings = fields.findings;
    const Place code = fields_place(fields, launch->is_cuda ? "kernel" : "program");
    if (launch->gpu.multiprocessors > 1)
        findings_fail(findings, fields_place(fields, "machine"), "%s",
                      tr("a trace follows one multiprocessor"));
    else if (launch_warps(launch) > WARP_TRACE_MOST_WARPS)
        findings_fail(findings, fields_place(fields, "blocks"), tr("a trace has at most %d warps"),
                      WARP_TRACE_MOST_WARPS);
    else if (steers_by_atomics(launch))
        findings_fail(findings, code, "%s",
                      tr("a trace cannot have atomics together with conditions, a cache or "
                         "replays, as its rows would depend on the order of the warps"));
    if (!fields_ok(fields))
        return NULL;
    Findings faults = {.arena = findings->arena};
    const GpuRun *run = gpu_run(
        &faults, launch, (RunOptions){.most_instructions = WARP_TRACE_MOST_ROWS, .records = true});
    if (findings_count(&faults, &CODE_ENDLESS_KERNEL))
        findings_fail(findings, code, tr("a trace has at most %d rows, and this one has more"),
                      WARP_TRACE_MOST_ROWS);
    else
        findings_append(findings, &faults);
    return fields_ok(fields) ? run : NULL;
}

bool warp_trace_row_tests(const GpuRun *run, const Issue *issue) {
    const GpuInstruction *instruction = issue_instruction(run, issue);
    for (int i = 0; i < instruction->read_count; i++)
        if (issue_producer(run, issue, instruction->reads[i]))
            return true;
    for (ptrdiff_t i = issue - run->issues.items - 1; i >= 0; i--)
        if (run->issues.items[i].warp == issue->warp)
            return issue_instruction(run, &run->issues.items[i])->work == WORK_CONTROL;
    return issue->warp >= run->launch->resident * run->launch->warps_per_block;
}

static const void *read_warp_trace(Fields fields) {
    WarpTraceProblem *problem = NEW(fields.findings->arena, WarpTraceProblem);
    problem->launch = launch_read(fields);
    if (problem->launch)
        problem->run = gpu_run_by_hand(fields, problem->launch);
    return problem;
}

const Reader warp_trace_reader = {
    .keys = NAMES(LAUNCH_KEYS),
    .rubrics = "trace",
    .read = read_warp_trace,
};
