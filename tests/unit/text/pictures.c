#include "fonts.h"

#include <math.h>

enum { SIDE = 128 };

static uint8_t screen[SIDE][SIDE][4];
static rkn_text_desc shown;

static void draw_shown(void) { rkn_draw_text_with(&shown); }

static void capture(void (*draw)(void)) {
    engine_frame_with(RKN_PHASE_DRAW, draw);
    rkn_image image;
    assert_true(rkn_texture_read((rkn_texture){0}, &image));
    assert_int_equal(image.width * image.height, SIDE * SIDE);
    memcpy(screen, image.pixels, sizeof screen);
    rkn_free(image.pixels);
}

#define show(...) (shown = RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, __VA_ARGS__), capture(draw_shown))

static rkn_font start(const char *size, const char *setting) {
    write_font("assets/made.ttf", SQUARES);
    engine_start("modules.render=soft", size, setting);
    return load_font("asset:/made.ttf");
}

static rkn_color color_at(int x, int y) { return RKN_RGB(screen[y][x][0], screen[y][x][1], screen[y][x][2]); }

static int ink(void) {
    int sum = 0;
    for (int at = 0; at < SIDE * SIDE; at++) sum += screen[at / SIDE][at % SIDE][0];
    return sum / 255;
}

static void assert_only_white_square(int left, int top, int side) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            assert_int_equal(color_at(x, y), x >= left && x < left + side && y >= top && y < top + side
                                                 ? RKN_WHITE
                                                 : RKN_BLACK);
}

