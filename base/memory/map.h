// Hash maps to non-negative integers, usually indexes into a list. A zeroed map is empty.
#pragma once

#include "base/memory/arena.h"

typedef struct {
    struct MapSlot *slots;
    int count;
    int capacity;
} Map;

enum { NOT_FOUND = -1 };

// A map is keyed either by strings, which must outlive it, or by numbers.
int map_get(const Map *map, const char *key);
void map_put(Arena *arena, Map *map, const char *key, int value);
int map_get_number(const Map *map, uint64_t key);
void map_put_number(Arena *arena, Map *map, uint64_t key, int value);
