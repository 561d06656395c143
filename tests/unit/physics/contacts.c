#include "level.h"

#include <rekindle/serial.h>

typedef struct {
    rkn_contact_enter enters[16];
    int enter_count, exit_count;
} game;

static void on_enter(game *g, const rkn_contact_enter *event) { g->enters[g->enter_count++ % 16] = *event; }
static void on_leave(game *g, const rkn_contact_exit *event) { g->exit_count++; }

static void init(game *g) {
    rkn_subscribe(rkn_contact_enter, on_enter);
    rkn_subscribe(rkn_contact_exit, on_leave);
}

RKN_GAME(game, .init = init);

static const game *heard(void) { return rkn_loop_game_state(); }

#define assert_heard(enters, exits) \
    (assert_int_equal(heard()->enter_count, enters), assert_int_equal(heard()->exit_count, exits))

static thing add_coin(float x, float y) {
    thing coin = add_box(x, y, 4, 4, RKN_BODY_STATIC);
    coin.body->trigger = true;
    coin.body->detects = 0;
    return coin;
}

static void a_trigger_is_entered_and_left_once(void **unused) {
    engine_start(NULL);
    rkn_physics_set_gravity(rkn_vec2(0, 0));
    thing coin = add_coin(10, -8), hero = add_hero(0, 0);
    add_coin(100, 0).body->detects = add_coin(100, 0).body->detects = 1; // Static, so never in contact.
    hero.body->velocity.x = 60;
    engine_frames(5);
    assert_heard(0, 0);
    engine_frames(10);
    assert_heard(1, 0);
    assert_entity(heard()->enters[0].self, hero.entity);
    assert_entity(heard()->enters[0].other, coin.entity);
    engine_frames(10);
    assert_heard(1, 1);
}

static void a_bullet_does_not_skip_a_trigger(void **unused) {
    engine_start(NULL);
    add_coin(500, -8);
    add_coin(500, 30);
    add_hero(0, 0).body->velocity.x = 60000;
    engine_frames(2);
    assert_heard(1, 1);
}

static void landing_tells_both_sides_once_with_normal_and_speed(void **unused) {
    engine_start(NULL);
    thing floor = add_box(-50, 1, 500, 10, RKN_BODY_STATIC), hero = add_hero(0, 0);
    hero.body->velocity = rkn_vec2(30, 85);
    engine_frames(60);
    assert_heard(2, 0);
    const rkn_contact_enter *enters = heard()->enters;
    assert_entity(enters[0].self, floor.entity);
    assert_true(enters[0].normal.y == 1 && enters[1].normal.y == -1 && enters[1].speed == 100);
    hero.body->velocity.y = -100;
    engine_frames(1);
    assert_heard(2, 2);
}

static void destroying_a_body_ends_its_contacts(void **unused) {
    engine_start(NULL);
    thing coin = add_coin(0, -4);
    add_hero(0, 0);
    engine_frames(1);
    rkn_entity_destroy(coin.entity);
    add_coin(0, -4); // The same index, but another entity.
    engine_frames(1);
    assert_heard(2, 1);
}

static void to_next_scene(void) { rkn_scene_switch(game, .name = "next"); }

static void a_new_scene_hears_nothing_of_the_old(void **unused) {
    engine_start(NULL);
    add_coin(0, -4);
    add_hero(0, 0);
    engine_frame_with(RKN_PHASE_TICK, to_next_scene);
    engine_frames(2);
    assert_heard(1, 0);
}

static void spikes_give_their_tag_and_stop_nothing(void **unused) {
    engine_start(NULL);
    level("..^..", "#####");
    thing hero = add_hero(8, 16);
    hero.body->velocity.x = 60;
    for (int tick = 0; tick < 60; tick++) {
        engine_frames(1);
        assert_int_equal(hero.body->tags, hero.pos->x > 27 && hero.pos->x < 53 ? SPIKES : 0);
    }
    hero.body->velocity.x = -3600;
    engine_frames(1);
    assert_true(hero.pos->x < 20 && hero.body->tags == SPIKES);
}

static void a_kinematic_bullet_hears_of_the_wall_that_it_crosses(void **unused) {
    engine_start(NULL);
    rkn_entity walls = level("..#..");
    add_box(0, 4, 2, 2, RKN_BODY_KINEMATIC).body->velocity.x = 6000;
    engine_frames(1);
    assert_heard(1, 0);
    assert_entity(heard()->enters[0].other, walls);
}

static void a_loaded_world_goes_on_exactly_as_the_saved_one_did(void **unused) {
    engine_start(NULL);
    level("#......#", "#`..==.#", "##`.../#", "########");
    for (int i = 0; i < 12; i++) {
        thing ball = add_hero((float)(22 + i * 7), (float)(-20 * i));
        ball.body->bounce = 0.7F;
        ball.body->velocity.x = (float)(i * 9 - 50);
    }
    engine_frames(40);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        engine_frames(100);
        assert_true(rkn_hash_world(&hashes[run]) && rkn_decode_world(rkn_buffer_bytes(&saved)));
    }
    assert_int_equal(hashes[0], hashes[1]);
    rkn_buffer_free(&saved);
}

static void a_steady_tick_allocates_nothing(void **unused) {
    engine_start(NULL);
    level("########");
    for (int i = 0; i < 8; i++) add_hero((float)(8 + i * 16), 0);
    engine_frames(5);
    rkn_memory_stats stats;
    assert_true(rkn_memory_read_stats(rkn_memory_tag("physics"), &stats));
    assert_true(stats.live_count > 0 && stats.frame_count == 0);
}

static void running_out_of_memory_skips_the_tick(void **unused) {
    engine_start(NULL);
    add_box(-50, 0, 100, 10, RKN_BODY_STATIC);
    thing hero = add_hero(0, -1);
    for (size_t budget = 1; !hero.body->on_ground; budget += 16) {
        rkn_memory_set_budget(rkn_memory_tag("physics"), budget);
        engine_frames(1);
        assert_true(hero.pos->y <= 0);
    }
    assert_logged("cut short");
}

TESTS(cmocka_unit_test(a_trigger_is_entered_and_left_once),
      cmocka_unit_test(a_bullet_does_not_skip_a_trigger),
      cmocka_unit_test(landing_tells_both_sides_once_with_normal_and_speed),
      cmocka_unit_test(destroying_a_body_ends_its_contacts),
      cmocka_unit_test(a_new_scene_hears_nothing_of_the_old),
      cmocka_unit_test(spikes_give_their_tag_and_stop_nothing),
      cmocka_unit_test(a_kinematic_bullet_hears_of_the_wall_that_it_crosses),
      cmocka_unit_test(a_loaded_world_goes_on_exactly_as_the_saved_one_did),
      cmocka_unit_test(a_steady_tick_allocates_nothing),
      cmocka_unit_test(running_out_of_memory_skips_the_tick))
