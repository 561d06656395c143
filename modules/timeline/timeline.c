// The timeline module: where it meets the loop.
#include "timeline_state.h"

#include <rekindle/fault.h>
#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/os.h>
#include <rekindle/replay.h>
#include <rekindle/snapshot.h>
#include <rekindle/time.h>

#include <inttypes.h>
#include <string.h>

enum { OPENING_NS_A_FRAME = 40000000, READY_JOURNAL_BYTES = 4096 };

RKN_STATE(timeline_state, timeline);

static void note_mismatch(const char *text) {
    timeline->mismatch = rkn_intern(text);
    rkn_log_warn("%s", timeline->mismatch);
    track_mark(RKN_MARK_MISMATCH, timeline->mismatch);
}

// Opening a replay

static void read_some_of_replay(void) {
    uint64_t until = rkn_os_now_ns() + OPENING_NS_A_FRAME;
    rkn_replay_outcome outcome;
    do {
        outcome = rkn_replay_rerun_next();
        if (outcome == RKN_REPLAY_ENDED || outcome == RKN_REPLAY_FAILED) break;
        const char *divergence = outcome == RKN_REPLAY_DIVERGED ? rkn_intern(rkn_error()) : NULL;
        track_step(rkn_journal_current());
        if (divergence) note_mismatch(divergence);
    } while (rkn_os_now_ns() < until);
    if (outcome != RKN_REPLAY_ENDED && outcome != RKN_REPLAY_FAILED) return;

    if (outcome == RKN_REPLAY_FAILED && !rkn_fault_waiting()) rkn_log_error("%s", rkn_error());
    timeline->opening = false;
    controls_set_paused(true);
    if (outcome == RKN_REPLAY_ENDED) track_announce();
    rkn_log_info("the replay is on the timeline, paused at step %" PRIu64 ": F7 and F8 move, F6 plays on",
                 rkn_time_steps());
}

// Where nobody could scrub it, --replay plays and exits as it does under `run`.
static void ready(void) {
    const rkn_launch *launch = rkn_loop_launch();
    bool attended =
        strcmp(launch->command, "dev") == 0 && !launch->headless && !launch->has_ticks && !launch->load;
    if (launch->replay && attended) controls_open(launch->replay); // If it fails, so will the replay module.
}

// Frames and steps

static void begin_frame(void) {
    bool has_new_code = timeline->has_new_code;
    timeline->has_new_code = false;
    if (has_new_code && stretch_is_marked() && !rkn_fault_waiting()) {
        if (timeline->paused)
            stretch_rerun();
        else if (timeline->looping)
            stretch_begin_pass();
    }
    controls_serve_requests();
    controls_read_keys();
    if (timeline->paused || rkn_fault_waiting()) return;
    if (timeline->opening) read_some_of_replay();
    if (timeline->looping) stretch_play();
}

static void end_frame(void) {
    track_settle();
    const rkn_fault *fault = rkn_fault_last();
    if (!fault || fault->number == timeline->faults_seen) return;
    timeline->faults_seen = fault->number;
    track_mark(RKN_MARK_FAULT, fault->message);
}

static void begin_step(void) { timeline->step_is_init = false; }
static void note_init(void) { timeline->step_is_init = true; }

static void after_step(void) {
    rkn_bytes journal = rkn_journal_current();
    rkn_buffer_truncate(&timeline->unsettled_journal, 0);
    if (!rkn_buffer_append(&timeline->unsettled_journal, journal.data, journal.size))
        rkn_log_warn("this step's input is missing from the history: %s", rkn_error());
    // Check mode's second run can have faulted, and then the step is undone.
    timeline->has_unsettled_step = rkn_snapshot_read_age() != RKN_SNAPSHOT_FRESH;
}

// Check mode

static bool run_step_again(void *unused) {
    (void)unused;
    return rkn_loop_rerun_step(rkn_journal_current());
}

// Each field is named once, for as long as it is the first to differ.
static bool is_news(const char *difference) {
    const char *named = strstr(timeline->mismatch, "twice: ");
    return !named || strncmp(named + strlen("twice: "), difference, strcspn(difference, ":") + 1) != 0;
}

