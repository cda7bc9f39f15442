#include "base/memory/list.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void *list_grow(Arena *arena, const void *items, int *capacity, size_t item_size) {
    const int count = *capacity;
    if (count > INT_MAX / 2)
        memory_exhausted();
    *capacity = count ? 2 * count : 4;
    void *grown = arena_alloc(arena, (size_t)*capacity, item_size);
    return count ? memcpy(grown, items, (size_t)count * item_size) : grown;
}

int int_list_find(IntList list, int value) {
    for (int i = 0; i < list.count; i++)
        if (list.items[i] == value)
            return i;
    return -1;
}

int string_list_find(StringList list, const char *text) {
    for (int i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0)
            return i;
    return -1;
}

static int compare_ints(const void *left, const void *right) {
    const int a = *(const int *)left;
    const int b = *(const int *)right;
    return (a > b) - (a < b);
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void int_list_sort(IntList *list) {
    if (list->count)
        qsort(list->items, (size_t)list->count, sizeof *list->items, compare_ints);
}

void string_list_sort(StringList *list) {
    if (list->count)
        qsort((void *)list->items, (size_t)list->count, sizeof *list->items, compare_strings);
}
