#include "../input/hands.h"

#include <rekindle/os.h>
#include <rekindle/surface.h>

typedef struct {
    vec2s size;
    float scale;
    bool focused, vsync;
    int closes, resizes;
} game;

static void ui(game *g, float dt) {
    g->size = rkn_window_size();
    g->scale = rkn_window_scale();
    g->focused = rkn_window_focused();
    g->vsync = rkn_window_vsync();
    g->closes += rkn_window_close_requested();
    rkn_input_event event;
    for (size_t at = 0; rkn_input_next(&at, &event);) g->resizes += event.type == RKN_INPUT_RESIZE;
}

RKN_GAME(game, .ui = ui);

#define G ((game *)rkn_loop_game_state())

static void assert_surface(int32_t width, int32_t height) {
    int32_t real[2];
    rkn_surface_size(&real[0], &real[1]);
    assert_int_equal(real[0], width);
    assert_int_equal(real[1], height);
}

static void the_default_window_is_1280x720_and_focused(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    assert_true(G->size.x == 1280 && G->size.y == 720 && G->scale == 1 && G->focused && G->vsync);
    rkn_device_inject(.type = RKN_INPUT_BLUR);
    engine_frames(1);
    assert_false(G->focused);
}

static void settings_apply_live_and_only_where_they_changed(void **unused) {
    engine_start(NULL);
    engine_write_text("rekindle.ini", "[window]\nsize = 100x50\nscale = 1.5\n");
    rkn_config_reload();
    engine_frames(1);
    assert_surface(150, 75);
    assert_true(G->size.x == 100 && G->scale == 1.5F && G->resizes == 1);

    rkn_device_inject(.type = RKN_INPUT_RESIZE, .amount = rkn_vec2(60, 60));
    engine_write_text("rekindle.ini", "[window]\nsize = 100x50\nscale = 1.5\nvsync = off\n");
    rkn_config_reload();
    engine_frames(1);
    assert_surface(90, 90);
    assert_false(G->vsync);
}

static void the_players_choices_are_kept_and_absurd_ones_refused(void **unused) {
    engine_start(NULL);
    rkn_window_set_size(rkn_vec2(320, 200));
    rkn_window_set_vsync(false);
    assert_surface(1280, 720);
    engine_frames(1);
    assert_surface(320, 200);
    assert_string_equal(rkn_config_text("window.size"), "320x200");
    assert_false(G->vsync || rkn_config_bool("window.vsync"));
    rkn_window_set_size(rkn_vec2(0, 1e9F));
    engine_frames(1);
    assert_surface(320, 200);
    assert_logged("sides must be from 1");
}

static void pixels_are_aligned_and_keep_their_contents(void **unused) {
    engine_start("window.size=33x7");
    int32_t stride = 0;
    uint32_t *pixels = rkn_surface_pixels(&stride);
    assert_true(pixels && (uintptr_t)pixels % 32 == 0 && stride == 40);
    pixels[6 * stride + 32] = 0xff123456;
    rkn_surface_present_pixels();
    engine_frames(1);
    assert_int_equal(rkn_surface_pixels(&stride)[6 * stride + 32], 0xff123456);
}

static bool still_runs(void) {
    uint64_t steps = rkn_time_steps();
    engine_frames(1);
    return rkn_time_steps() > steps;
}

static void closing_ends_the_game(void **unused) {
    engine_start(NULL);
    rkn_device_inject(.type = RKN_INPUT_CLOSE);
    assert_false(still_runs());
    assert_int_equal(engine_stop(), 0);
}

static void a_game_can_handle_closing_but_not_while_it_is_held(void **unused) {
    engine_start(NULL);
    rkn_window_handle_close(true);
    engine_frames(1);
    rkn_device_inject(.type = RKN_INPUT_CLOSE);
    assert_true(still_runs() && still_runs());
    assert_int_equal(G->closes, 1);
    rkn_loop_hold("fault", true);
    rkn_device_inject(.type = RKN_INPUT_CLOSE);
    rkn_loop_hold("fault", false);
    assert_false(still_runs());
}

static void headless_admits_to_no_capability_and_has_a_clipboard_of_its_own(void **unused) {
    engine_start(NULL);
    assert_false(rkn_input_can(RKN_CAN_RUMBLE) || rkn_input_can(RKN_CAN_SHARE_CLIPBOARD) ||
                 rkn_input_can(RKN_CAN_GO_FULLSCREEN));
    rkn_window_set_fullscreen(true);
    engine_frames(1);
    assert_false(rkn_window_fullscreen());
    assert_string_equal(rkn_clipboard_text(), "");
    rkn_clipboard_set_text("Spël 游戏");
    assert_string_equal(rkn_clipboard_text(), "Spël 游戏");
}

static void a_bad_icon_is_reported_once(void **unused) {
    engine_write_text("assets/icon.png", "not a picture");
    engine_start(NULL);
    rkn_window_set_icon("icon.png");
    engine_frames(3);
    assert_int_equal(engine_logged("asset:/icon.png cannot be the window's icon: it is not an image"), 1);
}

static void the_processor_is_described(void **unused) {
    engine_start(NULL);
    rkn_cpu_info cpu;
    rkn_os_cpu(&cpu);
    rkn_processor processor = rkn_processor_info();
    assert_string_equal(processor.name, cpu.name);
    assert_true(processor.cores >= 1 && processor.cache_line_bytes >= 16 &&
                processor.l2_bytes == cpu.l2_bytes);
}

TESTS(cmocka_unit_test(the_default_window_is_1280x720_and_focused),
      cmocka_unit_test(settings_apply_live_and_only_where_they_changed),
      cmocka_unit_test(the_players_choices_are_kept_and_absurd_ones_refused),
      cmocka_unit_test(pixels_are_aligned_and_keep_their_contents), cmocka_unit_test(closing_ends_the_game),
      cmocka_unit_test(a_game_can_handle_closing_but_not_while_it_is_held),
      cmocka_unit_test(headless_admits_to_no_capability_and_has_a_clipboard_of_its_own),
      cmocka_unit_test(a_bad_icon_is_reported_once), cmocka_unit_test(the_processor_is_described))
