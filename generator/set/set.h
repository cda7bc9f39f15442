// A set file: which exercises make an assignment, and the secret that picks each student's variant.
#pragma once

#include "generator/make/variant.h"

typedef struct {
    const char *id;
    const Exercise *exercise;
    // As in Order.
    const Node *settings;
} SetProblem;

typedef struct {
    const char *name;
    const char *title;
    const char *seed;
    bool has_language;
    Language language;
    LIST(SetProblem) problems;
} Set;

// Reads a file, or a stock set such as `sets/homework`. NULL after an error.
const Set *set_read_file(Findings *findings, const char *path);

// All that one student gets.
typedef struct {
    const Set *set;
    const char *student;
    // For the handout; "" if the roster has none.
    const char *name;
    LIST(Variant) variants;
} Assignment;

// Fills in the variants of an assignment whose other fields are set. False after an error.
bool assignment_make(Findings *findings, Assignment *assignment);
