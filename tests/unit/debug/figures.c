// The figures in the overlay, read as it hands them to the text module.
#include "../draw/picture.h"

#include <rekindle/debug.h>
#include <rekindle/loader.h>
#include <rekindle/timeline.h>
#include <rekindle/world.h>

#include <stdio.h>
#include <string.h>

typedef struct {
    float speed;
    rkn_color tint;
    vec2s pos;
    int ticks;
    rkn_list(int) scores;
} game;

static void init(game *g) {
    *g = (game){.speed = 12.5F, .tint = 0x102030ffU, .pos = {{3, -0.25F}}};
    for (int i = 0; i < 3; i++) rkn_list_push(&g->scores, i);
}

static uint64_t tick_ns;

static void tick(game *g, float dt) {
    g->ticks++;
    for (uint64_t until = rkn_os_now_ns() + tick_ns; rkn_os_now_ns() < until;) continue;
}

static void draw(const game *g) {
    for (int i = 0; i < 7; i++) rkn_draw_sprite(.pos = rkn_vec2(10.0F * (float)i, 0));
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);

// The texts of the last frame in the order of their drawing, with a bar on either side of each.
static char shown[1 << 16];

static void note_text(const rkn_text_desc *desc, size_t size) {
    size_t length = strlen(shown);
    snprintf(shown + length, sizeof shown - length, "%s|", desc->text);
    rkn_draw_text_with(desc);
}

static void look(void) {
    snprintf(shown, sizeof shown, "|");
    engine_frames(1);
}

// The window is tall enough for any panel whole.
static void start(const char *setting) {
    engine_start("modules.debug=debug", "modules.timeline=timeline", "window.size=1280x2400",
                 "debug.open=true", setting);
    const rkn_module *overlay = rkn_loader_provider("debug")->module;
    for (const rkn_link *import = overlay->imports; import < overlay->imports_end; import++)
        if (strcmp(import->id, "rkn.text/1") == 0) ((rkn_text_api *)import->table)->draw = note_text;
    engine_frames(2);
}

static const char *find_shown(const char *from, const char *text) {
    const char *found = strstr(from, text);
    if (!found) fail_msg("%s is not in %s", text, from);
    return found ? found : from;
}

#define assert_shown(...) find_shown(shown, rkn_text_format(__VA_ARGS__))

typedef struct {
    double peak, mean;
} timing;

// A row of the Frame panel is drawn from the right: its peak, its mean, its name.
static timing timing_of(const char *heading, const char *name) {
    const char *at = find_shown(find_shown(shown, heading), rkn_text_format("|%s|", name));
    for (int bars = 0; bars < 2;) bars += *--at == '|';
    timing row = {rkn_parse_number(at + 1, &at), 0};
    row.mean = rkn_parse_number(at + 1, NULL);
    return row;
}

static void the_inspector_and_the_bar_show_the_values_at_the_cursor(void **unused) {
    start("debug.plot=game.ticks");
    engine_frames(118);
    rkn_timeline_seek(90);
    look();
    assert_shown("|speed|12.5|tint|0x102030ff|pos|3, -0.25|ticks|90|scores|3 items|");
    assert_shown("|REWOUND|0:01.50|tick 90|");
    assert_shown("|120|0|game.ticks|90|"); // The plot's highest and lowest, and its value now.
}

static void draw_calls_and_sprites_leave_out_the_overlays_own(void **unused) {
    start("debug.panel=frame");
    look();
    assert_shown("|1|draw calls|7|sprites|");
}

static void end_two_zones_of_300_ms(void) {
    for (int i = 0; i < 2; i++) rkn_zone_end(&(rkn_open_zone){"search", rkn_os_now_ns() - 300000000});
}

static double ms_of_a_frame_with(void (*run)(void)) {
    uint64_t began = rkn_os_now_ns();
    engine_frame_with(RKN_PHASE_TICK, run);
    return (double)(rkn_os_now_ns() - began) / 1e6;
}

