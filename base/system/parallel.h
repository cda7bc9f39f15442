// Running independent tasks on several threads.
#pragma once

#include "base/common.h"

typedef struct {
    int count;
    int jobs;
    void *context;
    // Does task `index`, in the caller's language. Tasks write only to their own results.
    void (*run)(void *context, int index);
    // Optional. Called after each task, by one thread at a time.
    void (*progress)(int done, int count);
} Tasks;

void parallel_run(const Tasks *tasks);
int parallel_default_jobs(void);
