// What the user asks of the timeline, through its table or the development keys.
#include "timeline_state.h"

#include <rekindle/device.h>
#include <rekindle/fault.h>
#include <rekindle/log.h>
#include <rekindle/place.h>
#include <rekindle/replay.h>
#include <rekindle/snapshot.h>

#include <string.h>

void controls_set_paused(bool paused) {
    timeline->paused = paused;
    if (!paused) rkn_fault_dismiss();
    rkn_loop_hold("timeline", paused || timeline->looping || timeline->opening);
}

static void stop_opening(void) {
    if (!timeline->opening) return;
    rkn_replay_close();
    timeline->opening = false;
    controls_set_paused(true);
}

static void seek(uint64_t position) {
    const history *past = &timeline->past;
    stop_opening();
    controls_set_paused(true);
    if (history_is_empty(past)) return;
    position = history_nearest(past, position);
    if (position != timeline->cursor || rkn_world_is_blank()) track_go_to(position);
}

static void step(int64_t count) {
    uint64_t cursor = timeline->cursor;
    if (count > 0 && cursor + 1 >= timeline->past.end) {
        stop_opening();
        controls_set_paused(true);
        if (timeline->looping)
            stretch_step();
        else
            rkn_loop_request_step();
    } else {
        seek(count < 0 && (uint64_t)-count > cursor ? 0 : cursor + (uint64_t)count);
    }
}

static void restart(void) {
    stop_opening();
    stretch_loop(false);
    timeline->restarting = true;
    rkn_loop_restart();
}

bool controls_open(const char *path) {
    if (!rkn_replay_open(path)) return false;
    track_forget();
    timeline->opening = true;
    controls_set_paused(false);
    return true;
}

static bool serve(const request *asked) {
    switch (asked->kind) {
    case ASK_PAUSE: controls_set_paused(asked->number); break;
    case ASK_SEEK: seek(asked->first); break;
    case ASK_STEP: step(asked->number); break;
    case ASK_RESTART: restart(); break;
    case ASK_STRETCH: stretch_mark(asked->first, asked->last); break;
    case ASK_LOOP:
        if (asked->number) stop_opening();
        if (!asked->number && timeline->looping) track_announce();
        stretch_loop(asked->number);
        break;
    case ASK_EDIT: return edits_make(asked->name, rkn_buffer_text(&asked->value));
    case ASK_UNDO: edits_undo(); break;
    case ASK_OPEN: return controls_open(asked->name);
    }
    return true;
}

// The world may be replaced only where nobody is in the middle of reading it.
static bool ask(request asked) {
    bool waits = rkn_loop_phase() != RKN_PHASE_FRAME_BEGIN;
    bool accepted = waits ? rkn_array_push(&timeline->requests, asked) : serve(&asked);
    if (!waits || !accepted) rkn_buffer_free(&asked.value);
    return accepted;
}

void controls_serve_requests(void) {
    for (size_t count = timeline->requests.count; count > 0; count--) {
        request asked = timeline->requests.items[0];
        rkn_array_remove(&timeline->requests, 0);
        if (!ask(asked)) rkn_log_error("%s", rkn_error());
    }
}

void controls_drop_requests(void) {
    rkn_array_each (asked, &timeline->requests) rkn_buffer_free(&asked->value);
    rkn_array_free(&timeline->requests);
}

// The keys

static bool is_paused(void) { return timeline->paused || rkn_fault_waiting(); }

static bool use_key(uint32_t key, bool repeated) {
    switch (key) {
    case RKN_KEY_F5:
        if (!repeated) restart();
        return true;
    case RKN_KEY_F6:
        if (!repeated) controls_set_paused(!is_paused());
        return true;
    case RKN_KEY_F7: step(repeated ? -2 : -1); return true; // Keys repeat at about half the rate of steps.
    case RKN_KEY_F8: step(1); return true;
    case RKN_KEY_F9:
        if (repeated) return true;
        serve(&(request){.kind = ASK_LOOP, .number = !timeline->looping});
        if (!timeline->looping) stretch_clear();
        return true;
    default: return false;
    }
}

void controls_read_keys(void) {
    if (rkn_replay_playing()) return;
    rkn_input_event event;
    for (size_t at = 0; rkn_device_next(&at, &event);) {
        bool repeated = event.type == RKN_INPUT_REPEAT;
        if ((repeated || event.type == RKN_INPUT_PRESS) && use_key(event.control, repeated))
            rkn_device_take(at);
    }
}

// The table

static void read_status(rkn_timeline_status *status, size_t size) {
    const history *past = &timeline->past;
    uint64_t cursor = timeline->cursor == NOWHERE ? 0 : timeline->cursor;
    bool is_empty = history_is_empty(past);
    rkn_timeline_status now = {
        .first = is_empty ? cursor : past->first,
        .last = is_empty ? cursor : past->end - 1,
        .cursor = cursor,
        .stretch_first = timeline->stretch.first,
        .stretch_last = timeline->stretch.last,
        .revision = timeline->revision,
        .memory_bytes = history_bytes(past),
        .budget_bytes = timeline->budget,
        .mismatch = timeline->mismatch,
        .edits = (uint32_t)timeline->edits.count,
        .paused = is_paused(),
        .looping = timeline->looping,
        .checking = timeline->checking,
        .opening = timeline->opening,
    };
    RKN_WRITE_OUT(status, size, now);
}

static bool mark_at(size_t index, rkn_timeline_mark *mark, size_t size) {
    if (index >= timeline->marks.count) return false;
    RKN_WRITE_OUT(mark, size, timeline->marks.items[index]);
    return true;
}

static void ask_pause(bool paused) { ask((request){.kind = ASK_PAUSE, .number = paused}); }
static void ask_seek(uint64_t position) { ask((request){.kind = ASK_SEEK, .first = position}); }
static void ask_step(int32_t count) { ask((request){.kind = ASK_STEP, .number = count}); }
static void ask_restart(void) { ask((request){.kind = ASK_RESTART}); }
static void ask_stretch(uint64_t first, uint64_t last) {
    ask((request){.kind = ASK_STRETCH, .first = first, .last = last});
}
static void ask_loop(bool looping) { ask((request){.kind = ASK_LOOP, .number = looping}); }
static void ask_undo(void) { ask((request){.kind = ASK_UNDO}); }
static bool ask_open(const char *path) { return ask((request){.kind = ASK_OPEN, .name = rkn_intern(path)}); }
static void set_checking(bool checking) { timeline->checking = checking; }

static bool ask_edit(const char *place, const char *value) {
    request asked = {.kind = ASK_EDIT, .name = rkn_intern(place)};
    return rkn_place_accepts(place, value) && rkn_buffer_append(&asked.value, value, strlen(value)) &&
           ask(asked);
}

const rkn_timeline_api timeline_table = {
    .status = read_status,
    .mark_at = mark_at,
    .pause = ask_pause,
    .seek = ask_seek,
    .step = ask_step,
    .restart = ask_restart,
    .mark_stretch = ask_stretch,
    .loop = ask_loop,
    .check = set_checking,
    .edit = ask_edit,
    .undo = ask_undo,
    .sample = samples_of_number,
    .trail = samples_of_point,
    .open = ask_open,
};
