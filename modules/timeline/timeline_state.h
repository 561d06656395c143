// The parts of the timeline module, and the state that they share.
#pragma once

#include "history.h"

#include <rekindle/containers.h>
#include <rekindle/str.h>
#include <rekindle/timeline.h>

#define NOWHERE UINT64_MAX

typedef struct {
    uint64_t first, last;
    rkn_buffer journals;
    rkn_array(size_t) ends; // Of each step's journal.
    uint64_t clock_ns;      // The loop has been played up to this time.
} stretch_state;

typedef struct {
    const char *place;
    rkn_buffer before, after;
    uint64_t position; // A pass of a stretch that starts here makes the edit again.
    bool unplayed;     // Neither a step nor a seek has followed it.
} value_edit;

typedef enum {
    ASK_PAUSE,
    ASK_SEEK,
    ASK_STEP,
    ASK_RESTART,
    ASK_STRETCH,
    ASK_LOOP,
    ASK_EDIT,
    ASK_UNDO,
    ASK_OPEN
} request_kind;

typedef struct {
    request_kind kind;
    int64_t number;
    uint64_t first, last;
    const char *name; // A place or a path, interned.
    rkn_buffer value;
} request;

typedef struct {
    history past;
    size_t budget;
    uint64_t cursor;            // NOWHERE until the first entry.
    uint64_t snapshot_revision; // At which the snapshot equals the cursor's entry.
    uint64_t revision;
    rkn_array(rkn_timeline_mark) marks;

    // A live step is entered after its frame has been drawn, since a fault in `draw` still undoes it.
    bool has_unsettled_step, step_is_init;
    rkn_buffer unsettled_journal;

    stretch_state stretch;
    rkn_array(value_edit) edits;
    rkn_array(request) requests;
    rkn_buffer difference;
    const char *mismatch;
    uint32_t faults_seen;
    bool paused, looping, opening, checking, check_setting;
    bool restoring, swapping, restarting, has_new_code, out_of_room;
} timeline_state;

extern timeline_state *timeline;

// track.c: keeps the history in step with the world.
void track_settle(void);
void track_enter(rkn_bytes journal, bool is_step);
void track_step(rkn_bytes journal);
bool track_go_to(uint64_t position);
void track_announce(void);
void track_forget(void);
void track_mark(rkn_mark_kind kind, const char *text);

// stretch.c
RKN_INLINE bool stretch_is_marked(void) { return timeline->stretch.first != timeline->stretch.last; }
void stretch_mark(uint64_t one_end, uint64_t other_end);
void stretch_clear(void);
void stretch_loop(bool looping);
bool stretch_begin_pass(void);
bool stretch_step(void);
void stretch_play(void);
void stretch_rerun(void);

// edits.c
bool edits_make(const char *place, const char *value);
void edits_undo(void);
void edits_mark_played(void);
void edits_move_unplayed(uint64_t position);
void edits_detach_after(uint64_t position);
void edits_make_again(uint64_t position);
void edits_clear(void);

// samples.c
size_t samples_of_number(const char *place, uint64_t first, double *values, size_t count);
size_t samples_of_point(const char *place, uint64_t first, vec2s *points, size_t count);

// controls.c
extern const rkn_timeline_api timeline_table;
void controls_set_paused(bool paused);
bool controls_open(const char *path);
void controls_read_keys(void);
void controls_serve_requests(void);
void controls_drop_requests(void);
