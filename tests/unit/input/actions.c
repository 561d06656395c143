#include "hands.h"

#include <math.h>
#include <string.h>

typedef struct {
    int presses, releases, held, ticks;
} tally;

typedef struct {
    tally in_ui, in_tick;
    int player_presses[2], wheel_presses;
    float wheel, motion;
    char typed[16];
} game;

static void count(tally *t) {
    t->presses += rkn_pressed("jump");
    t->releases += rkn_released("jump");
    t->held += rkn_held("jump");
    t->ticks++;
}

static void ui(game *g, float dt) { count(&g->in_ui); }

static void tick(game *g, float dt) {
    count(&g->in_tick);
    for (uint32_t player = 0; player < 2; player++)
        g->player_presses[player] += rkn_player_pressed(player, "jump");
    g->wheel_presses += rkn_control_pressed(RKN_MOUSE_WHEEL_UP);
    g->wheel += rkn_mouse_wheel().y;
    g->motion += rkn_mouse_motion().x;
    strncat(g->typed, rkn_input_text(), sizeof g->typed - strlen(g->typed) - 1);
}

RKN_GAME(game, .ui = ui, .tick = tick);

#define G ((game *)rkn_loop_game_state())

static void assert_taps(int taps) {
    assert_int_equal(G->in_ui.presses, taps);
    assert_int_equal(G->in_ui.releases, taps);
    assert_int_equal(G->in_tick.presses, taps);
    assert_int_equal(G->in_tick.releases, taps);
    assert_false(rkn_held("jump"));
}

static void a_press_is_seen_at_once_and_held_until_its_release(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_SPACE);
    engine_frames(1);
    assert_int_equal(G->in_tick.presses, 1);
    engine_frames(4);
    release(RKN_KEY_SPACE);
    engine_frames(1);
    assert_int_equal(G->in_tick.held, 5);
    assert_taps(1);
}

static void each_tap_is_seen_once_whether_frames_run_0_1_or_3_ticks(void **unused) {
    engine_start(NULL);
    const float scales[] = {0.25F, 1, 3};
    int taps = 0;
    for (size_t i = 0; i < RKN_COUNT(scales); i++) {
        rkn_time_set_scale(scales[i]);
        for (int in_one_frame = 1; in_one_frame <= 3; in_one_frame++) {
            for (int j = 0; j < in_one_frame; j++, taps++) tap(RKN_KEY_SPACE);
            engine_frames(33);
            assert_taps(taps);
        }
    }
    assert_true(G->in_tick.held >= taps);
}

static void taps_of_two_controls_of_one_action_are_not_merged(void **unused) {
    engine_start("input.jump=key:space, key:z, pad:south");
    engine_frames(1);
    tap(RKN_KEY_SPACE);
    tap(RKN_KEY_Z);
    tap(RKN_PAD_SOUTH);
    engine_frames(8);
    assert_taps(3);
}

static void random_tapping_at_random_speeds_loses_no_press(void **unused) {
    engine_start(NULL);
    uint64_t seed = 7;
    int taps = 0;
    for (int frame = 0; frame < 2000; frame++) {
        if (frame % 50 == 0) rkn_time_set_scale(0.5F + (float)(test_random(&seed) % 6) / 2);
        for (; test_random(&seed) % 6 == 0; taps++)
            tap(test_random(&seed) % 2 ? RKN_KEY_SPACE : RKN_PAD_SOUTH);
        rkn_device_inject_control(RKN_KEY_A + test_random(&seed) % 26, (float)(test_random(&seed) % 2));
        engine_frames(1);
    }
    engine_frames(200);
    assert_true(taps > 300);
    assert_taps(taps);
}

static void changing_direction_takes_no_extra_tick(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_D);
    engine_frames(2);
    release(RKN_KEY_D);
    press(RKN_KEY_A);
    press(RKN_KEY_SPACE);
    engine_frames(1);
    assert_true(rkn_stick("move").x == -1 && rkn_pressed("jump"));
}

