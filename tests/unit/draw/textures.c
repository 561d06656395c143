// Textures, the atlas, and what a frame costs in draw calls, bytes and allocations.
#include "picture.h"

#include <rekindle/asset_loader.h>
#include <rekindle/journal.h>
#include <rekindle/os.h>
#include <stdio.h>
#include <string.h>

static rkn_color color_of_number(int number) { return (rkn_color)number * 2654435761U | 255; }

static rkn_texture plain_texture(int number, int32_t width, int32_t height) {
    size_t bytes = (size_t)width * (size_t)height * 4;
    uint8_t *pixels = malloc(bytes);
    for (size_t i = 0; i < bytes; i++) pixels[i] = (uint8_t)(color_of_number(number) >> (24 - i % 4 * 8));
    char name[32];
    (void)snprintf(name, sizeof name, "plain %d", number);
    rkn_texture texture =
        rkn_texture_create(.name = name, .pixels = pixels, .width = width, .height = height);
    free(pixels);
    return texture;
}

static rkn_texture textures[5000];
static int texture_count;

// Each texture's last texel, as one pixel.
static void draw_textures(void) {
    for (int i = 0; i < texture_count; i++) {
        vec2s size = rkn_texture_size(textures[i]);
        int x = i % 100, y = i / 100;
        rkn_draw_sprite(.texture = textures[i], .pos = {{(float)x, (float)y}},
                        .source = {size.x - 1, size.y - 1, 1, 1});
    }
}

static void assert_textures_show(void) {
    shoot(draw_textures);
    for (int i = 0; i < texture_count; i++) assert_pixel(i % 100, i / 100, color_of_number(i));
}

static void five_thousand_textures_are_one_draw_call_while_the_atlas_grows(void **state) {
    start_on(state, "window.size=100x50");
    for (int round = 1; round <= 2; round++) {
        for (; texture_count < round * 2500; texture_count++)
            textures[texture_count] =
                plain_texture(texture_count, 8 + texture_count % 41, 8 + texture_count % 53);
        assert_textures_show();
        assert_int_equal(frame_stats().draw_calls, 1);
    }
    assert_in_range(frame_stats().atlas_pages, 2, 4);
}

static void textures_too_big_for_the_atlas_are_drawn_in_order(void **state) {
    start_on(state, "window.size=100x50");
    const int32_t sizes[][2] = {{4, 4}, {3000, 5}, {7, 2500}, {1024, 1024}, {4, 4}};
    for (; texture_count < 5; texture_count++)
        textures[texture_count] =
            plain_texture(texture_count, sizes[texture_count][0], sizes[texture_count][1]);
    assert_textures_show();
}

static void an_atlas_that_is_freed_from_does_not_grow(void **unused) {
    (void)unused;
    engine_start("modules.render=soft", "window.size=100x50");
    textures[0] = plain_texture(0, 9, 9);
    texture_count = 2;
    for (int round = 0; round < 80; round++) {
        textures[1] = plain_texture(1, 500, 400 + round);
        if (round % 2) rkn_texture_destroy(textures[1]); // It still shows in this frame.
        engine_frame_with(RKN_PHASE_DRAW, draw_textures);
        take_shot_of((rkn_texture){0});
        assert_pixel(0, 0, color_of_number(0));
        assert_int_equal(frame_stats().atlas_pages, 1);
        assert_int_equal(rkn_texture_ready(textures[1]), round % 2 == 0);
    }
}

static void draw_whole_textures(void) {
    for (int i = 0; i < texture_count; i++) rkn_draw_sprite(.texture = textures[i]);
}

static void a_full_atlas_overflows_into_images_of_their_own(void **unused) {
    (void)unused;
    engine_start(NULL);
    for (; texture_count < 32 * 8 + 3; texture_count++) {
        char name[32];
        (void)snprintf(name, sizeof name, "large %d", texture_count);
        textures[texture_count] = rkn_texture_create(.name = name, .width = 700, .height = 505);
    }
    engine_frame_with(RKN_PHASE_DRAW, draw_whole_textures);
    assert_int_equal(frame_stats().quads, texture_count);
    assert_int_equal(frame_stats().atlas_pages, 32);
    assert_int_equal(frame_stats().draw_calls, 1 + 3);
}

static void an_update_sends_only_its_own_pixels(void **state) {
    start_on(state, "window.size=16x16");
    textures[texture_count++] = texture_of_letters("rrr rrr rrr");
    shoot(draw_whole_textures);
    const uint8_t green_and_blue[2][8] = {{0, 255, 0, 255}, {0, 0, 255, 255}};
    assert_true(rkn_texture_update(textures[0], rkn_rect_at(1, 1, 1, 2), green_and_blue, 8));
    assert_false(rkn_texture_update(textures[0], rkn_rect_at(2, 2, 1, 2), green_and_blue, 8));
    assert_logged("do not lie inside its 3x3");
    shoot(draw_whole_textures);
    assert_letters(0, 0, "rrr rgr rbr");
    assert_int_equal(frame_stats().texture_bytes, 8);
}

