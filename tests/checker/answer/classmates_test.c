// Carrying errors forward must not reward an answer that is consistent but someone else's.
#include "tests/support/support.h"

TestSuite(classmates, .timeout = 300);

static void assert_earns_little(const char *kinds) {
    enum { PAIRS = 40 };
    const StringList names = exercise_stock_names(test_arena());
    int tried = 0;
    EACH(name, names) {
        if (!text_is_one_of(text_split(test_arena(), *name, '/').items[0], kinds))
            continue;
        double total = 0;
        Variant mine = variant_of(*name, 0);
        for (int seed = 1; seed <= PAIRS; seed++) {
            const Variant theirs = variant_of(*name, seed);
            const ProblemReport report = judged(mine.problem, theirs.solution.answer);
            cr_expect(report.status != STATUS_CORRECT, "%s", *name);
            total += share_of(&report);
            mine = theirs;
        }
        cr_expect(total / PAIRS < 0.3, "%s: %g", *name, total / PAIRS);
        tried++;
    }
    cr_assert(tried > 0);
}

Test(classmates, a_key_to_other_gpu_numbers_earns_little) {
    assert_earns_little("occupancy indexing memory-access control-codes");
}

Test(classmates, a_key_to_the_steps_of_another_loop_earns_little) {
    assert_earns_little("translate dependence-graph reorder unroll speedup loop-steps");
}
