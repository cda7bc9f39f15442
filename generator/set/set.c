#include "generator/set/set.h"

#include "base/system/files.h"
#include "base/text/strings.h"

static void read_problem(Fields set_fields, Set *set, const Node *node) {
    Findings *findings = set_fields.findings;
    Arena *arena = findings->arena;
    const Fields fields = fields_open(
        findings, node, NAMES("id", "exercise", "problem", "points", "rubric", "feedback", "with"));
    const char *key = fields_get(fields, "problem") ? "problem" : "exercise";
    if (!fields_require(fields, "id") || !fields_require(fields, key))
        return;
    const char *id = problem_read_id(fields, "");
    EACH(other, set->problems)
        if (text_equals_ignoring_case(other->id, id))
            findings_fail(findings, fields_place(fields, "id"), tr("the id `%s` is used twice"),
                          id);
    if (!fields_text(fields, key, NULL) || !fields_ok(fields))
        return;

    Node *settings = node_new(arena, NODE_MAP);
    const Node *feedback = fields_get(set_fields, "feedback");
    node_set(arena, settings, "feedback", feedback ? feedback : node_text(arena, "hint"));
    for (const char *const *own = NAMES("id", "points", "rubric", "feedback"); *own; own++)
        if (fields_get(fields, *own))
            node_set(arena, settings, *own, fields_get(fields, *own));
    const Exercise *exercise =
        exercise_load(findings, fields_get(fields, key), fields_get(fields, "with"));
    PUSH(arena, set->problems, (SetProblem){id, exercise, settings});
}

const Set *set_read_file(Findings *findings, const char *path) {
    Arena *arena = findings->arena;
    const Node *root = NULL;
    if (!file_exists(path))
        root = problem_stock_file(findings, arena_printf(arena, "exercises/%s.yaml", path));
    root = root ? root : node_read_file(findings, path);
    if (!root)
        return NULL;
    const Fields fields =
        fields_open(findings, root,
                    NAMES("format", "name", "title", "seed", "language", "feedback", "problems"));
    fields_check_format(fields);
    for (const char *const *key = NAMES("name", "seed", "problems"); *key; key++)
        fields_require(fields, *key);
    Set *set = NEW(arena, Set);
    set->name = fields_text(fields, "name", "");
    set->title = fields_text(fields, "title", set->name);
    set->seed = fields_text(fields, "seed", "");
    set->has_language = problem_read_language(fields, &set->language);
    const NodeList problems = fields_list(fields, "problems");
    EACH(node, problems)
        read_problem(fields, set, *node);
    if (fields_ok(fields) && !problems.count)
        findings_fail(findings, fields_place(fields, "problems"), "%s",
                      tr("the set has no problem"));
    return fields_ok(fields) ? set : NULL;
}

bool assignment_make(Findings *findings, Assignment *assignment) {
    const Set *set = assignment->set;
    EACH(problem, set->problems) {
        const Order order = {.exercise = problem->exercise,
                             .settings = problem->settings,
                             .seed = variant_seed(set->seed, assignment->student, problem->id),
                             .wants_steps = true};
        Variant variant;
        if (!variant_make(findings, &order, &variant))
            return false;
        PUSH(findings->arena, assignment->variants, variant);
    }
    return true;
}
