// The worker: waits for a save, builds, and offers the result to the loader.
#include "state.h"

#define SWEEP_NS 250000000U
#define RETURN_NS 100000000U // Some editors move the old file away before they write the new one.
#define MAX_SOURCE_SIZE ((size_t)64 << 20)

// A command that rewrites a header each time it runs must not set itself off for ever.
static bool is_rewritten_alike(const char *path) {
    rkn_buffer contents = {0};
    uint64_t hash =
        rkn_os_read_all(path, MAX_SOURCE_SIZE, &contents) ? rkn_hash(contents.data, contents.size) : 0;
    rkn_buffer_free(&contents);
    uint64_t key = key_of(rkn_intern(path));
    const uint64_t *known = rkn_map_find(&live->written, key);
    if (known && *known == hash && live->in_command) return true;
    (void)rkn_map_put(&live->written, key, hash);
    return false;
}

static void note_change(const char *path, void *unused) {
    (void)unused;
    files_note(path);
    if (!live->builder || !rkn_builder_may_read(live->builder, path)) return;
    if (rkn_builder_result(live->builder)->external && is_rewritten_alike(path)) return;
    live->saved_ns = rkn_os_now_ns();
    rkn_os_kind kind = rkn_os_stat(path, NULL);
    live->vanished_ns = kind == RKN_OS_MISSING ? live->saved_ns : 0;
    if (kind != RKN_OS_FILE) { // A folder that was made anew has lost its watch.
        rkn_map_free(&live->folders);
        live->inputs_watched = 0;
    }
}

static size_t poll_changes(uint64_t timeout_ns) {
    return live->watcher ? rkn_os_watcher_poll(live->watcher, timeout_ns, note_change, NULL) : 0;
}

// A newer save ends a build; make would otherwise take its stale product for newer than the save. The
// project's own command is not ended twice running, since it may be the one that writes sources.
bool worker_is_interrupted(void *unused) {
    (void)unused;
    if (live->stopping) return true;
    if (live->in_command && live->was_cut_short) return false;
    poll_changes(0);
    return live->saved_ns != 0;
}

static bool watch_once(const char *folder, bool with_subfolders) {
    const uint64_t *deep = folder ? rkn_map_find(&live->folders, key_of(folder)) : NULL;
    if (!folder || (deep && *deep >= with_subfolders)) return false;
    watch_folder(folder, with_subfolders);
    (void)rkn_map_put(&live->folders, key_of(folder), with_subfolders);
    return true;
}

// True if a folder was added.
static bool watch_inputs(void) {
    bool added = false;
    for (const char *input;
         live->watcher && (input = rkn_builder_input_at(live->builder, live->inputs_watched));
         live->inputs_watched++) {
        if (rkn_os_stat(input, NULL) == RKN_OS_FOLDER)
            added |= watch_once(real_folder_of(rkn_intern_printf("%s/", input)), true);
        added |= watch_once(real_folder_of(input), false);
    }
    return added;
}

// NULL for a success.
void worker_post(const rkn_build_error *error) {
    rkn_lock_enter(live->lock);
    live->posted.failed = error != NULL;
    rkn_buffer_truncate(&live->posted.output, 0);
    if (error) {
        live->posted.error = *error;
        rkn_buffer_append(&live->posted.output, error->output, strlen(error->output));
    }
    live->has_news = true;
    rkn_lock_leave(live->lock);
}

static void offer(const char *module, uint64_t saved_ns) {
    rkn_os_info built = {0};
    rkn_os_stat(module, &built);
    if (is_same_file(&built, &live->offered)) return;
    live->offered = built;
    live->was_refused = !rkn_loader_offer(module, saved_ns);
}

static void build(void) {
    const rkn_build_result *result = rkn_builder_result(live->builder);
    uint64_t saved_ns = live->saved_ns;
    live->saved_ns = 0;
    live->building = true;
    live->in_command = result->external;
    watch_inputs();
    bool built = rkn_builder_run(live->builder);
    live->was_cut_short = !built && !result->error.message[0];
    if (built) {
        worker_post(NULL);
        offer(result->module, saved_ns);
        // A header in a folder that was not watched yet may have been saved meanwhile.
        if (watch_inputs() && !live->saved_ns) live->saved_ns = rkn_os_now_ns();
    } else if (!live->was_cut_short) {
        rkn_log_error("%s", rkn_error());
        watch_inputs();
        worker_post(&result->error);
    } else if (!live->saved_ns)
        live->saved_ns = saved_ns; // Stopped: the next worker takes it up.
    if (live->in_command) poll_changes(0);
    live->in_command = false;
    live->is_prepared = false;
    live->building = false;
    rkn_loop_wake();
}

void worker_run(void *unused) {
    (void)unused;
    for (uint64_t swept_ns = rkn_os_now_ns(); !live->stopping;) {
        files_handle();
        uint64_t now_ns = rkn_os_now_ns();
        if (live->builder && live->saved_ns) {
            if (live->vanished_ns && now_ns - live->vanished_ns < RETURN_NS)
                poll_changes(RETURN_NS - (now_ns - live->vanished_ns));
            else
                build();
        } else if (!live->watcher) {
            return;
        } else if (live->builder && !live->is_prepared) {
            rkn_builder_prepare(live->builder);
            live->is_prepared = !live->stopping;
        } else if (now_ns - swept_ns >= SWEEP_NS) {
            files_sweep();
            swept_ns = now_ns;
        } else
            poll_changes(SWEEP_NS - (now_ns - swept_ns));
    }
}
