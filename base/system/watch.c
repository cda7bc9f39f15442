#include "base/system/watch.h"

#include "base/numbers/random.h"
#include "base/system/files.h"
#include "base/system/paths.h"

#include <sys/stat.h>
#include <time.h>

// Quick enough to feel immediate, and long enough for an editor to finish saving.
enum { PAUSE_NANOSECONDS = 150 * 1000 * 1000 };

static uint64_t state_of(Findings *ignored, const char *path, int depth) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t state = hash_text(path);
    if (!S_ISDIR(status.st_mode))
        return hash_pair(
            hash_pair(state, hash_pair(status.st_ino, (uint64_t)status.st_size)),
            hash_pair((uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec));
    StringList names = {0};
    if (depth > 0)
        folder_list(ignored, path, &names);
    EACH(name, names)
        if (**name != '.')
            state += state_of(ignored, path_join(ignored->arena, path, *name), depth - 1);
    return state;
}

uint64_t watch_state(StringList paths, int depth) {
    Findings ignored = {.arena = arena_new()};
    uint64_t state = 0;
    EACH(path, paths)
        state = hash_pair(state, state_of(&ignored, *path, depth));
    arena_free(ignored.arena);
    return state;
}

void watch_wait(StringList paths, int depth, uint64_t state) {
    for (uint64_t before = state;;) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        const uint64_t now = watch_state(paths, depth);
        if (now != state && now == before)
            return;
        before = now;
    }
}
