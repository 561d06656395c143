#include "../draw/picture.h"

#include <rekindle/serial.h>

static void nothing(void) {}

static void start(void) { engine_start("modules.render=soft", "window.size=64x64"); }

static void shoot_after(unsigned ticks) {
    engine_frames(ticks - 1);
    shoot(nothing);
}

static void a_burst_lives_for_its_lifetime(void **unused) {
    engine_start(NULL);
    assert_true(rkn_particles_burst(.count = 100, .life = 0.5F));
    assert_true(rkn_particles_burst(.count = 1000, .life = 2, .life_spread = 1));
    engine_frames(29);
    assert_int_equal(rkn_particles_count(), 1100);
    engine_frames(1);
    assert_int_equal(rkn_particles_count(), 1000);
    engine_frames(90);
    assert_in_range(rkn_particles_count(), 440, 560);
    engine_frames(60);
    assert_int_equal(rkn_particles_count(), 0);
}

static void an_emitter_keeps_its_rate_and_its_particles_outlive_it(void **unused) {
    engine_start(NULL);
    rkn_entity torch = rkn_spawn(rkn_vec2(0, 0));
    rkn_emitter *emitter = rkn_add(torch, rkn_emitter, .rate = 7.5F, .count = 100, .life = 10);
    engine_frames(241);
    assert_int_equal(rkn_particles_count(), 130);
    assert_int_equal(emitter->count, 0);
    rkn_entity_destroy(torch);
    engine_frames(60);
    assert_int_equal(rkn_particles_count(), 130);
    rkn_particles_clear();
    assert_int_equal(rkn_particles_count(), 0);
}

static void speed_gravity_and_drag_move_them(void **unused) {
    start();
    rkn_emitter dot = {RKN_EMITTER_DEFAULTS};
    dot.count = 1, dot.life = 9, dot.direction_spread = 0, dot.end_color = dot.color = RED,
    dot.pos = rkn_vec2(10, 10);
    rkn_particles_burst_with(&dot);
    dot.end_color = dot.color = GREEN, dot.drag = 1;
    rkn_particles_burst_with(&dot);
    dot.end_color = dot.color = BLUE, dot.drag = 0, dot.direction = 1.5707964F, dot.speed = 10,
    dot.gravity.y = 60;
    rkn_particles_burst_with(&dot);
    shoot_after(60);
    assert_pixel(50, 10, RED);
    assert_pixel(35, 10, GREEN); // 40 (1 - 1/e) further.
    assert_pixel(10, 50, BLUE);
}

static void colour_and_size_change_over_life(void **unused) {
    start();
    rkn_particles_burst(.count = 1, .pos = {{20, 20}}, .speed = 0, .size = 4, .end_scale = 5, .color = RED,
                        .end_color = BLUE);
    rkn_particles_burst(.count = 1, .pos = {{50, 20}}, .speed = 0, .color = GREEN);
    rkn_particles_burst(.count = 1, .pos = {{50, 50}}, .speed = 0, .end_color = RKN_WHITE, .fade_in = 0.5F);
    shoot_after(15);
    assert_int_equal(count_pixels(0xbf0040ff), 64);
    assert_pixel(50, 20, 0x00bf00ff);
    assert_pixel(50, 50, 0x808080ff);
}

static void they_fill_their_area_and_go_every_way(void **unused) {
    start();
    rkn_particles_burst(.count = 3000, .pos = {{32, 32}}, .area = {{19.5F, 9.5F}}, .speed = 0, .size = 1,
                        .color = RED, .end_color = RED);
    rkn_particles_burst(.count = 3000, .pos = {{32, 32}}, .speed = 50, .end_color = RKN_WHITE);
    shoot_after(30);
    assert_int_equal(count_pixels(RED), 200);
    static const int ring[][2] = {{57, 32}, {7, 32}, {32, 57}, {32, 7}, {47, 52}, {12, 17}};
    for (size_t i = 0; i < RKN_COUNT(ring); i++) assert_pixel(ring[i][0], ring[i][1], RKN_WHITE);
    assert_pixel(32, 50, RKN_BLACK);
}

