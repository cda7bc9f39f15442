// What the fuzzer runs, and what the tests replay. A target aborts if a promise is broken.
#pragma once

#include "base/memory/list.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #condition), abort()))

typedef LIST(Bytes) Inputs;

typedef struct {
    const char *name;
    // `folder` is for scratch files.
    void (*run)(Arena *arena, const char *folder, Bytes input);
    // Inputs to start from, made from the stock files, so that a new kind is covered at once.
    Inputs (*seeds)(Arena *arena);
} FuzzTarget;

// The last has no name.
extern const FuzzTarget FUZZ_TARGETS[];
