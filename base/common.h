// What every module uses: the standard types, the version and a few compiler annotations.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PIPEGRADE_VERSION "1.0.0"

// The `format` of every file that pipegrade reads or writes.
enum { FILE_FORMAT = 1 };

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A NULL-terminated list of names, written in place.
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Bytes in no particular encoding. A NUL always follows them, uncounted.
typedef struct {
    const char *data;
    size_t size;
} Bytes;

// Both ends are included.
typedef struct {
    int least;
    int most;
} Range;

static inline int int_min(int a, int b) {
    return a < b ? a : b;
}

static inline int int_max(int a, int b) {
    return a > b ? a : b;
}

// Division that rounds down, as Python's does.
static inline int64_t floor_div(int64_t a, int64_t b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int64_t floor_mod(int64_t a, int64_t b) {
    return a - floor_div(a, b) * b;
}

static inline bool range_has(Range range, int value) {
    return range.least <= value && value <= range.most;
}
