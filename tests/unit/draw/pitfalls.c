// The faults in pictures that users of other engines have met, on each back end that draws.
#include "picture.h"

#include <math.h>
#include <rekindle/device.h>

static vec2s camera_pos;
static float camera_zoom;
static uint32_t filter;

static void aim_camera(void) {
    rkn_camera_main()->zoom = camera_zoom;
    rkn_camera_jump(NULL, camera_pos);
}

static void draw_tiles(void) {
    uint8_t pixels[48][48][4];
    for (int i = 0; i < 48 * 48; i++) {
        bool green = i / 48 / 16 == 1 && i % 48 / 16 == 1;
        __builtin_memcpy(pixels[i / 48][i % 48], green ? "\0\377\0\377" : "\377\0\377\377", 4);
    }
    rkn_texture sheet =
        rkn_texture_create(.name = "sheet", .pixels = pixels, .width = 48, .height = 48, .filter = filter);
    for (uint32_t y = 0; y < 8; y++) {
        for (uint32_t x = 0; x < 8; x++) {
            rkn_quad tile = {
                {(float)(5000 + x * 16), (float)(3000 + y * 16), 16, 16}, 16, 16, 16, 16, RKN_WHITE, x ^ y};
            if (y % 2)
                rkn_draw_quads(.texture = sheet, .quads = &tile, .count = 1);
            else
                rkn_draw_sprite(.texture = sheet, .pos = {{tile.rect.x, tile.rect.y}},
                                .source = {16, 16, 16, 16}, .flip_x = x % 2);
        }
    }
}

static void tiles_show_no_seam_and_no_neighbour_at_any_pan(void **state) {
    start_on(state, "window.size=96x64");
    camera_zoom = 1.37F;
    for (filter = RKN_FILTER_NEAREST; filter <= RKN_FILTER_LINEAR; filter++) {
        for (int step = 0; step < 100; step++) {
            camera_pos = rkn_vec2(5060 + (float)step * 0.1F, 3060 + (float)step * 0.1F);
            engine_frame_with(RKN_PHASE_TICK, aim_camera);
            shoot(draw_tiles);
            assert_int_equal(count_pixels(GREEN), 96 * 64);
        }
    }
}

static void draw_stripes(void) {
    for (int i = 0; i < 10; i++)
        rkn_draw_sprite(.texture = texture_of_letters("rgby"), .pos = {{(float)i * 4, 0}}, .scale_y = 16);
}

static void a_quarter_pixel_at_zoom_four_moves_the_picture_one_pixel(void **state) {
    start_on(state, "window.size=64x16");
    camera_zoom = 4;
    for (int step = 0; step < 20; step++) {
        camera_pos = rkn_vec2(8 + (float)step * 0.25F, 8);
        engine_frame_with(RKN_PHASE_TICK, aim_camera);
        shoot(draw_stripes);
        for (int x = 0; x < 64; x++) assert_pixel(x, 8, color_of_letter("rgby"[(x + step) / 4 % 4]));
    }
}

static void draw_directly_and_through_canvases(void) {
    rkn_draw_clear(RKN_WHITE);
    rkn_draw_rect(.rect = {0, 0, 4, 4}, .color = BLUE);
    rkn_draw_rect(.rect = {0, 0, 4, 8}, .color = 0xff000080);
    for (int i = 0; i < 2; i++) {
        rkn_texture canvas = rkn_texture_canvas(i ? "clear" : "opaque", 4, 4);
        rkn_draw_push_canvas(canvas);
        rkn_draw_clear(i ? RKN_CLEAR : BLUE);
        rkn_draw_rect(.rect = {0, 0, 4, 4}, .color = 0xff000080);
        rkn_draw_pop();
        rkn_draw_sprite(.texture = canvas, .pos = {{4, (float)i * 4}});
    }
}

static void half_red_on_a_canvas_looks_as_it_does_drawn_directly(void **state) {
    start_on(state, "window.size=16x16");
    shoot(draw_directly_and_through_canvases);
    assert_pixel(1, 1, 0x80007fff);
    assert_pixel(5, 1, 0x80007fff);
    assert_pixel(1, 5, 0xff7f7fff);
    assert_pixel(5, 5, 0xff7f7fff);
}

