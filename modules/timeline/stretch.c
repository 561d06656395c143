// The stretch: recorded input that is played again from the state at its start, by whatever code is loaded.
// Its steps are re-run, so they make no sound and write no files, and the timeline paces them itself.
#include "timeline_state.h"

#include <rekindle/fault.h>
#include <rekindle/journal.h>
#include <rekindle/log.h>
#include <rekindle/os.h>
#include <rekindle/time.h>

enum {
    DEFAULT_STEPS = 3 * RKN_STEPS_PER_SECOND,
    MAX_STEPS_A_FRAME = 4,
    STEP_NS = 1000000000 / RKN_STEPS_PER_SECOND
};

static void stop_looping(void) {
    if (!timeline->looping) return;
    timeline->looping = false;
    controls_set_paused(true);
}

void stretch_clear(void) {
    timeline->stretch.first = timeline->stretch.last = 0;
    stop_looping();
}

static bool copy_journals(uint64_t first, uint64_t last) {
    stretch_state *stretch = &timeline->stretch;
    rkn_buffer_truncate(&stretch->journals, 0);
    stretch->ends.count = 0;
    for (uint64_t position = first + 1; position <= last; position++) {
        rkn_bytes journal = entry_journal(history_at(&timeline->past, position));
        if (!rkn_buffer_append(&stretch->journals, journal.data, journal.size) ||
            !rkn_array_push(&stretch->ends, stretch->journals.size))
            return false;
    }
    return true;
}

void stretch_mark(uint64_t one_end, uint64_t other_end) {
    const history *past = &timeline->past;
    if (history_is_empty(past)) return;
    uint64_t earliest = history_nearest(past, one_end < other_end ? one_end : other_end);
    uint64_t last = history_nearest(past, one_end < other_end ? other_end : one_end), first = last;
    while (first > earliest && history_at(past, first)->is_step) first--;
    if (first == last || !copy_journals(first, last)) {
        if (first != last) rkn_log_error("cannot mark the stretch: %s", rkn_error());
        stretch_clear();
        return;
    }
    timeline->stretch.first = first;
    timeline->stretch.last = last;
    if (timeline->looping) stretch_begin_pass();
}

bool stretch_begin_pass(void) {
    if (!track_go_to(timeline->stretch.first)) {
        rkn_log_warn(
            "the start of the stretch has left the history; raise timeline.memory, or mark a new one");
        stretch_clear();
        return false;
    }
    edits_make_again(timeline->stretch.first);
    return true;
}

bool stretch_step(void) {
    const stretch_state *stretch = &timeline->stretch;
    bool inside = timeline->cursor >= stretch->first && timeline->cursor < stretch->last;
    if (!inside && !stretch_begin_pass()) return false;
    size_t index = timeline->cursor - stretch->first, begin = index ? stretch->ends.items[index - 1] : 0;
    if (!rkn_loop_rerun_step(
            (rkn_bytes){rkn_buffer_text(&stretch->journals) + begin, stretch->ends.items[index] - begin}))
        return false;
    track_step(rkn_journal_current());
    return true;
}

void stretch_loop(bool looping) {
    if (!looping) {
        stop_looping();
        return;
    }
    uint64_t cursor = timeline->cursor, last = timeline->past.end - 1;
    if (!stretch_is_marked())
        stretch_mark(cursor < last ? cursor : last > DEFAULT_STEPS ? last - DEFAULT_STEPS : 0, last);
    if (!stretch_is_marked()) return;
    edits_move_unplayed(timeline->stretch.first);
    timeline->looping = true;
    if (stretch_begin_pass()) controls_set_paused(false);
}

// Frames that come at about the rate of steps get one step each, whatever their jitter.
static unsigned steps_due(void) {
    if (rkn_loop_flat_out()) return 1;
    uint64_t now = rkn_os_now_ns(), *clock = &timeline->stretch.clock_ns;
    if (now > *clock + (uint64_t)(MAX_STEPS_A_FRAME + 1) * STEP_NS) *clock = now - STEP_NS - STEP_NS / 2;
    unsigned steps = (unsigned)((now - *clock) / STEP_NS);
    *clock += (uint64_t)steps * STEP_NS;
    return steps;
}

void stretch_play(void) {
    for (unsigned steps = steps_due(); steps > 0 && timeline->looping && stretch_step(); steps--) continue;
}

void stretch_rerun(void) {
    uint64_t cursor = timeline->cursor, first = timeline->stretch.first, last = timeline->stretch.last;
    if (!stretch_begin_pass()) return;
    while (timeline->cursor < last)
        if (!stretch_step()) return;
    track_go_to(cursor > first && cursor < last ? cursor : last);
}
