#include "sim/gpu/machine/run.h"

#include "base/limits.h"
#include "sim/gpu/machine/policy.h"

// Far enough below the largest int for any one latency to be added.
enum { MOST_CYCLES = 2000 * 1000 * 1000 };

typedef struct {
    Core *core;
    // In the places of the core's blocks and warps.
    ThreadBlock *blocks;
    Warp *warps;
    // The next cycle in which anything can happen here.
    int wakes_at;
    int last_fetch;
} Multiprocessor;

typedef struct {
    Arena *arena;
    const Launch *launch;
    RunOptions options;
    GpuRun *run;
    LIST(Multiprocessor) multiprocessors;
    int next_block;
} Simulation;

static Multiprocessor new_multiprocessor(const Simulation *simulation, int places) {
    Arena *arena = simulation->arena;
    const Launch *launch = simulation->launch;
    const int each = launch->warps_per_block;
    const Multiprocessor made = {.core = core_new(arena, launch, places),
                                 .blocks = NEW_ARRAY(arena, ThreadBlock, places),
                                 .warps = NEW_ARRAY(arena, Warp, places * each),
                                 .wakes_at = 1};
    for (int place = 0; place < places; place++) {
        made.blocks[place] = thread_block_new(&simulation->run->device);
        for (int i = 0; i < each; i++)
            made.warps[place * each + i] = warp_new(arena, launch, &made.blocks[place], i);
    }
    return made;
}

// Starts the next block here, if there is one and it has room.
static bool admit(Simulation *simulation, const Multiprocessor *here, int cycle) {
    const Launch *launch = simulation->launch;
    if (simulation->next_block == launch->blocks || here->core->resident == here->core->places)
        return false;
    int place = 0;
    while (here->core->blocks[place].is_resident)
        place++;
    const int number = simulation->next_block++;
    thread_block_start(launch, &here->blocks[place], number);
    for (int i = 0; i < launch->warps_per_block; i++)
        warp_start(launch, &here->warps[place * launch->warps_per_block + i]);
    core_admit(here->core, place, number, cycle);
    return true;
}

static void count_issue(GpuRun *run, const Issue *issue) {
    const Executed *executed = &issue->executed;
    const int array = issue_instruction(run, issue)->array;
    run->instructions++;
    run->thread_instructions += lane_count(executed->active);
    run->divergent_branches += executed->diverges;
    run->deepest_stack = int_max(run->deepest_stack, executed->depth);
    run->cycles = int_max(run->cycles, stages_last_cycle(&issue->stages));
    if (array != GPU_NONE && run->launch->program->arrays.items[array].shared_size)
        run->bank_passes += executed->step.transactions;
    else
        run->sectors += executed->step.transactions;
}

void gpu_run_record(GpuRun *run, Issue issue) {
    Arena *arena = run->device.findings->arena;
    WarpStep *step = &issue.executed.step;
    if (step->addresses)
        step->addresses = COPY_ARRAY(arena, step->addresses, step->lanes);
    PUSH(arena, run->issues, issue);
}

static void fetch(Simulation *simulation, Multiprocessor *here, WarpClock *clock, int cycle) {
    GpuRun *run = simulation->run;
    if (run->instructions == simulation->options.most_instructions || cycle >= MOST_CYCLES) {
        fault_endless(&run->device, clock->next, run->instructions);
        return;
    }
    Issue issue = {.warp = clock->number,
                   .multiprocessor = (int)(here - simulation->multiprocessors.items),
                   .scheduler = clock->scheduler,
                   .executed = warp_execute(&run->device, &here->warps[clock - here->core->warps])};
    if (simulation->options.records)
        issue.wait = core_wait(here->core, clock, cycle - 1);
    issue.stages = core_plan(here->core, &issue.executed.step, cycle);
    core_commit(here->core, clock, &issue.executed.step, &issue.stages);
    count_issue(run, &issue);
    if (simulation->options.records)
        gpu_run_record(run, issue);
    run->idle_cycles += int_max(0, cycle - here->last_fetch - 1);
    here->last_fetch = cycle;
}

