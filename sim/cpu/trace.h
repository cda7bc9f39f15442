// A run of instructions with each one's stages and the cause of each stall.
#pragma once

#include "sim/cpu/pipeline.h"

typedef struct {
    // Its index in the program, and its text.
    int instruction;
    const char *text;
    Stages stages;
    Stall stall;
    // The earlier row that writes the register that it waits for; -1 if it waits for none.
    int producer;
    // How many backward branches came before it.
    int pass;
    bool follows_branch;
} CpuRow;

typedef struct {
    const Program *program;
    LIST(CpuRow) rows;
    int cycles;
    int stall_cycles;
} CpuTrace;

// The order of the first `count` instructions when no values are known: a backward branch and a
// jump are always taken, and any other branch never. With `count` 0, one pass. It may end early.
IntList cpu_order(Arena *arena, const Cpu *cpu, const Program *program, int count);

CpuTrace cpu_trace(Arena *arena, const Cpu *cpu, const Program *program, IntList order);

static inline int cpu_row_waits(const CpuRow *row) {
    return row->stages.at[STAGE_DECODE].most - row->stages.at[STAGE_DECODE].least;
}

// A sentence on why the row waits in D, or NULL if it does not.
const char *cpu_stall_reason(Arena *arena, const CpuTrace *trace, const CpuRow *row);

// `Inst;F;D;E;W`, with or without its cycles.
Grid *cpu_trace_table(Arena *arena, const CpuTrace *trace, bool filled);
// The stage diagram.
Grid *cpu_trace_chart(Arena *arena, const CpuTrace *trace);
