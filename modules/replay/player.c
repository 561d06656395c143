// Plays a replay file: as the live steps of a run under --replay, or as re-run steps for the timeline.
#include "replay_state.h"

#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>
#include <rekindle/time.h>

#include <inttypes.h>
#include <string.h>

static player_state *self(void) { return &replay->player; }

static bool fail_in_file(const char *path) { return rkn_fail("%s: %s", path, rkn_error()); }

void player_close(void) {
    rkn_buffer_free(&self()->file);
    *self() = (player_state){.drives_run = self()->drives_run};
}

bool player_open(const char *path) {
    player_state opened = {.path = rkn_intern(path), .is_open = true};
    if (!rkn_os_read_all(path, REPLAY_MAX_BYTES, &opened.file) ||
        !(replay_open(&opened.reader, rkn_buffer_bytes(&opened.file)) || fail_in_file(path))) {
        rkn_buffer_free(&opened.file);
        return false;
    }
    if (!opened.reader.finished)
        rkn_log_info("%s was never finished: it holds %" PRIu64 " steps", path, opened.reader.step_count);
    player_close();
    *self() = opened;
    replay->source = opened.path;
    return true;
}

static bool set_state(rkn_bytes state) {
    if (state.size > 0 && !rkn_decode_world(state)) return fail_in_file(self()->path);
    if (state.size == 0 && !rkn_world_is_blank()) rkn_world_blank();
    self()->agreed_at = rkn_time_steps();
    return true;
}

// Reads up to the coming step. At the end of the file there is none.
static bool find_step(void) {
    player_state *player = self();
    while (!player->step.has_step && replay_next(&player->reader, &player->step))
        if (player->step.has_state && !set_state(player->step.state)) return false;
    return true;
}

static const char *likely_cause(void) {
    rkn_bytes about = self()->reader.about;
    const char *game_id = rkn_loop_launch()->game_id;
    const char *ours = rkn_intern_printf("%s %s", game_id, rkn_loader_game()->build_id);
    size_t name_size = strlen(game_id) + 1;
    if (about.size < name_size || memcmp(about.data, ours, name_size) != 0)
        return "It was recorded under another game name";
    if (about.size != strlen(ours) || memcmp(about.data, ours, about.size) != 0)
        return "It was recorded with another build of the game";
    return "If no asset has changed, look for state outside the world with --set timeline.check=true";
}

// Ends the step that has just run. False the first time that the world is not the recorded one.
static bool agrees(void) {
    player_state *player = self();
    replay_item step = player->step;
    player->step.has_step = false;
    uint64_t hash, now = rkn_time_steps();
    if (player->diverged || !(step.has_hash || step.has_check)) return true;
    player->diverged = true;
    if (!rkn_hash_world(&hash)) return fail_in_file(player->path);
    if (step.has_hash ? hash == step.hash : (uint8_t)hash == step.hash) {
        player->diverged = false;
        player->agreed_at = now;
        return true;
    }
    if (now <= player->agreed_at + 1)
        return rkn_fail("%s: the replay diverged at step %" PRIu64 ". %s.", player->path, now,
                        likely_cause());
    return rkn_fail("%s: the replay diverged by step %" PRIu64 "; it last agreed at step %" PRIu64 ". %s.",
                    player->path, now, player->agreed_at, likely_cause());
}

rkn_replay_outcome player_rerun_next(void) {
    if (!self()->is_open) return RKN_REPLAY_ENDED;
    bool usable = find_step(), has_step = self()->step.has_step;
    if (usable && has_step && rkn_loop_rerun_step(self()->step.journal))
        return agrees() ? RKN_REPLAY_STEPPED : RKN_REPLAY_DIVERGED;
    player_close();
    return usable && !has_step ? RKN_REPLAY_ENDED : RKN_REPLAY_FAILED;
}

// Under --replay

bool player_drives_run(void) { return self()->drives_run; }

static void fail_run(void) {
    rkn_log_error("%s", rkn_error());
    player_close();
    rkn_loop_exit(1);
}

static void find_step_or_exit(void) {
    if (!find_step()) {
        fail_run();
    } else if (!self()->step.has_step) {
        // Flat out, no picture follows `init`; but the recording may have ended with a fault in that one.
        if (rkn_time_steps() == 0) rkn_loop_set_flat_out(false);
        rkn_loop_exit(0);
    }
}

void player_ready(void) {
    const rkn_launch *launch = rkn_loop_launch();
    if (!launch->replay || self()->is_open) return;
    if (launch->load) {
        rkn_log_error("--load and --replay both say where to start: give one of them");
        rkn_loop_exit(2);
    } else if (!player_open(launch->replay)) {
        fail_run();
    } else {
        self()->drives_run = true;
        if (launch->headless) rkn_loop_set_flat_out(true);
    }
}

void player_before_step(void) {
    if (!self()->drives_run || !self()->is_open) return;
    find_step_or_exit();
    if (!self()->step.has_step || rkn_journal_replace(self()->step.journal)) return;
    fail_in_file(self()->path);
    fail_run();
}

void player_after_step(void) {
    if (!self()->drives_run || !self()->is_open) return;
    if (!agrees()) {
        fail_run();
        return;
    }
    // A start state waits for BEFORE_STEP, so that it is not taken for the work of this step.
    replay_reader ahead = self()->reader;
    if (!replay_next(&ahead, &(replay_item){0})) find_step_or_exit();
}
