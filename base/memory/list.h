// Growing arrays in an arena. A zeroed list is empty.
#pragma once

#include "base/memory/arena.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        int count;                                                                                 \
        int capacity;                                                                              \
    }

// Appends an item, which may move the others. The item must not itself push to the same list.
#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = list_grow(arena, (list).items, &(list).capacity, sizeof *(list).items); \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

// Runs with `item` pointing at each item in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared.
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef LIST(int) IntList;
typedef LIST(const char *) StringList;

void *list_grow(Arena *arena, const void *items, int *capacity, size_t item_size)
    __attribute__((returns_nonnull));

// The index of the first equal item, or -1.
int int_list_find(IntList list, int value);
int string_list_find(StringList list, const char *text);

void int_list_sort(IntList *list);
void string_list_sort(StringList *list);
