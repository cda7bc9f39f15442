// The loop's body, judged apart from what comes before and after it.
//
// In the steady state every read has a fixed writer, a fixed number of passes back. So the value of
// any operation on any pass can be worked out from the data alone, as if the prologue were ideal.
// A recurrence would lead back for ever; there, earlier results are taken to be the kernel's.
#pragma once

#include "checker/loop/diagnose/sketch.h"

enum { NO_WRITER = -1 };

typedef struct {
    int writer;
    int passes_back;
} Link;

// What stands in for an operation's value on earlier passes: the kernel's result in the element
// that `store` writes `passes_back` later, or a sum's value at the matching iteration.
typedef struct {
    int store;
    int passes_back;
    int scalar;
} Anchor;

typedef struct Memo Memo;

typedef struct {
    Arena *arena;
    const Sketch *sketch;
    // The registers after the prologue, for those that the body does not write.
    const Store *entry;
    Operations operations;
    int stride;
    // A load's first link leads to the store that it reads, if it reads one.
    Link (*links)[MOST_SOURCES];
    int *last_writers;
    Anchor *anchors;
    // For each result scalar: the iterations that it has summed after the first pass.
    int summed[MOST_SCALARS];
    // A pass on which everything is inside the arrays.
    int middle;
    int trial;
    Memo *memo;
    int epoch;
    int window_start;
    // Values worked out so far; searches stop when it is too large.
    int64_t *work;
} LoopBody;

// It takes a copy of `operations`, with room for a few more.
LoopBody *body_new(Arena *arena, const Sketch *sketch, const Store *entry, Operations operations,
                   int stride, int64_t *work);
// Call it after any change to the operations or the stride.
void body_wire(LoopBody *body);

// Forgets what was worked out, and makes values available for some way back from `last_pass`.
void body_look_at(LoopBody *body, int last_pass, int trial);
Residue body_value(LoopBody *body, int index, int pass);
Residue body_input(LoopBody *body, int index, int source, int pass);
// The operation's own result, even where an anchor would stand in for it.
Residue body_own_value(LoopBody *body, int index, int pass);

// No later store overwrites its element.
bool body_store_is_final(const LoopBody *body, int index);
bool body_store_is_right(LoopBody *body, int index, int pass);
// Every result is made, and rightly.
bool body_is_right(LoopBody *body);
// Over these passes it stays inside the arrays, and stores only what the kernel does.
bool body_fits(LoopBody *body, int first_pass, int end_pass);

// What an element holds before pass `pass`, if all has gone well.
Residue body_ideal_element(LoopBody *body, int array, int element, int pass);

// For a right body: how many iterations have had each operation before the first pass. Operations
// that no result needs get INT32_MAX.
const int *body_leads(LoopBody *body);
int body_unroll(const LoopBody *body);
int body_stages(LoopBody *body);
