// The instruction set of the CPU. Everything about an instruction derives from opcodes.def.
#pragma once

#include "base/memory/arena.h"

typedef enum {
#define OPCODE(name, ...) OP_##name,
#include "sim/ir/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

typedef enum { FORM_BARE, FORM_LOAD, FORM_STORE, FORM_COMPUTE, FORM_BRANCH } Form;

typedef enum { FILE_NONE, FILE_INT, FILE_FLOAT, FILE_PREDICATE, FILE_COUNT } RegisterFile;

// What sets an instruction's latency.
typedef enum { UNIT_LOAD, UNIT_STORE, UNIT_ADD, UNIT_MUL, UNIT_DIV, UNIT_INT, UNIT_COUNT } Unit;

typedef enum {
    DIALECT_COURSE,
    DIALECT_DLX,
    DIALECT_MIPS64,
    DIALECT_RISC_V,
    DIALECT_PYTHON,
} Dialect;

// NULL-terminated, as files spell them.
extern const char *const UNIT_NAMES[];
extern const char *const DIALECT_NAMES[];

typedef struct {
    Form form;
    RegisterFile file;
    Unit unit;
    int sources;
    // Its Python operator.
    const char *symbol;
    const char *spellings[DIALECT_PYTHON];
    const char *also_read;
} OpcodeInfo;

extern const OpcodeInfo OPCODES[OPCODE_COUNT];

// Whether the lower-case `mnemonic` can mean `opcode`.
bool opcode_is_spelled(Opcode opcode, const char *mnemonic);
// Whether two lower-case mnemonics can mean the same instruction, as `mul` and `multf` do.
bool mnemonics_agree(const char *a, const char *b);
// The first opcode of this form and file with this Python operator, or OP_NOP.
Opcode opcode_for_symbol(const char *symbol, Form form, RegisterFile file, int sources);

static inline bool opcode_compares(Opcode opcode) {
    return opcode >= OP_LESS && opcode <= OP_NOT_EQUAL;
}

// It moves or computes the program's data, as opposed to indexes and control.
static inline bool opcode_is_data(Opcode opcode) {
    return opcode >= OP_LOAD && opcode <= OP_FROM_INT;
}

static inline bool opcode_accesses_memory(Opcode opcode) {
    return opcode == OP_LOAD || opcode == OP_STORE;
}
