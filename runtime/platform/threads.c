// Threads and locks.
#include "posix.h"

#include <rekindle/log.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

struct rkn_thread {
    pthread_t id;
    void (*run)(void *user);
    void *user;
    char name[16];
};

struct rkn_lock {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

static _Thread_local volatile unsigned locks_held; // Read by signal handlers.

unsigned platform_locks_held(void) { return locks_held; }

static pthread_mutex_t host_locks[HOST_LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                                      PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                                      PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_rescuing;

void platform_begin_rescue(void) { is_rescuing = true; }
bool platform_is_rescuing(void) { return is_rescuing; }

// An owner that is still alive has let go long before this gives up on it.
static void break_in(pthread_mutex_t *mutex) {
    for (int tries = 0; tries < 200; tries++) {
        if (pthread_mutex_trylock(mutex) == 0) return;
        os_table.sleep(1000000);
    }
}

static void enter(pthread_mutex_t *mutex) {
    locks_held++;
    if (is_rescuing)
        break_in(mutex);
    else
        pthread_mutex_lock(mutex);
}

static void leave(pthread_mutex_t *mutex) {
    pthread_mutex_unlock(mutex);
    locks_held--;
}

void platform_lock(host_lock lock) { enter(&host_locks[lock]); }
void platform_unlock(host_lock lock) { leave(&host_locks[lock]); }

static pthread_key_t exit_key;
static _Thread_local void (*exit_cleanup)(void);

static void run_exit_cleanup(void *unused) {
    (void)unused;
    exit_cleanup();
}

static void make_exit_key(void) { pthread_key_create(&exit_key, run_exit_cleanup); }

void platform_at_thread_exit(void (*cleanup)(void)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
    exit_cleanup = cleanup;
    pthread_setspecific(exit_key, &exit_key);
}

static void *run_thread(void *argument) {
    const rkn_thread *thread = argument;
    pthread_setname_np(pthread_self(), thread->name);
    thread->run(thread->user);
    return NULL;
}

rkn_thread *os_thread_start(const char *name, void (*run)(void *user), void *user) {
    rkn_thread *thread = rkn_alloc(sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->user = user;
    snprintf(thread->name, sizeof thread->name, "%s", name);
    errno = pthread_create(&thread->id, NULL, run_thread, thread);
    if (errno == 0) return thread;
    os_fail(name, "start the thread");
    rkn_free(thread);
    return NULL;
}

void os_thread_join(rkn_thread *thread) {
    if (!thread) return;
    pthread_join(thread->id, NULL);
    rkn_free(thread);
}

rkn_lock *os_lock_create(void) {
    rkn_lock *lock = rkn_alloc(sizeof *lock);
    if (!lock) return NULL;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&lock->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void os_lock_destroy(rkn_lock *lock) {
    if (!lock) return;
    pthread_cond_destroy(&lock->changed);
    pthread_mutex_destroy(&lock->mutex);
    rkn_free(lock);
}

void os_lock_enter(rkn_lock *lock) { enter(&lock->mutex); }
void os_lock_leave(rkn_lock *lock) { leave(&lock->mutex); }
void os_lock_notify(rkn_lock *lock) { pthread_cond_broadcast(&lock->changed); }

void os_lock_wait(rkn_lock *lock, uint64_t timeout_ns) {
    if (timeout_ns == RKN_FOREVER) {
        pthread_cond_wait(&lock->changed, &lock->mutex);
        return;
    }
    uint64_t until = os_table.now_ns() + timeout_ns;
    struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
    pthread_cond_timedwait(&lock->changed, &lock->mutex, &deadline);
}
