#include "cli/audit/survey.h"
#include "tests/support/support.h"

TestSuite(audit, .timeout = 300);

static Run audit_of(const char *draw) {
    scratch_write("mine.yaml", text_of("format: 1\nkind: pipeline-trace\ndraw:\n%s", draw));
    return run("pipegrade audit mine.yaml --count 40");
}

Test(audit, unequal_variants_are_named_with_their_metric) {
    const Run done = audit_of("  operations: 3..6\n");
    assert_status(done, 1);
    assert_has(done.out, "variants differ in `instructions`");
}

Test(audit, keys_that_differ_only_in_names_are_unfair) {
    const Run done = audit_of("  loads: 1\n  operations: 1\n  loop: false\n");
    assert_status(done, 1);
    assert_has(done.out, "too many keys differ only in names");
}

Test(audit, a_constraint_that_cannot_be_met_is_an_error_at_its_line) {
    const Run done = audit_of("  operations: 2\n  hazards: 40\n");
    assert_status(done, 2);
    assert_has(done.err, "mine.yaml:5:");
    assert_has(done.err, "`hazards`");
}

Test(audit, the_figures_do_not_depend_on_the_threads) {
    const char *command = "pipegrade audit pipeline-trace/straight --count 50 --format json "
                          "--jobs %d | grep -v seconds";
    const Run one = run(command, 1);
    assert_has(one.out, "\"drawn\": 50");
    assert_text(run(command, 3).out, one.out);
}

Test(audit, names_and_what_was_given_do_not_tell_keys_apart) {
    Arena *arena = test_arena();
    assert_text(answer_without_names(arena, "", "f7 = f2 + f7  # a\n"),
                answer_without_names(arena, "", "f1 = f30 + f1  # b\n"));
    cr_assert(!text_equals(answer_without_names(arena, "", "f7 = f2 + f7"),
                           answer_without_names(arena, "", "f7 = f2 + f2")));
    assert_text(answer_without_names(arena, "add f1;;\n", "add f1;1;2\n"),
                answer_without_names(arena, "sub f9;;\n", "sub f9;1;2\n"));
}
