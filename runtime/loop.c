// The main loop: frames, fixed steps, and the hooks that modules hang on their phases.
#include "host.h"

#include "config/config.h"
#include "loader/loader.h"
#include "memory/memory.h"
#include "pacer.h"
#include "platform/platform.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    rkn_hook hook;
    const char *module;
} named_hook;

static struct {
    rkn_array(named_hook) hooks; // By phase, order and module.
    rkn_array(const char *) holds;
    rkn_guard_fn *guard;
    rkn_observer_fn *observer;
    rkn_phase phase;
    _Atomic uint64_t frame;
    uint64_t counted_steps;
    int status;
    bool exiting, ready, in_step, rerunning, flat_out, step_requested, restart_requested;

    size_t next_ending_hook; // Of the step under way.
    pacer pacer;
    float pace;
    uint64_t frame_began_ns, next_frame_ns;
    rkn_lock *sleep;
    bool woken; // Under `sleep`.
} loop = {.pacer = PACER_START, .pace = RKN_STEPS_PER_SECOND};

// Hooks

// The game's callbacks are typed for its own struct, which the host only points to.
__attribute__((no_sanitize("undefined"))) static void call_game(void) {
    const rkn_game *game = rkn_loader_game()->game;
    void *state = loader_game_state();
    if (loop.phase == RKN_PHASE_INIT && game->init) game->init(state);
    if (loop.phase == RKN_PHASE_UI && game->ui) game->ui(state, RKN_DT);
    if (loop.phase == RKN_PHASE_TICK && game->tick) game->tick(state, RKN_DT);
    if (loop.phase == RKN_PHASE_DRAW && game->draw && clock_has_begun()) game->draw(state);
}

static int by_running_order(const void *a, const void *b) {
    const named_hook *first = a, *second = b;
    if (first->hook.phase != second->hook.phase) return first->hook.phase < second->hook.phase ? -1 : 1;
    if (first->hook.order != second->hook.order) return first->hook.order < second->hook.order ? -1 : 1;
    return strcmp(first->module, second->module);
}

bool loop_gather_hooks(void) {
    static const rkn_hook game_hooks[] = {{RKN_PHASE_INIT, 0, call_game},
                                          {RKN_PHASE_UI, 0, call_game},
                                          {RKN_PHASE_TICK, 0, call_game},
                                          {RKN_PHASE_DRAW, 0, call_game},
                                          {0}};
    loop.hooks.count = 0;
    const rkn_loaded *code;
    for (size_t i = 0; (code = rkn_loader_running_at(i)); i++)
        for (const rkn_hook *hook = code->game ? game_hooks : code->module->hooks; hook && hook->run; hook++)
            if (!rkn_array_push(&loop.hooks, (named_hook){*hook, code->module->name})) return false;
    if (loop.hooks.count)
        qsort(loop.hooks.items, loop.hooks.count, sizeof *loop.hooks.items, by_running_order);
    return true;
}

static void run_hook(void *user) {
    const named_hook *entry = user;
    uint64_t began = loop.observer ? rkn_os_now_ns() : 0;
    entry->hook.run();
    if (loop.observer && began)
        loop.observer(entry->module, (rkn_phase)entry->hook.phase, began, rkn_os_now_ns());
}

