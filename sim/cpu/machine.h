// The in-order CPU's options.
#pragma once

#include "base/document/document.h"
#include "base/yaml/fields.h"
#include "sim/ir/opcodes.h"

typedef enum { BRANCH_DECODE, BRANCH_EXECUTE, BRANCH_PREDICTED, BRANCH_DELAYED } BranchRule;

enum { MOST_LATENCY = 100, MOST_DELAY_SLOTS = 4 };

typedef struct {
    int latency[UNIT_COUNT];
    bool forwarding;
    BranchRule branch;
    // 0 unless branches are delayed.
    int delay_slots;
    // Writes a cycle to each register file; 0 is unlimited.
    int write_ports;
    bool late_store_data;
} Cpu;

// Reads a `machine` value: NULL, a preset's name, or a map with `base` and options.
Cpu cpu_read(Findings *findings, const Node *machine);

// Adds the rules in force, for a handout.
void cpu_describe(Document *document, const Cpu *cpu);
