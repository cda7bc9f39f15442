#include "base/limits.h"
#include "base/system/files.h"
#include "base/system/parallel.h"
#include "base/text/strings.h"
#include "checker/class/roster.h"
#include "cli/common/command.h"
#include "cli/common/console.h"
#include "cli/common/keys.h"
#include "generator/handout/handout.h"
#include "generator/set/class_folder.h"

#include <stdatomic.h>

typedef struct {
    const Set *set;
    const Roster *roster;
    const char *draft;
    atomic_bool has_failed;
} Generation;

static bool generate_student(Findings *findings, const Generation *generation, int index) {
    Arena *arena = findings->arena;
    const Student *student = &generation->roster->students.items[index];
    Assignment assignment = {.set = generation->set, .student = student->id, .name = student->name};
    if (!assignment_make(findings, &assignment))
        return false;
    EACH(variant, assignment.variants)
        if (!key_verify(findings, variant))
            return false;
    const HandoutFiles files = handout_files(arena, &assignment);
    EACH(file, files) {
        const char *path =
            arena_printf(arena, "%s/%s/%s/%s", generation->draft,
                         file->is_key ? "keys" : "students", student->id, file->path);
        if (!file_write(findings, path, file->bytes))
            return false;
    }
    return true;
}

// The first student to fail reports why; the others stop quietly.
static void run_student(void *context, int index) {
    Generation *generation = context;
    if (generation->has_failed)
        return;
    Findings findings = {.arena = arena_new()};
    if (generate_student(&findings, generation, index)
            ? index == 0
            : !atomic_exchange(&generation->has_failed, true))
        console_report(&findings);
    arena_free(findings.arena);
}

// It tells `grade` the assignment's name and the order of its problems, and holds no secret.
static bool write_manifest(Findings *findings, const Generation *generation) {
    Arena *arena = findings->arena;
    Node *problems = node_new(arena, NODE_LIST);
    EACH(problem, generation->set->problems)
        PUSH(arena, problems->items, node_text(arena, problem->id));
    Node *root = node_new(arena, NODE_MAP);
    node_set(arena, root, "format", node_number(arena, FILE_FORMAT));
    node_set(arena, root, "name", node_text(arena, generation->set->name));
    node_set(arena, root, "problems", problems);
    Buffer text = {.arena = arena};
    node_write(&text, root);
    return file_write(findings, arena_printf(arena, "%s/class.yaml", generation->draft),
                      buffer_bytes(&text));
}

static const Roster *read_students(Invocation *invocation) {
    const char *path = option_text(invocation, "roster");
    const int count = option_int(invocation, "count", (Range){1, LIMIT_ROSTER_STUDENTS}, 1);
    if ((path != NULL) == option_flag(invocation, "count")) {
        findings_fail(invocation->findings, NOWHERE, "%s", tr("give either --roster or --count"));
        return NULL;
    }
    return path ? roster_read_file(invocation->findings, path)
                : roster_numbered(invocation->arena, count);
}

static ExitStatus run_generate(Invocation *invocation) {
    Findings *findings = invocation->findings;
    const char *out = option_required(invocation, "out");
    const int jobs = option_jobs(invocation);
    Generation generation = {.set = set_read_file(findings, invocation->operands.items[0])};
    generation.roster = read_students(invocation);
    ClassFolder class;
    if (findings->errors || !class_folder_open(findings, out, &class))
        return EXIT_TROUBLE;
    invocation_prefer_language(invocation, generation.set->has_language, generation.set->language);
    generation.draft = class.draft;
    const int count = generation.roster->students.count;
    parallel_run(&(Tasks){count, jobs, &generation, run_student, console_progress});
    const bool done = !generation.has_failed && write_manifest(findings, &generation) &&
                      class_folder_commit(findings, &class, option_flag(invocation, "force"));
    class_folder_close(findings, &class);
    if (!done)
        return EXIT_TROUBLE;
    console_say(tr_plural("Generated %d student's problems and key in %s.",
                          "Generated %d students' problems and keys in %s.", count),
                count, out);
    return EXIT_DONE;
}

const Command generate_command = {
    .name = "generate",
    .summary = TR_LATER("Make each student's problems, handout and key from a set file."),
    .usage = "SET.yaml --roster ROSTER.csv --out CLASS\nSET.yaml --count K --out CLASS",
    .example = "hw1.yaml --roster roster.csv --out class",
    .operands = {1, 1},
    .options =
        OPTIONS({"roster", "FILE", TR_LATER("the students, with the columns student and name")},
                {"count", "K", TR_LATER("instead of a roster, the students s1 to sK")},
                {"out", "FOLDER", TR_LATER("where the class goes")},
                {"force", NULL, TR_LATER("replace a class that differs")},
                {"jobs", "K", TR_LATER("how many threads; by default one a processor")}),
    .run = run_generate,
};
