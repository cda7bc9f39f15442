#pragma once

#include "base/text/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Reads one character and moves past it. A malformed byte reads as REPLACEMENT_CHARACTER.
uint32_t utf8_next(const char **text);
void utf8_add(Buffer *out, uint32_t point);
// The characters in the first `bytes` bytes, or in the whole string.
int utf8_count(const char *text, size_t bytes);
int utf8_length(const char *text);
