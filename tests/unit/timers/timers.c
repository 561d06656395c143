#include "engine.h"

#include <rekindle/serial.h>

#include <math.h>
#include <string.h>

typedef struct {
    int fired[4];
    uint64_t last_tick;
    char order[32];
    rkn_timer timer;
} game;

RKN_GAME(game, .version = 0);

static game *state(void) { return rkn_loop_game_state(); }

static void count(game *g, int64_t which) {
    g->fired[which]++;
    g->last_tick = rkn_time_ticks();
}

static float seconds;
static void start_once(void) { state()->timer = rkn_timer_start(seconds, (count, 0)); }

static void a_timer_fires_once_in_the_tick_when_its_time_has_passed(void **unused) {
    static const struct {
        float seconds;
        uint64_t ticks;
    } cases[] = {{3, 180}, {0.1F, 6}, {RKN_DT, 1}, {0.02F, 2}, {0, 1}, {-1, 1}, {1e-9F, 1}, {600.9F, 36054}};
    engine_start(NULL);
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        seconds = cases[i].seconds;
        engine_frame_with(RKN_PHASE_TICK, start_once);
        uint64_t began = rkn_time_ticks();
        frames_until(!rkn_timer_running(state()->timer));
        engine_frames(2);
        assert_int_equal(state()->last_tick - began, cases[i].ticks);
        assert_int_equal(state()->fired[0], i + 1);
    }
}

static void start_repeating(void) {
    rkn_timer_start(0.025F, (count, 0), .repeats = RKN_REPEAT_FOREVER);
    rkn_timer_start(0.004F, (count, 1), .repeats = RKN_REPEAT_FOREVER);
    rkn_timer_start(0.5F, (count, 2), .repeats = 2);
    rkn_timer_start(0, (count, 3), .repeats = RKN_REPEAT_FOREVER);
}

static void repeating_timers_do_not_drift(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_repeating);
    engine_frames(600);
    assert_memory_equal(state()->fired, ((int[]){400, 2500, 3, 600}), sizeof state()->fired);
}

static void start_both_clocks(void) {
    rkn_timer_start(0.5F, (count, 0), .repeats = RKN_REPEAT_FOREVER);
    rkn_timer_start(0.5F, (count, 1), .repeats = RKN_REPEAT_FOREVER, .clock = RKN_CLOCK_REAL);
    rkn_time_set_paused(true);
}

static void speed_up(void) {
    rkn_time_set_paused(false);
    rkn_time_set_scale(2);
}

static void only_world_timers_follow_pause_and_scale(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_UI, start_both_clocks);
    engine_frames(60);
    assert_memory_equal(state()->fired, ((int[]){0, 2}), 2 * sizeof(int));
    engine_frame_with(RKN_PHASE_UI, speed_up);
    engine_frames(59);
    assert_memory_equal(state()->fired, ((int[]){4, 4}), 2 * sizeof(int));
}

static void spell(game *g, int64_t letter) {
    g->order[strlen(g->order)] = (char)letter;
    if (letter == 'c') assert_true(rkn_timer_cancel(g->timer));
    if (letter == 'c') rkn_timer_start(0, (spell, 'z'));
}

static void start_close_together(void) {
    rkn_timer_cancel(rkn_timer_start(1, NULL));
    rkn_timer_start(0.010F, (spell, 'b'));
    rkn_timer_start(0.010F, (spell, 'c'));
    state()->timer = rkn_timer_start(0.004F, (spell, 'a'), .repeats = 9);
}

static void timers_fire_by_time_then_by_start_and_can_cancel_each_other(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_close_together);
    engine_frames(1);
    assert_string_equal(state()->order, "aabc");
    engine_frames(5);
    assert_string_equal(state()->order, "aabcz");
    assert_false(rkn_timer_cancel(state()->timer));
}

static void start_countdown(void) { state()->timer = rkn_timer_start(2, NULL); }

static void a_countdown_tells_what_is_left(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_countdown);
    engine_frames(30);
    assert_float_equal(rkn_timer_remaining(state()->timer), 1.5F, 0);
    assert_float_equal(rkn_timer_progress(state()->timer), 0.25F, 0);
    engine_frames(90);
    rkn_timer ended = state()->timer;
    engine_frame_with(RKN_PHASE_TICK, start_countdown);
    assert_false(rkn_timer_running(ended));
    assert_float_equal(rkn_timer_progress(ended), 1, 0);
}

static void count_first(game *g) { count(g, 0); }

static void start_untyped(void) {
    void *function = __extension__(void *) count_first;
    rkn_timer_start(0, function);
}

static void a_function_given_as_a_plain_pointer_is_not_taken_for_null(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_untyped);
    engine_frames(1);
    assert_int_equal(state()->fired[0], 1);
}

static void start_in_groups(void) {
    rkn_timer_start(1, (count, 0));
    rkn_timers_use_group("level");
    rkn_timer_start(1, (count, 1));
    rkn_timer_start(1, (count, 2), .group = "hud");
    rkn_timer_start(1, (count, 3), .group = "");
}

static void release_level(void) { rkn_timers_release_group("level"); }

static void groups_are_cancelled_together_and_timers_are_saved(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_in_groups);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    engine_frames(60);
    assert_memory_equal(state()->fired, ((int[]){1, 1, 1, 1}), sizeof state()->fired);

    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    engine_frame_with(RKN_PHASE_TICK, release_level);
    engine_frames(59);
    assert_memory_equal(state()->fired, ((int[]){1, 0, 1, 1}), sizeof state()->fired);
    rkn_buffer_free(&saved);
}

static void mistakes_are_refused_with_their_cause(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_DRAW, start_countdown);
    assert_logged("timers are part of the world");
    seconds = NAN;
    engine_frame_with(RKN_PHASE_TICK, start_once);
    assert_logged("cannot wait nan seconds");
    assert_false(rkn_timer_running(state()->timer));
}

TESTS(cmocka_unit_test(a_timer_fires_once_in_the_tick_when_its_time_has_passed),
      cmocka_unit_test(repeating_timers_do_not_drift),
      cmocka_unit_test(only_world_timers_follow_pause_and_scale),
      cmocka_unit_test(timers_fire_by_time_then_by_start_and_can_cancel_each_other),
      cmocka_unit_test(a_countdown_tells_what_is_left),
      cmocka_unit_test(a_function_given_as_a_plain_pointer_is_not_taken_for_null),
      cmocka_unit_test(groups_are_cancelled_together_and_timers_are_saved),
      cmocka_unit_test(mistakes_are_refused_with_their_cause))