static void tick_is_spared_presses_made_in_a_pause_but_hears_of_releases(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_SPACE);
    engine_frames(1);
    rkn_time_set_paused(true);
    release(RKN_KEY_SPACE);
    tap(RKN_KEY_SPACE);
    turn_wheel(3);
    engine_frames(10);
    rkn_time_set_paused(false);
    engine_frames(5);
    assert_int_equal(G->in_ui.presses, 2);
    assert_int_equal(G->in_tick.presses, 1);
    assert_int_equal(G->in_tick.releases, 1);
    assert_true(G->wheel == 0);

    rkn_time_set_paused(true);
    press(RKN_KEY_SPACE);
    engine_frames(2);
    rkn_time_set_paused(false);
    engine_frames(2);
    assert_int_equal(G->in_tick.presses, 1);
    assert_int_equal(G->in_tick.held, 3);
}

static void losing_the_focus_releases_the_keys(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_SPACE);
    engine_frames(2);
    rkn_device_inject(.type = RKN_INPUT_BLUR);
    rkn_device_inject(.type = RKN_INPUT_FOCUS);
    engine_frames(1);
    assert_taps(1);
}

static void keys_make_a_unit_stick_but_a_full_axis(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_D);
    press(RKN_KEY_RIGHT);
    press(RKN_KEY_W);
    engine_frames(1);
    assert_near(rkn_stick("move").x, sqrtf(0.5F));
    assert_near(rkn_stick("move").y, -sqrtf(0.5F));
    assert_true(rkn_axis("move") == 1);
    press(RKN_KEY_LEFT);
    engine_frames(1);
    assert_true(rkn_stick("move").x == 0 && rkn_stick("move").y == -1);
}

static vec2s stick_at(const char *action, float x, float y) {
    hold_pad(0, x, y, 0);
    engine_frames(1);
    return rkn_stick(action);
}

static void a_resting_stick_is_zero_and_a_full_diagonal_is_one_long(void **unused) {
    engine_start(NULL);
    vec2s v = stick_at("move", -0.03F, -0.008F);
    assert_true(v.x == 0 && v.y == 0);
    v = stick_at("move", 1, -1);
    assert_float_equal(hypotf(v.x, v.y), 1, 1e-6F);
    assert_true(v.x == -v.y);
    v = stick_at("move", 0.9F, 0.1F); // The dead zone is round: it does not snap to an axis.
    assert_near(v.y / v.x, 0.1F / 0.9F);
}

static void dead_zone_saturation_and_curve_shape_the_response(void **unused) {
    engine_start("input.aim=pad:left_stick, dead_zone:0.2, saturation:0.8, curve:2",
                 "input.look=pad:left_x, dead_zone:0, saturation:1, curve:1.5");
    assert_true(stick_at("aim", 0.19F, 0).x == 0);
    assert_near(stick_at("aim", 0.5F, 0).x, 0.25F);
    assert_near(rkn_axis("look"), 0.375F);
    assert_true(stick_at("aim", -0.81F, 0).x == -1);
}

static void a_trigger_reads_0_0_1_0_when_absent_at_rest_pulled_and_unplugged(void **unused) {
    engine_start("input.gas=pad:right_trigger");
    const rkn_device_pad *states[] = {NULL, &(rkn_device_pad){.name = "Not reported yet"},
                                      &(rkn_device_pad){.axes = {[4] = -1, -1}},
                                      &(rkn_device_pad){.axes = {[4] = -1, 1}}, NULL};
    for (size_t i = 0; i < RKN_COUNT(states); i++) {
        rkn_device_inject_pad(0, states[i]);
        engine_frames(1);
        assert_true(rkn_axis("gas") == (i == 3));
        assert_true(rkn_pad_value(0, RKN_PAD_RIGHT_TRIGGER) == (i == 3));
        assert_int_equal(rkn_released("gas"), i == 4);
    }
}

static void a_trembling_trigger_is_pressed_once(void **unused) {
    engine_start("input.jump=pad:left_trigger");
    for (int i = 0; i < 10; i++) {
        rkn_device_inject_control(RKN_PAD_LEFT_TRIGGER, i % 2 ? 0.47F : 0.53F);
        engine_frames(1);
    }
    assert_int_equal(G->in_tick.presses, 1);
}