static size_t first_hook_of(rkn_phase phase) {
    size_t low = 0;
    for (size_t high = loop.hooks.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (loop.hooks.items[middle].hook.phase < phase)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void run_hooks_from(size_t first, rkn_phase phase) {
    rkn_phase outer = loop.phase;
    for (size_t i = first; i < loop.hooks.count && loop.hooks.items[i].hook.phase == phase; i++) {
        if (phase == RKN_PHASE_STEP_END) loop.next_ending_hook = i + 1;
        named_hook *entry = &loop.hooks.items[i];
        loop.phase = phase;
        if (phase == RKN_PHASE_DRAW && loop.guard)
            loop.guard(phase, run_hook, entry);
        else
            run_hook(entry);
    }
    loop.phase = outer;
}

void loop_run_phase(rkn_phase phase) { run_hooks_from(first_hook_of(phase), phase); }

void loop_run_exit(void) {
    if (launch.hash) platform_end_output_line(); // The hash has the last line to itself.
    loop_run_phase(RKN_PHASE_EXIT);
}

// Steps

static void step_proper(void *unused) {
    (void)unused;
    bool is_init = !clock_has_begun();
    loop.in_step = true;
    loop.next_ending_hook = first_hook_of(RKN_PHASE_STEP_END);
    if (is_init)
        clock_begin();
    else
        clock_count_step();
    loop_run_phase(RKN_PHASE_STEP_BEGIN);
    loop_run_phase(is_init ? RKN_PHASE_INIT : RKN_PHASE_UI);
    for (uint32_t ticks = is_init ? 0 : clock_earn_ticks(); ticks > 0 && !rkn_time_paused(); ticks--) {
        clock_count_tick();
        loop_run_phase(RKN_PHASE_TICK);
    }
    loop_run_phase(RKN_PHASE_STEP_END);
    loop.in_step = false;
}

static bool run_journaled_step(void) {
    rkn_phase outer = loop.phase;
    journal_begin_step();
    bool finished = true;
    if (loop.guard)
        finished = loop.guard(RKN_PHASE_STEP_BEGIN, step_proper, NULL);
    else
        step_proper(NULL);
    loop.in_step = false;
    loop.phase = outer;
    return finished;
}

static bool may_step(void) {
    bool has_ticks_left = !launch.has_ticks || loop.counted_steps < launch.ticks || !clock_has_begun();
    return loop.ready && !loop.exiting && has_ticks_left && (loop.holds.count == 0 || loop.step_requested);
}

// False if it was cancelled, or faulted.
static bool run_live_step(void) {
    if (!may_step()) return false;
    loop_run_phase(RKN_PHASE_BEFORE_STEP);
    bool is_init = !clock_has_begun(), runs = may_step();
    loop.step_requested = false;
    if (runs && is_init) clock_post_seed();
    bool finished = runs && run_journaled_step();
    if (finished) {
        loop.counted_steps += !is_init;
        loop_run_phase(RKN_PHASE_AFTER_STEP);
    }
    journal_end_step();
    return finished;
}

static bool rerun_step(rkn_bytes journal) {
    if (loop.in_step || !rkn_loader_game())
        return rkn_fail("a step can be re-run only between steps of a game");
    if (!rkn_journal_replace(journal)) return false;
    loop.rerunning = true;
    bool finished = run_journaled_step();
    loop.rerunning = false;
    journal_end_step();
    return finished;
}

// Frames

static void world_replaced(void) { loop_run_phase(RKN_PHASE_WORLD_REPLACED); }

static void apply_requests(void) {
    if (config_take_reload_request()) host_reload_config();
    loader_apply_offers();
    if (!loop.ready && rkn_loader_game()) {
        loop.ready = true;
        settings_warn_of_unknown_keys();
        loop_run_phase(RKN_PHASE_READY);
    }
    if (loop.restart_requested) {
        loop.restart_requested = false;
        world_blank();
        world_replaced();
    }
}

static uint32_t steps_due(void) {
    uint64_t now = rkn_os_now_ns();
    uint32_t steps =
        pacer_advance(&loop.pacer, loop.frame_began_ns ? (double)(now - loop.frame_began_ns) * 1e-9 : 0);
    loop.frame_began_ns = now;
    return loop.flat_out || loop.step_requested || !clock_has_begun() ? 1 : steps;
}

static void sleep_until_next_frame(void) {
    // Flat out with nothing to step, as during the first build, must not spin either.
    bool idle = !loop.ready || loop.holds.count > 0;
    float pace = loop.flat_out ? (idle ? (float)RKN_STEPS_PER_SECOND : 0.0F) : loop.pace;
    if (pace <= 0) return;
    uint64_t now = rkn_os_now_ns(), period = (uint64_t)(1e9F / pace);
    // Deadlines follow each other, so that oversleeping does not add up; but a late frame earns no burst.
    loop.next_frame_ns += period;
    if (loop.next_frame_ns + period / 2 < now || loop.next_frame_ns > now + period)
        loop.next_frame_ns = loop.frame_began_ns + period;
    rkn_lock_enter(loop.sleep);
    for (; !loop.woken && now < loop.next_frame_ns; now = rkn_os_now_ns())
        rkn_lock_wait(loop.sleep, loop.next_frame_ns - now);
    loop.woken = false;
    rkn_lock_leave(loop.sleep);
}

bool loop_frame(void) {
    if (platform_interrupted()) loop.exiting = true;
    if (loop.exiting) return false;
    loop.frame++;
    uint32_t steps = steps_due();
    apply_requests();
    loop_run_phase(RKN_PHASE_FRAME_BEGIN);
    bool was_blank = !clock_has_begun();
    if (was_blank || loop.step_requested) steps = 1;
    while (steps > 0 && run_live_step()) steps--;

    // Flat out, a frame is a step, and `init` is none: what it asked for loads before the first picture.
    if (!loop.flat_out || !was_blank) {
        bool still = loop.flat_out || loop.holds.count > 0;
        clock_set_frame(still ? 1 : (float)loop.pacer.pending, (float)(1 / loop.pacer.period));
        loop_run_phase(RKN_PHASE_DRAW);
        if (launch.has_ticks && loop.ready && !was_blank && loop.counted_steps >= launch.ticks)
            loop.exiting = true;
    }
    loop_run_phase(RKN_PHASE_FRAME_END);
    memory_end_frame();
    log_end_frame();
    if (!loop.exiting) sleep_until_next_frame();
    return !loop.exiting;
}

bool loop_start(void) {
    loop.flat_out = launch.has_ticks;
    loop.sleep = rkn_lock_create();
    return loop.sleep != NULL;
}

int loop_status(void) { return loop.status; }

void loop_release(void) {
    rkn_array_free(&loop.hooks);
    rkn_array_free(&loop.holds);
    rkn_lock_destroy(loop.sleep);
    loop.sleep = NULL;
}

// The table

static const rkn_launch *get_launch(void) { return &launch; }
static uint64_t frame(void) { return loop.frame; }
static rkn_phase phase(void) { return loop.phase; }
static bool in_step(void) { return loop.in_step; }
static bool rerunning(void) { return loop.rerunning; }
static void request_step(void) { loop.step_requested = true; }
static void restart(void) { loop.restart_requested = true; }
static void set_pace(float frames_per_second) { loop.pace = frames_per_second; }
static void set_flat_out(bool wanted) { loop.flat_out = wanted; }
static bool flat_out(void) { return loop.flat_out; }
static void set_guard(rkn_guard_fn *guard) { loop.guard = guard; }
static void set_observer(rkn_observer_fn *observer) { loop.observer = observer; }

static void request_exit(int status) {
    loop.exiting = true;
    if (status > loop.status) loop.status = status;
}

static void wind_up(void) {
    if (!loop.in_step && loop.phase != RKN_PHASE_DRAW) return;
    if (loop.in_step) {
        run_hooks_from(loop.next_ending_hook, RKN_PHASE_STEP_END);
        loop.in_step = false;
        if (!loop.rerunning) loop_run_phase(RKN_PHASE_AFTER_STEP);
        journal_end_step();
    }
    loop_run_exit();
}

static size_t find_hold(const char *reason) {
    size_t index = 0;
    while (index < loop.holds.count && strcmp(loop.holds.items[index], reason) != 0) index++;
    return index;
}

static bool is_held(const char *reason) { return (reason ? find_hold(reason) : 0) < loop.holds.count; }

static void hold(const char *reason, bool held) {
    size_t index = find_hold(reason);
    if (!held && index < loop.holds.count) rkn_array_remove(&loop.holds, index);
    if (held && index == loop.holds.count && !rkn_array_push(&loop.holds, rkn_intern(reason))) {
        rkn_log_error("cannot pause for %s: %s", reason, rkn_error());
        request_exit(STATUS_FAILED);
    }
}

static void wake(void) {
    rkn_lock_enter(loop.sleep);
    loop.woken = true;
    rkn_lock_notify(loop.sleep);
    rkn_lock_leave(loop.sleep);
}

const rkn_loop_api loop_table = {
    .launch = get_launch,
    .frame = frame,
    .phase = phase,
    .in_step = in_step,
    .rerunning = rerunning,
    .game_state = loader_game_state,
    .exit = request_exit,
    .hold = hold,
    .held = is_held,
    .request_step = request_step,
    .rerun_step = rerun_step,
    .restart = restart,
    .world_replaced = world_replaced,
    .set_pace = set_pace,
    .set_flat_out = set_flat_out,
    .flat_out = flat_out,
    .wake = wake,
    .set_guard = set_guard,
    .set_observer = set_observer,
    .wind_up = wind_up,
};