static rkn_entity comet;
static void fly(void) { rkn_get(comet, rkn_transform)->pos.x += 40; }

static void a_fast_emitter_leaves_an_even_trail(void **unused) {
    start();
    comet = rkn_spawn(rkn_vec2(0, 8));
    rkn_add(comet, rkn_emitter, .rate = 1201, .speed = 0, .pos = {{1, 0}});
    engine_frame_with(RKN_PHASE_TICK, fly);
    take_shot_of((rkn_texture){0});
    assert_int_equal(count_pixels(RKN_WHITE), 80);
}

static void many_effects_of_one_texture_are_one_draw_call(void **unused) {
    engine_start("modules.render=gl", "window.size=64x64");
    rkn_texture spark = texture_of_letters("ww ww");
    for (uint32_t i = 0; i < 100; i++)
        rkn_particles_burst(.count = 50, .pos = {{32, 32}}, .texture = spark, .color = i << 8 | 255,
                            .spin = (float)(i % 2));
    engine_frames(2);
    assert_int_equal(frame_stats().quads, 5000);
    assert_int_equal(frame_stats().draw_calls, 1);
}

static void they_pause_save_and_leave_the_games_numbers_alone(void **unused) {
    engine_start(NULL);
    uint64_t dice = rkn_random_rng()->state, hashes[2];
    rkn_add(rkn_spawn(rkn_vec2(0, 0)), rkn_emitter, .rate = 300, .life_spread = 0.9F);
    engine_frames(50);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    for (int run = 0; run < 2; run++) {
        engine_frames(50);
        assert_true(rkn_hash_world(&hashes[run]) && rkn_decode_world(rkn_buffer_bytes(&saved)));
    }
    rkn_buffer_free(&saved);
    assert_true(hashes[0] == hashes[1] && rkn_random_rng()->state == dice);
    size_t count = rkn_particles_count();
    rkn_time_set_paused(true);
    engine_frames(200);
    assert_int_equal(rkn_particles_count(), count);
}

static void draw_shifted(void) {
    rkn_particles_clear();
    rkn_draw_push_transform(.pos = {{10, 0}});
    rkn_particles_draw();
    rkn_draw_pop();
}

static void drawing_by_hand_replaces_the_automatic_drawing_and_cannot_clear_them(void **unused) {
    start();
    rkn_particles_burst(.count = 1, .pos = {{1, 1}}, .speed = 0, .end_color = RKN_WHITE);
    shoot(draw_shifted);
    assert_logged("rkn_particles_clear() cannot be called from draw");
    assert_letters(0, 0, "..........ww");
    shoot(nothing);
    assert_letters(0, 0, "ww..........");
}

static void burst_in_draw(void) { assert_false(rkn_particles_burst(.count = 1)); }

static void a_burst_is_refused_in_draw_and_cut_short_without_room(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_DRAW, burst_in_draw);
    assert_logged("cannot be called from draw");
    rkn_memory_stats world;
    assert_true(rkn_memory_read_stats(rkn_memory_tag("world"), &world));
    rkn_memory_set_budget(rkn_memory_tag("world"), world.live_bytes + 500000);
    assert_false(rkn_particles_burst(.count = UINT32_MAX));
    assert_logged("no room for more particles");
    assert_in_range(rkn_particles_count(), 1, 20000);
}

TESTS(cmocka_unit_test(a_burst_lives_for_its_lifetime),
      cmocka_unit_test(an_emitter_keeps_its_rate_and_its_particles_outlive_it),
      cmocka_unit_test(speed_gravity_and_drag_move_them), cmocka_unit_test(colour_and_size_change_over_life),
      cmocka_unit_test(they_fill_their_area_and_go_every_way),
      cmocka_unit_test(a_fast_emitter_leaves_an_even_trail),
      cmocka_unit_test(many_effects_of_one_texture_are_one_draw_call),
      cmocka_unit_test(they_pause_save_and_leave_the_games_numbers_alone),
      cmocka_unit_test(drawing_by_hand_replaces_the_automatic_drawing_and_cannot_clear_them),
      cmocka_unit_test(a_burst_is_refused_in_draw_and_cut_short_without_room))
