// The timeline: in development every step is kept, so that time can be dragged back, a stretch looped while
// its code is edited, and any number plotted. Main thread only.
//
//     rkn_timeline_status now = rkn_timeline_read();
//     rkn_timeline_mark_stretch(now.last - 120, now.last);
//     rkn_timeline_loop(true);
//
// A position names one state of the world. Each step adds one, and so does a load; restarts and reloads
// do not set it back. In a plain run it equals rkn_time_steps().
//
// A place names a value as C would, such as "game.enemies[3].pos.x": see place.h.
//
// What changes the world takes effect at once in FRAME_BEGIN or between frames. Asked for in a step or in
// DRAW, it waits for the next frame.
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint64_t first, last;                 // The positions that the history holds.
    uint64_t cursor;                      // Where the world stands: `last`, unless it has been taken back.
    uint64_t stretch_first, stretch_last; // Equal if none is marked. In a pass, `last` is short of its end.
    uint64_t revision; // Changes when recorded positions get other values: samples are then out of date.
    size_t memory_bytes, budget_bytes;
    const char *mismatch; // What check mode found last, as it was logged; or "".
    uint32_t edits;       // How many can be undone.
    bool paused;          // By the user or by a fault.
    bool looping;
    bool checking;
    bool opening; // A replay file is still being read in.
} rkn_timeline_status;

typedef enum {
    RKN_MARK_RELOAD,
    RKN_MARK_FAULT,
    RKN_MARK_RESTART, // `init` ran.
    RKN_MARK_LOAD,    // The world was replaced from outside.
    RKN_MARK_EDIT,
    RKN_MARK_MISMATCH, // Found by check mode.
} rkn_mark_kind;

typedef struct {
    uint64_t position;
    const char *text; // One line, interned.
    uint32_t kind;    // rkn_mark_kind
    uint32_t reserved;
} rkn_timeline_mark;

typedef struct {
    void (*status)(rkn_timeline_status *status, size_t size);
    bool (*mark_at)(size_t index, rkn_timeline_mark *mark, size_t size);
    void (*pause)(bool paused);
    void (*seek)(uint64_t position);
    void (*step)(int32_t count);
    void (*restart)(void);
    void (*mark_stretch)(uint64_t first, uint64_t last);
    void (*loop)(bool looping);
    void (*check)(bool checking);
    bool (*edit)(const char *place, const char *value);
    void (*undo)(void);
    size_t (*sample)(const char *place, uint64_t first, double *values, size_t count);
    size_t (*trail)(const char *place, uint64_t first, vec2s *points, size_t count);
    bool (*open)(const char *path);
} rkn_timeline_api;

#define RKN_TIMELINE_INTERFACE "rkn.timeline/1", "timeline", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_timeline, RKN_TIMELINE_INTERFACE)

// Without the timeline, `budget_bytes` is zero.
RKN_INLINE rkn_timeline_status rkn_timeline_read(void) {
    rkn_timeline_status status = {0, 0, 0, 0, 0, 0, 0, 0, "", 0, false, false, false, false};
    rkn_timeline_table()->status(&status, sizeof status);
    return status;
}

// In the order of their positions; false past the last.
RKN_INLINE bool rkn_timeline_mark_at(size_t index, rkn_timeline_mark *mark) {
    return rkn_timeline_table()->mark_at(index, mark, sizeof *mark);
}

// Moving

// Resuming goes on from the cursor, after a fault too. The first step that then runs drops what lay ahead.
RKN_INLINE void rkn_timeline_pause(bool paused) { rkn_timeline_table()->pause(paused); }

// Pauses, and gives the world the values that it had at `position`, which is clamped to the history.
RKN_INLINE void rkn_timeline_seek(uint64_t position) { rkn_timeline_table()->seek(position); }

// Seeks from the cursor. Forward from the last position, one new step runs.
RKN_INLINE void rkn_timeline_step(int32_t count) { rkn_timeline_table()->step(count); }

// Runs the game again from `init`. The history stays.
RKN_INLINE void rkn_timeline_restart(void) { rkn_timeline_table()->restart(); }

// The stretch

// Keeps the input between two positions, in either order; equal ones clear the stretch. It cannot reach back
// over a restart or a load. While paused, each new build of the game re-runs it at once.
RKN_INLINE void rkn_timeline_mark_stretch(uint64_t first, uint64_t last) {
    rkn_timeline_table()->mark_stretch(first, last);
}

// Plays the stretch again and again, each pass replacing the history from its start. If none is marked, it
// is from the cursor to the end, or else the last three seconds. Stopping pauses.
RKN_INLINE void rkn_timeline_loop(bool looping) { rkn_timeline_table()->loop(looping); }

// Check mode runs each step twice, and names the first field that comes out differently.
RKN_INLINE void rkn_timeline_check(bool checking) { rkn_timeline_table()->check(checking); }

// Values

// Sets a number, a bool, an enum by name or number, or the text of a `char` array. The edit is part of the
// recording. While looping, it is made at the start of every pass. False if the place or value is no good.
RKN_INLINE bool rkn_timeline_edit(const char *place, const char *value) {
    return rkn_timeline_table()->edit(place, value);
}

// Gives the last edited place the value that it had before. That is recorded too.
RKN_INLINE void rkn_timeline_undo(void) { rkn_timeline_table()->undo(); }

// A number at `count` positions from `first` on, and NaN where the history or the place is not there.
// Returns how many are numbers. The world is untouched. The cost grows with `count`, so keep the samples
// and ask only for new positions until `revision` changes.
RKN_INLINE size_t rkn_timeline_sample(const char *place, uint64_t first, double *values, size_t count) {
    return rkn_timeline_table()->sample(place, first, values, count);
}

// The same for a place that has an x and a y.
RKN_INLINE size_t rkn_timeline_trail(const char *place, uint64_t first, vec2s *points, size_t count) {
    return rkn_timeline_table()->trail(place, first, points, count);
}

// Replaces the history with a replay file, read in over the next frames, and pauses at its end or its fault.
RKN_INLINE bool rkn_timeline_open(const char *path) { return rkn_timeline_table()->open(path); }
