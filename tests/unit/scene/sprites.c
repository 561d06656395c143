#include "../draw/picture.h"

#include <rekindle/loader.h>

#include <string.h>

static void nothing(void) {}

static void start(void) { engine_start("modules.render=soft", "window.size=64x64"); }

static void sprites_are_drawn_by_layer_and_then_by_index(void **unused) {
    start();
    rkn_texture pair = texture_of_letters("rg");
    rkn_add(rkn_spawn(rkn_vec2(1, 1)), rkn_sprite, .texture = pair, .layer = 1, .source = {0, 0, 1, 1});
    rkn_add(rkn_spawn(rkn_vec2(1, 1)), rkn_sprite, .source = {0, 0, 4, 1}, .tint = BLUE);
    rkn_add(rkn_spawn(rkn_vec2(3, 1)), rkn_sprite, .texture = pair, .flip_x = true);
    rkn_add(rkn_spawn(rkn_vec2(5, 1)), rkn_sprite, .texture = pair, .hidden = true);
    shoot(nothing);
    assert_letters(0, 1, ".rbgr..");
}

static void only_what_can_be_seen_is_sent(void **unused) {
    start();
    rkn_texture bar = texture_of_letters("wwww");
    for (int i = 0; i < 1000; i++)
        rkn_add(rkn_spawn(rkn_vec2((float)(100 + i), 0)), rkn_sprite, .texture = bar);
    // These two stand outside and reach in.
    rkn_entity turned = rkn_spawn(rkn_vec2(10, -20)), mirrored = rkn_spawn(rkn_vec2(90, 40));
    rkn_add(turned, rkn_sprite, .texture = bar);
    rkn_add(turned, rkn_transform, .pos = {{10, -20}}, .scale_x = 10, .rotation = 1.5707964F);
    rkn_add(mirrored, rkn_sprite, .texture = bar);
    rkn_get(mirrored, rkn_transform)->scale_x = -10;
    shoot(nothing);
    assert_int_equal(frame_stats().quads, 2);
    assert_pixel(9, 10, RKN_WHITE);
    assert_pixel(55, 40, RKN_WHITE);
}

static void draw_shifted(void) {
    rkn_draw_push_transform(.pos = {{10, 0}});
    rkn_scene_draw();
    rkn_draw_pop();
}

static void drawing_by_hand_replaces_the_automatic_drawing(void **unused) {
    start();
    rkn_add(rkn_spawn(rkn_vec2(0, 0)), rkn_sprite, .source = {0, 0, 1, 1});
    shoot(draw_shifted);
    assert_letters(0, 0, "..........w");
    shoot(nothing);
    assert_letters(0, 0, "w..........");
}

static rkn_entity runner;
static void run_right(void) { rkn_get(runner, rkn_transform)->pos.x += 40; }
static void jump_home(void) { rkn_teleport(runner, rkn_vec2(4, 0)); }

// Tests draw with a fraction of 1, so the scene's own copy of the clock's table is given another.
static float one_quarter(void) { return 0.25F; }

static void draw_a_quarter_into_the_tick(void) {
    const rkn_module *module = rkn_loader_provider("scene")->module;
    for (const rkn_link *import = module->imports; import < module->imports_end; import++)
        if (strcmp(import->id, "rkn.time/1") == 0)
            ((rkn_time_api *)(uintptr_t)import->table)->fraction = one_quarter;
}

static void sprites_show_between_ticks_but_teleports_do_not_smear(void **unused) {
    start();
    draw_a_quarter_into_the_tick();
    runner = rkn_spawn(rkn_vec2(8, 0));
    rkn_add(runner, rkn_sprite, .source = {0, 0, 1, 1});
    assert_true(rkn_drawn_pos(runner).x == 8);

    engine_frame_with(RKN_PHASE_TICK, run_right);
    take_shot_of((rkn_texture){0});
    assert_letters(17, 0, ".w.");
    assert_true(rkn_drawn_pos(runner).x == 18);

    engine_frame_with(RKN_PHASE_TICK, jump_home);
    take_shot_of((rkn_texture){0});
    assert_letters(3, 0, ".w.");
}

static void picking_finds_the_top_sprite_or_the_nearest_entity(void **unused) {
    start();
    rkn_entity top = rkn_spawn(rkn_vec2(10, 10)), under = rkn_spawn(rkn_vec2(0, 0)),
               bare = rkn_spawn(rkn_vec2(50, 50));
    rkn_add(top, rkn_sprite, .source = {0, 0, 4, 4}, .centered = true, .layer = 1);
    rkn_add(under, rkn_sprite, .source = {0, 0, 30, 30});
    assert_true(rkn_entity_equal(rkn_scene_pick(rkn_vec2(8.5F, 8.5F)), top));
    assert_true(rkn_entity_equal(rkn_scene_pick(rkn_vec2(13, 13)), under));
    assert_true(rkn_entity_equal(rkn_scene_pick(rkn_vec2(53, 54)), bare));
    assert_int_equal(rkn_scene_pick(rkn_vec2(90, 0)).generation, 0);
}

TESTS(cmocka_unit_test(sprites_are_drawn_by_layer_and_then_by_index),
      cmocka_unit_test(only_what_can_be_seen_is_sent),
      cmocka_unit_test(drawing_by_hand_replaces_the_automatic_drawing),
      cmocka_unit_test(sprites_show_between_ticks_but_teleports_do_not_smear),
      cmocka_unit_test(picking_finds_the_top_sprite_or_the_nearest_entity))