static void each_player_hears_only_their_own_devices(void **unused) {
    engine_start(NULL);
    hold_pad(0, 0, 0, 0);
    hold_pad(1, 1, 0, 1);
    engine_frames(2);
    assert_string_equal(rkn_pad_name(1), "Test pad");
    assert_true(rkn_pad_held(1, RKN_PAD_SOUTH) && !rkn_pad_held(0, RKN_PAD_SOUTH) && !rkn_pad_connected(2));
    assert_true(rkn_player_stick(1, "move").x == 1 && rkn_player_axis(0, "move") == 0);
    assert_memory_equal(G->player_presses, ((int[]){0, 1}), sizeof G->player_presses);

    rkn_player_set_devices(0, RKN_PAD(0));
    rkn_player_set_devices(1, RKN_KEYBOARD);
    tap(RKN_KEY_SPACE);
    engine_frames(2);
    assert_memory_equal(G->player_presses, ((int[]){0, 2}), sizeof G->player_presses);
    assert_int_equal(rkn_player_devices(99), 0);
    assert_logged("there is no player 99");
}

static void a_player_whose_pad_goes_borrows_a_spare_one_or_the_keyboard(void **unused) {
    engine_start(NULL);
    for (uint32_t pad = 0; pad < 3; pad++) hold_pad(pad, 0, 0, 1);
    rkn_player_set_devices(0, RKN_PAD(0));
    rkn_player_set_devices(1, RKN_PAD(1));
    engine_frames(1);
    rkn_device_inject_pad(0, NULL);
    rkn_device_inject_pad(1, NULL);
    engine_frames(1);
    assert_true(rkn_player_released(1, "jump"));
    assert_int_equal(rkn_player_devices(0) & rkn_input_devices(), RKN_PAD(2));
    assert_int_equal(rkn_player_devices(1) & rkn_input_devices(), RKN_KEYBOARD | RKN_MOUSE);
    press(RKN_KEY_SPACE);
    engine_frames(1);
    assert_true(rkn_player_pressed(1, "jump"));
    hold_pad(1, 0, 0, 0);
    engine_frames(1);
    assert_int_equal(rkn_player_devices(1), RKN_PAD(1));
}

static void wheel_motion_and_text_are_counted_once_at_any_time_scale(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    rkn_time_set_scale(3);
    const uint32_t text[] = {'a', 0xe7, 0x4e1c, 0x1f525};
    for (size_t i = 0; i < RKN_COUNT(text); i++) type_character(text[i]);
    turn_wheel(1.5F);
    point_at(10, 0);
    engine_frames(1);
    rkn_time_set_scale(0.25F);
    turn_wheel(0.5F);
    point_at(25, 0);
    engine_frames(20);
    assert_string_equal(G->typed, "aç东🔥");
    assert_true(G->wheel == 2 && G->motion == 25);
    assert_int_equal(G->wheel_presses, 2);
}

static void check_click_events(void) {
    const uint32_t types[] = {RKN_INPUT_PRESS, RKN_INPUT_POINTER, RKN_INPUT_PRESS, RKN_INPUT_RELEASE,
                              RKN_INPUT_POINTER};
    rkn_input_event event;
    size_t seen = 0;
    for (size_t at = 0; rkn_input_next(&at, &event); seen++) {
        assert_in_range(seen, 0, 4);
        assert_int_equal(event.type, types[seen]);
        assert_int_equal(event.modifiers, RKN_WITH_SHIFT);
        assert_true(event.time == rkn_time_real());
        if (event.control == RKN_MOUSE_LEFT) assert_true(event.pos.x == 30 && event.pos.y == 40);
    }
    assert_int_equal(seen, 5);
}

static void events_come_in_order_with_their_place_and_modifiers(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    press(RKN_KEY_RIGHT_SHIFT);
    point_at(30, 40);
    tap(RKN_MOUSE_LEFT);
    point_at(99, 99);
    engine_frame_with(RKN_PHASE_UI, check_click_events);
}

static void widen_the_screen(void) { rkn_screen_set_resolution(200, 90, RKN_SCALING_LETTERBOX); }

