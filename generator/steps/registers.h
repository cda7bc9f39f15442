// Fitting a listing into few registers.
#pragma once

#include "generator/loop/listing.h"

// The float registers that the body's values take, the scalars' apart.
int values_count(const Kernel *kernel, const Listing *listing);
// Gives each value of `code` the lowest register that is free. It changes no timing, since only a
// true dependence stalls.
void values_share_registers(Arena *arena, const Kernel *kernel, const Program *program,
                            InstructionList code);

bool kernel_has_scalar_in(const Kernel *kernel, int reg);
void instruction_rename_reads(Instruction *instruction, const int *names);
bool instruction_reads(const Instruction *instruction, int reg);
