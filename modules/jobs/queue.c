// Jobs wait in a priority queue for a pool of workers.
#include "internal.h"

#define RUNNING SIZE_MAX

static job *waiting_at(size_t place) { return &jobs->jobs.items[jobs->waiting.items[place]]; }

static bool goes_before(size_t a, size_t b) {
    const job *first = waiting_at(a), *second = waiting_at(b);
    if (first->desc.priority != second->desc.priority) return first->desc.priority > second->desc.priority;
    return first->order < second->order;
}

static size_t swap_places(size_t from, size_t to) {
    uint32_t moved = jobs->waiting.items[from];
    jobs->waiting.items[from] = jobs->waiting.items[to];
    jobs->waiting.items[to] = moved;
    waiting_at(from)->place = from;
    waiting_at(to)->place = to;
    return to;
}

static void sift(size_t place) {
    while (place > 0 && goes_before(place, (place - 1) / 2)) place = swap_places(place, (place - 1) / 2);
    for (size_t child = 0; (child = 2 * place + 1) < jobs->waiting.count;) {
        if (child + 1 < jobs->waiting.count && goes_before(child + 1, child)) child++;
        if (!goes_before(child, place)) break;
        place = swap_places(place, child);
    }
}

static void leave_queue(job *item) {
    size_t place = item->place;
    swap_places(place, --jobs->waiting.count);
    if (place < jobs->waiting.count) sift(place);
    item->place = RUNNING;
}

// Leaves the lock while the job runs.
static void run_job(job *item) {
    rkn_job handle = {(uint32_t)(item - jobs->jobs.items), item->slot.generation};
    rkn_job_desc desc = item->desc;
    leave_queue(item);
    rkn_lock_leave(jobs->workers.lock);
    desc.run(desc.user);
    rkn_lock_enter(jobs->workers.lock);
    rkn_handles_release(&jobs->jobs, handle);
    rkn_lock_notify(jobs->workers.lock);
}

static void work(void *unused) {
    (void)unused;
    rkn_lock_enter(jobs->workers.lock);
    while (!jobs->workers.parked) {
        if (jobs->waiting.count == 0) {
            rkn_lock_wait(jobs->workers.lock, RKN_FOREVER);
            continue;
        }
        jobs->running++;
        run_job(waiting_at(0));
        jobs->running--;
    }
    rkn_lock_leave(jobs->workers.lock);
}

void queue_hire(void) {
    while (jobs->workers.count < jobs->running + jobs->waiting.count &&
           crew_grow(&jobs->workers, "job", work)) {
    }
}

rkn_job queue_start(const rkn_job_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_job_desc, desc, size, 0);
    rkn_assert(desc->run);
    job item = {.desc = *desc};
    rkn_handle handle = {0};
    rkn_lock_enter(jobs->workers.lock);
    if (rkn_array_reserve(&jobs->waiting, jobs->waiting.count + 1)) handle = rkn_handles_take(&jobs->jobs);
    if (handle.index) {
        item.slot = jobs->jobs.items[handle.index].slot;
        item.order = jobs->started++;
        item.place = jobs->waiting.count++;
        jobs->jobs.items[handle.index] = item;
        jobs->waiting.items[item.place] = handle.index;
        sift(item.place);
        queue_hire();
        rkn_lock_notify(jobs->workers.lock);
    }
    bool nobody_to_run_it = jobs->workers.count == 0 && !jobs->workers.parked;
    rkn_lock_leave(jobs->workers.lock);
    rkn_job started = {handle.index, handle.generation};
    return nobody_to_run_it && queue_cancel(started) ? (rkn_job){0} : started;
}

static job *find_waiting(rkn_job handle) {
    job *item = rkn_handles_find(&jobs->jobs, handle);
    return item && item->place != RUNNING ? item : NULL;
}

bool queue_cancel(rkn_job handle) {
    rkn_lock_enter(jobs->workers.lock);
    job *item = find_waiting(handle);
    if (item) {
        leave_queue(item);
        rkn_handles_release(&jobs->jobs, handle);
    }
    rkn_lock_leave(jobs->workers.lock);
    return item != NULL;
}

void queue_set_priority(rkn_job handle, int32_t priority) {
    rkn_lock_enter(jobs->workers.lock);
    job *item = find_waiting(handle);
    if (item) {
        item->desc.priority = priority;
        sift(item->place);
    }
    rkn_lock_leave(jobs->workers.lock);
}

bool queue_done(rkn_job handle) {
    rkn_lock_enter(jobs->workers.lock);
    bool done = !rkn_handles_find(&jobs->jobs, handle);
    rkn_lock_leave(jobs->workers.lock);
    return done;
}

void queue_wait(rkn_job handle) {
    rkn_lock_enter(jobs->workers.lock);
    job *item = find_waiting(handle);
    if (item) run_job(item);
    while (rkn_handles_find(&jobs->jobs, handle)) rkn_lock_wait(jobs->workers.lock, RKN_FOREVER);
    rkn_lock_leave(jobs->workers.lock);
}