static void a_glyph_lands_on_whole_pixels_wherever_it_is_put(void **unused) {
    rkn_font font = start("window.size=128x128", NULL);
    show(.text = "A", .font = font, .size = 20, .pos = rkn_vec2(10.3F, 20.4F));
    assert_only_white_square(10, 26, 10);
    show(.text = "A", .font = font, .size = 20, .pos = rkn_vec2(50, 50), .align = RKN_ALIGN_RIGHT,
         .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(38, 40, 10);
}

static void cff_outlines_are_drawn_too(void **unused) {
    write_font("assets/made.otf", (font_recipe){.first = 'A', .advance = 600, .is_cff = true});
    start("window.size=128x128", NULL);
    rkn_font font = load_font("asset:/made.otf");
    show(.text = "B", .font = font, .size = 20, .pos = rkn_vec2(10, 20));
    assert_only_white_square(10, 26, 10);
}

// At size 7 the square is three and a half units, which is sharp only if it is made for the real pixels.
static void text_is_sharp_at_a_content_scale_of_two(void **unused) {
    rkn_font font = start("window.size=64x64", "window.scale=2");
    show(.text = "A", .font = font, .size = 7, .pos = rkn_vec2(5, 20), .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(10, 33, 7);
    assert_near(width_of(.text = "A", .font = font, .size = 7), 4.2F);
}

static void text_is_sharp_under_a_virtual_resolution(void **unused) {
    rkn_font font = start("window.size=128x128", "draw.resolution=40x40");
    show(.text = "A", .font = font, .size = 6.25F, .pos = rkn_vec2(3, 11), .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(10, 25, 10);
}

static void a_glyph_larger_than_any_texture_page_is_drawn(void **unused) {
    rkn_font font = start("window.size=128x128", NULL);
    show(.text = "A", .font = font, .size = 1000, .pos = rkn_vec2(28, 528), .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(28, 28, 100);
    show(.text = "A", .font = font, .size = 50000, .pos = rkn_vec2(-500, 1000),
         .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(0, 0, SIDE);
}

static void text_turns_about_its_position(void **unused) {
    rkn_font font = start("window.size=128x128", NULL);
    show(.text = "A", .font = font, .size = 40, .pos = rkn_vec2(60, 60), .valign = RKN_VALIGN_BASELINE,
         .rotation = 1.5707964F);
    assert_only_white_square(60, 60, 20);
}

static void outlines_and_shadows_lie_under_the_letters_and_fade_with_them(void **unused) {
    rkn_font font = start("window.size=128x128", NULL);
    show(.text = "AB", .font = font, .size = 20, .pos = rkn_vec2(10, 20), .valign = RKN_VALIGN_BASELINE,
         .outline = 3, .outline_color = 0xff0000ff, .shadow = rkn_vec2(0, 5), .shadow_color = 0x0000ffff);
    const char *column = "kkkkkkkrrrwwwwwwwwwwrrrbbbbbkk", *row = "kkkkkkkrrrwwwwwwwwwwrrwwwwwwwwwwrrrkk";
    const rkn_color colors[] = {['k'] = RKN_BLACK, ['r'] = 0xff0000ff, ['b'] = 0x0000ffff, ['w'] = RKN_WHITE};
    for (int y = 0; column[y]; y++) assert_int_equal(color_at(15, y), colors[(int)column[y]]);
    for (int x = 0; row[x]; x++) assert_int_equal(color_at(x, 15), colors[(int)row[x]]);
    assert_int_equal(color_at(7, 7), RKN_BLACK); // Corners are round.

    shown.color = 0xffffff80;
    shown.shadow = rkn_vec2(0, 0);
    capture(draw_shown);
    assert_int_equal(color_at(8, 15), 0x800000ff);
    shown.color = 0xffffff00;
    capture(draw_shown);
    assert_int_equal(ink(), 0);
}

static void pixelated_text_is_made_of_whole_virtual_pixels(void **unused) {
    start("window.size=128x128", "draw.resolution=32x32");
    for (uint32_t face = RKN_FACE_REGULAR; face <= RKN_FACE_PIXEL; face++) {
        show(.text = "Sgé\nxÅ?", .face = face, .size = face == RKN_FACE_PIXEL ? 8 : 11,
             .pixelated = face != RKN_FACE_PIXEL, .pos = rkn_vec2(16, 16), .align = RKN_ALIGN_CENTER,
             .valign = RKN_VALIGN_MIDDLE, .outline = 1, .outline_color = 0x00ff00ff);
        assert_true(ink() > 40 * 16);
        for (int at = 0; at < SIDE * SIDE; at++) {
            rkn_color color = color_at(at % SIDE, at / SIDE);
            assert_true(color == RKN_BLACK || color == RKN_WHITE || color == 0x00ff00ff);
            assert_int_equal(color, color_at(at % SIDE / 4 * 4, at / SIDE / 4 * 4));
        }
    }
    show(.text = "T", .face = RKN_FACE_PIXEL, .size = 8);
    assert_int_equal(ink(), 11 * 16);
}

// How many separate marks the row through the middle of a capital crosses.
static int strokes_across(int y) {
    int count = 0;
    for (int x = 1; x < SIDE; x++) count += screen[y][x][0] > 127 && screen[y][x - 1][0] <= 127;
    return count;
}

static void add_chinese(void) { rkn_font_add_fallback((rkn_font){0}, font_loaded); }

static void any_character_shows_without_a_list_and_one_in_no_font_is_one_box(void **unused) {
    install_font(CHINESE_FONT, "assets/chinese.ttf");
    start("window.size=128x128", NULL);
    static uint8_t box[sizeof screen];
    show(.text = "东", .size = 32, .pos = rkn_vec2(4, 40), .valign = RKN_VALIGN_BASELINE);
    assert_int_equal(strokes_across(30), 2);
    assert_int_equal(strokes_across(39), 1);
    memcpy(box, screen, sizeof screen);

    load_font("asset:/chinese.ttf");
    engine_frame_with(RKN_PHASE_TICK, add_chinese);
    const char *letters[] = {"A", "ç", "东"};
    int total = 0;
    for (size_t i = 0; i < RKN_COUNT(letters); i++) {
        shown.text = letters[i];
        capture(draw_shown);
        assert_true(ink() > 50);
        assert_memory_not_equal(screen, box, sizeof box);
        total += ink();
    }
    shown.text = "Aç东";
    capture(draw_shown);
    assert_in_range(ink(), total - 3, total + 3);
    shown.text = "\U0010fff0";
    capture(draw_shown);
    assert_memory_equal(screen, box, sizeof box);
}

static void zooming_does_not_fill_memory_and_dropped_glyphs_come_back(void **unused) {
    rkn_font font = start("window.size=128x128", "text.cache=2M");
    rkn_draw_stats stats;
    for (int step = 0; step < 150; step++) {
        show(.text = "A", .font = font, .size = 300 + (float)step * 4);
        rkn_draw_read_stats(&stats);
        assert_true(stats.textures < 12);
    }
    show(.text = "A", .font = font, .size = 300, .pos = rkn_vec2(28, 178), .valign = RKN_VALIGN_BASELINE);
    assert_only_white_square(28, 28, 100);
}

static void steady_text_is_one_draw_call_and_neither_allocates_nor_uploads(void **unused) {
    start("window.size=128x128", NULL);
    show(.text = "Hello,\nworld", .outline = 1, .shadow = rkn_vec2(1, 1));
    for (int frame = 0; frame < 4; frame++) engine_frame_with(RKN_PHASE_DRAW, draw_shown);
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    assert_int_equal(stats.draw_calls, 1);
    assert_int_equal(stats.texture_bytes, 0);
    rkn_memory_stats heap;
    assert_true(rkn_memory_read_stats((rkn_tag){0}, &heap));
    assert_int_equal(heap.frame_count, 0);
}

static void text_returns_after_running_out_of_memory_and_after_a_restart(void **unused) {
    start("window.size=128x128", NULL);
    rkn_memory_set_budget(rkn_memory_tag("text"), 1);
    show(.text = "TT", .face = RKN_FACE_PIXEL, .size = 8);
    assert_int_equal(ink(), 0);
    assert_int_equal(engine_logged("some text is not drawn"), 1);
    rkn_memory_set_budget(rkn_memory_tag("text"), 0);
    capture(draw_shown);
    assert_int_equal(ink(), 22);
    rkn_loop_restart();
    engine_frames(10);
    capture(draw_shown);
    assert_int_equal(ink(), 22);
}

static void draw_sorted(void) {
    rkn_draw_sort_by_y(0);
    draw_shown();
}

static void sorting_by_y_keeps_letters_above_their_outline_and_shadow(void **unused) {
    start("window.size=128x128", NULL);
    show(.text = "Hg", .size = 40, .outline = 3, .shadow = rkn_vec2(2, 2));
    int unsorted = ink();
    assert_true(unsorted > 100);
    capture(draw_sorted);
    assert_int_equal(ink(), unsorted);
}

static void absurd_numbers_draw_nothing(void **unused) {
    start("window.size=128x128", NULL);
    show(.text = "A", .size = NAN);
    assert_int_equal(ink(), 0);
    show(.text = "A", .size = 1e30F, .outline = 1e30F);
    assert_int_equal(ink(), 0);
    show(.text = "A", .pos = rkn_vec2(INFINITY, NAN), .wrap = NAN);
    assert_int_equal(ink(), 0);
    engine_frame_with(RKN_PHASE_TICK, draw_shown);
    assert_logged("outside `draw`");
}

TESTS(cmocka_unit_test(text_returns_after_running_out_of_memory_and_after_a_restart),
      cmocka_unit_test(sorting_by_y_keeps_letters_above_their_outline_and_shadow),
      cmocka_unit_test(cff_outlines_are_drawn_too),
      cmocka_unit_test(a_glyph_lands_on_whole_pixels_wherever_it_is_put),
      cmocka_unit_test(text_is_sharp_at_a_content_scale_of_two),
      cmocka_unit_test(text_is_sharp_under_a_virtual_resolution),
      cmocka_unit_test(a_glyph_larger_than_any_texture_page_is_drawn),
      cmocka_unit_test(text_turns_about_its_position),
      cmocka_unit_test(outlines_and_shadows_lie_under_the_letters_and_fade_with_them),
      cmocka_unit_test(pixelated_text_is_made_of_whole_virtual_pixels),
      cmocka_unit_test(any_character_shows_without_a_list_and_one_in_no_font_is_one_box),
      cmocka_unit_test(zooming_does_not_fill_memory_and_dropped_glyphs_come_back),
      cmocka_unit_test(steady_text_is_one_draw_call_and_neither_allocates_nor_uploads),
      cmocka_unit_test(absurd_numbers_draw_nothing))
