// Timers fire after a delay, once or repeatedly. World timers follow pause and time scale, and fire before
// `tick`; real timers do not, fire before `ui`, and suit menus. They live in the world, so they last through
// reloads, saves and rewinds. Start and cancel them in a step.
//
//     static void explode(game *g) { g->lives--; }
//     static void score(game *g, int64_t points) { g->score += points; }
//
//     g->fuse = rkn_timer_start(3, explode);
//     rkn_timer_start(0.5F, (score, 10), .repeats = 4);
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint32_t index, generation;
} rkn_timer;

typedef enum { RKN_CLOCK_WORLD, RKN_CLOCK_REAL } rkn_clock;

#define RKN_REPEAT_FOREVER UINT32_MAX

typedef void rkn_timer_fn(void *game, int64_t value);

typedef struct {
    rkn_timer_fn *fire; // It is found again by name after a reload. NULL makes a countdown.
    int64_t value;      // Such as an index, or rkn_entity_to_value(). Never an address.
    float seconds;
    uint32_t repeats;  // Further firings after the first, `seconds` apart; or RKN_REPEAT_FOREVER.
    const char *group; // NULL: the current group.
    uint32_t clock;    // rkn_clock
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

// rkn_timer_start(seconds, fire), then options. `fire` is `void f(game *g)`; written as `(f, value)`, it
// takes `int64_t value` too. NULL makes a countdown, to be asked with rkn_timer_running().
#define rkn_timer_start(seconds, ...) RKN_TIMER_START_(seconds, __VA_ARGS__, )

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

// How the macros work

// NULL cannot be called even in a check, so it is given the type of a function.
#ifdef __cplusplus
extern "C++" template <class Function> Function *rkn_callable_(Function *);
extern "C++" void (*rkn_callable_(decltype(nullptr)))(void *);
#define RKN_CALLABLE_(function) decltype(rkn_callable_(function))(function)
#else
#define RKN_CALLABLE_(function) \
    _Generic((function), __typeof__(NULL) : (void (*)(void *))(uintptr_t)(function), default : (function))
#endif

// clang-format off
#define RKN_TIMER_START_(delay, callback, ...)                                                           \
    __extension__({                                                                                      \
        RKN_NAMED_(__VA_ARGS__);                                                                         \
        RKN_STRICT_BEGIN_                                                                                \
        RKN_DECLARE_DESC_(rkn_timer_desc, RKN_CALLBACK_(RKN_FIRE_, RKN_FIRE_WITH_VALUE_, callback, NULL), \
                          .seconds = (float)(delay), __VA_ARGS__)                                        \
        RKN_STRICT_END_                                                                                  \
        rkn_timer_start_with(&rkn_desc);                                                                 \
    })
#define RKN_FIRE_(function, game) .fire = RKN_CHECKED_(rkn_timer_fn, RKN_CALLABLE_(function), (void *), (game))
#define RKN_FIRE_WITH_VALUE_(function, number, game) \
    .fire = RKN_CHECKED_(rkn_timer_fn, function, (void *, int64_t), (game, 1)), .value = number
// clang-format on
