// A kernel in CUDA C, parsed.
#pragma once

#include "sim/gpu/code/program.h"
#include "sim/parse/lexer.h"

// Beside each, what its `text` and `parts` are. A part in brackets may be NULL.
typedef enum {
    CUDA_NUMBER,
    // The name, or a built-in such as `threadIdx.x`.
    CUDA_NAME,
    // The array's name; the index.
    CUDA_ELEMENT,
    // The operator, or `min` or `max`; left, right. Unary operators become these too.
    CUDA_BINARY,
    // Condition, then, else.
    CUDA_CHOICE,
    // The function's name; element, value.
    CUDA_ATOMIC,
    // The name; [value].
    CUDA_VARIABLE,
    // The name; size.
    CUDA_SHARED,
    // The name. They are the kernel's parameters.
    CUDA_SCALAR,
    CUDA_POINTER,
    // Target, value.
    CUDA_ASSIGN,
    // Condition, then, [else].
    CUDA_IF,
    // [Start], [condition], [step], body.
    CUDA_LOOP,
    // Both have `statements`, but only a block ends the scope of their variables.
    CUDA_BLOCK,
    CUDA_SEQUENCE,
    CUDA_BARRIER,
    CUDA_RETURN,
    CUDA_BREAK,
    CUDA_CONTINUE,
} CudaType;

typedef struct CudaNode CudaNode;

struct CudaNode {
    CudaType type;
    Place place;
    const char *text;
    int64_t number;
    bool is_float;
    const CudaNode *parts[4];
    LIST(const CudaNode *) statements;
    int height;
};

typedef struct {
    Arena *arena;
    Cursor cursor;
    int depth;
} CudaParser;

// A sequence of the parameters and the body; or a block, if the text is a body alone. All three
// return NULL after an error.
const CudaNode *cuda_parse_kernel(Findings *findings, const Source *source);
const CudaNode *cuda_parse_expression(CudaParser *parser);
// A node from `start` to the last token taken. Its `count` parts must be there.
CudaNode *cuda_node(CudaParser *parser, CudaType type, Place start, int count,
                    const CudaNode *const *parts);

#define CUDA_PARTS(...) ((const CudaNode *const[]){__VA_ARGS__})

const CudaNode *cuda_binary(CudaParser *parser, const char *symbol, const CudaNode *left,
                            const CudaNode *right);
const CudaNode *cuda_number(CudaParser *parser, int64_t number);
// Takes a type's words, if the cursor is at one.
bool cuda_accept_type(CudaParser *parser, bool *is_float);
// Counts one more level of nesting, or reports that there are too many.
bool cuda_descend(CudaParser *parser);
