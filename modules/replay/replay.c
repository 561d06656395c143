// The replay module: --record, --replay and --hash, and the recording that every run keeps for its faults.
#include "replay_state.h"

#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/serial.h>

#include <inttypes.h>
#include <stdio.h>

RKN_STATE(replay_state, replay);

static void ready(void) {
    player_ready(); // First, since both may name one file.
    recorder_ready();
}

static void before_step(void) {
    edits_post();
    recorder_before_step();
}

static void step_begins(void) {
    if (!rkn_journal_replaying()) replay->source = NULL;
    recorder_step_begins();
    edits_apply();
}

static void after_step(void) {
    recorder_after_step();
    player_after_step();
}

static void world_replaced(void) {
    recorder_break(BREAK_STATE);
    rkn_buffer_truncate(&replay->edits, 0);
}

static void after_swap(void) {
    const rkn_swap *swap = rkn_loader_last_swap();
    if (swap->new_code && swap->new_code->game) recorder_break(BREAK_ALL);
}

static void print_hash(void) {
    if (!rkn_loop_launch()->hash || !rkn_loader_game()) return;
    uint64_t hash;
    if (rkn_hash_world(&hash) && ((printf("%016" PRIx64 "\n", hash) > 0 && fflush(stdout) == 0) ||
                                  rkn_fail("standard output cannot be written")))
        return;
    rkn_log_error("cannot print the hash: %s", rkn_error());
    rkn_loop_exit(1);
}

static void release(void) {
    recorder_release();
    player_close();
    rkn_buffer_free(&replay->edits);
}

static const char *source(void) { return replay->source; }

static const rkn_replay_api table = {
    .write = recorder_write,
    .end_with = recorder_end_with,
    .edit = edits_make,
    .open = player_open,
    .rerun_next = player_rerun_next,
    .close = player_close,
    .playing = player_drives_run,
    .source = source,
};

RKN_MODULE("replay", .state = &rkn_state,
           RKN_PROVIDES(RKN_TABLE(RKN_REPLAY_INTERFACE, table), RKN_TABLE(RKN_PLACE_INTERFACE, place_table)),
           RKN_HOOKS({RKN_PHASE_READY, 0, ready}, {RKN_PHASE_BEFORE_STEP, -800, player_before_step},
                     {RKN_PHASE_BEFORE_STEP, 950, before_step}, {RKN_PHASE_STEP_BEGIN, -9000, step_begins},
                     {RKN_PHASE_AFTER_STEP, 100, after_step}, {RKN_PHASE_FRAME_END, 0, recorder_end_frame},
                     {RKN_PHASE_WORLD_REPLACED, 0, world_replaced}, {RKN_PHASE_AFTER_SWAP, 0, after_swap},
                     {RKN_PHASE_CONFIG_CHANGED, 0, recorder_configure},
                     {RKN_PHASE_EXIT, 200, recorder_finish}, {RKN_PHASE_EXIT, 900, print_hash}),
           RKN_SETTINGS({"replay.memory", "8M",
                         "The input that is kept for a fault's replay, before it starts afresh.",
                         RKN_SETTING_BYTES}),
           .start = recorder_start, .release = release);
