// Which file, and which part of it, is judged.
#include "base/limits.h"
#include "checker/answer/answer.h"
#include "tests/support/containers.h"
#include "tests/support/support.h"
#include "tests/support/worked_trace.h"

TestSuite(answer, .timeout = 300);

#define NOTEBOOK(...) text_bytes(notebook_of(test_arena(), NAMES(__VA_ARGS__)))

static Task worked_task(void) {
    Task task;
    cr_assert(task_prepare(test_findings(), problem_from(WORKED_PROBLEM), NULL, &task));
    return task;
}

// The status, and then the findings.
static const char *told(ProblemReport report) {
    return text_of("%s\n%s", status_name(report.status), shown(&report.findings));
}

static const char *verdict(const char *name, Bytes bytes) {
    const Task task = worked_task();
    return told(check_answer(test_arena(), &task, name, bytes));
}

static const char *folder_verdict(void) {
    const Task task = worked_task();
    Submission submission;
    cr_assert(submission_from_folder(test_findings(), scratch_path(""), &submission));
    return told(check_submission(test_arena(), &task, &submission));
}

static void put(const char *name, Bytes bytes) {
    cr_assert(file_write(test_findings(), scratch_path(name), bytes));
}

static const char *wrong_table(void) {
    return replaced(WORKED_TABLE, "5-9;10\n", "5-9;11\n");
}

static const char *under(const char *line, const char *text) {
    return text_of("%s\n%s", line, text);
}

static const char *sheets(const char *first, const char *second) {
    Arena *arena = test_arena();
    return workbook_members(arena, worksheet_rows(arena, first), worksheet_rows(arena, second), "");
}

static Bytes zipped(const char *members) {
    return zip_of(test_arena(), text_bytes(members), true);
}

Test(answer, what_libreoffice_saved_earns_full_marks_with_notes_on_the_dates) {
    for (const char *const *name = NAMES("pt-BR.xlsx", "en-US.xlsx", "pt-BR.csv", "en-US.csv");
         *name; name++) {
        Bytes bytes;
        cr_assert(file_read(test_findings(), text_of("tests/checker/answer/saved/trace.%s", *name),
                            MEBIBYTE, &bytes));
        const char *result = verdict(*name, bytes);
        assert_has(result, "correct\n");
        assert_has(result, strstr(*name, "xlsx") ? "[trace!D4]: note" : "csv:4:");
    }
}

Test(answer, findings_point_at_the_cell) {
    assert_has(verdict("a.xlsx", zipped(sheets("notes", wrong_table()))), "[Second!E3]: error");
    assert_has(verdict("a.ipynb", NOTEBOOK("md:Hi", "", under("%%writefile t.csv", wrong_table()))),
               "a.ipynb[cell 3]:4:24: error");
}

Test(answer, a_mark_picks_the_cell) {
    const char *const *mark = NAMES("# cpu", "#@title CPU", "# Questão: cpu", "# cpu.csv",
                                    "%%writefile answers/cpu.csv", "%%writefile 'CPU.txt'");
    for (; *mark; mark++)
        assert_text(
            verdict("a", NOTEBOOK(wrong_table(), under(*mark, WORKED_TABLE), wrong_table())),
            "correct\n");
    const char *tagged = replaced(NOTEBOOK(WORKED_TABLE, wrong_table()).data, "\"metadata\": {}",
                                  "\"metadata\": {\"tags\": [\"cpu\"]}");
    assert_text(verdict("a", text_bytes(tagged)), "correct\n");
    assert_has(verdict("a", NOTEBOOK("md:## 1. cpu", "import pandas", WORKED_TABLE,
                                     "md:## 2. other", wrong_table())),
               "correct\n");
    assert_text(
        verdict("a", zipped(replaced(sheets(wrong_table(), WORKED_TABLE), "Second", "CPU"))),
        "correct\n");
}

Test(answer, the_last_cell_to_write_the_file_counts_unless_it_is_the_template) {
    const char *magic = "%%writefile cpu.csv";
    assert_text(verdict("a", NOTEBOOK(under(magic, wrong_table()), under(magic, WORKED_TABLE),
                                      under(magic, "Inst;F;D;E;W"))),
                "correct\n");
    assert_has(verdict("a", NOTEBOOK(under(magic, "Inst;F;D;E;W"), "!ls")), "missing\n");
}

Test(answer, unmarked_cells_are_never_guessed_between) {
    assert_has(verdict("a", NOTEBOOK(WORKED_TABLE, "x = 1", wrong_table())),
               "unreadable\na: error: any of these could be the answer: cell 1, cell 3");
    assert_has(verdict("a", NOTEBOOK("x = 1", "y = 2")), "none of these looks like the answer");
    assert_has(verdict("a", zipped(sheets(WORKED_TABLE, wrong_table()))), "First, Second");
    assert_has(verdict("a", NOTEBOOK(WORKED_TABLE, WORKED_TABLE)), "correct\n");
    assert_has(verdict("a", NOTEBOOK(under("%%writefile answers/other.csv", WORKED_TABLE))),
               "missing\n");
    assert_has(verdict("a", NOTEBOOK("import pandas", text_of("md:%s", WORKED_TABLE))),
               "correct\n");
}