static void draw_busy_frame(void) {
    for (int i = 0; i < 20000; i++)
        rkn_draw_sprite(.texture = textures[i % 16], .layer = i % 3, .rotation = (float)i);
    rkn_draw_circle(.radius = 9, .layer = 1);
    rkn_draw_push_screen();
    rkn_draw_tiled(.texture = textures[0], .rect = {0, 0, 64, 64}, .filter = RKN_FILTER_LINEAR);
}

static void a_steady_frame_is_one_call_and_allocates_and_uploads_nothing_new(void **state) {
    start_on(state, "window.size=16x16");
    for (int i = 0; i < 16; i++) textures[i] = plain_texture(i, 2, 2);
    for (int frame = 0; frame < 4; frame++) engine_frame_with(RKN_PHASE_DRAW, draw_busy_frame);
    rkn_draw_stats stats = frame_stats();
    assert_int_equal(stats.draw_calls, 1);
    assert_int_equal(stats.passes, 1);
    assert_int_equal(stats.texture_bytes, 0);
    assert_in_range(stats.quad_bytes, 20000 * 40, 20100 * 40);
    rkn_memory_stats heap;
    for (rkn_tag tag = {1}; rkn_memory_read_stats(tag, &heap); tag.index++)
        if (heap.frame_count) fail_msg("%s allocated %zu times", heap.name, heap.frame_count);
}

static void write_png(const char *name, uint8_t *pixels, int32_t width, int32_t height) {
    engine_write_text(name, "");
    assert_true(rkn_image_write_png(engine_path(name), &(rkn_image){pixels, width, height}));
}

static void load_two_files(void) {
    textures[0] = rkn_texture_load("asset:/Hero.png");
    textures[1] = rkn_texture_load("asset:/heor.png");
    assert_false(rkn_texture_ready(textures[0]));
}

static void check_sizes(void) {
    assert_true(rkn_texture_size(textures[0]).x == 2 && rkn_texture_size(textures[0]).y == 1);
    assert_false(rkn_texture_ready(textures[1]));
}

static void draw_two_files(void) {
    rkn_draw_sprite(.texture = textures[0]);
    rkn_draw_sprite(.texture = textures[1], .pos = {{0, 8}}, .source = {100, 100, 8, 8});
}

static void a_file_loads_exactly_and_a_missing_one_shows_the_placeholder(void **unused) {
    (void)unused;
    engine_write_text("assets/hero.png", "");
    engine_start("modules.render=soft", "window.size=16x16");
    uint8_t pixels[] = {0, 255, 0, 255, 201, 77, 13, 3};
    write_png("assets/hero.png", pixels, 2, 1);
    engine_frame_with(RKN_PHASE_TICK, load_two_files);
    engine_frame_with(RKN_PHASE_TICK, check_sizes);
    shoot(draw_two_files);
    assert_pixel(0, 0, GREEN);
    assert_int_equal(count_pixels(MAGENTA), 32);
    assert_int_equal(engine_logged("heor.png"), 1);
    take_shot_of(textures[0]);
    assert_memory_equal(shot.pixels, pixels, sizeof pixels);
}

static void files_reach_the_renderer_while_they_load(void **state) {
    engine_write_text("assets/small.png", "");
    start_on(state, "window.size=100x50");
    static const char *const names[] = {"small.png", "large.png"};
    for (int i = 0; i < 2; i++) {
        rkn_image picture;
        assert_true(rkn_texture_read(plain_texture(1 + i, i ? 3000 : 30, 40), &picture));
        write_png(rkn_intern_printf("assets/%s", names[i]), picture.pixels, picture.width, picture.height);
        rkn_free(picture.pixels);
    }
    textures[texture_count++] = plain_texture(0, 1, 1);
    assert_textures_show(); // Now there is an atlas.

    rkn_loop_set_flat_out(false);
    for (int i = 0; i < 2; i++) {
        textures[texture_count++] = rkn_texture_load(names[i]);
        rkn_asset_wait(textures[1 + i]);
    }
    rkn_loop_set_flat_out(true);
    assert_textures_show();
    assert_int_equal(frame_stats().texture_bytes, 0);
}

