// What a warp computes: real values in every lane, the reconvergence stack and barriers. It knows
// no time; values follow the order in which instructions are fetched.
#pragma once

#include "sim/gpu/machine/core.h"
#include "sim/gpu/machine/device.h"

// Bit i is lane i.
typedef uint64_t LaneMask;

typedef struct {
    int pc;
    LaneMask mask;
    // The entry is popped when its PC gets here.
    int join;
} StackEntry;

typedef struct {
    ThreadBlock *block;
    // Its lane 0, counted in the block.
    int first_thread;
    LaneMask lanes;
    // A row of lanes for each register.
    int64_t *registers;
    StackEntry *stack;
    int depth;
} Warp;

// One instruction as a warp ran it.
typedef struct {
    // Its addresses last until the next instruction runs.
    WarpStep step;
    // The top of the stack and its depth, before the instruction.
    StackEntry top;
    int depth;
    // The top's mask, less the lanes that a guard turns off. A branch counts all of its lanes.
    LaneMask active;
    bool diverges;
} Executed;

Warp warp_new(Arena *arena, const Launch *launch, ThreadBlock *block, int index_in_block);
// Readies the warp for its block, which may be a new one in the same place.
void warp_start(const Launch *launch, Warp *warp);
// Runs the next instruction of a warp that has not ended.
Executed warp_execute(Device *device, Warp *warp);

// Lane 0 comes first: `1100`.
const char *lane_mask_text(Arena *arena, LaneMask mask, int lanes);

static inline int lane_count(LaneMask mask) {
    return __builtin_popcountll(mask);
}
