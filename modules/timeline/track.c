// Keeps the history in step with the world: enters each new state, and brings old ones back.
#include "timeline_state.h"

#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>

#include <inttypes.h>
#include <string.h>

enum { MAX_MARKS = 4096 };

void track_mark(rkn_mark_kind kind, const char *text) {
    rkn_timeline_mark mark = {timeline->cursor == NOWHERE ? 0 : timeline->cursor, rkn_intern(text), kind, 0};
    if (timeline->marks.count == MAX_MARKS) rkn_array_remove(&timeline->marks, 0);
    size_t at = timeline->marks.count;
    while (at > 0 && timeline->marks.items[at - 1].position > mark.position) at--;
    if (at > 0 && memcmp(&timeline->marks.items[at - 1], &mark, sizeof mark) == 0) return;
    if (!rkn_array_push(&timeline->marks, mark)) return;
    rkn_timeline_mark *slot = &timeline->marks.items[at];
    memmove(slot + 1, slot, (timeline->marks.count - 1 - at) * sizeof mark);
    *slot = mark;
}

// What lay ahead of the cursor belongs to a future that is now being replaced.
static void drop_future(void) {
    uint64_t next = timeline->cursor + 1; // Zero, from NOWHERE.
    if (next >= timeline->past.end) return;
    history_truncate(&timeline->past, next);
    timeline->revision++;
    while (timeline->marks.count > 0 && timeline->marks.items[timeline->marks.count - 1].position >= next)
        timeline->marks.count--;
    edits_detach_after(timeline->cursor);
    if (next <= timeline->stretch.first) stretch_clear();
}

static void drop_marks_of_lost_past(void) {
    while (timeline->marks.count > 0 && timeline->marks.items[0].position < timeline->past.first)
        rkn_array_remove(&timeline->marks, 0);
}

static bool push_entry(rkn_bytes journal, bool is_step) {
    history *past = &timeline->past;
    bool continues = timeline->snapshot_revision == rkn_snapshot_revision() && !history_wants_key(past);
    rkn_bytes patch;
    if (!rkn_snapshot_take(continues ? &patch : NULL)) return false;
    timeline->snapshot_revision = rkn_snapshot_revision();
    if (continues && history_push(past, patch, journal, false, is_step)) return true;
    return rkn_snapshot_whole(&patch) &&
           (history_push(past, patch, journal, true, is_step) ||
            rkn_fail("the world takes %zu bytes, which is too much for timeline.memory", patch.size));
}

void track_enter(rkn_bytes journal, bool is_step) {
    drop_future();
    edits_mark_played();
    timeline->cursor++;
    bool entered = timeline->past.memory && !timeline->out_of_room && push_entry(journal, is_step);
    if (!entered) history_clear(&timeline->past, timeline->cursor + 1);
    if (!entered && timeline->past.memory && !timeline->out_of_room) {
        timeline->out_of_room = true;
        rkn_log_warn("no history is kept from here: %s", rkn_error());
    }
    drop_marks_of_lost_past();
}

void track_step(rkn_bytes journal) {
    bool restarted = timeline->step_is_init && timeline->cursor != NOWHERE;
    if (restarted) timeline->out_of_room = false;
    track_enter(journal, !timeline->step_is_init);
    if (restarted) track_mark(RKN_MARK_RESTART, "restarted");
}

void track_settle(void) {
    if (!timeline->has_unsettled_step) return;
    timeline->has_unsettled_step = false;
    track_step(rkn_buffer_bytes(&timeline->unsettled_journal));
}

bool track_go_to(uint64_t position) {
    const history *past = &timeline->past;
    if (!history_holds(past, position)) return false;
    bool follows = timeline->snapshot_revision == rkn_snapshot_revision() && timeline->cursor <= position;
    uint64_t key = history_at(past, position)->key;
    bool restored = true;
    for (uint64_t at = follows && timeline->cursor >= key ? timeline->cursor + 1 : key;
         restored && at <= position; at++)
        restored = rkn_snapshot_apply(entry_patch(history_at(past, at)));
    uint64_t revision = rkn_snapshot_revision();
    timeline->restoring = true;
    restored = restored && rkn_snapshot_restore();
    timeline->restoring = false;
    if (!restored) {
        rkn_log_error("cannot go to step %" PRIu64 ": %s", position, rkn_error());
        return false;
    }
    timeline->cursor = position;
    timeline->snapshot_revision = revision;
    edits_mark_played();
    return true;
}

// Re-run steps tell nobody, so after a run of them music and caches must catch up.
void track_announce(void) {
    timeline->restoring = true;
    rkn_loop_world_replaced();
    timeline->restoring = false;
}

void track_forget(void) {
    stretch_clear();
    history_clear(&timeline->past, 0);
    timeline->cursor = NOWHERE;
    timeline->revision++;
    timeline->marks.count = 0;
    timeline->has_unsettled_step = timeline->out_of_room = false;
    edits_clear();
}
