// The judge of `swp`.
#include "sim/loop/swp.h"
#include "base/text/strings.h"
#include "checker/loop/code.h"

static const Code CODE_NOT_PIPELINED = {
    "not-pipelined",
    TR_LATER("Each iteration starts and ends within one pass of the loop, so nothing overlaps. In "
             "a pipeline, one pass "
             "stores for an old iteration, computes for the next ones and loads for the newest."),
    "for i in range(N):\n    f1 = v[i]\n    f2 = f1 + f1\n    v[i] = f2",
};

static const Code CODE_TOO_SLOW = {
    "too-slow",
    TR_LATER("The code is right, but takes more cycles an iteration than the target. Look for "
             "instructions that wait "
             "for a result of the same pass, and for moves that no value needs."),
    "f1 = v[i+1]\nf2 = f1 + f1",
};

static Place loop_place(const Examined *examined) {
    const Steady *steady = &examined->measures.steady;
    const Routine *routine = examined->routine;
    return steady->passes ? routine->program->instructions.items[steady->branch].place
                          : place_whole(routine->source);
}

static void report_speed(Attempt *attempt, const Examined *examined, double speed) {
    const LoopProblem *problem = examined->routine->problem;
    const Measures *measures = &examined->measures;
    Arena *arena = attempt->arena;
    if (measures->stages < 2) {
        findings_error(attempt->findings, &CODE_NOT_PIPELINED, loop_place(examined), "%s",
                       measures->steady.passes
                           ? tr("the results are right, but each iteration is done within one "
                                "pass, so nothing overlaps")
                           : tr("the results are right, but there is no loop to pipeline"));
        return;
    }
    if (speed == 1)
        return;
    findings_warning(
        attempt->findings, &CODE_TOO_SLOW, loop_place(examined),
        problem->target > 0
            ? tr("an iteration is credited with %s cycles, and the target is %s")
            : tr("an iteration is credited with %s cycles, and the plain loop takes only %s"),
        text_number(arena, measures->credited_cycles),
        text_number(arena, problem->target > 0 ? problem->target : problem->plain_cycles));
    if (measures->credited_cycles > measures->cycles_per_iteration)
        findings_hint(attempt->findings,
                      tr("A pass does %s iterations, but counts for at most %d."),
                      text_number(arena, measures->unroll), problem->max_unroll);
}

static bool judge_swp(Attempt *attempt) {
    const LoopProblem *problem = ((const SwpProblem *)attempt->problem->data)->loop;
    Metrics *metrics = attempt->metrics;
    Examined examined;
    if (!loop_examine(attempt->findings, metrics, problem, attempt->source, &examined))
        return false;
    const bool is_right = examined.verdict.is_equivalent;
    const int stages = examined.measures.stages;
    const double speed =
        stages > 1 ? loop_speed_share(problem, examined.measures.credited_cycles) : 0;
    const double depth =
        stages > 1 ? (stages - 1.0) / int_max(stages - 1, problem->graph.depth - 1) : 0;
    if (is_right)
        report_speed(attempt, &examined, speed);
    else
        symptoms_report(attempt->findings, examined.routine, &examined.verdict, false);
    metrics_flag(metrics, "pipelined", stages > 1);
    metrics_number(metrics, "prologue", is_right);
    metrics_number(metrics, "loop", is_right);
    metrics_number(metrics, "epilogue", is_right);
    metrics_number(metrics, "overlap", is_right * (speed > depth ? speed : depth));
    metrics_number(metrics, "speed", is_right ? speed : 0);
    if (attempt->wants_figures && is_right)
        loop_explain_stalls(attempt->explanation, &examined);
    examined_free(&examined);
    return true;
}

static bool fits_swp(Arena *arena, const Problem *problem, const Source *source) {
    return loop_fits(arena, ((const SwpProblem *)problem->data)->loop, source);
}

const Judge swp_judge = {
    .codes = CODES(LOOP_CODES, &CODE_NOT_PIPELINED, &CODE_TOO_SLOW),
    .metrics = NAMES(LOOP_METRICS, "pipelined", "prologue", "loop", "epilogue", "overlap", "speed"),
    .headline = NAMES("equivalent", "verified", "stages", "cycles_per_iteration"),
    .judge = judge_swp,
    .fits = fits_swp,
};
