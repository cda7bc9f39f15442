// Every expected cycle here was worked out from the rules, not by the simulator.
#include "sim/gpu/trace/tables.h"
#include "tests/sim/gpu/gpu_support.h"

TestSuite(gpu_timing, .timeout = 300);

// Each fetch as `warp@cycle`.
static const char *fetches(const char *keys, const char *program) {
    const GpuRun *run = sound_run(keys, "program", program);
    Buffer out = {.arena = test_arena()};
    EACH(issue, run->issues)
        buffer_join(&out, " ", text_of("%d@%d", issue->warp + 1, issue_cycle(issue)));
    return buffer_text(&out);
}

Test(gpu_timing, each_policy_picks_its_own_warp) {
    const char *program = "mov r1, 1\nmov r2, 1\nadd r3, r1, 1\nmov r4, 1";
    const char *keys = "warps: 3\nmachine: {latency: {add: 2}}\npolicy: %s";
    assert_text(fetches(text_of(keys, "lrr"), program),
                "1@1 2@2 3@3 1@4 2@5 3@6 1@7 2@8 3@9 1@10 2@11 3@12");
    assert_text(fetches(text_of(keys, "greedy-rr"), program),
                "1@1 1@2 2@3 2@4 3@5 3@6 1@7 1@8 2@9 2@10 3@11 3@12");
    assert_text(fetches(text_of(keys, "gto"), program),
                "1@1 1@2 2@3 2@4 1@5 1@6 2@7 2@8 3@9 3@10 3@12 3@13");
    assert_text(fetches(text_of(keys, "oldest"), program),
                "1@1 1@2 2@3 1@4 1@5 2@6 2@7 2@8 3@9 3@10 3@12 3@13");
}

Test(gpu_timing, two_level_swaps_for_loads_and_not_for_arithmetic) {
    const char *keys = "warps: 3\npolicy: two-level\nactive_warps: 2";
    assert_text(fetches(keys, "mov r1, 1\nsd r1, a"), "1@1 2@2 1@5 2@6 3@7 3@11");
    assert_text(fetches(keys, "ld r1, a\nsd r1, b"), "1@1 2@2 3@3 1@6 2@7 3@8");
}

Test(gpu_timing, schedulers_fetch_side_by_side) {
    const char *program = "mov r1, 1\nmov r2, 1";
    assert_text(fetches("warps: 4\npolicy: lrr\nmachine: {schedulers: 2}", program),
                "1@1 2@1 3@2 4@2 1@3 2@3 3@4 4@4");
    assert_text(fetches("warps: 4\npolicy: lrr\nmachine: {schedulers: 4}", program),
                "1@1 2@1 3@1 4@1 1@2 2@2 3@2 4@2");
}

Test(gpu_timing, a_narrow_unit_stays_busy_and_lengthens_e) {
    assert_text(
        fetches("warps: 2\npolicy: lrr\nmachine: {lanes: {mul: 1}}", "mul r1, 2, 3\nsd r1, a"),
        "1@1 2@5 1@8 2@12");
}

Test(gpu_timing, a_write_waits_for_the_pending_write_and_a_branch_for_its_decode) {
    assert_text(fetches("warps: 1", "ld r1, a\nmov r1, 1"), "1@1 1@6");
    assert_text(fetches("warps: 1", "bra on\nmov r1, 1\non: mov r2, 1"), "1@1 1@3");
}

Test(gpu_timing, a_barrier_holds_its_own_block_only) {
    const char *program = "mov r1, 1\nbar\nmov r2, 1";
    assert_text(fetches("warps: 2\npolicy: oldest", program), "1@1 1@2 2@3 2@4 1@5 2@6");
    assert_text(fetches("blocks: 2\nthreads_per_block: 4\npolicy: oldest", program),
                "1@1 1@2 1@3 2@4 2@5 2@6");
}

// The move's W is in cycle 6, so a waiting block starts in 7.
Test(gpu_timing, blocks_wait_for_each_resource) {
    const char *keys = "blocks: 2\nthreads_per_block: 4\nmachine: {%s}";
    assert_text(fetches(text_of(keys, "shared: 128"), ".shared s[16]\nmov r1, 1"), "1@1 2@2");
    for (const char *const *limit = NAMES("blocks: 1", "threads: 7", "registers: 7", "shared: 127");
         *limit; limit++)
        assert_text(fetches(text_of(keys, *limit), ".shared s[16]\nmov r1, 1"), "1@1 2@7");
    assert_text(fetches("blocks: 3\nthreads_per_block: 4\nmachine: {blocks: 1, multiprocessors: 2}",
                        "mov r1, 1"),
                "1@1 2@1 3@7");
}

Test(gpu_timing, the_first_touch_of_a_sector_misses_and_reuse_hits) {
    const GpuRun *run = sound_run("warps: 3\npolicy: lrr\nmachine: {cache: first-touch}", "program",
                                  "ld r1, a\nld r2, a");
    const int latencies[] = {20, 4, 20, 4, 4, 4};
    for (int i = 0; i < COUNT_OF(latencies); i++) {
        const Range cycles = run->issues.items[i].stages.at[STAGE_EXECUTE];
        cr_assert(cycles.most - cycles.least + 1 == latencies[i], "row %d", i);
    }
    cr_assert(run->misses == 2);
}

Test(gpu_timing, sectors_and_banks_are_the_published_ones) {
    const char *keys = "machine: {base: sm_75, replay: 2}\nwarps: 1\ndata: {a: {size: 64}}";
    cr_assert(sound_run(keys, "program", "ld r1, a[tid]")->sectors == 4);
    cr_assert(sound_run(keys, "program", "ld r1, a[tid+1]")->sectors == 5);
    cr_assert(sound_run(keys, "program", "mul r1, tid, 2\nld r1, a[r1]")->sectors == 8);
    cr_assert(sound_run(keys, "program", "ld r1, a[tid+1]")->cycles == 2 + 4 + 4 * 2 + 1);
    const char *shared = ".shared s[1024]\nmul r1, tid, %d\nld r1, s[r1]";
    cr_assert(sound_run(keys, "program", text_of(shared, 0))->bank_passes == 1);
    cr_assert(sound_run(keys, "program", text_of(shared, 3))->bank_passes == 1);
    cr_assert(sound_run(keys, "program", text_of(shared, 32))->bank_passes == 32);
}

Test(gpu_timing, a_warp_that_only_waits_for_its_turn_is_given_no_other_reason) {
    const GpuRun *run =
        sound_run("warps: 2\npolicy: lrr", "program", "ld r1, a\nld r2, b\nsd r1, c");
    for (int i = 0; i < 4; i++)
        cr_assert(!issue_wait_reason(test_arena(), run, &run->issues.items[i]));
    assert_has(issue_wait_reason(test_arena(), run, &run->issues.items[4]), "W is in cycle 7");
}

Test(gpu_timing, a_launch_that_cannot_fit_names_the_limit) {
    const char *five = "mov r1, 1\nmov r2, 1\nmov r3, 1\nmov r4, 1\nmov r5, 1";
    assert_has(faults_of("threads_per_block: 16", "program", five), "80 registers");
    assert_has(faults_of("threads_per_block: [4, 5]", "program", "exit"), "at most 16");
    assert_has(
        faults_of("machine: sm_30\nthreads_per_block: 32", "program", ".shared s[20000]\nexit"),
        "80000 bytes of shared memory");
    assert_has(faults_of("blocks: [16777216, 16777216, 16777216]\nthreads_per_block: 4", "program",
                         "exit"),
               "a launch may have");
}