static void the_pointer_is_in_screen_units_under_letterboxing_and_content_scale(void **unused) {
    engine_start("window.size=400x180", "window.scale=2", "draw.resolution=160x90");
    engine_frames(1);
    point_at(80 + 4 * 30, 4 * 20); // 800x360 pixels: 4 to a unit, with bars of 80.
    engine_frames(1);
    assert_true(rkn_mouse_pos().x == 30 && rkn_mouse_pos().y == 20);
    engine_frame_with(RKN_PHASE_UI, widen_the_screen);
    float motion = G->motion;
    engine_frames(2);
    assert_true(rkn_mouse_pos().x == 50 && G->motion == motion);
}

static void take_space(void) { assert_int_equal(rkn_device_take_press(RKN_KEY_SPACE), 1); }

static void a_press_that_a_tool_takes_never_reaches_the_game(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_SPACE);
    engine_frame_with(RKN_PHASE_FRAME_BEGIN, take_space);
    engine_frames(3);
    assert_true(rkn_device_value(RKN_KEY_SPACE, 0) == 1);
    release(RKN_KEY_SPACE);
    engine_frames(2);
    assert_taps(0);

    rkn_loop_hold("test", true);
    tap(RKN_KEY_SPACE);
    engine_frame_with(RKN_PHASE_FRAME_BEGIN, take_space);
    tap(RKN_KEY_SPACE);
    engine_frames(2);
    rkn_loop_hold("test", false);
    engine_frames(3);
    assert_taps(0);
}

static void a_flood_of_taps_is_bounded_and_leaves_nothing_held(void **unused) {
    engine_start(NULL);
    for (int i = 0; i < 2000; i++) tap(RKN_KEY_SPACE);
    engine_frames(600);
    assert_taps(256);
}

static void steady_input_allocates_nothing(void **unused) {
    engine_start(NULL);
    for (int frame = 0; frame < 20; frame++) {
        tap(RKN_KEY_SPACE);
        hold_pad(0, (float)frame / 20, 0, 0);
        point_at((float)frame, 0);
        engine_frames(1);
        rkn_memory_stats stats;
        assert_true(rkn_memory_read_stats(rkn_memory_tag("input"), &stats));
        if (frame > 3) assert_int_equal(stats.frame_count, 0);
    }
}

TESTS(cmocka_unit_test(a_press_is_seen_at_once_and_held_until_its_release),
      cmocka_unit_test(each_tap_is_seen_once_whether_frames_run_0_1_or_3_ticks),
      cmocka_unit_test(taps_of_two_controls_of_one_action_are_not_merged),
      cmocka_unit_test(random_tapping_at_random_speeds_loses_no_press),
      cmocka_unit_test(changing_direction_takes_no_extra_tick),
      cmocka_unit_test(tick_is_spared_presses_made_in_a_pause_but_hears_of_releases),
      cmocka_unit_test(losing_the_focus_releases_the_keys),
      cmocka_unit_test(keys_make_a_unit_stick_but_a_full_axis),
      cmocka_unit_test(a_resting_stick_is_zero_and_a_full_diagonal_is_one_long),
      cmocka_unit_test(dead_zone_saturation_and_curve_shape_the_response),
      cmocka_unit_test(a_trigger_reads_0_0_1_0_when_absent_at_rest_pulled_and_unplugged),
      cmocka_unit_test(a_trembling_trigger_is_pressed_once),
      cmocka_unit_test(each_player_hears_only_their_own_devices),
      cmocka_unit_test(a_player_whose_pad_goes_borrows_a_spare_one_or_the_keyboard),
      cmocka_unit_test(wheel_motion_and_text_are_counted_once_at_any_time_scale),
      cmocka_unit_test(events_come_in_order_with_their_place_and_modifiers),
      cmocka_unit_test(the_pointer_is_in_screen_units_under_letterboxing_and_content_scale),
      cmocka_unit_test(a_press_that_a_tool_takes_never_reaches_the_game),
      cmocka_unit_test(a_flood_of_taps_is_bounded_and_leaves_nothing_held),
      cmocka_unit_test(steady_input_allocates_nothing))
