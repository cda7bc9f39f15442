#include "base/system/parallel.h"

#include "base/messages/catalogue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

typedef struct {
    const Tasks *tasks;
    Language language;
    atomic_int next;
    int done;
    pthread_mutex_t progress_lock;
} Pool;

static void *work(void *argument) {
    Pool *pool = argument;
    const Tasks *tasks = pool->tasks;
    for (int index = pool->next++; index < tasks->count; index = pool->next++) {
        language_use(pool->language);
        tasks->run(tasks->context, index);
        language_use(pool->language);
        if (tasks->progress) {
            pthread_mutex_lock(&pool->progress_lock);
            tasks->progress(++pool->done, tasks->count);
            pthread_mutex_unlock(&pool->progress_lock);
        }
    }
    return NULL;
}

void parallel_run(const Tasks *tasks) {
    Pool pool = {
        .tasks = tasks, .language = language_current(), .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t threads[MOST_THREADS];
    const int wanted = int_min(int_min(tasks->jobs, tasks->count), MOST_THREADS) - 1;
    // The caller works too, so a thread that cannot start costs only time.
    int started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work, &pool) == 0)
        started++;
    work(&pool);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}

int parallel_default_jobs(void) {
    return int_max(1, (int)sysconf(_SC_NPROCESSORS_ONLN));
}
