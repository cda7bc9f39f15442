// Text built piece by piece. Start one with `Buffer out = {.arena = arena};`.
#pragma once

#include "base/memory/arena.h"

typedef struct {
    Arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_add(Buffer *buffer, const char *text);
void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t size);
void buffer_add_char(Buffer *buffer, char character);
void buffer_repeat(Buffer *buffer, char character, int count);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds `separator` unless the buffer is empty, and then `text`.
void buffer_join(Buffer *buffer, const char *separator, const char *text);
// Makes room for `size` more bytes at once, which wastes less than growing does.
void buffer_reserve(Buffer *buffer, size_t size);
// Empties it and keeps its room.
void buffer_clear(Buffer *buffer);

// What has been added so far. It lives in the arena and may change with the next addition.
const char *buffer_text(const Buffer *buffer);
Bytes buffer_bytes(const Buffer *buffer);
