// Moments and lengths of time, in seconds.
#pragma once

#include "base/memory/arena.h"

// Since the start of 1970 in UTC.
typedef int64_t Instant;

#define END_OF_TIME INT64_MAX

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

typedef enum {
    INSTANT_READ,
    INSTANT_MALFORMED,
    INSTANT_NEEDS_ZONE,
    // The zone's clocks skip this time or show it twice.
    INSTANT_AMBIGUOUS,
} InstantReading;

// Reads `2026-03-06 23:59:30`, with a `T` or a space, and then `Z`, an offset such as `-03:00` or
// nothing. Without seconds it is the minute's last. With no offset it is a time in `zone`, which
// may be NULL; only then must no other thread be running.
InstantReading instant_parse(const char *text, const char *zone, Instant *instant);
// Whether the system knows a zone such as `America/Sao_Paulo`.
bool zone_exists(Arena *arena, const char *zone);
// `2026-03-07T02:59:59Z`.
const char *instant_text(Arena *arena, Instant instant);

// Reads `0`, or whole numbers of `d`, `h`, `m` and `s`, such as `1d 12h`.
bool duration_parse(const char *text, int64_t *seconds);
const char *duration_text(Arena *arena, int64_t seconds);
