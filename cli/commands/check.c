#include "checker/judge/check.h"
#include "base/system/paths.h"
#include "base/text/strings.h"
#include "checker/answer/answer.h"
#include "checker/report/formats.h"
#include "cli/common/command.h"
#include "cli/common/console.h"

typedef struct {
    Invocation *invocation;
    const ReportFormat *format;
    Feedback feedback;
    const Node *rubric;
    Report report;
} Checking;

static bool load_task(Checking *checking, const char *path, Task *task) {
    Findings *findings = checking->invocation->findings;
    const Problem *problem = problem_read_file(findings, path);
    if (!problem || !task_prepare(findings, problem, checking->rubric, task))
        return false;
    invocation_prefer_language(checking->invocation, problem->has_language, problem->language);
    task->feedback =
        checking->feedback < problem->feedback ? checking->feedback : problem->feedback;
    task->wants_figures = task->feedback == FEEDBACK_FULL || checking->format->shows_pictures;
    if (task->feedback < checking->feedback && option_flag(checking->invocation, "feedback"))
        findings_note(findings, NULL, NOWHERE, tr("the problem `%s` allows feedback up to `%s`"),
                      problem->id, FEEDBACK_NAMES[task->feedback]);
    return true;
}

static bool check_file(Checking *checking, const char *problem, const char *answer) {
    Arena *arena = checking->invocation->arena;
    Task task;
    Bytes bytes;
    if (!load_task(checking, problem, &task) ||
        !file_read(checking->invocation->findings, answer, answer_size_limit(answer), &bytes))
        return false;
    PUSH(arena, checking->report.problems, check_answer(arena, &task, answer, bytes));
    return true;
}

static bool check_folder(Checking *checking, const char *folder) {
    Arena *arena = checking->invocation->arena;
    Findings *findings = checking->invocation->findings;
    const char *problems = path_join(arena, folder, "problems");
    StringList names = {0};
    Submission submission;
    if (folder_exists(problems) && (!folder_list(findings, problems, &names) ||
                                    !submission_from_folder(findings, folder, &submission)))
        return false;
    EACH(name, names) {
        if (**name == '.' || !text_ends_with(*name, ".yaml"))
            continue;
        Task task;
        if (!load_task(checking, path_join(arena, problems, *name), &task))
            return false;
        PUSH(arena, checking->report.problems, check_submission(arena, &task, &submission));
    }
    return checking->report.problems.count ||
           findings_fail(findings, NOWHERE,
                         tr("%s holds no problem; run this in your assignment's folder, or name a "
                            "problem and an answer"),
                         problems);
}

static ExitStatus run_check(Invocation *invocation) {
    Arena *arena = invocation->arena;
    StringList formats = report_format_names(arena);
    PUSH(arena, formats, NULL);
    const char *rubric = option_text(invocation, "rubric");
    Checking checking = {.invocation = invocation,
                         .rubric = rubric ? node_text(arena, rubric) : NULL};
    checking.format =
        report_format_find(formats.items[option_choice(invocation, "format", formats.items, 0)]);
    checking.feedback =
        (Feedback)option_choice(invocation, "feedback", FEEDBACK_NAMES, FEEDBACK_HINT);
    if (invocation->findings->errors)
        return EXIT_TROUBLE;
    const StringList paths = invocation->operands;
    if (!(paths.count == 2 ? check_file(&checking, paths.items[0], paths.items[1])
                           : check_folder(&checking, paths.count ? paths.items[0] : ".")))
        return EXIT_TROUBLE;
    Buffer out = {.arena = arena};
    checking.format->write(&out, &checking.report, console_has_colour());
    console_print(&out);
    return report_has_full_marks(&checking.report) ? EXIT_DONE : EXIT_ATTENTION;
}

const Command check_command = {
    .name = "check",
    .summary = TR_LATER("Check answers, and say which line is wrong and why."),
    .usage = "[FOLDER]\nPROBLEM.yaml ANSWER",
    .example = "problems/loop.yaml answers/loop.py",
    .operands = {0, 2},
    .options = OPTIONS(
        {"format", "FORMAT", TR_LATER("text (the default) or json")},
        {"feedback", "LEVEL", TR_LATER("score, hint (the default) or full, as the problem allows")},
        {"rubric", "FILE", TR_LATER("score by this rubric, or by default, strict or lenient")}),
    .run = run_check,
};
