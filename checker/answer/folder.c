// A submission that is a folder on disk.
#include "base/system/paths.h"
#include "base/text/strings.h"
#include "checker/answer/submission.h"

static bool load_file(const Submission *submission, Findings *findings, const SubmittedFile *file,
                      size_t limit, Bytes *bytes) {
    return file_read(findings, path_join(findings->arena, submission->context, file->path), limit,
                     bytes);
}

static bool list_folder(Findings *findings, Submission *submission, const char *inner, int depth) {
    Arena *arena = findings->arena;
    StringList names = {0};
    if (!folder_list(findings,
                     *inner ? path_join(arena, submission->context, inner) : submission->context,
                     &names))
        return false;
    EACH(name, names) {
        const char *path = path_join(arena, inner, *name);
        const bool is_answers = text_equals(path, "answers") || text_equals(inner, "answers");
        if (**name == '.' || (submission->files.count >= SUBMISSION_MOST_FILES && !is_answers))
            continue;
        const EntryType type = file_type(path_join(arena, submission->context, path));
        PUSH(arena, submission->files, (SubmittedFile){.path = path, .type = type});
        // A subfolder that cannot be listed only means that no answer is found in it.
        Findings ignored = {.arena = arena};
        if (type == ENTRY_FOLDER && depth < SUBMISSION_MOST_DEPTH)
            list_folder(&ignored, submission, path, depth + 1);
    }
    return true;
}

bool submission_from_folder(Findings *findings, const char *folder, Submission *submission) {
    *submission = (Submission){.context = folder, .load = load_file};
    return list_folder(findings, submission, "", 1);
}