static void tick(Simulation *simulation, Multiprocessor *here, int cycle) {
    Core *core = here->core;
    core_retire(core, cycle);
    while (admit(simulation, here, cycle))
        continue;
    policy_start_cycle(core, cycle);
    for (int i = 0; i < core->gpu->schedulers && !simulation->run->device.has_failed; i++) {
        WarpClock *clock = policy_choose(core, i, cycle, simulation->options.order);
        if (clock)
            fetch(simulation, here, clock, cycle);
    }
    here->wakes_at = here->last_fetch == cycle ? cycle + 1 : core_next_event(core, cycle);
}

// The first blocks are dealt out like cards; each later one goes where there is room first.
static void start_multiprocessors(Simulation *simulation) {
    const Launch *launch = simulation->launch;
    const int count = int_min(launch->gpu.multiprocessors, launch->blocks);
    const int places = int_min(launch->resident, (int)ceil_div(launch->blocks, count));
    for (int i = 0; i < count; i++)
        PUSH(simulation->arena, simulation->multiprocessors,
             new_multiprocessor(simulation, places));
    for (int place = 0; place < places; place++)
        EACH(here, simulation->multiprocessors)
            admit(simulation, here, 1);
}

const GpuRun *gpu_run(Findings *findings, const Launch *launch, RunOptions options) {
    GpuRun *run = NEW(findings->arena, GpuRun);
    run->launch = launch;
    if (!options.most_instructions)
        options.most_instructions = LIMIT_SIMULATED_INSTRUCTIONS;
    Simulation simulation = {
        .arena = findings->arena, .launch = launch, .options = options, .run = run};
    run->device = device_new(findings, launch, options.data_seed);
    start_multiprocessors(&simulation);
    for (int cycle = 1, next = NEVER; cycle != NEVER && !run->device.has_failed;
         cycle = next, next = NEVER) {
        EACH(here, simulation.multiprocessors) {
            if (here->wakes_at == cycle)
                tick(&simulation, here, cycle);
            next = int_min(next, here->wakes_at);
        }
    }
    EACH(here, simulation.multiprocessors)
        run->misses += here->core->misses;
    run->has_ended = !run->device.has_failed;
    return run;
}

const GpuRun *gpu_run_quietly(Arena *arena, const Launch *launch, RunOptions options) {
    Findings *ignored = NEW(arena, Findings);
    ignored->arena = arena;
    return gpu_run(ignored, launch, options);
}

const GpuArray *gpu_run_array(const GpuRun *run, const char *name) {
    const int array = gpu_name_find(run->launch->program->arrays, name);
    return array == GPU_NONE || !run->device.globals[array].values ? NULL
                                                                   : &run->device.globals[array];
}

double gpu_run_utilisation(const GpuRun *run) {
    const int64_t issued = run->instructions * run->launch->gpu.limits.warp_size;
    return issued ? (double)run->thread_instructions / (double)issued : 0;
}

void gpu_run_measure(const GpuRun *run, Metrics *metrics) {
    metrics_number(metrics, "cycles", run->cycles);
    metrics_number(metrics, "idle_cycles", (double)run->idle_cycles);
    metrics_number(metrics, "instructions", (double)run->instructions);
    metrics_number(metrics, "thread_instructions", (double)run->thread_instructions);
    metrics_number(metrics, "utilisation", gpu_run_utilisation(run));
    metrics_number(metrics, "divergent_branches", (double)run->divergent_branches);
    metrics_number(metrics, "sectors", (double)run->sectors);
    metrics_number(metrics, "bank_passes", (double)run->bank_passes);
    metrics_number(metrics, "misses", (double)run->misses);
    metrics_number(metrics, "blocks_per_sm", run->launch->resident);
}
