#include "fonts.h"

static rkn_font base_font, fallback_font;

static void link_fallback(void) { assert_true(rkn_font_add_fallback(base_font, fallback_font)); }

static void add_fallback(rkn_font to, const char *path) {
    base_font = to;
    fallback_font = load_font(path);
    engine_frame_with(RKN_PHASE_TICK, link_fallback);
}

static void fallbacks_serve_in_order_and_the_built_in_face_before_the_common_ones(void **unused) {
    write_font("assets/narrow.ttf", (font_recipe){.first = 0x4e1c, .advance = 300});
    write_font("assets/wide.ttf", (font_recipe){.first = 0x4e1c, .advance = 900});
    write_font("assets/latin.ttf", (font_recipe){.first = 'x', .advance = 100});
    rkn_font font = start_with_font(SQUARES, NULL), none = {0};
    assert_true(rkn_font_has(font, 'B'));
    assert_false(rkn_font_has(font, 'x'));
    assert_true(rkn_font_has(none, 'x'));

    add_fallback(none, "asset:/latin.ttf");
    add_fallback(none, "asset:/wide.ttf");
    assert_near(width_of(.text = "A东", .font = font, .size = 10), 15);
    assert_near(width_of(.text = "x", .font = font), width_of(.text = "x"));
    assert_true(width_of(.text = "x", .size = 10) > 3);

    add_fallback(font, "asset:/narrow.ttf");
    add_fallback(font, "asset:/wide.ttf");
    assert_near(width_of(.text = "A东", .font = font, .size = 10), 9);
    assert_near(width_of(.text = "东", .size = 10), 9);
}

static void try_fallback_in_draw(void) { assert_false(rkn_font_add_fallback((rkn_font){0}, font_loaded)); }

static void a_fallback_cannot_be_added_in_draw(void **unused) {
    start_with_font(SQUARES, NULL);
    engine_frame_with(RKN_PHASE_DRAW, try_fallback_in_draw);
    assert_logged("call it in init, tick or ui");
}

static void measure_at_once(void) {
    rkn_font font = rkn_font_load("asset:/made.ttf");
    assert_near(width_of(.text = "AB", .font = font), width_of(.text = "AB"));
}

static void draw_with_font(void) { rkn_draw_text(.text = "AB", .font = rkn_font_load("asset:/made.ttf")); }

static void a_step_does_not_see_a_font_that_only_drawing_has_loaded(void **unused) {
    write_font("assets/made.ttf", SQUARES);
    engine_start(NULL);
    for (int frame = 0; frame < 3; frame++) engine_frame_with(RKN_PHASE_DRAW, draw_with_font);
    engine_frame_with(RKN_PHASE_TICK, measure_at_once);
}

static void assert_refused(const char *name, const void *bytes, size_t size, const char *cause) {
    char path[64];
    (void)snprintf(path, sizeof path, "assets/%s", name);
    engine_write(path, bytes, size);
    unsigned before = engine_logged(cause);
    rkn_font font = load_font(rkn_text_format("asset:/%s", name));
    assert_int_equal(rkn_asset_state_of(font), RKN_ASSET_FAILED);
    assert_int_equal(engine_logged(cause), before + 1);
    assert_near(width_of(.text = "AB", .font = font), width_of(.text = "AB"));
}

static void a_broken_font_is_refused_with_its_cause_and_the_built_in_face_stands_in(void **unused) {
    start_with_font(SQUARES, NULL);
    made_font font = make_font((font_recipe){.first = 'A', .advance = 600, .is_endless = true});
    assert_refused("loop.ttf", font.bytes, font.size, "loop.ttf: cannot use this font: glyph 2 is damaged");
    font = make_font((font_recipe){.first = 'A', .advance = 600, .is_cff = true, .is_endless = true});
    assert_refused("calls.otf", font.bytes, font.size, "glyph 1 is damaged or too complex");
    assert_refused("web.ttf", "wOF2....", 8, "convert it to .ttf or .otf");
    assert_refused("page.ttf", "<html>", 6, "not a TrueType or OpenType font");
    font = make_font(SQUARES);
    font.bytes[font.size - 1] ^= 1;
    assert_refused("bit.ttf", font.bytes, font.size, "\"glyf\" table is damaged");
}

static void a_font_cut_at_any_length_is_refused(void **unused) {
    start_with_font(SQUARES, NULL);
    made_font font = make_font(SQUARES);
    for (size_t size = 0; size < font.size; size++) {
        char name[32];
        (void)snprintf(name, sizeof name, "cut%zu.ttf", size);
        assert_refused(name, font.bytes, size, name);
    }
}

static void a_half_written_font_leaves_the_last_good_one_until_the_whole_one_comes(void **unused) {
    rkn_font font = start_with_font(SQUARES, NULL);
    made_font wider = make_font((font_recipe){.first = 'A', .advance = 900});
    engine_write("assets/made.ttf", wider.bytes, wider.size / 2);
    while (!engine_logged("cut short")) engine_frames(1);
    assert_near(width_of(.text = "AB", .font = font, .size = 10), 12);
    engine_write("assets/made.ttf", wider.bytes, wider.size);
    while (rkn_asset_version(font) < 2) engine_frames(1);
    assert_near(width_of(.text = "AB", .font = font, .size = 10), 18);
}

TESTS(cmocka_unit_test(fallbacks_serve_in_order_and_the_built_in_face_before_the_common_ones),
      cmocka_unit_test(a_fallback_cannot_be_added_in_draw),
      cmocka_unit_test(a_step_does_not_see_a_font_that_only_drawing_has_loaded),
      cmocka_unit_test(a_broken_font_is_refused_with_its_cause_and_the_built_in_face_stands_in),
      cmocka_unit_test(a_font_cut_at_any_length_is_refused),
      cmocka_unit_test(a_half_written_font_leaves_the_last_good_one_until_the_whole_one_comes))
