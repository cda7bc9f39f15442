#include "base/messages/findings.h"

#include "base/limits.h"

const Code CODE_SYNTAX = {
    "syntax",
    TR_LATER("The answer cannot be read at this place. The message says what was expected; the "
             "handout shows the format."),
    "for i in range(N-3:",
};

const Code CODE_TOO_LARGE = {
    "too-large",
    TR_LATER("The file is past one of the limits on size or nesting, so it was not judged. Hand in "
             "only the answer, without pictures or data."),
    "answers/loop.py: 3 MiB",
};

const Code CODE_READ_AS = {
    "read-as",
    TR_LATER("Something was written or saved in an unusual way, and the finding says how it was "
             "read. It costs no marks. Check that the reading is what you meant."),
    "ld r1, b;w1;1;2;03/jun;7",
};

// Each code has room of its own, so that a flood of one kind never hides another from a rubric.
static bool has_room(Findings *findings, const Code *code) {
    findings->is_latest_dropped =
        findings->list.count >= LIMIT_FINDINGS && findings_count(findings, code) >= LIMIT_FINDINGS;
    findings->dropped += findings->is_latest_dropped;
    return !findings->is_latest_dropped;
}

PRINTF_LIKE(5, 0)
static void add(Findings *findings, Severity severity, const Code *code, Place place,
                const char *format, va_list arguments) {
    findings->errors += severity == SEVERITY_ERROR;
    if (!has_room(findings, code))
        return;
    const char *message = arena_vprintf(findings->arena, format, arguments);
    PUSH(findings->arena, findings->list,
         (Finding){.severity = severity, .code = code, .place = place, .message = message});
}

PRINTF_LIKE(3, 0)
static void add_remark(Findings *findings, bool reveals, const char *format, va_list arguments) {
    if (findings->is_latest_dropped || !findings->list.count)
        return;
    const char *text = arena_vprintf(findings->arena, format, arguments);
    PUSH(findings->arena, LAST(findings->list).remarks, (Remark){text, reveals});
}

#define WITH_ARGUMENTS(call)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    call;                                                                                          \
    va_end(arguments)

void findings_error(Findings *findings, const Code *code, Place place, const char *format, ...) {
    WITH_ARGUMENTS(add(findings, SEVERITY_ERROR, code, place, format, arguments));
}

void findings_warning(Findings *findings, const Code *code, Place place, const char *format, ...) {
    WITH_ARGUMENTS(add(findings, SEVERITY_WARNING, code, place, format, arguments));
}

void findings_note(Findings *findings, const Code *code, Place place, const char *format, ...) {
    WITH_ARGUMENTS(add(findings, SEVERITY_NOTE, code, place, format, arguments));
}

bool findings_fail(Findings *findings, Place place, const char *format, ...) {
    WITH_ARGUMENTS(add(findings, SEVERITY_ERROR, NULL, place, format, arguments));
    return false;
}

void findings_hint(Findings *findings, const char *format, ...) {
    WITH_ARGUMENTS(add_remark(findings, false, format, arguments));
}

void findings_reveal(Findings *findings, const char *format, ...) {
    WITH_ARGUMENTS(add_remark(findings, true, format, arguments));
}

void findings_append(Findings *findings, const Findings *other) {
    Arena *arena = findings->arena;
    EACH(finding, other->list) {
        if (!has_room(findings, finding->code))
            continue;
        Finding copy = {.severity = finding->severity,
                        .code = finding->code,
                        .place = finding->place,
                        .message = arena_string(arena, finding->message)};
        EACH(remark, finding->remarks)
            PUSH(arena, copy.remarks, (Remark){arena_string(arena, remark->text), remark->reveals});
        PUSH(arena, findings->list, copy);
    }
    findings->errors += other->errors;
    findings->dropped += other->dropped;
}

int findings_count(const Findings *findings, const Code *code) {
    int count = 0;
    EACH(finding, findings->list)
        count += finding->code == code;
    return count;
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {TR_LATER("error"), TR_LATER("warning"), TR_LATER("note")};
    return names[severity];
}
