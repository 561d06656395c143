// Cameras and the virtual resolution.
#include "picture.h"

#include <math.h>
#include <rekindle/journal.h>
#include <rekindle/serial.h>
#include <rekindle/world.h>

static void assert_at(vec2s point, float x, float y) {
    assert_float_equal(point.x, x, 0.01);
    assert_float_equal(point.y, y, 0.01);
}

static void start(void) { engine_start("modules.render=soft", "window.size=100x60"); }
static void tick_with(void (*run)(void)) { engine_frame_with(RKN_PHASE_TICK, run); }
static void draw_marker(void) { rkn_draw_rect(.rect = {209, 99, 2, 2}, .color = RED); }

static void look_only(void) {
    assert_at(rkn_camera_to_world(rkn_camera_main(), rkn_vec2(7, 9)), 7, 9);
    rkn_camera_shake(NULL, 5, 1);
    rkn_screen_set_resolution(10, 10, RKN_SCALING_WHOLE);
    rkn_draw_sprite(.texture = texture_of_letters("r"));
}

static void drawing_leaves_the_world_blank(void **unused) {
    (void)unused;
    start();
    shoot(look_only);
    assert_letters(0, 0, "r.");
    assert_int_equal(rkn_world_find("cameras")->count + rkn_world_find("resolution")->count, 0);
    assert_logged("cameras are part of the world");
    assert_logged("resolution is part of the world");
}

static void zoom_and_turn(void) {
    rkn_camera *camera = rkn_camera_main();
    assert_at(camera->pos, 50, 30);
    camera->pos = rkn_vec2(200, 100);
    camera->zoom = 2;
    camera->rotation = 1.57079633F;
    assert_at(rkn_camera_to_screen(camera, rkn_vec2(210, 100)), 50, 10);
    assert_at(rkn_camera_to_world(NULL, rkn_vec2(50, 10)), 210, 100);
    rkn_rect visible = rkn_camera_visible(camera);
    assert_at(rkn_vec2(visible.x, visible.w), 185, 30);
}

static void conversions_agree_with_the_picture(void **unused) {
    (void)unused;
    start();
    tick_with(zoom_and_turn);
    shoot(draw_marker);
    assert_letters(47, 7, ".. .r");
    assert_int_equal(count_pixels(RED), 16);
}

static vec2s target;
static void follow_target(void) { rkn_camera_follow(rkn_camera_main(), target); }

static vec2s pos_after_following(float x, float y, int ticks) {
    target = rkn_vec2(x, y);
    for (int i = 0; i < ticks; i++) tick_with(follow_target);
    return rkn_camera_main()->pos;
}

static void set_dead_zone(void) { rkn_camera_main()->dead_zone = rkn_vec2(20, 10); }
static void set_lag(void) { rkn_camera_main()->dead_zone = rkn_vec2(0, 0), rkn_camera_main()->lag = 0.5F; }
static void set_bounds(void) {
    rkn_camera_main()->lag = 0, rkn_camera_main()->bounds = rkn_rect_at(0, 0, 1000, 40);
}

static void following_obeys_dead_zone_lag_and_bounds(void **unused) {
    (void)unused;
    start();
    tick_with(set_dead_zone);
    assert_at(pos_after_following(58, 50, 1), 50, 45);
    tick_with(set_lag);
    assert_in_range(pos_after_following(150, 45, 30).x, 50 + 60, 50 + 66);
    tick_with(set_bounds);
    assert_at(pos_after_following(-500, 500, 1), 50, 20);
    assert_at(pos_after_following(5000, 0, 1), 950, 20);
}

static void shake_hard_then_softly(void) {
    rkn_camera_shake(NULL, 8, 0.5F);
    rkn_camera_shake(NULL, 1, 10);
}

static void a_shake_moves_the_picture_fades_and_leaves_the_position(void **unused) {
    (void)unused;
    start();
    tick_with(shake_hard_then_softly);
    float most = 0;
    for (int tick = 0; tick < 32; tick++, engine_frames(1)) {
        float offset = fabsf(rkn_camera_to_screen(NULL, rkn_vec2(0, 0)).x);
        assert_true(offset <= fmaxf(8 * (1 - (float)tick / 30), 0) + 0.01F);
        most = fmaxf(most, offset);
    }
    assert_true(most > 3);
    assert_at(rkn_camera_main()->pos, 50, 30);
}

static void split_screen(void) {
    rkn_camera *second = rkn_camera_at(1);
    second->viewport = rkn_rect_at(60, 0, 40, 20);
    second->snap = true;
    second->zoom = 1;
    rkn_camera_jump(second, rkn_vec2(210.3F, 100));
    assert_null(rkn_camera_at(RKN_MAX_CAMERAS));
}