static void a_shared_texture_lasts_until_its_last_maker_destroys_it(void **unused) {
    (void)unused;
    engine_start(NULL);
    rkn_texture texture = rkn_texture_create(.name = "frames", .width = 1, .height = 1, .shared = true);
    rkn_texture_create(.name = "frames", .width = 2, .height = 2, .shared = true);
    for (int left = 1; left >= 0; left--) {
        rkn_texture_destroy(texture);
        engine_frames(1);
        assert_int_equal(rkn_texture_ready(texture), left);
    }
}

static void ask_size(void) { assert_true(rkn_texture_size(textures[0]).x == 3); }

static void a_step_records_the_size_of_a_made_texture(void **unused) {
    (void)unused;
    engine_start(NULL);
    textures[0] = texture_of_letters("rgb");
    engine_frame_with(RKN_PHASE_TICK, ask_size);
    size_t cursor = 0;
    rkn_bytes journal = rkn_journal_current();
    while (cursor + 4 <= journal.size && memcmp((const char *)journal.data + cursor, "TEXS", 4) != 0)
        cursor++;
    assert_true(cursor + 4 <= journal.size);
}

static void bad_sizes_and_names_are_refused(void **unused) {
    (void)unused;
    engine_start(NULL);
    assert_int_equal(rkn_texture_create(.width = 1, .height = 1).id, 0);
    assert_logged("needs a name");
    assert_int_equal(rkn_texture_create(.name = "flat", .width = 4).id, 0);
    assert_int_equal(rkn_texture_canvas("vast", 1, RKN_MAX_TEXTURE_SIZE + 1).id, 0);
    assert_logged("\"vast\" cannot be 1x16385");

    rkn_image image;
    const uint8_t boastful_tga[22] = {0, 0, 2, [13] = 0x3f, [15] = 0x3f, 32};
    assert_false(rkn_image_decode("a.tga", (rkn_bytes){boastful_tga, sizeof boastful_tga}, &image));
    assert_string_equal(rkn_error(), "a.tga: the file ends before its image does");
}

static rkn_quad field[32 * 32];
static rkn_quads_desc promised = {RKN_QUADS_DEFAULTS, .quads = field, .count = RKN_COUNT(field),
                                  .version = 1};

static void draw_field_between_squares(void) {
    rkn_draw_rect(.rect = {1, 0, 1, 1}, .color = MAGENTA, .layer = 1);
    rkn_draw_quads_with(&promised);
    rkn_draw_rect(.rect = {0, 0, 4, 1}, .color = YELLOW, .layer = -1);
}

static void unchanged_quads_are_sent_once_but_follow_all_else(void **state) {
    start_on(state, "window.size=32x32");
    for (int i = 0; i < 32 * 32; i++)
        field[i] =
            (rkn_quad){{(float)(i % 32), (float)(i >> 5), 1, 1}, (uint16_t)(i % 2), 0, 1, 1, RKN_WHITE, 0};
    promised.texture = texture_of_letters("rw");
    shoot(draw_field_between_squares);
    assert_letters(0, 0, "rmrw rwrw");
    promised.offset.x = 1;
    shoot(draw_field_between_squares);
    assert_letters(0, 0, "ymwr .rwr");
    assert_int_equal(frame_stats().quads, 1026);
    assert_int_equal(frame_stats().quad_bytes / 40, strstr(*state, "gl") ? 2 : 1026);

    promised.tint = GREEN;
    shoot(draw_field_between_squares);
    assert_letters(1, 1, ".g.g");
    promised.texture = texture_of_letters("gr");
    shoot(draw_field_between_squares);
    assert_letters(1, 1, "g.g.");
    field[32].u = 1, promised.version++;
    shoot(draw_field_between_squares);
    assert_letters(1, 1, "..g.");
}

TESTS(ON_GL_AND_SOFT(unchanged_quads_are_sent_once_but_follow_all_else),
      ON_GL_AND_SOFT(five_thousand_textures_are_one_draw_call_while_the_atlas_grows),
      ON_GL_AND_SOFT(textures_too_big_for_the_atlas_are_drawn_in_order),
      cmocka_unit_test(an_atlas_that_is_freed_from_does_not_grow),
      cmocka_unit_test(a_full_atlas_overflows_into_images_of_their_own),
      ON_GL_AND_SOFT(an_update_sends_only_its_own_pixels),
      ON_GL_AND_SOFT(a_steady_frame_is_one_call_and_allocates_and_uploads_nothing_new),
      cmocka_unit_test(a_file_loads_exactly_and_a_missing_one_shows_the_placeholder),
      ON_GL_AND_SOFT(files_reach_the_renderer_while_they_load),
      cmocka_unit_test(a_shared_texture_lasts_until_its_last_maker_destroys_it),
      cmocka_unit_test(a_step_records_the_size_of_a_made_texture),
      cmocka_unit_test(bad_sizes_and_names_are_refused))
