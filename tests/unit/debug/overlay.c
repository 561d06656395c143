// The overlay, worked through the device queue in a window of 1280x720.
#include "../draw/picture.h"
#include "../input/hands.h"

#include <rekindle/timeline.h>

#include <string.h>

typedef enum { MOOD_CALM, MOOD_ANGRY } mood;

typedef struct link {
    int value;
    struct link *next;
} link;

typedef struct {
    int hp;
} monster;

typedef struct {
    float speed;
    bool flying;
    mood mood;
    char name[8];
    link *chain;
    rkn_list(int) scores;
    int many[250];
    int *wild;
    int ticks, presses;
    rkn_entity bat;
} game;

enum { SPEED, FLYING, MOOD, NAME, CHAIN, SCORES, MANY, WILD }; // Rows, while all are folded.
enum {
    FIRST_ROW = 121,
    ROW = 21,
    LABELS = 940,
    VALUES = 1120,
    PLOT_BUTTONS = 1250,
    TRACK = 680,
    CONTROLS = 644
};

static void init(game *g) {
    *g = (game){.speed = 100, .name = "Ember", .chain = rkn_new(link), .wild = (int *)16};
    g->chain->next = g->chain;
    for (int i = 0; i < 3; i++) rkn_list_push(&g->scores, i);
    g->bat = rkn_spawn(rkn_vec2(200, 200));
    rkn_add(g->bat, monster, .hp = 3);
    rkn_add(g->bat, rkn_body, .box = {-20, -20, 40, 40}, .gravity_scale = 0);
}

static void tick(game *g, float dt) {
    g->ticks++;
    g->presses += rkn_pressed("fire");
    rkn_get(g->bat, rkn_transform)->pos.x++;
    rkn_cast(.from = rkn_vec2(100, 400), .to = rkn_vec2(300, 400));
}

RKN_GAME(game, .init = init, .tick = tick);

#define g ((game *)rkn_loop_game_state())

static void start_with(const char *renderer, const char *setting) {
    engine_start("modules.debug=debug", "modules.timeline=timeline", "window.size=1280x720",
                 "debug.open=true", "input.fire=mouse:left, key:5", renderer, setting);
    engine_frames(3);
}

static void start(void) { start_with("modules.render=null", NULL); }

static void click(float x, float y) {
    point_at(x, y);
    tap(RKN_MOUSE_LEFT);
    engine_frames(4);
}

static void click_row(float x, int row) { click(x, (float)(FIRST_ROW + row * ROW)); }

static void drag(rkn_control button, float from_x, float to_x, float y) {
    point_at(from_x, y);
    press(button);
    point_at(to_x, y);
    release(button);
    engine_frames(4);
}

static void type(const char *text) {
    while (*text) type_character((uint8_t)*text++);
}

static void enter(const char *text) {
    type(text);
    tap(RKN_KEY_ENTER);
    engine_frames(3);
}

static float on_track(float position) { return 22 + position * 1236 / 600; }

static void look(void) {
    engine_frames(1);
    take_shot_of((rkn_texture){0});
}

static void f1_opens_and_closes_it(void **unused) {
    start();
    assert_true(frame_stats().overlay_quads > 0);
    tap(RKN_KEY_F1);
    engine_frames(1);
    assert_int_equal(frame_stats().quads, 0);
    tap(RKN_KEY_F1);
    engine_frames(1);
    assert_true(frame_stats().overlay_quads > 0);
}

static void closed_it_says_when_the_game_is_paused(void **unused) {
    engine_start("--attended", "modules.debug=debug", "modules.timeline=timeline");
    engine_frames(2);
    assert_int_equal(frame_stats().quads, 0);
    tap(RKN_KEY_F6);
    engine_frames(2);
    assert_true(frame_stats().overlay_quads > 0);
}

static void closed_it_allocates_nothing(void **unused) {
    start_with("modules.render=null", "debug.open=false");
    for (int i = 0; i < 200; i++) {
        engine_frames(1);
        rkn_memory_stats stats;
        assert_true(rkn_memory_read_stats(rkn_memory_tag("debug"), &stats));
        assert_true(stats.live_bytes > 0);
        assert_int_equal(stats.frame_count, 0);
    }
}

