// The main thread's side: starts and stops the worker, and takes its news.
#include "state.h"

RKN_STATE(live_state, live);

static bool is_command(const char *name) { return strcmp(rkn_loop_launch()->command, name) == 0; }

static bool is_built_here(void) {
    const char *target = rkn_loop_launch()->target;
    if (!target || !(is_command("dev") || is_command("run"))) return false;
    const char *dot = strrchr(target, '.');
    return rkn_os_stat(target, NULL) == RKN_OS_FOLDER || (dot && rkn_equal_nocase(dot, ".c"));
}

static void report_failure(void) {
    rkn_log_error("%s", rkn_error());
    worker_post(&(rkn_build_error){.output = "", .message = rkn_intern(rkn_error()), .file = ""});
}

static rkn_builder *open_builder(void) {
    if (!is_built_here()) return NULL;
    rkn_builder *builder =
        rkn_builder_open(.target = rkn_loop_launch()->target, .cancelled = worker_is_interrupted);
    if (!builder) report_failure();
    return builder;
}

static uint64_t recipe_of(const rkn_builder *builder) {
    return builder ? rkn_builder_result(builder)->recipe : 0;
}

// A new builder learns what to watch from a run, which compiles nothing if nothing has changed.
static void use_builder(rkn_builder *builder) {
    rkn_builder_close(live->builder);
    live->builder = builder;
    if (builder && (recipe_of(builder) != live->recipe || !rkn_builder_result(builder)->external))
        live->saved_ns = rkn_os_now_ns();
    live->recipe = recipe_of(builder);
    live->inputs_watched = 0;
}

static uint64_t hash_running_modules(void) {
    uint64_t hash = 0;
    const rkn_loaded *code = NULL;
    for (size_t i = 0; (code = rkn_loader_running_at(i)); i++)
        if (files_is_watched(code)) hash ^= rkn_hash(code->path, strlen(code->path));
    return hash;
}

static void start_worker(void) {
    if (!live->watcher && !live->builder) return;
    live->running_modules = hash_running_modules();
    if (live->watcher) files_choose();
    live->stopping = false;
    live->worker = rkn_thread_start("live", worker_run, NULL);
    if (!live->worker) report_failure();
}

static void stop_worker(void) {
    if (!live->worker) return;
    live->stopping = true;
    if (live->watcher) rkn_os_watcher_wake(live->watcher);
    rkn_thread_join(live->worker);
    live->worker = NULL;
}

static void take_news(void) {
    rkn_lock_enter(live->lock);
    outcome spare = live->shown;
    live->shown = live->posted;
    live->posted = spare;
    live->has_news = false;
    rkn_lock_leave(live->lock);
    live->shown.error.output = rkn_buffer_text(&live->shown.output);
}

static void first_build_failed(void) {
    const rkn_launch *launch = rkn_loop_launch();
    if (is_command("dev") && live->watcher && live->worker && !launch->replay)
        rkn_log_info("waiting for a save: the game starts when it builds");
    else
        rkn_loop_exit(1);
}

static void begin_frame(void) {
    bool failed = live->refusal_is_due;
    live->refusal_is_due = atomic_exchange(&live->was_refused, false);
    if (live->has_news) {
        take_news();
        failed |= live->shown.failed;
        live->is_waiting = false;
    }
    if (!failed || live->is_waiting || rkn_loader_game()) return;
    live->is_waiting = true;
    first_build_failed();
}

static void follow_modules(void) {
    if (!live->watcher || hash_running_modules() == live->running_modules) return;
    stop_worker();
    start_worker();
}

static void after_swap(void) {
    if (live->builder && !rkn_loader_game()) live->was_refused = true;
    follow_modules();
}

static void config_changed(void) {
    rkn_builder *builder = open_builder();
    if (recipe_of(builder) == live->recipe) {
        rkn_builder_close(builder);
        follow_modules();
        return;
    }
    stop_worker();
    use_builder(builder);
    start_worker();
}

static bool start(void) {
    live->lock = rkn_lock_create();
    if (!live->lock) return false;
    if (rkn_loop_launch()->has_ticks) return true;
    live->watcher = rkn_os_watcher_create();
    if (!live->watcher) rkn_log_warn("%s; nothing will reload", rkn_error());
    return true;
}

static void resume(void) {
    use_builder(open_builder());
    start_worker();
}

static void suspend(void) {
    stop_worker();
    rkn_builder_close(live->builder);
    live->builder = NULL;
}

static void release(void) {
    if (live->watcher) rkn_os_watcher_destroy(live->watcher);
    if (live->lock) rkn_lock_destroy(live->lock);
    rkn_array_free(&live->files);
    rkn_map_free(&live->folders);
    rkn_map_free(&live->written);
    rkn_buffer_free(&live->posted.output);
    rkn_buffer_free(&live->shown.output);
}

static bool building(void) { return live->building; }
static const rkn_build_error *error(void) { return live->shown.failed ? &live->shown.error : NULL; }

static const rkn_live_api table = {.building = building, .error = error};

RKN_MODULE("live", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_LIVE_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, -800, begin_frame}, {RKN_PHASE_READY, 0, follow_modules},
                     {RKN_PHASE_AFTER_SWAP, 0, after_swap}, {RKN_PHASE_CONFIG_CHANGED, 0, config_changed}),
           .start = start, .resume = resume, .suspend = suspend, .release = release);
