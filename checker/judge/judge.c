#include "checker/judge/judge.h"

#include "checker/answer/submission.h"
#include "checker/rubric/rubric.h"

#include <stdlib.h>
#include <string.h>

#define KIND(symbol, name) extern const Judge symbol##_judge;
#include "sim/problem/kinds.def"
#undef KIND

static const Code *const COMMON_CODES[] = {
    &CODE_SYNTAX,     &CODE_TOO_LARGE,       &CODE_READ_AS, &CODE_MISSING_ANSWER,
    &CODE_NOT_A_FILE, &CODE_SEVERAL_ANSWERS, &CODE_RUBRIC,  NULL,
};

const Judge *judge_of(Kind kind) {
    static const Judge *const judges[KIND_COUNT] = {
#define KIND(symbol, name) &symbol##_judge,
#include "sim/problem/kinds.def"
#undef KIND
    };
    return judges[kind];
}

static void add_codes(Arena *arena, CodeList *list, const Code *const *codes) {
    for (; codes && *codes; codes++) {
        bool known = false;
        EACH(code, *list)
            known |= *code == *codes;
        if (!known)
            PUSH(arena, *list, *codes);
    }
}

CodeList judge_codes(Arena *arena, Kind kind) {
    CodeList list = {0};
    add_codes(arena, &list, judge_of(kind)->codes);
    add_codes(arena, &list, COMMON_CODES);
    return list;
}

static int compare_codes(const void *left, const void *right) {
    return strcmp((*(const Code *const *)left)->name, (*(const Code *const *)right)->name);
}

CodeList judge_all_codes(Arena *arena) {
    CodeList list = {0};
    add_codes(arena, &list, COMMON_CODES);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        add_codes(arena, &list, judge_of((Kind)kind)->codes);
    qsort((void *)list.items, (size_t)list.count, sizeof *list.items, compare_codes);
    return list;
}
