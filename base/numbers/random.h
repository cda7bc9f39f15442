// A portable random generator (SplitMix64): one seed gives the same numbers on every machine.
// C leaves the order of a call's arguments open, so draw at most once in an expression.
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t state;
} Random;

// Scatters the bits of `value`, one to one.
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_mix(hash_mix(first + UINT64_C(0x9e3779b97f4a7c15)) + second);
}

uint64_t hash_text(const char *text);

uint64_t random_next(Random *random);
// Uniform over 0 to count - 1.
int random_below(Random *random, int count);
int random_in(Random *random, Range range);
bool random_chance(Random *random, int percent);
void random_shuffle(Random *random, int *items, int count);