// The summaries are made in every fifteenth frame.
static void look_at_fresh_summaries(void) {
    engine_frames(15);
    look();
}

static void zones_of_one_name_add_up_and_count_for_120_frames_that_a_pause_keeps(void **unused) {
    start("debug.panel=frame");
    engine_frames(120);
    double frame_ms = ms_of_a_frame_with(end_two_zones_of_300_ms);
    look_at_fresh_summaries();
    timing zone = timing_of("ZONES", "search");
    assert_true(zone.peak >= 600 && zone.peak <= 600.01 + frame_ms);
    assert_float_equal((float)zone.mean, (float)zone.peak / 120, 0.01F);

    rkn_timeline_pause(true);
    engine_frames(120);
    look_at_fresh_summaries();
    assert_true(timing_of("ZONES", "search").peak == zone.peak);
    rkn_timeline_pause(false);
    engine_frames(120);
    look_at_fresh_summaries();
    assert_shown("|0.00|0.00|search|");
}

static void a_slow_tick_counts_as_the_games_logic(void **unused) {
    start("debug.panel=frame");
    tick_ns = 20000000;
    engine_frames(1);
    tick_ns = 0;
    look_at_fresh_summaries();
    assert_true(assert_shown("|game|") < assert_shown("|RENDERING|"));
    assert_true(timing_of("LOGIC AND PHYSICS", "game").peak >= 20);
}

static void memory_is_shown_by_tag_and_by_block(void **unused) {
    start("debug.panel=memory");
    rkn_tag hoard = rkn_memory_tag("hoard");
    rkn_free(rkn_alloc_tagged(hoard, 3 << 20));
    void *kept = rkn_alloc_tagged(hoard, 150 << 10);
    assert_true(rkn_block_resize(rkn_world_block(.name = "cellar", .type = RKN_TYPE(int)), 5 << 18));
    engine_frames(2);
    look();
    assert_shown("|–|3.0 MB|150 KB|hoard|");
    assert_shown("|WORLD BY BLOCK|5.0 MB|cellar|");
    assert_shown("|%zu B|game|", sizeof(game));
    rkn_free(kept);
}

static void load_two_blobs(void) {
    rkn_blob_load("story.txt");
    rkn_blob_load("absent.txt");
}

static void assets_are_counted_and_listed_by_their_state(void **unused) {
    static const char story[1536];
    engine_write("assets/story.txt", story, sizeof story);
    start("debug.panel=assets");
    engine_frame_with(RKN_PHASE_TICK, load_two_blobs);
    engine_frames(2);
    look();
    assert_shown("|1|in memory|1.5 KB|size|0|in flight|1|failed loads|FAILED|absent.txt|");
    assert_shown("|READY|1.5 KB|story.txt|");
}

static void modules_are_listed_in_start_order_with_their_builds(void **unused) {
    start("debug.panel=modules");
    look();
    const char *at = shown;
    size_t count = 0;
    for (const rkn_loaded *code; (code = rkn_loader_running_at(count)); count++)
        at = find_shown(at, rkn_text_format("|%s|%.7s|", code->module->name, code->build_id));
    assert_shown("|%zu|running|", count);
    assert_shown("|timeline/1.0|");
}

TESTS(cmocka_unit_test(the_inspector_and_the_bar_show_the_values_at_the_cursor),
      cmocka_unit_test(draw_calls_and_sprites_leave_out_the_overlays_own),
      cmocka_unit_test(zones_of_one_name_add_up_and_count_for_120_frames_that_a_pause_keeps),
      cmocka_unit_test(a_slow_tick_counts_as_the_games_logic),
      cmocka_unit_test(memory_is_shown_by_tag_and_by_block),
      cmocka_unit_test(assets_are_counted_and_listed_by_their_state),
      cmocka_unit_test(modules_are_listed_in_start_order_with_their_builds))
