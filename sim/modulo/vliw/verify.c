#include "sim/modulo/vliw/verify.h"

#include "base/limits.h"

enum {
    // Trip counts that are tried in a row, beyond a whole period of the loops' steps.
    EXTRA_TRIPS = 4,
    MOST_PERIOD = 64,
    // The two timed runs are at least so many iterations apart.
    TIMED_TRIPS = 120,
};

typedef struct {
    const ModuloProblem *problem;
    const VliwCode *code;
    int steps;
    VliwVerdict verdict;
} Verifier;

// The least multiple of the step that gives so many iterations.
static int n_for(const Kernel *kernel, int iterations) {
    int n = int_max(0, (kernel->start - kernel->stop) / kernel->step) * kernel->step;
    while (kernel_iterations(kernel, n) < iterations)
        n += kernel->step;
    return n;
}

static bool differs(VliwVerdict *verdict, const Held *found, Datum expected) {
    verdict->found = *found;

    return found->datum.residue != expected.residue;
}

static bool find_difference(const Kernel *kernel, const LoopData *right, VliwVerdict *verdict) {
    VliwRun *run = &verdict->run;
    for (run->array = 0; run->array < kernel->arrays.count; run->array++)
        for (run->element = 0; run->element < right->lengths[run->array]; run->element++)
            if (differs(verdict, &run->arrays[run->array][run->element],
                        right->arrays[run->array][run->element]))
                return true;
    run->array = -1;
    for (run->element = 0; run->element < kernel->scalars.count; run->element++)
        if (kernel->scalars.items[run->element].is_result &&
            differs(verdict, &run->scalars[run->element], right->scalars[run->element]))
            return true;
    return false;
}

// Returns false if the code fails. `passes`, unless it is NULL, gets those of each section.
static bool try_data(Verifier *verifier, int n, DataSet set, int *passes) {
    const Kernel *kernel = verifier->problem->kernel;
    VliwVerdict *verdict = &verifier->verdict;
    Arena *scratch = arena_new();
    const LoopData data = vliw_data(scratch, kernel, n, set);
    LoopData right = vliw_data(scratch, kernel, n, set);
    Map computed = {0};
    const bool is_defined = vliw_run_kernel(scratch, kernel, &right, &computed);
    verdict->n = n;
    verdict->run =
        vliw_run(scratch, verifier->problem, verifier->code, &data, &computed, &verifier->steps);
    VliwRun *run = &verdict->run;
    if (!verdict->overbooker) {
        verdict->overbooker = run->overbooker;
        verdict->resource = run->resource;
    }
    for (int i = 0; passes && i < verifier->code->sections.count; i++)
        passes[i] = run->passes[i];
    // Code that regroups a quotient may meet a zero in small data where the kernel does not.
    const bool counts = is_defined && (set == DATA_WIDE || !run->divided_by_zero);
    const bool fails =
        run->end != VLIW_FINISHED || (counts && find_difference(kernel, &right, verdict));
    run->arrays = NULL;
    run->scalars = NULL;
    run->passes = NULL;
    arena_free(scratch);
    return !fails;
}

// After so many more iterations, every loop ends as it did before.
static int period_of(const VliwCode *code, int kernel_step) {
    int period = 1;
    EACH(section, code->sections) {
        if (section->type != SECTION_LOOP)
            continue;
        const int passes = (int)fraction_make(period * kernel_step, section->step).denominator;
        period = period * passes <= MOST_PERIOD ? period * passes : period;
    }
    return period;
}

// A loop that shrinks as N grows is not allowed to hide the others' cycles.
static void time_loops(Verifier *verifier, const int *before, const int *after, int iterations) {
    VliwVerdict *verdict = &verifier->verdict;
    int64_t total = 0;
    int64_t most = 0;
    for (int i = 0; i < verifier->code->sections.count; i++) {
        const Section *section = &verifier->code->sections.items[i];
        const int passes = int_max(0, after[i] - before[i]);
        int64_t cycles = 0;
        EACH(bundle, section->bundles)
            cycles += (int64_t)passes * bundle->cycles;
        total += cycles;
        if (cycles > most) {
            most = cycles;
            verdict->steady = section;
            verdict->unroll = (iterations + passes / 2) / passes;
        }
    }
    verdict->cycles_per_iteration = fraction_make(total, iterations);
}

static bool has_comparison(const VliwCode *code) {
    EACH(section, code->sections)
        EACH(bundle, section->bundles)
            EACH(op, bundle->ops)
                if (opcode_compares(op->instruction.opcode) || op->instruction.guard)
                    return true;
    return false;
}

VliwVerdict vliw_verify(Arena *arena, const ModuloProblem *problem, const VliwCode *code) {
    const Kernel *kernel = problem->kernel;
    Verifier verifier = {problem, code, LIMIT_SIMULATED_INSTRUCTIONS, {0}};
    const int period = period_of(code, kernel->step);
    const int least = n_for(kernel, problem->rules.min_iterations);
    const bool compares = kernel->compares || has_comparison(code);
    // Wide data comes first: no value in it is right by luck, so the blame falls where it should.
    for (int extra = 0; extra < period + EXTRA_TRIPS; extra++) {
        for (int set = 0; set < (compares ? DATA_SETS : 1); set++)
            if (!try_data(&verifier, least + extra * kernel->step, (DataSet)set, NULL))
                return verifier.verdict;
    }
    const int apart = ceil_div(TIMED_TRIPS, period) * period;
    int *before = NEW_ARRAY(arena, int, code->sections.count);
    int *after = NEW_ARRAY(arena, int, code->sections.count);
    if (try_data(&verifier, least + apart * kernel->step, compares ? DATA_EDGES : DATA_WIDE,
                 before) &&
        try_data(&verifier, least + 2 * apart * kernel->step, DATA_WIDE, after)) {
        verifier.verdict.is_equivalent = true;
        time_loops(&verifier, before, after, apart);
    }
    return verifier.verdict;
}
