// Replays. Every run is recorded as a start state and the journal of each step since, so that a fault can
// leave a file that reproduces it. --record and --replay need no code; this is for tools. Main thread only.
//
//     if (rkn_device_take_press(RKN_KEY_F12)) rkn_replay_write("/tmp/bug.replay");
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_REPLAY_ENDED,
    RKN_REPLAY_STEPPED,
    RKN_REPLAY_DIVERGED, // The step ran, but not to the recorded hash; rkn_error() says where. Told once.
    RKN_REPLAY_FAILED,   // By a fault, or a state or journal that cannot be used. The replay is closed.
} rkn_replay_outcome;

typedef struct {
    bool (*write)(const char *path);
    bool (*end_with)(const rkn_bytes *journal);
    bool (*edit)(const char *place, const char *value);
    bool (*open)(const char *path);
    rkn_replay_outcome (*rerun_next)(void);
    void (*close)(void);
    bool (*playing)(void);
    const char *(*source)(void);
} rkn_replay_api;

#define RKN_REPLAY_INTERFACE "rkn.replay/1", "replay", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_replay, RKN_REPLAY_INTERFACE)

// Recording

// Writes what has been recorded so far, up to the last whole step.
RKN_INLINE bool rkn_replay_write(const char *path) { return rkn_replay_table()->write(path); }

// Ends the recording after a fault, with the journal of the step that never finished, or NULL if it was not
// in a step. If that step was a re-run, the world must have been rolled back. The next step starts anew.
RKN_INLINE bool rkn_replay_end_with(const rkn_bytes *journal) {
    return rkn_replay_table()->end_with(journal);
}

// Between steps: rkn_place_write() at once, and as part of the next step's journal.
RKN_INLINE bool rkn_replay_edit(const char *place, const char *value) {
    return rkn_replay_table()->edit(place, value);
}

// Playing

// Reads and checks a whole file, for rkn_replay_rerun_next(). Done in READY before order 0, it takes the
// place of --replay.
RKN_INLINE bool rkn_replay_open(const char *path) { return rkn_replay_table()->open(path); }

// Re-runs its next step, having first set the world to the start state if one comes before it.
RKN_INLINE rkn_replay_outcome rkn_replay_rerun_next(void) { return rkn_replay_table()->rerun_next(); }

RKN_INLINE void rkn_replay_close(void) { rkn_replay_table()->close(); }

// Whether --replay drives this run, which then exits at the file's end.
RKN_INLINE bool rkn_replay_playing(void) { return rkn_replay_table()->playing(); }

// The path of the file that the world has come from, until a step runs with live input; or NULL.
RKN_INLINE const char *rkn_replay_source(void) { return rkn_replay_table()->source(); }
