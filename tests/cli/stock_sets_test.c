#include "base/stock/stock.h"
#include "base/system/paths.h"
#include "tests/support/support.h"

TestSuite(stock_sets, .timeout = 300);

Test(stock_sets, each_warns_of_its_seed_and_its_copy_has_a_secret_one) {
    int sets = 0;
    for (int i = 0; i < STOCK_FILE_COUNT; i++) {
        if (!text_starts_with(STOCK_FILES[i].path, "exercises/sets/"))
            continue;
        sets++;
        const char *name = path_stem(test_arena(), STOCK_FILES[i].path);
        // A file that is copied by hand must give itself away too.
        scratch_write("by-hand.yaml", STOCK_FILES[i].bytes.data);
        const Run by_hand = run("pipegrade generate by-hand.yaml --count 1 --out a-%s", name);
        assert_status(by_hand, 0);
        assert_has(by_hand.err, "is public");
        const Run copy = run("pipegrade list sets/%s > copy.yaml && "
                             "pipegrade generate copy.yaml --count 1 --out b-%s",
                             name, name);
        assert_status(copy, 0);
        assert_lacks(copy.err, "warning");
        assert_status(run("pipegrade list sets/%s | cmp -s - copy.yaml", name), 1);
    }
    cr_assert(sets >= 6);
}

Test(stock_sets, the_quiz_exports_whole_and_warns_of_its_seed) {
    const Run done = run("pipegrade quiz sets/quiz --count 2 | grep -c 'type=\"cloze\"'");
    assert_text(done.out, "8\n");
    assert_has(done.err, "is public");
}
