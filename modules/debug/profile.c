// Times every hook and zone, overlay open or not, so that a hitch can be looked at after it has happened.
#include "state.h"

#include <string.h>

// Hooks with nothing to do would crowd the rest out of a trace.
enum { SHORTEST_TRACED_NS = 2000, FRAMES_BETWEEN_SUMMARIES = 15 };

static const void *this_thread(void) {
    rkn_scratch scratch = rkn_scratch_begin();
    rkn_scratch_end(scratch);
    return scratch.arena;
}

bool profile_start(void) {
    profile_state *profile = &debug->profile;
    profile->main_thread = this_thread();
    return (profile->lock = rkn_lock_create()) &&
           (profile->spans = rkn_realloc(NULL, MAX_SPANS * sizeof *profile->spans));
}

void profile_release(void) {
    rkn_lock_destroy(debug->profile.lock);
    rkn_free(debug->profile.spans);
}

// A long name is cut between two characters.
static time_span span_of(const char *name, const char *category, uint64_t begin_ns, uint64_t end_ns) {
    time_span span = {
        .begin_ns = begin_ns, .end_ns = end_ns, .thread = debug->profile.main_thread, .category = category};
    size_t length = 0;
    while (length < MAX_NAME - 1 && name[length]) length++;
    while (length > 0 && ((uint8_t)name[length] & 0xc0) == 0x80) length--;
    memcpy(span.name, name, length);
    return span;
}

// Under the lock. NULL once there are too many.
static time_series *series_of(const char name[MAX_NAME], work_kind kind) {
    profile_state *profile = &debug->profile;
    time_series *series = profile->series;
    for (; series < profile->series + profile->series_count; series++)
        if (series->kind == kind && memcmp(series->name, name, MAX_NAME) == 0) return series;
    if (profile->series_count == MAX_SERIES) return NULL;
    profile->series_count++;
    memcpy(series->name, name, MAX_NAME);
    series->kind = kind;
    return series;
}

static void record(const time_span *span, work_kind kind, uint64_t own_ns) {
    profile_state *profile = &debug->profile;
    rkn_lock_enter(profile->lock);
    time_series *series = profile->frozen ? NULL : series_of(span->name, kind);
    if (series) series->running_ns += own_ns;
    if (!profile->frozen && (kind == WORK_ZONE || span->end_ns - span->begin_ns >= SHORTEST_TRACED_NS))
        profile->spans[profile->span_count++ % MAX_SPANS] = *span;
    rkn_lock_leave(profile->lock);
}

// Hooks

// A hook may run others, as the timeline's does when it loops. They end first, and their time is not its own.
static uint64_t own_time(uint64_t begin_ns, uint64_t end_ns) {
    profile_state *profile = &debug->profile;
    uint64_t length = end_ns - begin_ns, inner = 0;
    while (profile->finished_count > 0 && profile->finished[profile->finished_count - 1].begin_ns >= begin_ns)
        inner += profile->finished[--profile->finished_count].length_ns;
    if (profile->finished_count < MAX_NESTED) {
        profile->finished[profile->finished_count].begin_ns = begin_ns;
        profile->finished[profile->finished_count++].length_ns = 0;
    }
    profile->finished[profile->finished_count - 1].length_ns += length;
    return inner < length ? length - inner : 0;
}

void profile_observe(const char *module, rkn_phase phase, uint64_t begin_ns, uint64_t end_ns) {
    static const char *const phases[] = {"frame begin", "before step", "step begin", "init", "ui",
                                         "tick",        "step end",    "after step", "draw", "frame end"};
    work_kind kind = phase == RKN_PHASE_DRAW                                        ? WORK_RENDER
                     : phase >= RKN_PHASE_STEP_BEGIN && phase <= RKN_PHASE_STEP_END ? WORK_LOGIC
                                                                                    : WORK_OTHER;
    if (strcmp(module, "debug") == 0) kind = WORK_OTHER;
    time_span span = span_of(module, phase < RKN_COUNT(phases) ? phases[phase] : "upkeep", begin_ns, end_ns);
    record(&span, kind, own_time(begin_ns, end_ns));
}

// Zones

uint64_t profile_begin_zone(void) { return rkn_os_now_ns(); }

void profile_end_zone(const char *name, uint64_t begin_ns) {
    if (!name || !begin_ns) return;
    time_span span = span_of(name, "zone", begin_ns, rkn_os_now_ns());
    span.thread = this_thread();
    record(&span, WORK_ZONE, span.end_ns - begin_ns);
}

// Frames

// Waiting for the display is no part of the cost of rendering.
static void set_waiting_aside(void) {
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    time_series *drawing = series_of((const char[MAX_NAME]){"draw"}, WORK_RENDER);
    time_series *waiting = series_of((const char[MAX_NAME]){"display"}, WORK_OTHER);
    if (!drawing || !waiting || stats.present_ns > drawing->running_ns) return;
    drawing->running_ns -= stats.present_ns;
    waiting->running_ns += stats.present_ns;
}

static void summarize(time_series *series, size_t frames) {
    float sum = 0;
    series->peak_ms = 0;
    for (size_t i = 0; i < frames; i++) {
        sum += series->ms[i];
        if (series->ms[i] > series->peak_ms) series->peak_ms = series->ms[i];
    }
    series->mean_ms = sum / (float)frames;
}

static void close_frame(uint64_t now) {
    profile_state *profile = &debug->profile;
    set_waiting_aside();
    size_t slot = profile->frames++ % PROFILE_FRAMES;
    for (time_series *series = profile->series; series < profile->series + profile->series_count; series++) {
        series->ms[slot] = (float)series->running_ns / 1e6F;
        series->running_ns = 0;
        if (slot % FRAMES_BETWEEN_SUMMARIES == 0) // Figures that changed in every frame could not be read.
            summarize(series, profile->frames < PROFILE_FRAMES ? profile->frames : PROFILE_FRAMES);
    }
    profile->spans[profile->span_count++ % MAX_SPANS] =
        span_of("frame", "frame", profile->frame_began_ns, now);
}

// A pause keeps the frames that led up to it.
void profile_next_frame(void) {
    profile_state *profile = &debug->profile;
    bool paused = rkn_timeline_read().paused;
    uint64_t now = rkn_os_now_ns();
    rkn_lock_enter(profile->lock);
    if (!profile->frozen && profile->frame_began_ns) close_frame(now);
    profile->frozen = paused;
    rkn_lock_leave(profile->lock);
    profile->frame_began_ns = now;
    profile->finished_count = 0;
}
