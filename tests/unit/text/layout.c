#include "fonts.h"

static rkn_text_desc squares(const char *text) {
    return (rkn_text_desc){
        .text = text, .length = RKN_TEXT_WHOLE, .size = 10, .line_spacing = 1, .font = font_loaded};
}

static void assert_rect(rkn_rect found, rkn_rect expected) {
    assert_near(found.x, expected.x);
    assert_near(found.y, expected.y);
    assert_near(found.w, expected.w);
    assert_near(found.h, expected.h);
}

// The text as it wraps, with a '|' where each line begins. The mono face is 6 wide at this size, a box 7.5.
static const char *wrapped(const char *text, float width) {
    static char marked[256];
    rkn_text_desc desc = RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, .text = text, .face = RKN_FACE_MONO,
                                  .size = 10, .wrap = width);
    size_t size = 0;
    for (size_t at = 0; text[at]; at++) {
        if (at && rkn_text_caret(&desc, at).y > rkn_text_caret(&desc, at - 1).y) marked[size++] = '|';
        marked[size++] = text[at];
    }
    marked[size] = 0;
    return marked;
}

static void lengths_are_the_fonts_own_at_any_size(void **unused) {
    rkn_font font = start_with_font(SQUARES, NULL);
    rkn_text_metrics metrics =
        rkn_text_measure(.text = "AB\r\nABA\n", .font = font, .size = 10, .pos = rkn_vec2(3, 4));
    assert_rect(metrics.bounds, (rkn_rect){3, 4, 18, 30});
    assert_int_equal(metrics.lines, 3);
    assert_near(metrics.ascent, 8);
    assert_near(metrics.line_height, 10);
    assert_near(width_of(.text = "AB", .font = font, .size = 2500.5F), 3000.6F);
    assert_near(width_of(.text = "ABAB", .length = 3, .font = font, .size = 10), 18);
    assert_near(width_of(.text = "ABA", .font = font, .size = 10, .letter_spacing = 2), 22);
    assert_near(rkn_text_measure(.text = "A\nB", .font = font, .size = 10, .line_spacing = 1.5F).bounds.h,
                25);
    assert_near(width_of(.text = "AAA", .font = font, .size = 11, .pixelated = true), 21);
}

static void empty_text_is_one_line_without_width(void **unused) {
    rkn_font font = start_with_font(SQUARES, NULL);
    assert_rect(rkn_text_measure(.text = "", .font = font, .size = 10).bounds, (rkn_rect){0, 0, 0, 10});
    assert_int_equal(rkn_text_measure(.text = NULL).lines, 1);
    assert_rect(rkn_text_measure(.text = "A", .size = -3).bounds, (rkn_rect){0, 0, 0, 0});
}

static void alignment_moves_the_text_about_its_position(void **unused) {
    start_with_font(SQUARES, NULL);
    const float left[] = {0, -9, -18}, top[] = {0, -10, -8, -20};
    rkn_text_desc desc = squares("A\nABA");
    for (desc.align = 0; desc.align < RKN_COUNT(left); desc.align++) {
        for (desc.valign = 0; desc.valign < RKN_COUNT(top); desc.valign++) {
            assert_rect(rkn_text_measure_with(&desc).bounds,
                        (rkn_rect){left[desc.align], top[desc.valign], 18, 20});
            assert_near(rkn_text_caret(&desc, 0).x, left[desc.align] / 3);
        }
    }
}

static void pairs_are_kerned_in_each_form_of_table(void **unused) {
    const char *names[] = {"assets/0.ttf", "assets/1.ttf", "assets/2.ttf"};
    for (unsigned i = 0; i < 3; i++)
        write_font(names[i], (font_recipe){.first = 'A', .advance = 600, .kerning = KERN_TABLE + i});
    engine_start(NULL);
    for (unsigned i = 0; i < 3; i++) {
        rkn_font font = load_font(rkn_text_format("asset:/%u.ttf", i));
        assert_near(width_of(.text = "AB", .font = font, .size = 10), 11);
        assert_near(width_of(.text = "BAA", .font = font, .size = 10), 18);
    }
}

static void lines_wrap_between_words(void **unused) {
    engine_start(NULL);
    assert_string_equal(wrapped("one two three", 43), "one two |three");
    assert_string_equal(wrapped("one two three", 41), "one |two |three");
    assert_string_equal(wrapped("a     b", 20), "a     |b");
    assert_string_equal(wrapped("abcdefgh ij", 19), "abc|def|gh |ij");
    assert_string_equal(wrapped("a well-lit room", 50), "a well-|lit room");
    assert_string_equal(wrapped("use -x", 31), "use |-x");
    assert_string_equal(wrapped("a 10\u00a0kg", 37), "a |10\u00a0kg");
    assert_string_equal(wrapped("ab", 1), "a|b");
    assert_true(width_of(.text = "ab         ", .face = RKN_FACE_MONO, .size = 10, .wrap = 20) <= 20);
}

