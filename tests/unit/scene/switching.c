#include "engine.h"

#include <rekindle/asset_loader.h>
#include <rekindle/world.h>

#include <string.h>

typedef struct {
    char story[64];
    rkn_blob shared, own;
    rkn_entity hero, crate;
} game;

RKN_GAME(game, .version = 1);

typedef struct {
    int unused;
} bell;

static game *state(void) { return rkn_loop_game_state(); }
static void tell(game *g, char letter) { g->story[strlen(g->story) % (sizeof g->story - 1)] = letter; }

static void on_timer(game *g) { tell(g, 't'); }
static void on_bell(game *g, const bell *event) { tell(g, 'b'); }

static void enter_town(game *g) {
    tell(g, 'T');
    g->shared = rkn_blob_load("shared.txt");
    g->own = rkn_blob_load("town.txt");
    g->crate = rkn_spawn(rkn_vec2(0, 0));
    g->hero = rkn_spawn(rkn_vec2(0, 0));
    rkn_add(g->hero, rkn_persistent);
    rkn_timer_start(0.5F, on_timer);
    rkn_subscribe(bell, on_bell);
}

static void leave_town(game *g) { tell(g, rkn_entity_alive(g->crate) ? 'x' : '?'); }

static void enter_cave(game *g) {
    tell(g, 'C');
    rkn_blob_load("shared.txt");
}

static void to_town(void) { rkn_scene_switch(game, .name = "town", .enter = enter_town, .exit = leave_town); }
static void to_cave(void) {
    rkn_scene_switch(game, .name = "cave", .enter = enter_cave, .preload = "blob cave.txt");
}
static void ring(void) { rkn_publish(bell, 0); }

static rkn_asset_state state_of(const char *path) { return rkn_asset_state_of(rkn_asset_find("blob", path)); }

static void start_in_town(void) {
    engine_write_text("assets/shared.txt", "shared");
    engine_write_text("assets/town.txt", "town");
    engine_write_text("assets/cave.txt", "cave");
    engine_start(NULL);
    assert_string_equal(rkn_scene_name(), "");
    engine_frame_with(RKN_PHASE_TICK, to_town);
    engine_frames(2);
    assert_string_equal(rkn_scene_name(), "town");
}

static void a_switch_waits_for_its_assets_while_the_old_scene_runs(void **unused) {
    start_in_town();
    engine_frame_with(RKN_PHASE_TICK, to_cave);
    assert_string_equal(rkn_scene_name(), "town");
    assert_string_equal(rkn_scene_next(), "cave");
    assert_true(rkn_scene_progress() < 1);
    engine_frames(1);
    assert_string_equal(state()->story, "TxC");
    assert_true(!rkn_scene_next() && rkn_scene_progress() == 1);
    assert_int_equal(state_of("cave.txt"), RKN_ASSET_READY);
}

static void a_switch_ends_what_the_old_scene_made(void **unused) {
    start_in_town();
    engine_frame_with(RKN_PHASE_TICK, ring);
    engine_frame_with(RKN_PHASE_TICK, to_cave);
    engine_frames(60);
    engine_frame_with(RKN_PHASE_TICK, ring);
    assert_string_equal(state()->story, "TbxC");
    assert_true(rkn_entity_alive(state()->hero) && !rkn_entity_alive(state()->crate));
    assert_int_equal(state_of("town.txt"), RKN_ASSET_UNLOADED);

    rkn_asset_stats stats;
    rkn_asset_read_stats(&stats);
    assert_int_equal(state_of("shared.txt"), RKN_ASSET_READY);
    assert_int_equal(stats.loaded, 3);
}

static void a_scene_can_follow_itself(void **unused) {
    start_in_town();
    engine_frame_with(RKN_PHASE_TICK, to_town);
    assert_int_equal(state_of("town.txt"), RKN_ASSET_READY);
    engine_frames(40);
    assert_string_equal(state()->story, "TxTt");
}

static void change_mind(void) {
    to_cave();
    to_town();
}

static void a_replaced_request_lets_go_of_its_loads(void **unused) {
    start_in_town();
    engine_frame_with(RKN_PHASE_TICK, change_mind);
    engine_frames(2);
    assert_string_equal(state()->story, "TxT");
    assert_int_equal(state_of("cave.txt"), RKN_ASSET_UNLOADED);
}

static void load_and_leave(void) {
    rkn_blob_load("cave.txt");
    rkn_scene_switch(game, .name = "menu");
}