static void check_step(void) {
    if (!timeline->checking || rkn_snapshot_read_age() != RKN_SNAPSHOT_STEPPED) return;
    bool compared = rkn_snapshot_check_again(run_step_again, NULL, &timeline->difference);
    if (!compared && !rkn_fault_waiting()) rkn_log_warn("cannot check the step: %s", rkn_error());
    if (!compared || timeline->difference.size == 0 || !is_news(timeline->difference.data)) return;
    note_mismatch(rkn_intern_printf("step %" PRIu64
                                    " came out differently when run twice: %s. It depends on something "
                                    "outside the world, such as a global, rand() or the clock.",
                                    rkn_time_steps(), timeline->difference.data));
}

// Changes from outside

static void world_replaced(void) {
    if (timeline->restoring || timeline->swapping) return;
    if (timeline->restarting && rkn_world_is_blank()) {
        timeline->restarting = false;
        controls_set_paused(false);
    }
    if (rkn_loop_in_step()) return;
    timeline->has_unsettled_step = false;
    // A rollback restores the snapshot, whose entry exists; a blank world gets its entry from `init`.
    if (rkn_snapshot_read_age() == RKN_SNAPSHOT_FRESH || rkn_world_is_blank()) return;
    stretch_loop(false);
    track_enter((rkn_bytes){0}, false);
    track_mark(RKN_MARK_LOAD, "loaded");
}

static void before_swap(void) { timeline->swapping = true; }

static void after_swap(void) {
    const rkn_swap *swap = rkn_loader_last_swap();
    timeline->swapping = false;
    if (!swap->new_code || !swap->old_code) return;
    timeline->has_new_code = true;
    timeline->mismatch = "";
    track_mark(RKN_MARK_RELOAD, swap->message);
}

static void configure(void) {
    bool check = rkn_config_bool("timeline.check");
    if (check != timeline->check_setting) timeline->checking = timeline->check_setting = check;
    size_t budget = (size_t)rkn_config_int("timeline.memory");
    if (budget == timeline->budget) return;
    uint64_t cursor = timeline->cursor;
    track_forget();
    history_destroy(&timeline->past);
    timeline->budget = budget;
    if (!history_create(&timeline->past, budget))
        rkn_log_warn("no history is kept: %s; lower timeline.memory", rkn_error());
    timeline->cursor = cursor;
    history_clear(&timeline->past, cursor + 1);
}

static bool start(void) {
    timeline->cursor = NOWHERE;
    timeline->mismatch = "";
    configure();
    return rkn_buffer_extend(&timeline->unsettled_journal, READY_JOURNAL_BYTES) != NULL;
}

static void release(void) {
    rkn_loop_hold("timeline", false);
    history_destroy(&timeline->past);
    controls_drop_requests();
    edits_clear();
    rkn_array_free(&timeline->marks);
    rkn_array_free(&timeline->stretch.ends);
    rkn_buffer_free(&timeline->stretch.journals);
    rkn_buffer_free(&timeline->unsettled_journal);
    rkn_buffer_free(&timeline->difference);
}

RKN_MODULE(
    "timeline", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_TIMELINE_INTERFACE, timeline_table)),
    RKN_HOOKS({RKN_PHASE_READY, -100, ready}, {RKN_PHASE_FRAME_BEGIN, 100, begin_frame},
              {RKN_PHASE_BEFORE_STEP, -900, track_settle}, {RKN_PHASE_STEP_BEGIN, -9500, begin_step},
              {RKN_PHASE_INIT, -9500, note_init}, {RKN_PHASE_AFTER_STEP, 50, check_step},
              {RKN_PHASE_AFTER_STEP, 200, after_step}, {RKN_PHASE_FRAME_END, 0, end_frame},
              {RKN_PHASE_WORLD_REPLACED, 1000, world_replaced}, {RKN_PHASE_BEFORE_SWAP, -1000, before_swap},
              {RKN_PHASE_AFTER_SWAP, 100, after_swap}, {RKN_PHASE_CONFIG_CHANGED, 0, configure}),
    RKN_SETTINGS({"timeline.memory", "256M", "The budget of the history; 0 keeps none.", RKN_SETTING_BYTES},
                 {"timeline.check", "false", "Run each step twice, and name the field that differs.",
                  RKN_SETTING_BOOL}),
    .start = start, .release = release);