static void chinese_and_japanese_wrap_between_characters_but_not_before_a_stop(void **unused) {
    engine_start(NULL);
    assert_string_equal(wrapped("a 东西南北中", 28), "a 东西|南北中");
    assert_string_equal(wrapped("东西南。北", 23), "东西|南。北");
    assert_string_equal(wrapped("かき「くけ」", 23), "かき|「く|け」");
    assert_string_equal(wrapped("东西abc", 28), "东西|abc");
}

static void text_fits_the_width_that_it_was_measured_to_have(void **unused) {
    engine_start(NULL);
    for (int size = 5; size < 90; size++) {
        const char *text = "The quick brown fox jumps";
        float width = width_of(.text = text, .size = (float)size * 1.1F);
        assert_int_equal(rkn_text_measure(.text = text, .size = (float)size * 1.1F, .wrap = width).lines, 1);
    }
}

static void carets_and_offsets_agree(void **unused) {
    start_with_font(SQUARES, NULL);
    rkn_text_desc desc = squares("AB\nA东B");
    assert_rect(rkn_text_caret(&desc, 2), (rkn_rect){12, 0, 0, 10});
    assert_rect(rkn_text_caret(&desc, 7), (rkn_rect){13.5F, 10, 0, 10});
    assert_rect(rkn_text_caret(&desc, 999), (rkn_rect){19.5F, 10, 0, 10});
    const size_t offsets[] = {0, 1, 2, 3, 4, 7, 8};
    desc.align = RKN_ALIGN_CENTER;
    for (size_t i = 0; i < RKN_COUNT(offsets); i++) {
        rkn_rect caret = rkn_text_caret(&desc, offsets[i]);
        assert_int_equal(rkn_text_offset_at(&desc, rkn_vec2(caret.x - 2, caret.y + 1)), offsets[i]);
        assert_int_equal(rkn_text_offset_at(&desc, rkn_vec2(caret.x + 2, caret.y + 9)), offsets[i]);
    }
    assert_int_equal(rkn_text_offset_at(&desc, rkn_vec2(-500, -500)), 0);
    assert_int_equal(rkn_text_offset_at(&desc, rkn_vec2(500, 500)), 8);
}

static void invisible_characters_take_no_room_and_tabs_reach_a_stop(void **unused) {
    engine_start(NULL);
    float cell = width_of(.text = "a", .face = RKN_FACE_MONO);
    assert_near(width_of(.text = "\ufeffa\u200bb\ufe0f", .face = RKN_FACE_MONO), 2 * cell);
    assert_near(width_of(.text = "c\u0327", .face = RKN_FACE_MONO), cell);
    assert_near(width_of(.text = "a\tb\t\tc", .face = RKN_FACE_MONO), 13 * cell);
}

static void any_bytes_can_be_laid_out_and_stay_inside_the_wrap(void **unused) {
    engine_start(NULL);
    assert_near(width_of(.text = "a\xe4\xb8z"), width_of(.text = "a\ufffdz"));
    uint64_t seed = 5;
    for (int round = 0; round < 2000; round++) {
        size_t length = test_random(&seed) % 40 + 1;
        char *text = malloc(length); // With no terminator, so that a sanitizer sees a read past its end.
        for (size_t i = 0; i < length; i++)
            text[i] = "ab -\n\r\xcc\xa7\xe4\xb8\x9c\xff\xf0\x80"[test_random(&seed) % 14];
        rkn_text_desc desc =
            RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, .text = text, .length = length, .wrap = 40);
        assert_true(rkn_text_measure_with(&desc).bounds.w <= 40.01F);
        assert_true(rkn_text_offset_at(&desc, rkn_vec2(20, 30)) <= length);
        free(text);
    }
}

static void formatted_text_has_no_limit_of_length(void **unused) {
    engine_start(NULL);
    const char *first = rkn_text_format("%d%% of %.1f", 50, 2.5);
    assert_int_equal(strlen(rkn_text_format("%100000s", "")), 100000);
    assert_string_equal(first, "50% of 2.5");
}

TESTS(cmocka_unit_test(lengths_are_the_fonts_own_at_any_size),
      cmocka_unit_test(empty_text_is_one_line_without_width),
      cmocka_unit_test(alignment_moves_the_text_about_its_position),
      cmocka_unit_test(pairs_are_kerned_in_each_form_of_table), cmocka_unit_test(lines_wrap_between_words),
      cmocka_unit_test(chinese_and_japanese_wrap_between_characters_but_not_before_a_stop),
      cmocka_unit_test(text_fits_the_width_that_it_was_measured_to_have),
      cmocka_unit_test(carets_and_offsets_agree),
      cmocka_unit_test(invisible_characters_take_no_room_and_tabs_reach_a_stop),
      cmocka_unit_test(any_bytes_can_be_laid_out_and_stay_inside_the_wrap),
      cmocka_unit_test(formatted_text_has_no_limit_of_length))
