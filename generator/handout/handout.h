// The files of one student's folder, and of their key.
#pragma once

#include "generator/set/set.h"

typedef struct {
    // From the student's folder, or from their key's.
    const char *path;
    Bytes bytes;
    bool is_key;
} HandoutFile;

typedef LIST(HandoutFile) HandoutFiles;

HandoutFiles handout_files(Arena *arena, const Assignment *assignment);

// One problem's heading and statement, and its worked solution.
void handout_add_problem(Document *document, const Problem *problem);
void handout_add_solution(Document *document, const Variant *variant);
