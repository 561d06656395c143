// The fault module: guards each step and each draw hook, and decides what a fault leads to.
#include "report.h"

#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/os.h>
#include <rekindle/replay.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>
#include <rekindle/time.h>

#include <stdio.h>
#include <string.h>

#define HOLD_REASON "fault"
enum { PLAYER_PATIENCE = 4 }; // A slow machine is no reason to end a player's game.

typedef struct {
    report last;
    char scene[MAX_NAME];
    const char *report_path, *replay_path, *save_path;
    rkn_array(const void *) muted; // Draw hooks that have faulted in this build.
    rkn_buffer journal;            // Of the step that was rolled back.
    bool retry;                    // The next live step gets that journal.
    bool keeps_snapshots, swapping, recovering, waiting;
    bool reported; // The process is being abandoned for the fault in `last`.
} fault_state;

typedef struct {
    void (*run)(void *user);
    void *user;
    bool draws;
} guarded_call;

RKN_STATE(fault_state, fault);

// Files

static bool in_step_proper(void) {
    return fault->last.fault.phase >= RKN_PHASE_STEP_BEGIN && fault->last.fault.phase <= RKN_PHASE_STEP_END;
}

static bool make_folder(void) { return rkn_os_make_folders(rkn_loop_launch()->user_data); }

// Returns why there is none, or NULL.
static const char *leave_replay(void) {
    rkn_bytes journal = rkn_journal_current();
    bool ended = rkn_replay_end_with(in_step_proper() ? &journal : NULL);
    if (rkn_replay_source()) {
        fault->last.fault.replay = rkn_replay_source(); // It may be the very file that would be overwritten.
    } else if (ended && make_folder() && rkn_replay_write(fault->replay_path)) {
        fault->last.fault.replay = fault->replay_path;
    } else {
        return rkn_intern(rkn_error());
    }
    return NULL;
}

static bool leave_save(void) {
    rkn_buffer bytes = {0};
    bool saved = rkn_encode_world(&bytes, 0) && make_folder() &&
                 rkn_os_replace(fault->save_path, bytes.data, bytes.size, NULL);
    rkn_buffer_free(&bytes);
    return saved;
}

static bool leave_report(void) {
    report *last = &fault->last;
    report_append(last, "\n");
    bool written = make_folder() && rkn_os_replace(fault->report_path, last->text, last->size, NULL);
    last->text[--last->size] = 0;
    return written;
}

static void publish_report(const char *outcome, const char *why_no_replay) {
    report *last = &fault->last;
    report_compose(last, outcome);
    if (why_no_replay) report_append(last, "\n  there is no replay of it: %s", why_no_replay);
    if (leave_report())
        report_append(last, "\n  this report is in %s", fault->report_path);
    else
        report_append(last, "\n  this report could not be written: %s", rkn_error());
    // A backtrace is longer than a message of the log may be.
    const char *details = strchr(last->text, '\n');
    rkn_log_error("%.*s", (int)(details - last->text), last->text);
    rkn_log_raw(details + 1, strlen(details + 1));
    rkn_log_raw("\n", 1);
}

// The end of the process

// What matters most comes first, since any of it may crash or stall.
static void last_words(const rkn_trap *trap) {
    report *last = &fault->last;
    if (!fault->reported) report_begin(last, trap, fault->scene);
    report_find_frames(last, false);
    report_compose(last, "The game has to stop.");
    char epitaph[2 * sizeof last->text];
    snprintf(epitaph, sizeof epitaph, "%s\n", last->text);
    rkn_guard_set_epitaph(epitaph);
    leave_report();

    bool in_step = in_step_proper() || last->fault.phase == RKN_PHASE_DRAW;
    bool sound = fault->keeps_snapshots && !fault->swapping && (!in_step || rkn_snapshot_roll_back());
    const char *why_no_replay = leave_replay();
    const char *outcome = "The game has to stop.";
    if (sound && rkn_loader_game() && !rkn_world_is_blank())
        outcome =
            leave_save()
                ? rkn_intern_printf("The process cannot go on: resume from this step with --load %s",
                                    fault->save_path)
                : rkn_intern_printf("The process cannot go on, and no save could be made: %s", rkn_error());
    snprintf(epitaph, sizeof epitaph, "%s\n  %s\n", last->text, outcome); // The guard reads it in place.
    report_find_frames(last, true);
    publish_report(outcome, why_no_replay);
}

