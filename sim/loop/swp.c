#include "sim/loop/swp.h"

#include "sim/problem/problem.h"

static SwpProblem *read_loop(Fields fields) {
    SwpProblem *problem = NEW(fields.findings->arena, SwpProblem);
    problem->loop = loop_problem_read(fields);
    problem->is_by_levels = fields_choice(fields, "method", NAMES("best", "levels"), 0) == 1;
    return problem;
}

static const void *read_swp(Fields fields) {
    return read_loop(fields);
}

const Reader swp_reader = {
    .keys = NAMES(LOOP_KEYS, "method"),
    .rubrics = "swp",
    .read = read_swp,
};
