// The user's edits of values, kept so that they can be undone, and made again in each pass of a loop.
#include "timeline_state.h"

#include <rekindle/log.h>
#include <rekindle/place.h>
#include <rekindle/replay.h>

enum { MAX_EDITS = 1024 };

static void free_edit(value_edit *edit) {
    rkn_buffer_free(&edit->before);
    rkn_buffer_free(&edit->after);
}

bool edits_make(const char *place, const char *value) {
    value_edit edit = {.place = rkn_intern(place),
                       .position = timeline->looping ? timeline->stretch.first : timeline->cursor,
                       .unplayed = true};
    if (!rkn_array_reserve(&timeline->edits, timeline->edits.count + 1) ||
        !rkn_place_read(place, &edit.before) || !rkn_buffer_printf(&edit.after, "%s", value) ||
        !rkn_replay_edit(place, value)) {
        free_edit(&edit);
        return false;
    }
    if (timeline->edits.count == MAX_EDITS) {
        free_edit(&timeline->edits.items[0]);
        rkn_array_remove(&timeline->edits, 0);
    }
    timeline->edits.items[timeline->edits.count++] = edit;
    track_mark(RKN_MARK_EDIT, rkn_intern_printf("edited %s", place));
    return true;
}

void edits_undo(void) {
    if (timeline->edits.count == 0) return;
    value_edit *edit = &timeline->edits.items[--timeline->edits.count];
    if (rkn_replay_edit(edit->place, rkn_buffer_text(&edit->before)))
        track_mark(RKN_MARK_EDIT, rkn_intern_printf("undid the edit of %s", edit->place));
    else
        rkn_log_warn("cannot undo the edit: %s", rkn_error());
    free_edit(edit);
}

void edits_mark_played(void) {
    for (size_t i = timeline->edits.count; i-- > 0 && timeline->edits.items[i].unplayed;)
        timeline->edits.items[i].unplayed = false;
}

void edits_move_unplayed(uint64_t position) {
    rkn_array_each (edit, &timeline->edits)
        if (edit->unplayed) edit->position = position;
}

void edits_detach_after(uint64_t position) {
    rkn_array_each (edit, &timeline->edits)
        if (edit->position > position) edit->position = NOWHERE;
}

void edits_make_again(uint64_t position) {
    rkn_array_each (edit, &timeline->edits) {
        if (edit->position != position || rkn_replay_edit(edit->place, rkn_buffer_text(&edit->after)))
            continue;
        rkn_log_warn("the loop goes on without an edit: %s", rkn_error());
        edit->position = NOWHERE;
    }
}

void edits_clear(void) {
    rkn_array_each (edit, &timeline->edits) free_edit(edit);
    rkn_array_free(&timeline->edits);
}
