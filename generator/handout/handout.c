#include "generator/handout/handout.h"

#include "base/document/writers.h"
#include "base/text/strings.h"

static void add_heading(Document *document, const Problem *problem) {
    const char *title = *problem->title ? problem->title : tr(maker_of(problem->kind)->title);
    document_heading(
        document, 2,
        tr_plural("%s: %s (%s point)", "%s: %s (%s points)", problem->points == 1 ? 1 : 2),
        problem->id, title, text_number(document->arena, problem->points));
}

void handout_add_problem(Document *document, const Problem *problem) {
    add_heading(document, problem);
    document_prose(document, problem->statement);
    maker_of(problem->kind)->describe(document, problem);
    if (problem->answer_file)
        document_paragraph(document, tr("Write your answer in `answers/%s`."),
                           problem->answer_file);
}

void handout_add_solution(Document *document, const Variant *variant) {
    add_heading(document, variant->problem);
    document_append(document, &variant->solution.steps);
}

static Document open_document(Arena *arena, const Assignment *assignment, const char *title) {
    Document document = {.arena = arena};
    document_heading(&document, 1, "%s", title);
    if (*assignment->name)
        document_paragraph(&document, tr("For %s (%s)."), assignment->name, assignment->student);
    else
        document_paragraph(&document, tr("For %s."), assignment->student);
    return document;
}

static Bytes as_markdown(const Document *document) {
    Buffer out = {.arena = document->arena};
    document_write_markdown(&out, document);
    return buffer_bytes(&out);
}

HandoutFiles handout_files(Arena *arena, const Assignment *assignment) {
    const char *title = tr(assignment->set->title);
    Document handout = open_document(arena, assignment, title);
    Document key = open_document(arena, assignment, arena_printf(arena, tr("%s: key"), title));
    document_paragraph(&handout, "%s",
                       tr("These problems are yours alone. Fill in the files in `answers/`, and "
                          "run `pipegrade-check` in this folder as often as you like: it says "
                          "which line is wrong and why. Then commit and push."));
    HandoutFiles files = {0};
    EACH(variant, assignment->variants) {
        const Problem *problem = variant->problem;
        const char *answer = arena_printf(arena, "answers/%s", problem->answer_file);
        handout_add_problem(&handout, problem);
        handout_add_solution(&key, variant);
        PUSH(arena, files,
             (HandoutFile){arena_printf(arena, "problems/%s.yaml", problem->id),
                           text_bytes(variant->text), false});
        PUSH(arena, files, (HandoutFile){answer, text_bytes(problem->template), false});
        PUSH(arena, files, (HandoutFile){answer, text_bytes(variant->solution.answer), true});
    }
    PUSH(arena, files, (HandoutFile){"README.md", as_markdown(&handout), false});
    PUSH(arena, files, (HandoutFile){"README.md", as_markdown(&key), true});
    return files;
}