static void the_game_gets_only_the_input_that_the_overlay_does_not_use(void **unused) {
    start();
    click_row(VALUES, SPEED);
    tap(RKN_KEY_5);
    engine_frames(2);
    assert_int_equal(g->presses, 0);
    tap(RKN_KEY_ESCAPE);
    engine_frames(2);
    tap(RKN_KEY_5);
    engine_frames(2);
    click(400, 300);
    assert_int_equal(g->presses, 2);
}

static void a_typed_number_is_an_edit_that_undo_takes_back(void **unused) {
    start();
    click_row(VALUES, SPEED);
    type("2.57");
    tap(RKN_KEY_BACKSPACE);
    tap(RKN_KEY_HOME);
    enter("-");
    assert_near(g->speed, -2.5F);
    press(RKN_KEY_LEFT_CTRL);
    tap(RKN_KEY_Z);
    engine_frames(2);
    assert_near(g->speed, 100);
}

static void a_bad_value_changes_nothing_and_can_be_mended(void **unused) {
    start();
    click_row(VALUES, SPEED);
    enter("7x");
    assert_near(g->speed, 100);
    tap(RKN_KEY_BACKSPACE);
    enter("");
    assert_near(g->speed, 7);
}

static void a_drag_is_one_edit(void **unused) {
    start();
    drag(RKN_MOUSE_LEFT, VALUES, VALUES + 30, FIRST_ROW);
    assert_near(g->speed, 130);
    assert_int_equal(rkn_timeline_read().edits, 1);
}

static void bools_toggle_enums_list_their_names_and_text_is_typed(void **unused) {
    start();
    click_row(VALUES, FLYING);
    click_row(VALUES, MOOD);
    click_row(VALUES, MOOD + 2);
    click_row(VALUES, NAME);
    type_character(0xe9);
    enter("clair");
    assert_true(g->flying);
    assert_int_equal(g->mood, MOOD_ANGRY);
    assert_string_equal(g->name, "éclair");
}

static void pointers_are_followed_round_a_cycle_but_not_out_of_the_world(void **unused) {
    start();
    click_row(LABELS, WILD);
    click_row(LABELS, CHAIN);
    click_row(LABELS, CHAIN + 2);
    click_row(VALUES, CHAIN + 3);
    enter("9");
    assert_int_equal(g->chain->value, 9);
}

static void lists_show_their_items_and_long_arrays_fold_into_ranges(void **unused) {
    start();
    click_row(LABELS, MANY);
    click_row(LABELS, MANY + 3);
    click_row(VALUES, MANY + 5);
    enter("8");
    assert_int_equal(g->many[201], 8);
    click_row(LABELS, SCORES);
    click_row(LABELS, SCORES + 1);
    click_row(VALUES, SCORES + 4);
    enter("6");
    assert_int_equal(g->scores.items[2], 6);
}

static void a_paused_entity_is_picked_and_edited(void **unused) {
    start();
    engine_frames(60);
    tap(RKN_KEY_F6);
    engine_frames(2);
    click(rkn_get(g->bat, rkn_transform)->pos.x, 200);
    click_row(VALUES, 1);
    enter("12");
    assert_int_equal(rkn_get(g->bat, monster)->hp, 12);
}

static void a_trail_shows_where_it_has_been(void **state) {
    start_with(*state, "debug.trail=component.rkn_transform[1].pos");
    engine_frames(20);
    look();
    assert_pixel(212, 200, RKN_DEBUG_COLOR);
    assert_pixel(240, 200, RKN_BLACK);
}

static void dragging_on_the_track_rewinds(void **unused) {
    start();
    engine_frames(100);
    drag(RKN_MOUSE_LEFT, on_track(90), on_track(40), TRACK);
    assert_true(rkn_timeline_read().paused);
    assert_int_equal(g->ticks, 40);
}

static void a_stretch_is_marked_with_the_right_button_and_loops(void **unused) {
    start();
    engine_frames(100);
    drag(RKN_MOUSE_RIGHT, on_track(50), on_track(20), TRACK);
    click(153, CONTROLS);
    int lowest = 1000, highest = 0;
    for (int i = 0; i < 70; i++) {
        engine_frames(1);
        lowest = g->ticks < lowest ? g->ticks : lowest;
        highest = g->ticks > highest ? g->ticks : highest;
    }
    assert_int_equal(lowest, 21);
    assert_int_equal(highest, 50);
}

