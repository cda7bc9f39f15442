// The timing of one settled pass of a loop, for people.
#pragma once

#include "sim/cpu/trace.h"

// Adds a sentence for each instruction that waits, or one that says that none does. `pass` holds
// the instructions of one pass, in the order in which they run.
void stalls_explain(Document *document, const Cpu *cpu, const Program *program, IntList pass);
