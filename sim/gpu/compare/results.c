#include "sim/gpu/compare/results.h"

#include "base/limits.h"

Difference gpu_results_differ(const GpuRun *expected, const GpuRun *actual, uint64_t seed) {
    EACH(name, expected->launch->program->arrays) {
        const GpuArray *right = gpu_run_array(expected, name->name);
        const GpuArray *found = gpu_run_array(actual, name->name);
        for (int i = 0; right && i < right->size; i++) {
            const int64_t value =
                found ? found->values[i] : gpu_array_initial(expected->launch, name->name, i, seed);
            if (value != right->values[i])
                return (Difference){name->name, i, right->values[i], value};
        }
    }
    return (Difference){0};
}

RunOptions gpu_options_against(const GpuRun *reference, uint64_t seed) {
    // Room for any honest attempt, and still a quick end to an endless one.
    enum { TIMES = 20, SPARE = 10000 };
    const int64_t most = TIMES * reference->instructions + SPARE;
    const int64_t limit = LIMIT_SIMULATED_INSTRUCTIONS / COMPARED_SEEDS;
    return (RunOptions){.most_instructions = most < limit ? most : limit, .data_seed = seed};
}
