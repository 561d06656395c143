// What the job queue and the parallel loop share.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/jobs.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/os.h>

enum { MAX_THREADS = 32 };

// Threads that start on demand. Its lock guards it and all that its threads work on.
typedef struct {
    rkn_lock *lock;
    rkn_thread *threads[MAX_THREADS];
    uint32_t count, limit;
    bool parked; // Between `suspend` and `resume`: threads end, and none starts.
} crew;

typedef struct {
    rkn_slot slot;
    rkn_job_desc desc;
    uint64_t order;
    size_t place; // In `waiting`, or RUNNING.
} job;

typedef struct {
    size_t count, next;
    rkn_parallel_fn *run;
    void *user;
} loop;

typedef struct {
    crew workers;
    rkn_array(job) jobs;
    rkn_array(uint32_t) waiting; // A binary heap of indices into `jobs`.
    uint64_t started;
    uint32_t running;

    crew helpers;
    loop loop;
    uint64_t loops;   // How many have begun.
    uint32_t lanes;   // Handed out in this loop.
    uint32_t helping; // Helpers inside this loop.
    bool loop_busy, loop_open;
} jobs_state;

extern jobs_state *jobs;

// Under the crew's lock.
bool crew_grow(crew *team, const char *name, void (*run)(void *user));

rkn_job queue_start(const rkn_job_desc *desc, size_t size);
bool queue_cancel(rkn_job handle);
void queue_set_priority(rkn_job handle, int32_t priority);
bool queue_done(rkn_job handle);
void queue_wait(rkn_job handle);
void queue_hire(void); // Under the workers' lock.

uint32_t parallel_lanes(void);
void parallel_for(size_t count, rkn_parallel_fn *run, void *user);
