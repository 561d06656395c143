// Timers. Time is counted in whole thousandths of a tick, so that 0.1 s is exactly six ticks and a repeating
// timer never drifts. A timer holds the time when it is due, so a waiting one changes nothing in the world.
#include "curves.h"

#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/str.h>
#include <rekindle/time.h>
#include <rekindle/timers.h>
#include <rekindle/world.h>

#include <stdlib.h>
#include <string.h>

enum {
    TICK = 1000,
    SECOND = TICK * RKN_STEPS_PER_SECOND,
    SHORTEST = SECOND / 1000,
    MAX_SECONDS = 1000000000,
};

typedef struct {
    rkn_slot slot;
    rkn_timer_fn *fire;
    int64_t value;
    const char *group; // NULL for "".
    uint64_t due, period;
    uint64_t order;
    uint32_t repeats;
    bool is_real;
} timer;

typedef struct {
    const char *group;
    uint64_t started;
} timers_context;

typedef struct {
    uint64_t due, order;
    rkn_timer timer;
} firing;

typedef struct {
    rkn_block *pool, *context;
    uint64_t quiet_until[2]; // For each clock: no timer is due before this.
    rkn_array(firing) firings;
} timers_state;

static RKN_STATE(timers_state, timers);

static timers_context *context(void) { return timers->context->items; }
static timer *find(rkn_timer handle) { return rkn_block_find(timers->pool, handle); }
static uint64_t now_on(bool is_real) { return (is_real ? rkn_time_steps() : rkn_time_ticks()) * TICK; }
static const char *stored(const char *group) { return group && *group ? rkn_intern(group) : NULL; }

static bool logged(bool good) {
    if (!good) rkn_log_error("%s", rkn_error());
    return good;
}

static bool check_in_step(void) {
    return logged(rkn_loop_in_step() ||
                  rkn_fail("timers are part of the world: change them in `init`, `ui` or `tick`"));
}

static bool check_desc(const rkn_timer_desc *desc) {
    if (desc->clock > RKN_CLOCK_REAL) return rkn_fail("a timer's clock is RKN_CLOCK_WORLD or RKN_CLOCK_REAL");
    return desc->seconds <= (float)MAX_SECONDS ||
           rkn_fail("a timer cannot wait %g seconds: the most is %d", (double)desc->seconds, MAX_SECONDS);
}

static uint64_t period_of(const rkn_timer_desc *desc) {
    if (desc->seconds <= 0) return TICK;
    uint64_t period = (uint64_t)((double)desc->seconds * SECOND + 0.5);
    // A long time is a float whose error exceeds the unit.
    uint64_t whole = (period + TICK / 2) / TICK * TICK;
    if (whole && (float)((double)whole / SECOND) == desc->seconds) return whole;
    return period < SHORTEST ? SHORTEST : period;
}

static void expect(const timer *item) {
    if (item->due < timers->quiet_until[item->is_real]) timers->quiet_until[item->is_real] = item->due;
}

static rkn_timer timer_start(const rkn_timer_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_timer_desc, desc, size, 0);
    if (!check_in_step() || !logged(check_desc(desc))) return (rkn_timer){0};
    rkn_handle taken = rkn_block_take(timers->pool);
    rkn_timer handle = {taken.index, taken.generation};
    timer *item = find(handle);
    if (!logged(item != NULL)) return handle;
    item->fire = desc->fire;
    item->value = desc->value;
    item->group = desc->group ? stored(desc->group) : context()->group;
    item->is_real = desc->clock == RKN_CLOCK_REAL;
    item->period = period_of(desc);
    item->due = now_on(item->is_real) + item->period;
    item->order = context()->started++;
    item->repeats = desc->repeats;
    expect(item);
    return handle;
}

static bool timer_cancel(rkn_timer handle) {
    return find(handle) && check_in_step() && rkn_block_release(timers->pool, handle);
}

static bool timer_running(rkn_timer handle) { return find(handle) != NULL; }

static uint64_t time_left(const timer *item) {
    uint64_t now = now_on(item->is_real);
    return item->due > now ? item->due - now : 0;
}