Test(answer, the_content_tells_the_format) {
    assert_has(verdict("a.xlsx", text_bytes(WORKED_TABLE)), "correct\n");
    assert_has(
        verdict("a.ipynb.txt", text_bytes(under("\xEF\xBB\xBF", NOTEBOOK(WORKED_TABLE).data))),
        "correct\n");
    const char *windows = replaced(NOTEBOOK("md:x", WORKED_TABLE).data, "\"x\"", "\"\xE7\"");
    assert_has(verdict("a.ipynb", text_bytes(windows)), "correct\n");
    assert_has(verdict("a.csv", text_bytes("%PDF-1.7\n")), "not a text file");
    assert_has(verdict("a.ipynb", text_bytes("{\"cells\": [\n<<<<<<< HEAD")), "damaged on line 2");
    assert_has(verdict("a.ipynb", text_bytes("{\"nbformat\": 3}")), "has no cells");
}

Test(answer, each_limit_is_exact_and_named) {
    const int spaces = LIMIT_ANSWER_BYTES - (int)strlen(WORKED_TABLE);
    assert_has(verdict("a", text_bytes(text_of("%s%*s", WORKED_TABLE, spaces, ""))), "correct\n");
    const Bytes over = text_bytes(text_of("%s%*s", WORKED_TABLE, spaces + 1, ""));
    assert_has(verdict("a", over), "limit of 1 MiB [too-large]");
    assert_has(verdict("a.xlsx", over), "limit of 1 MiB [too-large]");
    assert_has(verdict("a.ipynb", (Bytes){NULL, LIMIT_CONTAINER_BYTES + 1}), "limit of 20 MiB");
    assert_has(verdict("a.ipynb", NOTEBOOK(over.data)), "cell 1 is not read");
    assert_text(verdict("a.ipynb", NOTEBOOK(text_of("md:%s", over.data), WORKED_TABLE)),
                "correct\n");
    Buffer deep = {.arena = test_arena()};
    buffer_add(&deep, "{\"cells\":");
    buffer_repeat(&deep, '[', LIMIT_NESTING);
    assert_has(verdict("a.ipynb", buffer_bytes(&deep)), "limit of 100 [too-large]");
}

Test(answer, a_file_under_another_name_is_used_with_a_note) {
    scratch_write("answers/cpu.csv", "\xEF\xBB\xBF\"Inst\",F,D,E,W\r\n");
    scratch_write("figures/cpu.svg", "<svg/>");
    assert_has(folder_verdict(), "still the template");
    for (const char *const *name = NAMES("answers/CPU.csv", "answers/cpu (1).csv", "cpu.csv.txt");
         *name; name++) {
        const char *path = scratch_write(*name, WORKED_TABLE);
        assert_has(folder_verdict(), text_of("correct\n%s: note: this file is taken for", *name));
        folder_remove(test_findings(), path);
    }
    scratch_write("a/cpu.csv", WORKED_TABLE);
    scratch_write("b/cpu.csv", WORKED_TABLE);
    assert_has(folder_verdict(), "rename one to answers/cpu.csv: a/cpu.csv, b/cpu.csv");
}

Test(answer, of_several_files_the_templates_name_wins_unless_it_is_untouched) {
    scratch_write("answers/cpu.csv", "Inst;F;D;E;W\n");
    put("answers/cpu.ipynb", NOTEBOOK("%%writefile cpu.csv\nInst;F;D;E;W"));
    put("answers/cpu.xlsx", zipped(sheets(WORKED_TABLE, "")));
    assert_text(folder_verdict(), "correct\n");
    scratch_write("answers/cpu.csv", wrong_table());
    assert_has(folder_verdict(),
               "partial\nanswers/cpu.csv: warning: this file is graded, and these "
               "are not: answers/cpu.xlsx");
}

Test(answer, one_notebook_may_hold_every_answer) {
    scratch_write("problems/gpu.yaml", "");
    put("answers/gpu.ipynb", NOTEBOOK(WORKED_TABLE));
    assert_has(folder_verdict(), "missing\n");
    put("draft.ipynb", NOTEBOOK("x = 1", wrong_table()));
    assert_has(folder_verdict(), "partial\ndraft.ipynb: note");
    put("Trabalho 1.ipynb",
        NOTEBOOK(under("# pipegrade: gpu", wrong_table()), under("# cpu", WORKED_TABLE)));
    assert_has(folder_verdict(), "correct\nTrabalho 1.ipynb: note");
}

Test(answer, links_folders_and_pointers_are_not_followed) {
    scratch_write("elsewhere.csv", WORKED_TABLE);
    assert_status(run("mkdir answers && ln -s ../elsewhere.csv answers/cpu.csv"), 0);
    assert_has(folder_verdict(), "unreadable\nanswers/cpu.csv: error: this is a symbolic link");
    scratch_write("answers/cpu.csv", "version https://git-lfs.github.com/spec/v1\n");
    assert_has(folder_verdict(), "Git LFS pointer");
    assert_status(run("rm answers/cpu.csv && mkdir answers/cpu.csv"), 0);
    assert_has(folder_verdict(), "this is a folder");
    assert_status(run("rm -r answers && ln -s /nowhere answers"), 0);
    assert_has(folder_verdict(), "unreadable\nanswers: error: this is a symbolic link");
}
