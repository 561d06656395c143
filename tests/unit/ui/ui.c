#include "../draw/picture.h"
#include "../input/hands.h"

#include <rekindle/journal.h>
#include <rekindle/serial.h>

#include <string.h>

enum { PLAY, LOCKED, MUSIC, VOLUME, MODE, LEVEL, NAME, JUMP, LEFT, RIGHT, YES, NO, WIDGETS, NOTHING = -1 };

typedef struct {
    bool hidden, mouse_only, asks, hears_back, music, accent_is_red;
    float volume;
    int mode, level, focus, backs, entered, uses[WIDGETS];
    char name[12];
    rkn_rect rects[WIDGETS];
    int jumps, clicks, escapes, others, typed;
    float moved, wheel;
} game;

static void note(game *g, int widget, bool used) {
    g->uses[widget] += used;
    g->rects[widget] = rkn_ui_last_rect();
    if (rkn_ui_last_focused()) g->focus = widget;
}

static void ui(game *g, float dt) {
    static const char *const names[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    g->focus = NOTHING;
    if (g->hidden) return;
    if (g->accent_is_red) rkn_ui_set_theme(.accent = 0xff0000ff);
    rkn_ui_begin_panel(.title = "Menu", .mouse_only = g->mouse_only);
    if (g->music) rkn_ui_label("A label that comes and goes");
    note(g, PLAY, rkn_ui_button("Play"));
    note(g, LOCKED, rkn_ui_button("Locked", .disabled = true));
    note(g, MUSIC, rkn_ui_toggle("Music", &g->music));
    note(g, VOLUME, rkn_ui_slider("Volume", &g->volume));
    note(g, MODE, rkn_ui_list("Mode", &g->mode, names, 3, .rows = 1));
    note(g, LEVEL, rkn_ui_list(NULL, &g->level, names, RKN_COUNT(names)));
    note(g, NAME, rkn_ui_field("Name", g->name, sizeof g->name));
    note(g, JUMP, rkn_ui_binding("Jump", "jump"));
    rkn_ui_row(2);
    note(g, LEFT, rkn_ui_button("Left"));
    note(g, RIGHT, rkn_ui_button("Right"));
    if (g->hears_back) g->backs += rkn_ui_back();
    if (g->asks) {
        rkn_ui_begin_panel(.title = "Sure?", .modal = true);
        note(g, YES, rkn_ui_button("Yes"));
        note(g, NO, rkn_ui_button("No", .focus = true));
        if (rkn_ui_back()) g->asks = false;
        rkn_ui_end_panel();
    }
    rkn_ui_end_panel();
    g->entered += rkn_ui_happened(RKN_UI_TEXT_ENTERED);
}

static void tick(game *g, float dt) {
    g->jumps += rkn_held("jump");
    g->clicks += rkn_control_pressed(RKN_MOUSE_LEFT);
    g->escapes += rkn_control_pressed(RKN_KEY_ESCAPE);
    g->others += rkn_control_pressed(RKN_KEY_X);
    g->typed += *rkn_input_text() != 0;
    g->moved += rkn_stick("move").x + rkn_stick("move").y;
    g->wheel += rkn_mouse_wheel().y;
}

RKN_GAME(game, .ui = ui, .tick = tick);

#define G ((game *)rkn_loop_game_state())
#define start(...) (engine_start(__VA_ARGS__), engine_frames(2))

static void hit(rkn_control control, int times) {
    for (int i = 0; i < times; i++) {
        tap(control);
        engine_frames(1);
    }
}

static void chord(rkn_control modifier, rkn_control key) {
    press(modifier);
    hit(key, 1);
    release(modifier);
}

static void type(const char *ascii) {
    for (; *ascii; ascii++) type_character((uint8_t)*ascii);
    engine_frames(1);
}

// At fractions of the widget's width and height.
static void point_in(int widget, float x, float y) {
    rkn_rect r = G->rects[widget];
    point_at(r.x + r.w * x, r.y + r.h * y);
}

static void click(int widget, float x, float y) {
    point_in(widget, x, y);
    hit(RKN_MOUSE_LEFT, 1);
    engine_frames(2);
}

static void go_to(int widget) {
    for (int i = 0; i < WIDGETS && G->focus != widget; i++) hit(RKN_KEY_TAB, 1);
    assert_int_equal(G->focus, widget);
}

static void assert_game_heard_nothing(void) {
    assert_true(G->jumps == 0 && G->clicks == 0 && G->escapes == 0 && G->others == 0 && G->typed == 0);
    assert_true(G->moved == 0 && G->wheel == 0);
}

static void work_the_menu(rkn_control down, rkn_control left, rkn_control right, rkn_control use) {
    start(NULL);
    assert_int_equal(G->focus, PLAY);
    hit(use, 1);
    hit(down, 1);
    hit(use, 1);
    hit(down, 1);
    hit(right, 3);
    hit(down, 1);
    hit(left, 1);
    hit(down, 1 + 6);
    hit(use, 1);
    hit(down, 3 + 3);
    assert_int_equal(G->focus, LEFT);
    hit(right, 1);
    hit(use, 1);
    hit(down, 1);
    assert_int_equal(G->focus, PLAY);
    assert_true(G->uses[PLAY] == 1 && G->uses[RIGHT] == 1 && G->uses[LOCKED] == 0 && G->music);
    assert_near(G->volume, 0.15F);
    assert_true(G->mode == 2 && G->level == 6);
    assert_game_heard_nothing();
}

static void the_arrows_work_every_widget(void **unused) {
    work_the_menu(RKN_KEY_DOWN, RKN_KEY_LEFT, RKN_KEY_RIGHT, RKN_KEY_ENTER);
}
static void wasd_works_every_widget(void **unused) {
    work_the_menu(RKN_KEY_S, RKN_KEY_A, RKN_KEY_D, RKN_KEY_SPACE);
}
static void the_dpad_works_every_widget(void **unused) {
    work_the_menu(RKN_PAD_DOWN, RKN_PAD_LEFT, RKN_PAD_RIGHT, RKN_PAD_SOUTH);
}

static void the_stick_works_every_widget(void **unused) {
    work_the_menu(RKN_PAD_LEFT_STICK_DOWN, RKN_PAD_LEFT_STICK_LEFT, RKN_PAD_LEFT_STICK_RIGHT, RKN_PAD_SOUTH);
}

static void the_mouse_works_every_widget(void **unused) {
    start(NULL);
    click(PLAY, 0.5F, 0.5F);
    click(LOCKED, 0.5F, 0.5F);
    click(MUSIC, 0.1F, 0.5F);
    click(MODE, 0.95F, 0.5F);
    assert_true(G->uses[PLAY] == 1 && G->uses[LOCKED] == 0 && G->music && G->mode == 1);
    click(MODE, 0.45F, 0.5F);
    assert_int_equal(G->mode, 0);

    point_in(LEVEL, 0.5F, 0.5F);
    turn_wheel(-3);
    engine_frames(1);
    click(LEVEL, 0.5F, 0.4F);
    assert_int_equal(G->level, 4);
    click(LEVEL, 0.98F, 0.95F); // The scroll bar.
    click(LEVEL, 0.5F, 0.9F);
    assert_int_equal(G->level, 9);

    point_in(VOLUME, 0.6F, 0.5F);
    press(RKN_MOUSE_LEFT);
    engine_frames(1);
    assert_true(G->volume > 0.2F && G->volume < 0.6F);
    point_at(5000, 0);
    release(RKN_MOUSE_LEFT);
    point_at(0, 0);
    engine_frames(2);
    assert_true(G->volume == 1);
    assert_game_heard_nothing();
}

static void a_click_that_slides_off_a_button_does_nothing(void **unused) {
    start(NULL);
    point_in(LEFT, 0.5F, 0.5F);
    press(RKN_MOUSE_LEFT);
    engine_frames(1);
    point_in(RIGHT, 0.5F, 0.5F);
    release(RKN_MOUSE_LEFT);
    engine_frames(1);
    assert_true(G->uses[LEFT] == 0 && G->uses[RIGHT] == 0);
}

static void a_held_direction_repeats_until_it_is_let_go(void **unused) {
    start(NULL);
    go_to(VOLUME);
    hold_pad(0, 1, 0, 0);
    engine_frames(15);
    assert_int_equal(G->uses[VOLUME], 1);
    engine_frames(30);
    hold_pad(0, 0.3F, 0, 0);
    engine_frames(1);
    int uses = G->uses[VOLUME];
    assert_in_range(uses, 4, 8);
    engine_frames(30);
    assert_int_equal(G->uses[VOLUME], uses);
    assert_game_heard_nothing();
}

static void input_that_the_ui_has_no_use_for_reaches_the_game(void **unused) {
    start(NULL);
    point_at(5, 5);
    tap(RKN_MOUSE_LEFT);
    tap(RKN_KEY_X);
    hit(RKN_KEY_ESCAPE, 1);
    assert_true(G->clicks == 1 && G->others == 1 && G->escapes == 1 && !rkn_ui_has_pointer());
    G->hears_back = true;
    engine_frames(2);
    hit(RKN_KEY_ESCAPE, 1);
    hit(RKN_PAD_EAST, 1);
    assert_true(G->escapes == 1 && G->backs == 2);

    G->mouse_only = true;
    engine_frames(1);
    hit(RKN_KEY_SPACE, 1);
    click(PLAY, 0.5F, 0.5F);
    assert_true(G->jumps == 1 && G->uses[PLAY] == 1 && G->clicks == 1 && rkn_ui_has_pointer());
}

static void the_key_that_closes_a_menu_does_not_jump_and_one_held_from_before_does_not_stick(void **unused) {
    start(NULL);
    press(RKN_KEY_SPACE);
    engine_frames(1);
    G->hidden = true;
    engine_frames(5);
    assert_game_heard_nothing();
    press(RKN_KEY_D);
    engine_frames(1);
    G->hidden = false;
    G->asks = true;
    engine_frames(2);
    release(RKN_KEY_D);
    engine_frames(1);
    assert_false(rkn_held("move"));
}

static void a_pop_up_takes_everything_and_gives_the_focus_back(void **unused) {
    start(NULL);
    go_to(MODE);
    G->asks = true;
    engine_frames(2);
    assert_int_equal(G->focus, NO);
    hit(RKN_KEY_X, 1);
    hit(RKN_KEY_UP, 1);
    hit(RKN_KEY_ENTER, 1);
    click(PLAY, 0.5F, 0.5F);
    point_at(1, 1);
    hit(RKN_MOUSE_LEFT, 1);
    assert_true(G->uses[YES] == 1 && G->uses[PLAY] == 0);
    hit(RKN_KEY_ESCAPE, 1);
    engine_frames(2);
    assert_true(!G->asks && G->focus == MODE);
    assert_game_heard_nothing();
    G->asks = true;
    engine_frames(2);
    assert_int_equal(G->focus, NO);
}

static void a_field_edits_whole_characters_within_its_buffer(void **unused) {
    start(NULL);
    go_to(NAME);
    hit(RKN_KEY_ENTER, 1);
    tap(RKN_KEY_X);
    type("x was ");
    type_character(0x4e1c);
    type_character(0x4e1c);
    type("!");
    assert_string_equal(G->name, "x was 东!");
    hit(RKN_KEY_LEFT, 1);
    hit(RKN_KEY_BACKSPACE, 1);
    chord(RKN_KEY_LEFT_CTRL, RKN_KEY_BACKSPACE);
    hit(RKN_KEY_HOME, 1);
    hit(RKN_KEY_DELETE, 1);
    hit(RKN_KEY_SPACE, 1);
    assert_string_equal(G->name, " !");
    hit(RKN_KEY_ENTER, 1);
    assert_int_equal(G->entered, 1);
    assert_game_heard_nothing();
    type("z");
    assert_string_equal(G->name, " !");
}

static void a_field_selects_copies_and_pastes(void **unused) {
    start(NULL);
    click(NAME, 0.9F, 0.5F);
    type("abc");
    chord(RKN_KEY_LEFT_SHIFT, RKN_KEY_LEFT);
    chord(RKN_KEY_LEFT_CTRL, RKN_KEY_X);
    assert_string_equal(rkn_clipboard_text(), "c");
    click(NAME, 0.43F, 0.5F);
    chord(RKN_KEY_LEFT_CTRL, RKN_KEY_V);
    assert_string_equal(G->name, "cab");
    rkn_clipboard_set_text("游戏游戏游戏\nmore");
    chord(RKN_KEY_LEFT_CTRL, RKN_KEY_A);
    chord(RKN_KEY_LEFT_CTRL, RKN_KEY_V);
    assert_string_equal(G->name, "游戏游");
}

static void a_pad_can_spell_a_name(void **unused) {
    start(NULL);
    go_to(NAME);
    hit(RKN_PAD_SOUTH, 1);
    hit(RKN_PAD_UP, 3);
    hit(RKN_PAD_RIGHT, 3);
    hit(RKN_PAD_WEST, 1);
    hit(RKN_PAD_UP, 1);
    hit(RKN_PAD_SOUTH, 1);
    assert_string_equal(G->name, "CAB");
    assert_int_equal(G->entered, 1);
}

static void a_binding_row_rebinds_the_key_and_the_pad_and_can_be_given_up(void **unused) {
    start(NULL);
    go_to(JUMP);
    hit(RKN_KEY_ENTER, 1);
    hit(RKN_KEY_X, 1);
    hit(RKN_PAD_RIGHT, 1);
    hit(RKN_PAD_SOUTH, 1);
    hit(RKN_PAD_RIGHT_TRIGGER, 1);
    hit(RKN_PAD_LEFT, 1);
    hit(RKN_KEY_ENTER, 1);
    hit(RKN_KEY_ESCAPE, 1);
    assert_game_heard_nothing();
    hit(RKN_KEY_ENTER, 1);
    engine_frames(301);
    hit(RKN_KEY_Q, 1);
    assert_string_equal(rkn_config_text("input.jump"), "key:x, pad:right_trigger");
    assert_int_equal(G->uses[JUMP], 2);
}

static void a_panel_that_is_too_tall_scrolls_to_the_focus(void **unused) {
    start("window.size=320x120");
    assert_true(G->rects[RIGHT].y > 120);
    go_to(RIGHT);
    engine_frames(1);
    assert_true(G->rects[RIGHT].y > 0 && G->rects[RIGHT].y + G->rects[RIGHT].h < 120);
    click(RIGHT, 0.5F, 0.5F);
    assert_int_equal(G->uses[RIGHT], 1);
    turn_wheel(30);
    engine_frames(2);
    assert_true(G->rects[PLAY].y > 0);
}

static bool is_red(int widget) {
    rkn_image image;
    assert_true(rkn_texture_read((rkn_texture){0}, &image));
    rkn_rect r = G->rects[widget];
    const uint8_t *pixel =
        image.pixels + 4 * ((size_t)(r.y + r.h / 2) * (size_t)image.width + (size_t)r.x + 4);
    bool red = pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 0;
    rkn_free(image.pixels);
    return red;
}

static void a_full_slider_keeps_clear_of_its_value(void **unused) {
    start("modules.render=soft", "window.size=320x300");
    G->volume = 1;
    engine_frames(30);
    take_shot_of((rkn_texture){0});
    const rkn_ui_theme theme = {RKN_UI_THEME_DEFAULTS};
    rkn_rect row = G->rects[VOLUME];
    int past_knob = (int)(row.x + row.w), middle = (int)(row.y + row.h / 2);
    while (past_knob > 0 && pixel_at(past_knob - 1, middle) != theme.text) past_knob--;
    assert_true(past_knob > (int)row.x);
    for (int y = (int)row.y; y < (int)(row.y + row.h); y++)
        for (int x = past_knob; x < past_knob + 3; x++) assert_pixel(x, y, theme.panel);
}

static void the_menu_is_drawn_in_its_theme_while_held_and_after_a_rewind(void **unused) {
    start("window.size=320x240", "modules.render=soft");
    G->accent_is_red = true;
    engine_frames(8);
    rkn_buffer past = {0};
    assert_true(rkn_encode_world(&past, 0));
    go_to(RIGHT);
    assert_true(is_red(RIGHT) && !is_red(PLAY));
    rkn_loop_hold("test", true);
    assert_true(rkn_decode_world(rkn_buffer_bytes(&past)));
    rkn_buffer_free(&past);
    engine_frames(2);
    assert_true(is_red(PLAY) && !is_red(RIGHT));
}

static void a_step_of_random_input_gives_the_same_world_when_run_again(void **unused) {
    const rkn_control controls[] = {RKN_KEY_DOWN,   RKN_KEY_TAB,       RKN_KEY_LEFT, RKN_KEY_ENTER,
                                    RKN_KEY_ESCAPE, RKN_KEY_BACKSPACE, RKN_KEY_V,    RKN_MOUSE_LEFT,
                                    RKN_PAD_UP,     RKN_PAD_RIGHT,     RKN_PAD_SOUTH};
    start("window.size=320x180");
    uint64_t seed = 5, hashes[2];
    rkn_buffer before = {0}, journal = {0};
    for (int step = 0; step < 600; step++) {
        if (step % 97 == 0) G->asks = true;
        if (step % 5 == 0) point_at((float)(test_random(&seed) % 320), (float)(test_random(&seed) % 180));
        for (int i = 0; i < 2; i++)
            rkn_device_inject_control(controls[test_random(&seed) % RKN_COUNT(controls)],
                                      (float)(test_random(&seed) % 2));
        type_character(0x20 + test_random(&seed) % 0x200);
        rkn_buffer_truncate(&before, 0);
        rkn_buffer_truncate(&journal, 0);
        assert_true(rkn_encode_world(&before, 0));
        engine_frames(1);
        assert_true(rkn_hash_world(&hashes[0]) &&
                    rkn_buffer_append(&journal, rkn_journal_current().data, rkn_journal_current().size));
        assert_true(rkn_decode_world(rkn_buffer_bytes(&before)) &&
                    rkn_loop_rerun_step(rkn_buffer_bytes(&journal)));
        assert_true(rkn_hash_world(&hashes[1]) && hashes[0] == hashes[1]);
    }
    rkn_buffer_free(&before);
    rkn_buffer_free(&journal);
}

static void make_a_button(void) { assert_false(rkn_ui_button("Astray")); }

static void misuse_panels(void) {
    rkn_ui_end_panel();
    rkn_ui_toggle("Nothing", NULL);
    for (int i = 0; i < 20; i++) rkn_ui_begin_panel(.bare = true);
}

static void mistakes_are_named_and_survived(void **unused) {
    start(NULL);
    engine_frame_with(RKN_PHASE_TICK, make_a_button);
    engine_frame_with(RKN_PHASE_DRAW, make_a_button);
    assert_int_equal(engine_logged("belong in the game's `ui` callback"), 1);
    engine_frame_with(RKN_PHASE_UI, misuse_panels);
    assert_logged("has no rkn_ui_begin_panel()");
    assert_logged("was given NULL");
    assert_logged("a panel was left open");
    engine_frames(1);
    hit(RKN_KEY_ENTER, 1);
    assert_int_equal(G->uses[PLAY], 1);
}

TESTS(cmocka_unit_test(the_arrows_work_every_widget), cmocka_unit_test(wasd_works_every_widget),
      cmocka_unit_test(the_dpad_works_every_widget), cmocka_unit_test(the_stick_works_every_widget),
      cmocka_unit_test(the_mouse_works_every_widget),
      cmocka_unit_test(a_click_that_slides_off_a_button_does_nothing),
      cmocka_unit_test(a_held_direction_repeats_until_it_is_let_go),
      cmocka_unit_test(input_that_the_ui_has_no_use_for_reaches_the_game),
      cmocka_unit_test(the_key_that_closes_a_menu_does_not_jump_and_one_held_from_before_does_not_stick),
      cmocka_unit_test(a_pop_up_takes_everything_and_gives_the_focus_back),
      cmocka_unit_test(a_field_edits_whole_characters_within_its_buffer),
      cmocka_unit_test(a_field_selects_copies_and_pastes), cmocka_unit_test(a_pad_can_spell_a_name),
      cmocka_unit_test(a_binding_row_rebinds_the_key_and_the_pad_and_can_be_given_up),
      cmocka_unit_test(a_panel_that_is_too_tall_scrolls_to_the_focus),
      cmocka_unit_test(a_full_slider_keeps_clear_of_its_value),
      cmocka_unit_test(the_menu_is_drawn_in_its_theme_while_held_and_after_a_rewind),
      cmocka_unit_test(a_step_of_random_input_gives_the_same_world_when_run_again),
      cmocka_unit_test(mistakes_are_named_and_survived))
