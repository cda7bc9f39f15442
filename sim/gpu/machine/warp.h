// What a warp computes: real values in every lane, the reconvergence stack and barriers. It knows
// no time; values follow the order in which instructions are fetched.
#pragma once

#include "sim/gpu/machine/core.h"
#include "sim/gpu/machine/memory.h"
#include "sim/launch/access.h"

extern const Code CODE_DATA_RACE;
extern const Code CODE_BARRIER_DEADLOCK;
extern const Code CODE_OUTSIDE_ARRAY;
extern const Code CODE_ZERO_DIVISOR;

// Bit i is lane i.
typedef uint64_t LaneMask;

typedef struct {
    int pc;
    LaneMask mask;
    // The entry is popped when its PC gets here.
    int join;
} StackEntry;

typedef struct {
    // The instructions of the two accesses, the earlier one first.
    int first;
    int second;
} Race;

// What the warps of a run share.
typedef struct {
    Findings *findings;
    const Launch *launch;
    // By the program's numbering; those that are shared have no values here.
    GpuArray *globals;
    int64_t *parameters;
    // Each pair of instructions is reported once.
    LIST(Race) races;
    Map raced;
    // The kernel cannot go on.
    bool has_failed;
    int64_t addresses[MOST_WARP_LANES];
} Device;

typedef struct {
    int number;
    int index[3];
    // Like Device.globals, with this block's shared arrays.
    GpuArray **arrays;
    // Barriers passed; the warps that wait at the next, and where.
    int phase;
    int waiting;
    int barrier;
    // A thread that has ended, or GPU_NONE.
    int ended_thread;
} ThreadBlock;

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
