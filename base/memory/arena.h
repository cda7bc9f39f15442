// Memory that is freed all at once. One arena belongs to one thread.
#pragma once

#include "base/common.h"

#include <stdarg.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// Zeroed memory. It never returns NULL: see memory_exhausted.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

char *arena_text(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, (size_t)(count), sizeof(Type)))
#define COPY_ARRAY(arena, items, count) arena_copy(arena, items, (size_t)(count), sizeof *(items))

// The limits bound what any input can make us allocate, so a failed allocation is the machine's
// fault and must never turn into a verdict. It goes to the handler, which does not return.
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);
