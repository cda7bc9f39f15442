#include "checker/rubric/pattern.h"

#include "base/limits.h"
#include "base/text/utf8.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// Backtracking memory, in KiB.
enum { HEAP_LIMIT = 32 * 1024 };

struct Pattern {
    const char *text;
    const pcre2_code *code;
};

typedef struct {
    int64_t steps_left;
    size_t position;
} Budget;

static void *arena_malloc(size_t size, void *arena) {
    return arena_alloc(arena, size, 1);
}

static void arena_keeps(void *memory, void *arena) {
    (void)memory;
    (void)arena;
}

static pcre2_general_context *context_in(Arena *arena) {
    return pcre2_general_context_create(arena_malloc, arena_keeps, arena);
}

const Pattern *pattern_compile(Findings *findings, const Node *text) {
    const uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_MULTILINE |
                             PCRE2_AUTO_CALLOUT | PCRE2_NEVER_BACKSLASH_C;
    int error = 0;
    size_t offset = 0;
    const pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text->text, PCRE2_ZERO_TERMINATED, options, &error, &offset,
                      pcre2_compile_context_create(context_in(findings->arena)));
    if (!code) {
        PCRE2_UCHAR cause[128];
        pcre2_get_error_message(error, cause, sizeof cause);
        findings_fail(findings, text->place, tr("this pattern is wrong at its character %d: %s"),
                      (int)offset + 1, (const char *)cause);
        return NULL;
    }
    Pattern *pattern = NEW(findings->arena, Pattern);
    *pattern = (Pattern){text->text, code};
    return pattern;
}

const char *pattern_text(const Pattern *pattern) {
    return pattern->text;
}

// PCRE2's own match limit starts afresh at each position, so it bounds no search. One item such as
// `.*` can cross the whole text, so the distance moved counts too.
// NOLINTNEXTLINE(readability-non-const-parameter): PCRE2 fixes the signature.
static int count_step(pcre2_callout_block *block, void *context) {
    Budget *budget = context;
    budget->steps_left -=
        1 + llabs((int64_t)block->current_position - (int64_t)budget->position) / 8;
    budget->position = block->current_position;
    return budget->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

Matches pattern_search(const Pattern *pattern, const Source *source, int most) {
    Arena *scratch = arena_new();
    pcre2_general_context *general = context_in(scratch);
    pcre2_match_data *data = pcre2_match_data_create(1, general);
    pcre2_match_context *context = pcre2_match_context_create(general);
    Budget budget = {LIMIT_PATTERN_STEPS, 0};
    pcre2_set_callout(context, count_step, &budget);
    pcre2_set_heap_limit(context, HEAP_LIMIT);

    Matches matches = {0};
    for (size_t start = 0; matches.count < most && start <= (size_t)source->size;) {
        const int result = pcre2_match(pattern->code, (PCRE2_SPTR)source->text,
                                       (size_t)source->size, start, 0, data, context);
        matches.out_of_steps = result < 0 && result != PCRE2_ERROR_NOMATCH;
        if (result < 0)
            break;
        const size_t *ends = pcre2_get_ovector_pointer(data);
        if (matches.count++ == 0)
            matches.first = (Place){source, (int)ends[0], int_max(0, (int)ends[1] - (int)ends[0])};
        const char *next = source->text + ends[1];
        if (ends[1] <= ends[0])
            utf8_next(&next);
        start = (size_t)(next - source->text);
    }
    arena_free(scratch);
    return matches;
}
