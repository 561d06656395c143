// One thread, the worker, watches and builds. The main thread changes what it works from only while it is
// stopped.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/live.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/os.h>

#include <stdatomic.h>
#include <string.h>

// A module file or the config.
typedef struct {
    const char *path;
    const char
        *reported[2];     // As the watcher names it: in its real folder, and where it leads if it is a link.
    rkn_os_info handled;  // As it was when it was last taken up.
    rkn_os_info glimpsed; // As the last sweep saw it.
    uint64_t saved_ns;    // Non-zero while a change waits.
    bool is_config;
    bool is_wanted;
} watched_file;

typedef struct {
    rkn_build_error error; // Its `output` is in the buffer.
    rkn_buffer output;
    bool failed;
} outcome;

typedef struct {
    rkn_os_watcher *watcher;
    rkn_thread *worker;
    atomic_bool stopping;
    uint64_t running_modules; // A hash of those that the worker was started for.

    // The worker's.
    rkn_array(watched_file) files;
    rkn_builder *builder; // NULL if the game is a module file.
    uint64_t recipe;
    rkn_map folders; // Those that are watched for this builder.
    size_t inputs_watched;
    rkn_map written;      // The hash of each source that changed while the project's own command ran.
    uint64_t saved_ns;    // Non-zero while a build is due.
    uint64_t vanished_ns; // When a source went missing, if it has not come back.
    rkn_os_info offered;  // The build that the loader last had.
    bool in_command;
    bool was_cut_short; // The last build.
    bool is_prepared;

    // From the worker to the main thread.
    rkn_lock *lock;
    outcome posted;
    atomic_bool has_news, building, was_refused;

    outcome shown;
    bool refusal_is_due; // A frame late, so that the loader has logged its cause.
    bool is_waiting;
} live_state;

extern live_state *live;

static inline uint64_t key_of(const char *interned) { return (uint64_t)(uintptr_t)interned; }

static inline bool is_same_file(const rkn_os_info *a, const rkn_os_info *b) {
    return a->kind == b->kind && a->size == b->size && a->changed_ns == b->changed_ns &&
           a->identity == b->identity;
}

// files.c
const char *real_folder_of(const char *path);
void watch_folder(const char *folder, bool with_subfolders);
bool files_is_watched(const rkn_loaded *code);
void files_choose(void);
void files_note(const char *path);
void files_sweep(void);
void files_handle(void);

// worker.c
bool worker_is_interrupted(void *unused);
void worker_post(const rkn_build_error *error);
void worker_run(void *unused);