static void draw_faded(void) {
    rkn_draw_sprite(.texture = texture_of_letters("w"), .tint = 0xffffff00);
    rkn_draw_sprite(.texture = texture_of_letters("w"), .pos = {{1, 0}}, .tint = 0xffffff80);
    rkn_draw_sprite(.texture = texture_of_letters("w"), .pos = {{2, 0}}, .tint = 0);
    rkn_draw_sprite(.texture = texture_of_letters("w"), .pos = {{3, 0}}, .scale_x = 0);
}

static void a_tint_or_scale_that_fades_to_zero_stays_invisible(void **state) {
    start_on(state, "window.size=16x16");
    shoot(draw_faded);
    assert_pixel(1, 0, 0x808080ff);
    assert_int_equal(count_pixels(RKN_BLACK), 16 * 16 - 1);
}

static void draw_disc(void) {
    uint32_t pixels[16][16];
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++) pixels[y][x] = hypot(x - 7.5, y - 7.5) < 6 ? 0xffffffff : 0;
    rkn_draw_clear(RKN_WHITE);
    rkn_draw_rect(.rect = {28, 28, 4, 4}, .color = RED);
    rkn_draw_sprite(.texture =
                        rkn_texture_create(.name = "disc", .pixels = pixels, .width = 16, .height = 16),
                    .pos = {{2, 2}}, .scale_x = 3.5F, .scale_y = 3.5F, .filter = RKN_FILTER_LINEAR);
}

static void a_filtered_white_disc_has_no_dark_rim(void **state) {
    start_on(state, "window.size=64x64");
    shoot(draw_disc);
    assert_int_equal(count_pixels(RKN_WHITE), 64 * 64);
}

static vec2s pointer;
static void read_pointer(void) { pointer = rkn_mouse_pos(); }

static void draw_clipped(void) {
    rkn_draw_clear(BLUE);
    rkn_draw_rect(.rect = {-100, 15, 300, 100}, .color = GREEN);
    rkn_draw_push_clip(rkn_rect_at(pointer.x, pointer.y, 4, 2));
    rkn_draw_rect(.rect = {0, 0, 20, 20}, .color = RED);
    rkn_draw_pop();
    rkn_draw_push_overlay();
    rkn_draw_rect(.rect = {0, 0, 1, 1});
}

static void pointer_clip_and_drawing_agree_when_letterboxed_at_double_scale(void **state) {
    start_on(state, "window.size=60x40", "window.scale=2", "draw.resolution=20x20");
    rkn_device_inject(.type = RKN_INPUT_POINTER, .pos = {{40, 12}});
    engine_frame_with(RKN_PHASE_TICK, read_pointer);
    assert_true(pointer.x == 5 && pointer.y == 3);
    shoot(draw_clipped);
    assert_int_equal(shot.width, 120);
    assert_letters(39, 11, "bb br");
    assert_int_equal(count_pixels(RED), 16 * 8);
    assert_letters(19, 59, ".b .g");
    assert_letters(99, 59, "b. g.");
    assert_letters(0, 0, "w. ..");
}

static float slide;

static void draw_sliding(void) {
    rkn_draw_sprite(.texture = texture_of_letters("rg by"), .pos = {{2 + slide, 2 + slide}});
}

static void a_sliding_sprite_never_loses_a_row_or_a_column(void **state) {
    start_on(state, "window.size=8x8");
    for (int step = -16; step <= 32; step++) {
        slide = 0.5F + (float)step / 1024;
        shoot(draw_sliding);
        int corner = colors_agree(pixel_at(2, 2), RED) ? 1 : 2;
        assert_letters(corner, corner, ".... .rg. .by. ....");
    }
}

TESTS(ON_GL_AND_SOFT(a_sliding_sprite_never_loses_a_row_or_a_column),
      ON_GL_AND_SOFT(tiles_show_no_seam_and_no_neighbour_at_any_pan),
      ON_GL_AND_SOFT(a_quarter_pixel_at_zoom_four_moves_the_picture_one_pixel),
      ON_GL_AND_SOFT(half_red_on_a_canvas_looks_as_it_does_drawn_directly),
      ON_GL_AND_SOFT(a_tint_or_scale_that_fades_to_zero_stays_invisible),
      ON_GL_AND_SOFT(a_filtered_white_disc_has_no_dark_rim),
      ON_GL_AND_SOFT(pointer_clip_and_drawing_agree_when_letterboxed_at_double_scale))
