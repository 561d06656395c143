// Timers fire after a delay, once or repeatedly. World timers follow pause and time scale, and fire before
// `tick`; real timers do not, fire before `ui`, and suit menus. They live in the world, so they last through
// reloads, saves and rewinds. Start and cancel them in a step.
//
//     static void explode(game *g) { g->lives--; }
//     g->fuse = rkn_timer_start(.seconds = 3, .fire = explode);
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint32_t index, generation;
} rkn_timer;

typedef enum { RKN_CLOCK_WORLD, RKN_CLOCK_REAL } rkn_clock;

#define RKN_REPEAT_FOREVER UINT32_MAX

typedef struct {
    // void fire(game *g), or void fire(game *g, int64_t value). It is found again by name after a reload.
    // NULL makes a countdown, to be asked with rkn_timer_running().
    const void *fire;
    int64_t value; // Such as an index, or rkn_entity_to_value(). Never an address, which a reload would not
                   // follow.
    const char *group; // NULL: the current group.
    float seconds;
    uint32_t repeats; // Further firings after the first, `seconds` apart; or RKN_REPEAT_FOREVER.
    uint32_t clock;   // rkn_clock
    uint32_t reserved;
} rkn_timer_desc;

typedef struct {
    rkn_timer (*start)(const rkn_timer_desc *desc, size_t size);
    bool (*cancel)(rkn_timer timer);
    bool (*running)(rkn_timer timer);
    float (*remaining)(rkn_timer timer);
    float (*progress)(rkn_timer timer);
    void (*use_group)(const char *group);
    void (*release_group)(const char *group);
} rkn_timers_api;

#define RKN_TIMERS_INTERFACE "rkn.timers/1", "timers", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_timers, RKN_TIMERS_INTERFACE)

// It fires in the first later tick, or step, by which its time has passed. Timers fire in the order of their
// times, then of their starting.
RKN_INLINE rkn_timer rkn_timer_start_with(const rkn_timer_desc *desc) {
    return rkn_timers_table()->start(desc, sizeof *desc);
}
#define rkn_timer_start(...) RKN_CALL(rkn_timer_start_with, rkn_timer_desc, __VA_ARGS__)

// False if it is null or has ended.
RKN_INLINE bool rkn_timer_cancel(rkn_timer timer) { return rkn_timers_table()->cancel(timer); }
RKN_INLINE bool rkn_timer_running(rkn_timer timer) { return rkn_timers_table()->running(timer); }

// Seconds until it next fires; 0 once it has ended.
RKN_INLINE float rkn_timer_remaining(rkn_timer timer) { return rkn_timers_table()->remaining(timer); }

// From 0 to 1 between firings, ready for rkn_ease(); 1 once it has ended.
RKN_INLINE float rkn_timer_progress(rkn_timer timer) { return rkn_timers_table()->progress(timer); }

// Groups are just names. Later timers that name none join this one, which is "" at first. A scene does this
// for itself.
RKN_INLINE void rkn_timers_use_group(const char *group) { rkn_timers_table()->use_group(group); }

// Cancels all timers of a group.
RKN_INLINE void rkn_timers_release_group(const char *group) { rkn_timers_table()->release_group(group); }