// Recovery

static void set_waiting(bool waiting) {
    fault->waiting = waiting;
    rkn_loop_hold(HOLD_REASON, waiting);
    if (!waiting) fault->muted.count = 0;
}

static void keep_journal_for_retry(bool step_undone) {
    rkn_bytes journal = rkn_journal_current();
    rkn_buffer_truncate(&fault->journal, 0);
    // `init` starts afresh: what it read may be the very thing that is being put right.
    fault->retry = step_undone && !rkn_world_is_blank() &&
                   rkn_buffer_append(&fault->journal, journal.data, journal.size);
}

static _Noreturn void give_up(void) {
    fault->reported = true;
    rkn_guard_abandon(&fault->last.trap);
    __builtin_unreachable();
}

static void roll_back(void) {
    if (!fault->keeps_snapshots || !rkn_snapshot_roll_back()) give_up();
}

// An overrun that only the canary has seen has no place yet: run the code again, watching those bytes.
static void locate_overrun(const rkn_block *block, const guarded_call *call) {
    if (!call->draws) {
        roll_back();
        rkn_snapshot_restore();
    }
    rkn_bytes canary = rkn_world_canary(block);
    rkn_trap again;
    if (rkn_guard_run_watching(call->run, call->user, canary, &again) || again.kind != RKN_TRAP_OVERRUN)
        return;
    fault->last.trap = again;
    fault->last.fault.phase = rkn_loop_phase();
}

static void note_overrun(const rkn_block *block, const guarded_call *call) {
    rkn_trap trap = {.kind = RKN_TRAP_OVERRUN, .address = (uintptr_t)block->items};
    snprintf(trap.last_memory_operation, sizeof trap.last_memory_operation, "%s",
             rkn_memory_last_operation());
    report_begin(&fault->last, &trap, fault->scene);
    if (!call->draws) fault->last.fault.phase = rkn_time_steps() ? RKN_PHASE_TICK : RKN_PHASE_INIT;
    locate_overrun(block, call);
}

static void note_trap(rkn_trap *trap) {
    if (trap->kind == RKN_TRAP_BAD_WRITE && rkn_world_block_holding((const void *)trap->address))
        trap->kind = RKN_TRAP_OVERRUN;
    report_begin(&fault->last, trap, fault->scene);
}

static void recover(const guarded_call *call) {
    const rkn_launch *launch = rkn_loop_launch();
    bool exits = launch->has_ticks || launch->packed || rkn_replay_playing();
    bool undoes_step = !call->draws || rkn_snapshot_read_age() == RKN_SNAPSHOT_STEPPED;
    while (rkn_world_overrun()) continue; // Asking lays each canary again.
    roll_back();
    if (call->draws && !rkn_array_push(&fault->muted, call->user)) give_up();
    const char *why_no_replay = leave_replay();
    report_find_frames(&fault->last, true);
    publish_report(exits ? "Rolled back and stopped." : "Rolled back and paused: fix it and save.",
                   why_no_replay);
    set_waiting(true);
    rkn_snapshot_restore(); // Only now may caches be rebuilt: the replay had to be left first.
    keep_journal_for_retry(undoes_step);
    if (exits) rkn_loop_exit(1);
}

// The guard

static bool is_muted(const void *hook) {
    rkn_array_each (each, &fault->muted)
        if (*each == hook) return true;
    return false;
}

// For `draw` the snapshot stays at the start of the last step, which is what its fault rolls back to.
static void prepare_snapshot(bool drawing) {
    rkn_snapshot_age age = rkn_snapshot_read_age();
    if (age == RKN_SNAPSHOT_FRESH || (age == RKN_SNAPSHOT_STEPPED && drawing) || rkn_snapshot_take(NULL))
        return;
    rkn_log_warn("a fault could not be rolled back now: %s", rkn_error());
}

