// The parts of the replay module, and the state that they share.
#pragma once

#include "format.h"

#include <rekindle/os.h>
#include <rekindle/place.h>
#include <rekindle/replay.h>

// Why the steps to come cannot simply be added to the recording. A later cause outweighs an earlier one.
typedef enum {
    BREAK_NONE,
    BREAK_STATE, // The world has been replaced: a start state must come first.
    BREAK_ALL, // The code has changed, or a fault has ended the recording: what it holds will not play again.
} recording_break;

typedef struct {
    rkn_buffer file; // The recording in the file's format, unfinished. Empty if there is none.
    step_run run;
    rkn_buffer state;
    const char *loss;  // Why there is no recording.
    size_t steps_from; // Where the steps that follow the start state begin.
    size_t limit;
    recording_break pending_break;
    bool in_live_step;

    // With --record.
    const char *path;
    rkn_os_file *out;
    size_t written;
    uint64_t run_began_ns;
} recorder_state;

typedef struct {
    rkn_buffer file;
    const char *path;
    replay_reader reader;
    replay_item step;   // The coming one, if `has_step`.
    uint64_t agreed_at; // The last step that was found equal to the recording.
    bool is_open, drives_run, diverged;
} player_state;

typedef struct {
    recorder_state recorder;
    player_state player;
    const char *source;
    rkn_buffer edits; // Records for the next live step: each a place and a value, both zero-terminated.
} replay_state;

extern replay_state *replay;

// recorder.c
bool recorder_start(void);
void recorder_configure(void);
void recorder_ready(void);
void recorder_break(recording_break cause);
void recorder_before_step(void);
void recorder_step_begins(void);
void recorder_after_step(void);
void recorder_end_frame(void);
void recorder_finish(void);
void recorder_release(void);
bool recorder_write(const char *path);
bool recorder_end_with(const rkn_bytes *journal);

// player.c
void player_ready(void);
void player_before_step(void);
void player_after_step(void);
bool player_open(const char *path);
rkn_replay_outcome player_rerun_next(void);
void player_close(void);
bool player_drives_run(void);

// edits.c
bool edits_make(const char *place, const char *value);
void edits_post(void);
void edits_apply(void);

// place.c
extern const rkn_place_api place_table;
