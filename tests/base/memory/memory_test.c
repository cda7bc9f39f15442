#include "base/memory/map.h"
#include "tests/support/support.h"

#include <stdalign.h>
#include <unistd.h>

TestSuite(memory, .timeout = 300);

Test(memory, allocations_are_zeroed_aligned_and_apart) {
    enum { COUNT = 300 };
    Random random = {1};
    Bytes blocks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const size_t size = 1 + random_below(&random, i % 10 ? 100 : 40000);
        char *block = arena_alloc(test_arena(), size, 1);
        cr_assert((uintptr_t)block % alignof(max_align_t) == 0);
        cr_assert(!*block && memcmp(block, block + 1, size - 1) == 0);
        blocks[i] = (Bytes){memset(block, i % 100 + 1, size), size};
    }
    for (int i = 0; i < COUNT; i++)
        cr_assert(blocks[i].data[0] == i % 100 + 1 &&
                  blocks[i].data[blocks[i].size - 1] == i % 100 + 1);
}

static void leave(void) {
    _exit(7);
}

Test(memory, a_size_that_overflows_goes_to_the_handler, .exit_code = 7) {
    memory_on_exhaustion(leave);
    arena_alloc(test_arena(), SIZE_MAX / 2, 4);
}

Test(memory, maps_and_lists_agree_with_an_array) {
    enum { KEYS = 700 };
    Random random = {2};
    Map texts = {0};
    Map numbers = {0};
    IntList keys = {0};
    int latest[KEYS] = {0};
    for (int i = 1; i < 1500; i++) {
        const int key = random_below(&random, KEYS);
        if (!latest[key])
            PUSH(test_arena(), keys, key);
        latest[key] = i;
        map_put(test_arena(), &texts, text_of("%d", key), i);
        map_put_number(test_arena(), &numbers, (uint64_t)key << 40, i);
    }
    int_list_sort(&keys);
    for (int key = 0, rank = 0; key < KEYS; key++) {
        const int expected = latest[key] ? latest[key] : NOT_FOUND;
        cr_assert(map_get(&texts, text_of("%d", key)) == expected);
        cr_assert(map_get_number(&numbers, (uint64_t)key << 40) == expected);
        cr_assert(int_list_find(keys, key) == (latest[key] ? rank++ : -1));
    }
    cr_assert(texts.count == keys.count && numbers.count == keys.count);
}
