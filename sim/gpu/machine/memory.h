// The arrays of a run, and the search for data races in them.
#pragma once

#include "sim/gpu/machine/launch.h"

// Who touched an element. Two accesses are ordered if they are one thread's, or one block's with a
// barrier between them.
typedef struct {
    // From 1, so that a zeroed access is none.
    int block;
    // How many barriers the block had passed.
    int phase;
    uint16_t thread;
    uint16_t pc;
} Access;

typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_COUNT } Touch;

// The latest access, and an earlier one that races with whatever only the latest one's own thread
// or block could do. Between them they show every race.
typedef struct {
    Access latest;
    Access witness;
} Touches;

typedef struct {
    const char *name;
    int size;
    int64_t *values;
    // For each element; NULL for a kind of touch that cannot race in this kernel.
    Touches *touches[TOUCH_COUNT];
} GpuArray;

// With an even `seed` random elements are digits; with an odd one they have all 64 bits.
GpuArray gpu_array_new(Arena *arena, const Launch *launch, int array, uint64_t seed);
// Clears a shared array for the next block.
void gpu_array_reset(GpuArray *array);
// The value that a global array's element has before the kernel runs.
int64_t gpu_array_initial(const Launch *launch, const char *name, int index, uint64_t seed);

Touch gpu_touch_of(const GpuInstruction *instruction);
// Records the access. Returns false, and the earlier access in `other`, if the two race.
bool gpu_array_touch(GpuArray *array, int index, Touch touch, Access access, Access *other);
