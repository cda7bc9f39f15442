#include "checker/answer/submission.h"

#include "base/system/paths.h"
#include "base/text/decode.h"
#include "base/text/strings.h"
#include "checker/answer/answer.h"

const Code CODE_MISSING_ANSWER = {
    "missing-answer",
    TR_LATER("There is no answer to this problem: the file is absent, empty, or still the "
             "template. Write it in the `answers` folder, under the name that the handout gives."),
    "answers/loop.py",
};

const Code CODE_NOT_A_FILE = {
    "not-a-file",
    TR_LATER("The answer is a symbolic link, a folder, a submodule or a Git LFS pointer. None of "
             "these is followed. Commit the file itself."),
    "answers/loop.py -> ../draft.py",
};

const Code CODE_SEVERAL_ANSWERS = {
    "several-answers",
    TR_LATER("More than one file could be the answer. The one with the template's name is graded, "
             "or else the first by name. Delete the others to be sure."),
    "answers/loop.py\nanswers/loop.s",
};

// Each candidate is read to see whether it is the template, so their number is bounded.
enum { MOST_CANDIDATES = 16 };

typedef enum { FIT_NONE, FIT_LOOSE, FIT_EXACT } Fit;

typedef struct {
    const SubmittedFile *file;
    Bytes bytes;
    bool loaded;
} Candidate;

typedef LIST(Candidate) CandidateList;

// Exact is `answers/<id>.*`. Loose allows any folder and case, and a download's ` (1)`.
static Fit fit_of(Arena *arena, const SubmittedFile *file, const char *id) {
    const char *name = path_name(file->path);
    const size_t length = strlen(id);
    if (strlen(name) < length || !text_equals_ignoring_case(arena_text(arena, name, length), id))
        return FIT_NONE;
    const char *rest = name + length;
    if (text_starts_with(file->path, "problems/") || text_ends_with(name, "~") ||
        text_is_one_of(path_extension(name), "yaml bak swp orig pyc"))
        return FIT_NONE;
    if (*rest == '.' && text_starts_with(name, id) &&
        text_equals(path_folder(arena, file->path), "answers"))
        return FIT_EXACT;
    if (file->type == ENTRY_FOLDER)
        return FIT_NONE;
    return !*rest || *rest == '.' || *rest == '(' || *rest == ' ' ? FIT_LOOSE : FIT_NONE;
}

// The files that fit this well and are not the untouched template, in order of name.
static CandidateList find_candidates(Findings *findings, const Submission *submission,
                                     const Problem *problem, Fit fit, const char **untouched) {
    Arena *arena = findings->arena;
    CandidateList candidates = {0};
    int tried = 0;
    EACH(file, submission->files) {
        const bool has_own_name =
            problem->answer_file && text_equals(path_name(file->path), problem->answer_file);
        if (fit_of(arena, file, problem->id) != fit ||
            (tried++ >= MOST_CANDIDATES && !has_own_name))
            continue;
        Candidate candidate = {.file = file};
        Findings ignored = {.arena = arena};
        const size_t limit = answer_size_limit(file->path);
        candidate.loaded = file->type == ENTRY_FILE &&
                           submission->load(submission, &ignored, file, limit, &candidate.bytes);
        if (candidate.loaded && candidate.bytes.size <= limit &&
            !decode_is_binary(candidate.bytes) &&
            answer_is_untouched(problem, decode_text(arena, candidate.bytes))) {
            *untouched = *untouched ? *untouched : file->path;
            continue;
        }
        PUSH(arena, candidates, candidate);
        for (Candidate *at = &LAST(candidates);
             at > candidates.items && strcmp(at[-1].file->path, file->path) > 0; at--) {
            at[0] = at[-1];
            at[-1] = candidate;
        }
    }
    return candidates;
}

static Place place_of(Arena *arena, const char *path) {
    return place_whole(source_new(arena, path, ""));
}

static const char *other_paths(Arena *arena, CandidateList candidates, const Candidate *chosen) {
    Buffer out = {.arena = arena};
    EACH(candidate, candidates)
        if (candidate != chosen)
            buffer_join(&out, ", ", candidate->file->path);
    return buffer_text(&out);
}

static const char *why_not_a_file(const Candidate *candidate) {
    static const char *const reasons[] = {
        [ENTRY_NONE] = TR_LATER("the file cannot be read"),
        [ENTRY_FILE] = TR_LATER("the file cannot be read"),
        [ENTRY_FOLDER] = TR_LATER("this is a folder, not a file"),
        [ENTRY_LINK] = TR_LATER("this is a symbolic link, which is not followed"),
        [ENTRY_OTHER] = TR_LATER("this is a submodule or a device, not a file"),
    };
    if (!candidate->loaded)
        return tr(reasons[candidate->file->type]);
    if (candidate->bytes.size <= answer_size_limit(candidate->file->path) &&
        text_starts_with(candidate->bytes.data, "version https://git-lfs"))
        return tr("this is a Git LFS pointer, not the file itself");
    return NULL;
}

static Pick take(Findings *findings, const Candidate *candidate) {
    const char *path = candidate->file->path;
    const char *reason = why_not_a_file(candidate);
    if (reason)
        findings_error(findings, &CODE_NOT_A_FILE, place_of(findings->arena, path), "%s", reason);
    return (Pick){reason ? PICK_UNREADABLE : PICK_FOUND, path, candidate->bytes};
}

static Pick pick_exact(Findings *findings, CandidateList exact, const char *expected) {
    const Candidate *chosen = exact.items;
    EACH(candidate, exact)
        if (text_equals(candidate->file->path, expected))
            chosen = candidate;
    if (exact.count > 1)
        findings_warning(findings, &CODE_SEVERAL_ANSWERS,
                         place_of(findings->arena, chosen->file->path),
                         tr("this file is graded, and these are not: %s"),
                         other_paths(findings->arena, exact, chosen));
    return take(findings, chosen);
}

Pick submission_pick(Findings *findings, const Submission *submission, const Problem *problem) {
    Arena *arena = findings->arena;
    const char *expected = problem->answer_file
                               ? arena_printf(arena, "answers/%s", problem->answer_file)
                               : arena_printf(arena, "answers/%s.*", problem->id);
    const char *untouched = NULL;
    const CandidateList exact =
        find_candidates(findings, submission, problem, FIT_EXACT, &untouched);
    if (exact.count)
        return pick_exact(findings, exact, expected);
    const CandidateList loose =
        find_candidates(findings, submission, problem, FIT_LOOSE, &untouched);
    if (loose.count == 1) {
        findings_note(findings, &CODE_READ_AS, place_of(arena, loose.items->file->path),
                      tr("this file is taken for %s"), expected);
        return take(findings, loose.items);
    }
    const char *path = untouched ? untouched : expected;
    findings_error(findings, &CODE_MISSING_ANSWER, place_of(arena, path), "%s",
                   untouched ? tr("the file is still the template that was handed out, or is empty")
                             : tr("there is no such file"));
    if (loose.count)
        findings_hint(findings, tr("Any of these could be the answer; rename one to %s: %s."),
                      expected, other_paths(arena, loose, NULL));
    return (Pick){PICK_MISSING, path, {"", 0}};
}