static void the_old_scenes_loads_are_cancelled(void **unused) {
    start_in_town();
    engine_frame_with(RKN_PHASE_TICK, load_and_leave);
    engine_frames(2);
    assert_int_equal(state_of("cave.txt"), RKN_ASSET_UNLOADED);
}

static void fade_to_menu(void) {
    rkn_scene_switch(game, .name = "menu", .delay = 0.5F, .preload = "blob missing.txt");
}

static void a_delay_runs_out_although_asked_for_in_every_step(void **unused) {
    start_in_town();
    rkn_time_set_paused(true);
    for (int i = 0; i < 15; i++) engine_frame_with(RKN_PHASE_UI, fade_to_menu);
    assert_true(rkn_scene_progress() == 0.5F);
    for (int i = 0; i < 16; i++) engine_frame_with(RKN_PHASE_UI, fade_to_menu);
    assert_string_equal(rkn_scene_name(), "menu");
}

static int draws;
static void play_ui(game *g, float dt) { tell(g, 'u'); }
static void play_tick(game *g, float dt) { tell(g, dt == RKN_DT ? 'k' : '?'); }
static void play_draw(const game *g) { draws++; }
static void to_play(void) {
    rkn_scene_switch(game, .name = "play", .ui = play_ui, .tick = play_tick, .draw = play_draw);
}

static void a_scene_has_callbacks_of_its_own(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, to_play);
    engine_frames(2);
    assert_string_equal(state()->story, "ukuk");
    assert_int_equal(draws, 3);
}

static void nameless(void) { assert_false(rkn_scene_switch(game, .enter = enter_cave)); }

static void wrong_requests_are_refused(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, nameless);
    assert_logged("needs a .name");
    engine_frame_with(RKN_PHASE_DRAW, to_cave);
    assert_logged("do it in init, ui or tick");
    assert_null(rkn_scene_next());
}

static void enter_level(game *g) {
    rkn_entity ground = rkn_spawn(rkn_vec2(0, 20));
    rkn_grid_create(.entity = ground, .columns = 100, .rows = 10, .cell_size = {{16, 16}});
    for (int i = 0; i < 100; i++) {
        rkn_grid_set(ground, i, 0, &(rkn_shape){.box = {0, 0, 16, 16}}, 1);
        rkn_entity torch = rkn_spawn(rkn_vec2((float)i * 16, 10));
        rkn_add(torch, rkn_body, .box = {0, 0, 10, 10});
        rkn_add(torch, rkn_emitter, .rate = 120);
        rkn_timer_start(5, on_timer);
    }
    g->own = rkn_blob_load(rkn_scene_switches() % 2 ? "town.txt" : "cave.txt");
    rkn_subscribe(bell, on_bell);
}

static void to_level(void) {
    rkn_scene_switch(game, .name = rkn_scene_switches() % 2 ? "one" : "two", .enter = enter_level);
}

static size_t bytes_after_switches(int count) {
    for (int i = 0; i < count; i++) {
        engine_frame_with(RKN_PHASE_TICK, to_level);
        assert_int_equal(rkn_particles_count(), 0);
        engine_frames(3);
        assert_true(rkn_particles_count() > 0);
    }
    size_t bytes = 0;
    for (size_t i = 0; rkn_world_block_at(i); i++)
        bytes += rkn_world_block_at(i)->count * rkn_world_block_at(i)->stride;
    static const char *const tags[] = {"scene", "physics", "particles", "timers", "events"};
    for (size_t i = 0; i < RKN_COUNT(tags); i++) {
        rkn_memory_stats stats;
        assert_true(rkn_memory_read_stats(rkn_memory_tag(tags[i]), &stats));
        bytes += stats.live_bytes;
    }
    return bytes;
}

static void two_hundred_switches_leak_nothing(void **unused) {
    start_in_town();
    size_t settled = bytes_after_switches(10);
    assert_int_equal(bytes_after_switches(200), settled);
}

TESTS(cmocka_unit_test(a_switch_waits_for_its_assets_while_the_old_scene_runs),
      cmocka_unit_test(a_switch_ends_what_the_old_scene_made), cmocka_unit_test(a_scene_can_follow_itself),
      cmocka_unit_test(a_replaced_request_lets_go_of_its_loads),
      cmocka_unit_test(the_old_scenes_loads_are_cancelled),
      cmocka_unit_test(a_delay_runs_out_although_asked_for_in_every_step),
      cmocka_unit_test(a_scene_has_callbacks_of_its_own), cmocka_unit_test(wrong_requests_are_refused),
      cmocka_unit_test(two_hundred_switches_leak_nothing))
