// Work on other threads: jobs, which may take long, and a parallel loop, which has threads of its own and so
// never waits behind a job. Threads start when first needed. Neither kind of work may touch the world.
// Any thread.
//
//     rkn_parallel_for(tile_count, fill_tile, &frame);
//     state->job = rkn_job_start(.run = compress, .user = state);
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint32_t index, generation;
} rkn_job;

typedef struct {
    void (*run)(void *user);
    void *user;
    int32_t priority; // Higher goes first; equal ones go in order.
    uint32_t reserved;
} rkn_job_desc;

// `lane` is below rkn_parallel_lanes(), and no two calls of one loop have the same lane at the same time.
typedef void rkn_parallel_fn(size_t index, uint32_t lane, void *user);

typedef struct {
    rkn_job (*start)(const rkn_job_desc *desc, size_t size);
    bool (*cancel)(rkn_job job);
    void (*set_priority)(rkn_job job, int32_t priority);
    bool (*done)(rkn_job job);
    void (*wait)(rkn_job job);
    uint32_t (*lanes)(void);
    void (*parallel_for)(size_t count, rkn_parallel_fn *run, void *user);
} rkn_jobs_api;

#define RKN_JOBS_INTERFACE "rkn.jobs/1", "jobs", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_jobs, RKN_JOBS_INTERFACE)

// Null if it could not be queued. A module cancels or waits for its jobs in `suspend`.
RKN_INLINE rkn_job rkn_job_start_with(const rkn_job_desc *desc) {
    return rkn_jobs_table()->start(desc, sizeof *desc);
}
#define rkn_job_start(...) RKN_CALL(rkn_job_start_with, rkn_job_desc, .run = NULL, __VA_ARGS__)

// True if it had not begun, and now never will.
RKN_INLINE bool rkn_job_cancel(rkn_job job) { return rkn_jobs_table()->cancel(job); }

RKN_INLINE void rkn_job_set_priority(rkn_job job, int32_t priority) {
    rkn_jobs_table()->set_priority(job, priority);
}

// A null or cancelled job is done.
RKN_INLINE bool rkn_job_done(rkn_job job) { return rkn_jobs_table()->done(job); }

// A job that has not begun runs on the calling thread.
RKN_INLINE void rkn_job_wait(rkn_job job) { rkn_jobs_table()->wait(job); }

// The most threads that share a loop, the caller among them. It never changes during a run.
RKN_INLINE uint32_t rkn_parallel_lanes(void) { return rkn_jobs_table()->lanes(); }

// Calls `run` for each index below `count`, handing them out in order, and returns when all are done. The
// caller takes part, as lane 0. While another loop runs, it does all the work itself.
RKN_INLINE void rkn_parallel_for(size_t count, rkn_parallel_fn *run, void *user) {
    rkn_jobs_table()->parallel_for(count, run, user);
}
