#include "base/system/parallel.h"
#include "base/system/paths.h"
#include "tests/support/support.h"

TestSuite(system, .timeout = 300);

Test(system, paths_are_taken_apart_and_joined) {
    Arena *arena = test_arena();
    assert_text(path_join(arena, "a/", "b"), "a/b");
    assert_text(path_join(arena, "a", "/b"), "/b");
    assert_text(path_folder(arena, "/b"), "/");
    assert_text(path_folder(arena, "b"), ".");
    assert_text(path_stem(arena, "a.d/loop.py.txt"), "loop.py");
    assert_text(path_extension("a.d/.hidden"), "");
    cr_assert(path_is_safe_name("João 007"));
    for (const char *const *name = NAMES("", "..", "a/b", "a\\b", "-x", "a.", "a\n"); *name; name++)
        cr_assert(!path_is_safe_name(*name), "%s", *name);
}

Test(system, a_file_is_read_to_one_byte_past_its_limit) {
    Bytes bytes;
    cr_assert(file_read(test_findings(), scratch_write("a/b/c", "12345"), 3, &bytes));
    assert_text(bytes.data, "1234");
    cr_assert(file_read(test_findings(), "/dev/zero", 10000, &bytes) && bytes.size == 10001);
    Findings *findings = test_findings();
    cr_assert(!file_read(findings, scratch_path("a"), 3, &bytes));
    assert_has(shown(findings), "/a: Is a directory");
}

Test(system, a_failed_write_leaves_nothing_behind) {
    scratch_write("out/taken/inner", "old");
    Findings *findings = test_findings();
    cr_assert(!file_write(findings, scratch_path("out/taken"), text_bytes("new")));
    cr_assert(!file_write(findings, scratch_path("out/taken/inner/below"), text_bytes("new")));
    cr_assert(findings->errors == 2);
    assert_text(run("find out -type f | xargs cat").out, "old");
}

Test(system, removing_a_folder_follows_no_link) {
    scratch_write("kept/file", "kept");
    assert_status(run("mkdir gone && ln -s ../kept gone/link"), 0);
    cr_assert(file_type(scratch_path("gone/link")) == ENTRY_LINK);
    cr_assert(folder_remove(test_findings(), scratch_path("gone")));
    cr_assert(file_type(scratch_path("gone")) == ENTRY_NONE);
    assert_text(scratch_read("kept/file"), "kept");
}

static void count_run(void *context, int index) {
    ((int *)context)[index] += language_current() == LANGUAGE_PORTUGUESE;
    language_use(LANGUAGE_ENGLISH);
}

Test(system, each_task_runs_once_in_the_callers_language) {
    int runs[500] = {0};
    language_use(LANGUAGE_PORTUGUESE);
    parallel_run(&(Tasks){.count = COUNT_OF(runs), .jobs = 7, .context = runs, .run = count_run});
    for (int i = 0; i < COUNT_OF(runs); i++)
        cr_assert(runs[i] == 1);
    cr_assert(language_current() == LANGUAGE_PORTUGUESE);
}