static void draw_through_second(void) {
    rkn_draw_push_camera(rkn_camera_at(1));
    assert_at(rkn_draw_current_view().origin, -130, -90);
    rkn_draw_rect(.rect = {0, 0, 999, 999}, .color = BLUE);
    draw_marker();
}

static void a_second_camera_draws_inside_its_viewport(void **unused) {
    (void)unused;
    start();
    tick_with(split_screen);
    shoot(draw_through_second);
    assert_int_equal(count_pixels(BLUE), 40 * 20 - 4);
    assert_letters(78, 9, "brrb");
}

static void choose_resolution(void) {
    rkn_screen_set_resolution(16, 9, RKN_SCALING_WHOLE);
    assert_at(rkn_screen_size(), 16, 9);
}

static void drop_resolution(void) {
    rkn_screen_set_resolution(0, 0, RKN_SCALING_WHOLE);
    assert_at(rkn_screen_size(), 100, 60);
}

static void draw_everywhere(void) { rkn_draw_rect(.rect = {-999, -999, 9999, 9999}, .color = GREEN); }

static void whole_scaling_centres_the_largest_multiple(void **unused) {
    (void)unused;
    start();
    tick_with(choose_resolution);
    shoot(draw_everywhere);
    assert_int_equal(count_pixels(GREEN), 96 * 54);
    assert_letters(1, 2, ".. .g");
    tick_with(drop_resolution);
    shoot(draw_everywhere);
    assert_int_equal(count_pixels(GREEN), 100 * 60);
}

static vec2s size_in_step;
static void ask_size(void) { size_in_step = rkn_screen_size(); }

static void the_setting_is_journaled_only_when_it_changes(void **unused) {
    (void)unused;
    engine_start(NULL);
    assert_true(rkn_config_store("draw.resolution", "32x18"));
    tick_with(ask_size);
    tick_with(ask_size);
    assert_at(size_in_step, 32, 18);
    assert_int_equal(rkn_journal_current().size, 0);

    rkn_buffer before = {0}, journal = {0};
    assert_true(rkn_encode_world(&before, 0) && rkn_config_store("draw.resolution", "64x36"));
    tick_with(ask_size);
    assert_at(size_in_step, 64, 36);
    assert_true(rkn_buffer_append(&journal, rkn_journal_current().data, rkn_journal_current().size));

    // Run again, the step sees what it saw, whatever the setting is by then.
    assert_true(rkn_config_store("draw.resolution", "16x9"));
    engine_frames(1);
    assert_true(rkn_decode_world(rkn_buffer_bytes(&before)) &&
                rkn_journal_replace(rkn_buffer_bytes(&journal)));
    tick_with(ask_size);
    assert_at(size_in_step, 64, 36);
    assert_at(rkn_screen_size(), 16, 9);
    tick_with(ask_size);
    assert_at(size_in_step, 16, 9);
    rkn_buffer_free(&before);
    rkn_buffer_free(&journal);
}

static void slide(void) { rkn_camera_main()->pos.x += 60; }

static int frames_between_ticks;

static void check_interpolation(void) {
    float fraction = rkn_time_fraction();
    assert_float_equal(rkn_draw_current_view().center.x, rkn_camera_main()->pos.x - 60 * (1 - fraction),
                       0.01);
    frames_between_ticks += fraction < 0.99F;
}

static void slide_each_tick(int *unused, float dt) {
    (void)unused, (void)dt;
    if (frames_between_ticks > 0) slide();
}

static void between_ticks_the_camera_is_between_its_positions(void **unused) {
    (void)unused;
    start();
    frames_between_ticks = 1;
    engine_frames(2);
    rkn_loop_set_flat_out(false);
    while (frames_between_ticks < 4) engine_frame_with(RKN_PHASE_DRAW, check_interpolation);
}

RKN_GAME(int, .tick = slide_each_tick);

TESTS(cmocka_unit_test(drawing_leaves_the_world_blank), cmocka_unit_test(conversions_agree_with_the_picture),
      cmocka_unit_test(following_obeys_dead_zone_lag_and_bounds),
      cmocka_unit_test(a_shake_moves_the_picture_fades_and_leaves_the_position),
      cmocka_unit_test(a_second_camera_draws_inside_its_viewport),
      cmocka_unit_test(whole_scaling_centres_the_largest_multiple),
      cmocka_unit_test(the_setting_is_journaled_only_when_it_changes),
      cmocka_unit_test(between_ticks_the_camera_is_between_its_positions))
