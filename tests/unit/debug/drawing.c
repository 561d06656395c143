// Debug drawing and zones, as a game uses them.
#include "../draw/picture.h"

#include <rekindle/jobs.h>
#include <rekindle/timeline.h>

#include <string.h>

typedef struct {
    int ticks;
} game;

// A square that moves ten pixels in each tick.
static void tick(game *g, float dt) {
    rkn_debug_rect(.rect = {10.0F * (float)++g->ticks, 0, 8, 8}, .color = RED, .filled = true);
}

RKN_GAME(game, .tick = tick);

static void start(const char *setting) {
    engine_start("modules.debug=debug", "modules.timeline=timeline", "modules.render=soft",
                 "window.size=128x64", setting);
}

static void look(void) {
    engine_frames(1);
    take_shot_of((rkn_texture){0});
}

static void what_a_tick_draws_lasts_until_the_next(void **unused) {
    start(NULL);
    engine_frames(1);
    look();
    assert_pixel(24, 4, RED);
    assert_pixel(14, 4, RKN_BLACK);
    rkn_timeline_pause(true);
    engine_frames(3);
    look();
    assert_pixel(24, 4, RED);
}

static void going_back_shows_what_was_drawn_then(void **unused) {
    start(NULL);
    engine_frames(8);
    rkn_timeline_seek(3);
    look();
    assert_pixel(34, 4, RED);
    assert_pixel(84, 4, RKN_BLACK);
}

static void draw_lasting_circle(void) {
    rkn_debug_circle(.pos = rkn_vec2(64, 40), .radius = 9, .color = GREEN, .filled = true, .seconds = 0.5F);
}

static void seconds_keep_a_shape(void **unused) {
    start(NULL);
    engine_frame_with(RKN_PHASE_TICK, draw_lasting_circle);
    engine_frames(29);
    look();
    assert_pixel(64, 40, GREEN);
    look();
    assert_pixel(64, 40, RKN_BLACK);
}

static void zoom_in(void) {
    rkn_camera_main()->zoom = 2;
    rkn_camera_jump(rkn_camera_main(), rkn_vec2(1000, 1000));
}

static void draw_in_both_spaces(void) {
    rkn_debug_rect(.rect = {1000, 1000, 4, 4}, .color = GREEN, .filled = true);
    rkn_debug_rect(.rect = {0, 50, 4, 4}, .color = BLUE, .filled = true, .on_screen = true);
}

static void shapes_follow_the_camera_unless_on_screen(void **unused) {
    start(NULL);
    engine_frame_with(RKN_PHASE_TICK, zoom_in);
    shoot(draw_in_both_spaces);
    assert_pixel(70, 38, GREEN);
    assert_pixel(2, 52, BLUE);
    look();
    assert_int_equal(count_pixels(RKN_BLACK), 128 * 64);
}

static void draw_a_flood(void) {
    rkn_debug_label(rkn_vec2(20, 20), "%0500d", 1);
    rkn_debug_print("%s", "");
    rkn_debug_line(.from = rkn_vec2(__builtin_nanf(""), 0), .to = rkn_vec2(1e30F, 5), .seconds = -1);
    for (int i = 0; i < 20000; i++) rkn_debug_line(.from = rkn_vec2(-9, -9), .to = rkn_vec2(-5, -5));
    draw_lasting_circle();
}

static void past_the_limit_the_newest_stay(void **unused) {
    start(NULL);
    shoot(draw_a_flood);
    assert_pixel(64, 40, GREEN);
}

static void work(size_t index, uint32_t lane, void *user) {
    rkn_zone("piece");
    rkn_debug_circle(.pos = rkn_vec2(4, 30));
}

static void work_in_parallel(void) { rkn_parallel_for(500, work, NULL); }

static void zones_of_every_thread_reach_the_trace(void **unused) {
    start(NULL);
    engine_frame_with(RKN_PHASE_TICK, work_in_parallel);
    assert_true(rkn_debug_write_trace(engine_path("trace.json")));
    rkn_buffer trace = {0};
    assert_true(rkn_os_read_all(engine_path("trace.json"), 1 << 24, &trace));
    int pieces = 0;
    for (const char *at = trace.data; (at = strstr(at, "\"piece\"")); at++) pieces++;
    assert_int_equal(pieces, 500);
    rkn_buffer_free(&trace);
    assert_false(rkn_debug_write_trace(engine_path("no/such/folder.json")));
    assert_non_null(strstr(rkn_error(), "folder.json"));
}

static void without_the_module_it_all_does_nothing(void **unused) {
    start("modules.debug=none");
    engine_frame_with(RKN_PHASE_TICK, work_in_parallel);
    shoot(draw_a_flood);
    assert_int_equal(count_pixels(RKN_BLACK), 128 * 64);
}

TESTS(cmocka_unit_test(what_a_tick_draws_lasts_until_the_next),
      cmocka_unit_test(going_back_shows_what_was_drawn_then), cmocka_unit_test(seconds_keep_a_shape),
      cmocka_unit_test(shapes_follow_the_camera_unless_on_screen),
      cmocka_unit_test(past_the_limit_the_newest_stay),
      cmocka_unit_test(zones_of_every_thread_reach_the_trace),
      cmocka_unit_test(without_the_module_it_all_does_nothing))