static bool guard(rkn_phase phase, void (*run)(void *user), void *user) {
    bool drawing = phase == RKN_PHASE_DRAW;
    if (drawing && is_muted(user)) return false;
    if (!drawing) fault->retry = false;
    if (fault->keeps_snapshots) prepare_snapshot(drawing);

    rkn_scratch scratch = rkn_scratch_begin();
    rkn_trap trap;
    bool finished = rkn_guard_run(run, user, &trap);
    const rkn_block *overrun = rkn_world_overrun();
    if (finished && !overrun) return true;

    guarded_call call = {run, user, drawing};
    fault->recovering = true;
    if (finished)
        note_overrun(overrun, &call);
    else
        note_trap(&trap);
    rkn_scratch_end(scratch);
    recover(&call);
    fault->recovering = false;
    return false;
}

static bool arm(void) {
    const rkn_loaded *game = rkn_loader_game();
    double seconds =
        rkn_config_number("fault.hang_seconds") * (rkn_loop_launch()->packed ? PLAYER_PATIENCE : 1);
    return rkn_guard_arm(&(rkn_guard_desc){.last_words = last_words,
                                           .exiting = rkn_loop_wind_up,
                                           .game_begin = game ? game->begin : 0,
                                           .game_end = game ? game->end : 0,
                                           .hang_seconds = (float)seconds});
}

// Hooks

static void rearm(void) { arm(); }

static void give_journal_again(void) {
    if (fault->retry && !rkn_journal_replaying()) rkn_journal_replace(rkn_buffer_bytes(&fault->journal));
}

// After a seek or a load, neither the input nor the state that faulted is at hand any more.
static void world_replaced(void) {
    if (fault->swapping || fault->recovering) return;
    fault->retry = false;
    fault->muted.count = 0;
}

static void before_swap(void) { fault->swapping = true; }

static void after_swap(void) {
    fault->swapping = false;
    if (!rkn_loader_last_swap()->new_code) return;
    arm();
    set_waiting(false);
}

static bool start(void) {
    const rkn_launch *launch = rkn_loop_launch();
    // A packed game ends at its first fault, so it needs the step's start only if that is to be saved or
    // shown.
    fault->keeps_snapshots = !launch->packed || launch->save || launch->hash || launch->screenshot;
    fault->report_path = rkn_intern_printf("%s/crash.txt", launch->user_data);
    fault->replay_path = rkn_intern_printf("%s/crash.replay", launch->user_data);
    fault->save_path = rkn_intern_printf("%s/crash.save", launch->user_data);
    return arm();
}

static void resume(void) {
    rkn_loop_set_guard(guard);
    arm();
}

static void suspend(void) { rkn_loop_set_guard(NULL); }

static void release(void) {
    rkn_guard_disarm();
    rkn_loop_hold(HOLD_REASON, false);
    rkn_array_free(&fault->muted);
    rkn_buffer_free(&fault->journal);
}

// The table

static const rkn_fault *last(void) { return fault->last.fault.number ? &fault->last.fault : NULL; }
static bool waiting(void) { return fault->waiting; }

static void dismiss(void) {
    fault->retry = false;
    set_waiting(false);
}

static void set_scene(const char *name) {
    snprintf(fault->scene, sizeof fault->scene, "%s", name ? name : "");
}

static const rkn_fault_api table = {
    .last = last, .waiting = waiting, .dismiss = dismiss, .set_scene = set_scene};

RKN_MODULE(
    "fault", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_FAULT_INTERFACE, table)),
    RKN_HOOKS({RKN_PHASE_READY, -1000, rearm}, {RKN_PHASE_BEFORE_STEP, -700, give_journal_again},
              {RKN_PHASE_WORLD_REPLACED, 0, world_replaced}, {RKN_PHASE_BEFORE_SWAP, -1000, before_swap},
              {RKN_PHASE_AFTER_SWAP, 0, after_swap}, {RKN_PHASE_CONFIG_CHANGED, 0, rearm}),
    RKN_SETTINGS({"fault.hang_seconds", "3",
                  "Processor time after which a step or a draw counts as an endless loop; 0 for never.",
                  RKN_SETTING_NUMBER, .min = 0, .max = 86400}),
    .start = start, .resume = resume, .suspend = suspend, .release = release);
