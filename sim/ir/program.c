#include "sim/ir/program.h"

Program *program_new(Arena *arena, bool is_python) {
    Program *program = NEW(arena, Program);
    *program = (Program){.arena = arena, .is_python = is_python};
    PUSH(arena, program->registers, (Register){"", FILE_NONE, true});
    return program;
}

int program_register(Program *program, const char *key, const char *name, RegisterFile file) {
    const int known = program_find_register(program, key);
    if (known != NO_REGISTER)
        return known;
    map_put(program->arena, &program->register_keys, key, program->registers.count);
    PUSH(program->arena, program->registers, (Register){name, file, false});
    return program->registers.count - 1;
}

int program_find_register(const Program *program, const char *key) {
    const int reg = map_get(&program->register_keys, key);
    return reg == NOT_FOUND ? NO_REGISTER : reg;
}

int program_temporary(Program *program, RegisterFile file) {
    PUSH(program->arena, program->registers, (Register){"(...)", file, true});
    return program->registers.count - 1;
}

int program_add(Program *program, Instruction instruction) {
    PUSH(program->arena, program->instructions, instruction);
    return program->instructions.count - 1;
}
