// For LD_PRELOAD: makes one allocation fail, or every write from some point on.
//   FAIL_ALLOCATION=K   the Kth allocation after main starts
//   FAIL_WRITE=K        the Kth write to a file writes half, and the disk is full from then on
//   FAULT_COUNTS=FILE   at exit, how many of each there were
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef int (*Main)(int, char **, char **);
typedef int (*Start)(Main, int, char **, void *, void *, void *, void *);

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static Main real_main;
static bool is_counting;
static atomic_long allocations, writes;
static long failing_allocation, failing_write;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

// What the loader and the libraries' constructors do is out of the program's hands.
static int counted_main(int count, char **arguments, char **environment) {
    failing_allocation = setting("FAIL_ALLOCATION");
    failing_write = setting("FAIL_WRITE");
    is_counting = true;
    const int status = real_main(count, arguments, environment);
    is_counting = false;
    const char *path = getenv("FAULT_COUNTS");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%ld %ld\n", (long)allocations, (long)writes);
        fclose(file);
    }
    return status;
}

int __libc_start_main(Main main, int count, char **arguments, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    real_main = main;
    const Start start = (Start)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(counted_main, count, arguments, init, fini, loader_fini, stack_end);
}

static bool fails(void) {
    if (!is_counting || ++allocations != failing_allocation)
        return false;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
void *malloc(size_t size) {
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return size && fails() ? NULL : __libc_realloc(memory, size);
}

ssize_t write(int file, const void *bytes, size_t size) {
    struct stat status;
    const bool is_counted = is_counting && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    const long number = is_counted ? ++writes : 0;
    if (failing_write && number > failing_write) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_write, file, bytes, number && number == failing_write ? size / 2 : size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
