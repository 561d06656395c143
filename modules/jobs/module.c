// The jobs module, and the life of its threads.
#include "internal.h"

RKN_STATE(jobs_state, jobs);

bool crew_grow(crew *team, const char *name, void (*run)(void *user)) {
    if (team->parked || team->count == team->limit) return false;
    team->threads[team->count] = rkn_thread_start(name, run, NULL);
    if (!team->threads[team->count]) return false;
    team->count++;
    return true;
}

static void crew_set_parked(crew *team, bool parked) {
    rkn_lock_enter(team->lock);
    team->parked = parked;
    uint32_t ending = parked ? team->count : 0;
    team->count -= ending;
    rkn_lock_notify(team->lock);
    rkn_lock_leave(team->lock);
    for (uint32_t i = 0; i < ending; i++) rkn_thread_join(team->threads[i]);
}

static uint32_t thread_setting(const char *key, uint32_t automatic, uint32_t least, uint32_t most) {
    uint32_t chosen = (uint32_t)rkn_config_int(key);
    if (chosen) return chosen;
    return automatic < least ? least : automatic > most ? most : automatic;
}

static bool start(void) {
    rkn_cpu_info cpu = {0};
    rkn_os_cpu(&cpu);
    // At least two workers, so that one stuck read does not stop all loading.
    jobs->workers.limit = thread_setting("jobs.workers", cpu.cores - 1, 2, 8);
    jobs->helpers.limit = thread_setting("jobs.lanes", cpu.cores, 1, 16) - 1;
    jobs->workers.lock = rkn_lock_create();
    jobs->helpers.lock = rkn_lock_create();
    return jobs->workers.lock && jobs->helpers.lock;
}

static void resume(void) {
    crew_set_parked(&jobs->helpers, false);
    crew_set_parked(&jobs->workers, false);
    rkn_lock_enter(jobs->workers.lock);
    queue_hire();
    rkn_lock_leave(jobs->workers.lock);
}

static void suspend(void) {
    crew_set_parked(&jobs->workers, true);
    crew_set_parked(&jobs->helpers, true);
}

static void release(void) {
    rkn_array_free(&jobs->jobs);
    rkn_array_free(&jobs->waiting);
    rkn_lock_destroy(jobs->workers.lock);
    rkn_lock_destroy(jobs->helpers.lock);
}

static const rkn_jobs_api table = {
    .start = queue_start,
    .cancel = queue_cancel,
    .set_priority = queue_set_priority,
    .done = queue_done,
    .wait = queue_wait,
    .lanes = parallel_lanes,
    .parallel_for = parallel_for,
};

RKN_MODULE("jobs", .state = &rkn_state, .start = start, .resume = resume, .suspend = suspend,
           .release = release, RKN_PROVIDES(RKN_TABLE(RKN_JOBS_INTERFACE, table)),
           RKN_SETTINGS({"jobs.workers", "0", "Threads for loading and other jobs; 0 suits the processor.",
                         RKN_SETTING_INT, .max = MAX_THREADS},
                        {"jobs.lanes", "0", "Threads that share a parallel loop; 0 suits the processor.",
                         RKN_SETTING_INT, .max = MAX_THREADS}));
