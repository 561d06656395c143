// The parallel loop. The caller starts on it at once and waits only for helpers that have taken an index, so
// a helper that wakes late costs nothing.
#include "internal.h"

enum { SPINS = 20000 }; // Some microseconds: the last index usually ends sooner than a sleeper would wake.

static void take_indices(loop *work, uint32_t lane) {
    for (size_t index = 0; (index = __atomic_fetch_add(&work->next, 1, __ATOMIC_RELAXED)) < work->count;)
        work->run(index, lane, work->user);
}

static void help(void *unused) {
    (void)unused;
    rkn_lock *lock = jobs->helpers.lock;
    uint64_t last_loop = 0;
    rkn_lock_enter(lock);
    while (!jobs->helpers.parked) {
        if (!jobs->loop_open || jobs->loops == last_loop) {
            rkn_lock_wait(lock, RKN_FOREVER);
            continue;
        }
        last_loop = jobs->loops;
        uint32_t lane = jobs->lanes++;
        __atomic_add_fetch(&jobs->helping, 1, __ATOMIC_RELAXED);
        rkn_lock_leave(lock);
        take_indices(&jobs->loop, lane);
        rkn_lock_enter(lock);
        if (__atomic_sub_fetch(&jobs->helping, 1, __ATOMIC_RELAXED) == 0 && !jobs->loop_open)
            rkn_lock_notify(lock);
    }
    rkn_lock_leave(lock);
}

static bool open_loop(const loop *work) {
    rkn_lock_enter(jobs->helpers.lock);
    bool opened = !jobs->loop_busy;
    if (opened) {
        while (jobs->helpers.count + 1 < work->count && crew_grow(&jobs->helpers, "parallel", help)) {
        }
        jobs->loop = *work;
        jobs->loops++;
        jobs->lanes = 1;
        jobs->loop_busy = jobs->loop_open = true;
        rkn_lock_notify(jobs->helpers.lock);
    }
    rkn_lock_leave(jobs->helpers.lock);
    return opened;
}

static void close_loop(void) {
    for (int i = 0; i < SPINS && __atomic_load_n(&jobs->helping, __ATOMIC_RELAXED); i++) {
    }
    rkn_lock_enter(jobs->helpers.lock);
    jobs->loop_open = false;
    while (__atomic_load_n(&jobs->helping, __ATOMIC_RELAXED)) rkn_lock_wait(jobs->helpers.lock, RKN_FOREVER);
    jobs->loop_busy = false;
    rkn_lock_leave(jobs->helpers.lock);
}

uint32_t parallel_lanes(void) { return jobs->helpers.limit + 1; }

void parallel_for(size_t count, rkn_parallel_fn *run, void *user) {
    loop work = {.count = count, .run = run, .user = user};
    if (count > 1 && jobs->helpers.limit > 0 && open_loop(&work)) {
        take_indices(&jobs->loop, 0);
        close_loop();
    } else {
        take_indices(&work, 0);
    }
}
