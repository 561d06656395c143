// Edits of values, as records of the journal. They name their place, so they replay in any build.
#include "replay_state.h"

#include <rekindle/journal.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>

#include <string.h>

#define EDIT_RECORD RKN_RECORD_KIND('E', 'D', 'I', 'T')

bool edits_make(const char *place, const char *value) {
    if (rkn_loop_in_step()) return rkn_fail("%s: a value can be edited only between steps", place);
    size_t size = replay->edits.size;
    if (rkn_buffer_append(&replay->edits, place, strlen(place) + 1) &&
        rkn_buffer_append(&replay->edits, value, strlen(value) + 1) && place_table.write(place, value))
        return true;
    rkn_buffer_truncate(&replay->edits, size);
    return false;
}

void edits_post(void) {
    if (replay->edits.size == 0) return;
    // A recorded journal takes no news, so the recording needs the edited state instead.
    if (rkn_journal_replaying() || !rkn_journal_post(EDIT_RECORD, replay->edits.data, replay->edits.size))
        recorder_break(BREAK_STATE);
    rkn_buffer_truncate(&replay->edits, 0);
}

void edits_apply(void) {
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(EDIT_RECORD, &at, &record);) {
        const char *place = record.data, *end = place + record.size;
        if (record.size == 0 || end[-1] != 0) continue;
        for (const char *value; place < end && (value = place + strlen(place) + 1) < end;
             place = value + strlen(value) + 1)
            if (!place_table.write(place, value))
                rkn_log_warn("a recorded edit was skipped: %s", rkn_error());
    }
}
