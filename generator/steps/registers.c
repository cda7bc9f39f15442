#include "generator/steps/registers.h"

bool kernel_has_scalar_in(const Kernel *kernel, int reg) {
    EACH(scalar, kernel->scalars)
        if (scalar->reg == reg)
            return true;
    return false;
}

void instruction_rename_reads(Instruction *instruction, const int *names) {
    for (int i = 0; i < MOST_SOURCES; i++)
        instruction->sources[i].reg = names[instruction->sources[i].reg];
    instruction->guard = names[instruction->guard];
}

bool instruction_reads(const Instruction *instruction, int reg) {
    for (int i = 0; i < OPCODES[instruction->opcode].sources; i++)
        if (reg && instruction->sources[i].reg == reg)
            return true;
    return reg && instruction->guard == reg;
}

static bool holds_value(const Kernel *kernel, const Program *program, int reg) {
    const Register *named = &program->registers.items[reg];
    return named->file == FILE_FLOAT && !named->is_temporary && !kernel_has_scalar_in(kernel, reg);
}

int values_count(const Kernel *kernel, const Listing *listing) {
    int count = 0;
    EACH(instruction, listing->body)
        count += holds_value(kernel, listing->program, instruction->destination);
    return count;
}

// The last instruction that reads what instruction `at` writes.
static int last_read(InstructionList code, int at) {
    const int reg = code.items[at].destination;
    int last = at;
    for (int later = at + 1; later < code.count; later++) {
        last = instruction_reads(&code.items[later], reg) ? later : last;
        if (code.items[later].destination == reg)
            break;
    }
    return last;
}

void values_share_registers(Arena *arena, const Kernel *kernel, const Program *program,
                            InstructionList code) {
    int *names = NEW_ARRAY(arena, int, program->registers.count);
    for (int reg = 0; reg < program->registers.count; reg++)
        names[reg] = reg;
    int *busy_until = NEW_ARRAY(arena, int, program->registers.count);
    for (int at = 0; at < code.count; at++) {
        Instruction *instruction = &code.items[at];
        instruction_rename_reads(instruction, names);
        if (!holds_value(kernel, program, instruction->destination))
            continue;
        int lowest = 0;
        while (!holds_value(kernel, program, lowest) || busy_until[lowest] > at)
            lowest++;
        busy_until[lowest] = last_read(code, at);
        instruction->destination = names[instruction->destination] = lowest;
    }
}
