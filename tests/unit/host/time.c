#include "engine.h"
#include "pacer.h"

#include <math.h>

typedef struct {
    int inits, uis, ticks;
} game;

static void init(game *g) { g->inits++; }
static void ui(game *g, float dt) { g->uis++; }

static void tick(game *g, float dt) {
    assert_true(dt == 1.0F / 60 && rkn_time_fps() == 60 && rkn_time_fraction() == 1);
    g->ticks++;
}

RKN_GAME(game, .init = init, .ui = ui, .tick = tick);

#define G ((game *)rkn_loop_game_state())

static void scale_and_pause_change_ticks_but_not_steps(void **state) {
    engine_start(NULL);
    static const struct {
        float scale;
        bool paused;
        int ticks;
    } stretches[] = {{1, false, 20}, {0.25F, false, 5}, {3, false, 60},
                     {3, true, 0},   {-1, false, 0},    {NAN, false, 0}};
    for (size_t i = 0; i < RKN_COUNT(stretches); i++) {
        int before = G->ticks;
        rkn_time_set_scale(stretches[i].scale);
        rkn_time_set_paused(stretches[i].paused);
        engine_frames(20);
        assert_int_equal(G->ticks - before, stretches[i].ticks);
    }
    assert_int_equal(G->inits, 1);
    assert_int_equal(G->uis, 120);
    assert_true(rkn_time_real() == 2 && rkn_time_world() == 85.0 / 60);
}

static void a_hold_stops_steps_and_a_restart_runs_init_again(void **state) {
    engine_start(NULL);
    rkn_loop_hold("test", true);
    engine_frames(2);
    rkn_loop_request_step();
    engine_frames(2);
    assert_int_equal(G->ticks, 1);
    rkn_loop_hold("test", false);
    rkn_loop_restart();
    engine_frames(3);
    assert_true(G->inits == 1 && G->ticks == 2 && rkn_time_steps() == 2);
}

// Frames whose measured times jitter by a millisecond. Returns the game's seconds for each real one.
static double run_display(double hertz, double *worst_unevenness, unsigned *odd_frames) {
    enum { SETTLING = 300, FRAMES = 20000 };
    pacer self = PACER_START;
    uint64_t seed = 7;
    double last_error = 0, steps = 0, shown = 0, first_shown = 0;
    for (int frame = 0; frame < SETTLING + FRAMES; frame++) {
        double error = (test_random(&seed) % 1000) * 1e-6;
        uint32_t taken = pacer_advance(&self, 1 / hertz + error - last_error);
        last_error = error;
        steps += taken;
        double moved = (steps + self.pending - shown) / 60;
        shown = steps + self.pending;
        if (frame < SETTLING) first_shown = shown;
        if (frame >= SETTLING) *worst_unevenness = fmax(*worst_unevenness, fabs(moved * hertz - 1));
        *odd_frames += frame >= SETTLING && taken != 1;
    }
    return (shown - first_shown) / 60 / (FRAMES / hertz);
}

static void scrolling_is_even_and_of_one_speed_on_any_display(void **state) {
    static const double displays[] = {59.94, 60, 144, 30, 50, 75, 240};
    for (size_t i = 0; i < RKN_COUNT(displays); i++) {
        double unevenness = 0;
        unsigned odd_frames = 0;
        assert_true(fabs(run_display(displays[i], &unevenness, &odd_frames) - 1) < 0.0011);
        assert_true(unevenness < 0.02);
        if (i < 2) assert_int_equal(odd_frames, 0);
    }
}

static void a_stall_runs_four_steps_and_drops_the_rest(void **state) {
    pacer self = PACER_START;
    assert_int_equal(pacer_advance(&self, 5), 4);
    unsigned after = 0;
    for (int frame = 0; frame < 60; frame++) after += pacer_advance(&self, 1.0 / 60);
    assert_in_range(after, 59, 61);
}

TESTS(cmocka_unit_test(scale_and_pause_change_ticks_but_not_steps),
      cmocka_unit_test(a_hold_stops_steps_and_a_restart_runs_init_again),
      cmocka_unit_test(scrolling_is_even_and_of_one_speed_on_any_display),
      cmocka_unit_test(a_stall_runs_four_steps_and_drops_the_rest))