static void the_check_button_turns_check_mode_on_and_off(void **unused) {
    start();
    click(1240, CONTROLS);
    assert_true(rkn_timeline_read().checking);
    click(1240, CONTROLS);
    assert_false(rkn_timeline_read().checking);
}

static void a_number_is_plotted_over_the_history(void **unused) {
    start_with("modules.render=soft", NULL);
    click_row(PLOT_BUTTONS, WILD + 1);
    engine_frames(20);
    look();
    int blue = 0;
    for (int y = 640; y < 656; y++) // The lower half of the plot: the early, small values.
        for (int x = 22; x < 50; x++) blue += color_distance(pixel_at(x, y), 0x72b7ffffU) < 40;
    assert_true(blue > 5);
}

static void colliders_and_rays_show_with_the_overlay_closed(void **unused) {
    start_with("modules.render=soft", "debug.colliders=true");
    tap(RKN_KEY_F1);
    look();
    assert_int_not_equal(pixel_at(200, 200), RKN_BLACK);
    assert_int_not_equal(pixel_at(200, 400), RKN_BLACK);
    assert_pixel(200, 300, RKN_BLACK);
}

static void the_log_is_filtered_by_level_and_by_text(void **unused) {
    start_with("modules.render=null", "debug.panel=log");
    rkn_log_warn("a dragon %0300d", 0);
    rkn_log_info("a knight %0150d", 0);
    engine_frames(2);
    uint64_t both = frame_stats().quads;
    click(1020, 65); // Warnings.
    point_at(400, 300);
    engine_frames(2);
    uint64_t knight = frame_stats().quads;
    assert_true(knight + 300 < both);
    click(1180, 65);
    enter("DRAGON");
    assert_true(frame_stats().quads + 100 < knight);
}

static void every_panel_draws_at_any_size_without_complaint(void **unused) {
    start_with("modules.render=soft", NULL);
    static const int tabs[] = {990, 1054, 1118, 1184, 1242, 1242, 930};
    for (size_t i = 0; i < RKN_COUNT(tabs); i++) {
        click((float)tabs[i], 28);
        look();
        bool is_folded = i > 0 && tabs[i] == tabs[i - 1];
        assert_int_equal(colors_agree(pixel_at(tabs[i], 45), 0xff9d4dffU), !is_folded); // Its underline.
        rkn_device_set_size(rkn_vec2(40, 30));
        engine_frames(2);
        rkn_device_set_size(rkn_vec2(1280, 720));
        engine_frames(2);
    }
    assert_int_equal(engine_logged("draw"), 0);
    assert_int_equal(engine_stop(), 0);
}

TESTS(cmocka_unit_test(f1_opens_and_closes_it), cmocka_unit_test(closed_it_allocates_nothing),
      cmocka_unit_test(closed_it_says_when_the_game_is_paused),
      cmocka_unit_test(the_game_gets_only_the_input_that_the_overlay_does_not_use),
      cmocka_unit_test(a_typed_number_is_an_edit_that_undo_takes_back),
      cmocka_unit_test(a_bad_value_changes_nothing_and_can_be_mended), cmocka_unit_test(a_drag_is_one_edit),
      cmocka_unit_test(bools_toggle_enums_list_their_names_and_text_is_typed),
      cmocka_unit_test(pointers_are_followed_round_a_cycle_but_not_out_of_the_world),
      cmocka_unit_test(lists_show_their_items_and_long_arrays_fold_into_ranges),
      cmocka_unit_test(a_paused_entity_is_picked_and_edited), ON_GL_AND_SOFT(a_trail_shows_where_it_has_been),
      cmocka_unit_test(dragging_on_the_track_rewinds),
      cmocka_unit_test(a_stretch_is_marked_with_the_right_button_and_loops),
      cmocka_unit_test(the_check_button_turns_check_mode_on_and_off),
      cmocka_unit_test(a_number_is_plotted_over_the_history),
      cmocka_unit_test(colliders_and_rays_show_with_the_overlay_closed),
      cmocka_unit_test(the_log_is_filtered_by_level_and_by_text),
      cmocka_unit_test(every_panel_draws_at_any_size_without_complaint))
