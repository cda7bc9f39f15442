// The fuzzer's seeds, and the inputs that once broke something, through the fuzzer's own targets.
#include "base/limits.h"
#include "tests/support/fuzz_targets.h"
#include "tests/support/support.h"

TestSuite(fuzz_replay, .timeout = 300);

static void replay(const FuzzTarget *target, Bytes input) {
    Arena *arena = arena_new();
    target->run(arena, scratch_path(""), input);
    arena_free(arena);
}

// The targets make the assertions.
Test(fuzz_replay, no_seed_and_no_saved_input_breaks_a_promise) {
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        const Inputs seeds = target->seeds(test_arena());
        cr_assert(seeds.count > 0);
        EACH(seed, seeds)
            replay(target, *seed);
        const char *folder = text_of("tests/fuzz/corpus/%s", target->name);
        StringList names;
        cr_assert(folder_list(test_findings(), folder, &names) && names.count, "%s", folder);
        EACH(name, names) {
            Bytes input;
            cr_assert(
                file_read(test_findings(), text_of("%s/%s", folder, *name), MEBIBYTE, &input));
            replay(target, input);
        }
    }
}