static float timer_remaining(rkn_timer handle) {
    const timer *item = find(handle);
    return item ? (float)((double)time_left(item) / SECOND) : 0;
}

static float timer_progress(rkn_timer handle) {
    const timer *item = find(handle);
    return item ? (float)(1 - (double)time_left(item) / (double)item->period) : 1;
}

static void use_group(const char *group) {
    if (check_in_step()) context()->group = stored(group);
}

static void release_group(const char *group) {
    if (!check_in_step()) return;
    if (!group) group = context()->group;
    const timer *items = timers->pool->items;
    for (uint32_t i = 1; i < timers->pool->count; i++) {
        rkn_timer handle = {i, items[i].slot.generation};
        if (strcmp(items[i].group ? items[i].group : "", group ? group : "") == 0)
            rkn_block_release(timers->pool, handle);
    }
}

// Firing

// Lists every firing that is due, several for a timer that repeats faster than the clock.
static bool collect_firings(bool is_real, uint64_t now) {
    timers->firings.count = 0;
    timers->quiet_until[is_real] = UINT64_MAX;
    const timer *items = timers->pool->items;
    for (uint32_t i = 1; i < timers->pool->count; i++) {
        const timer *item = &items[i];
        if (!rkn_slot_in_use(&item->slot) || item->is_real != is_real) continue;
        if (item->due > now) expect(item);
        firing next = {item->due, item->order, {i, item->slot.generation}};
        for (uint32_t n = 0; next.due <= now && n <= item->repeats && n <= TICK / SHORTEST; n++) {
            if (!rkn_array_push(&timers->firings, next)) return false;
            next.due += item->period;
        }
    }
    return true;
}

static int compare_firings(const void *left, const void *right) {
    const firing *a = left, *b = right;
    if (a->due != b->due) return a->due < b->due ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void fire(rkn_timer handle) {
    timer *item = find(handle);
    if (!item) return;
    timer fired = *item;
    if (item->repeats == 0) {
        rkn_block_release(timers->pool, handle);
    } else {
        item->repeats -= item->repeats != RKN_REPEAT_FOREVER;
        item->due += item->period;
        expect(item);
    }
    if (fired.fire) fired.fire(rkn_loop_game_state(), fired.value);
}

static void fire_due(bool is_real) {
    uint64_t now = now_on(is_real);
    if (now < timers->quiet_until[is_real]) return;
    if (!logged(collect_firings(is_real, now))) {
        timers->quiet_until[is_real] = 0;
        return;
    }
    if (timers->firings.count)
        qsort(timers->firings.items, timers->firings.count, sizeof(firing), compare_firings);
    rkn_array_each (each, &timers->firings) fire(each->timer);
}

static void fire_real(void) { fire_due(true); }
static void fire_world(void) { fire_due(false); }
static void forget_quiet(void) { memset(timers->quiet_until, 0, sizeof timers->quiet_until); }

static bool start(void) {
    timers->pool = rkn_world_block(.name = "timers", .type = RKN_TYPE(timer));
    timers->context = rkn_world_block(.name = "timers.context", .type = RKN_TYPE(timers_context),
                                      .flags = RKN_BLOCK_SINGLE);
    return timers->pool && timers->context;
}

static void release(void) { rkn_array_free(&timers->firings); }

static const rkn_timers_api table = {
    .start = timer_start,
    .cancel = timer_cancel,
    .running = timer_running,
    .remaining = timer_remaining,
    .progress = timer_progress,
    .use_group = use_group,
    .release_group = release_group,
};

RKN_MODULE("timers", .state = &rkn_state, .start = start, .release = release,
           RKN_PROVIDES(RKN_TABLE(RKN_TIMERS_INTERFACE, table), RKN_TABLE(RKN_EASE_INTERFACE, ease_table)),
           RKN_HOOKS({RKN_PHASE_UI, -200, fire_real}, {RKN_PHASE_TICK, -200, fire_world},
                     {RKN_PHASE_WORLD_REPLACED, 0, forget_quiet}));
