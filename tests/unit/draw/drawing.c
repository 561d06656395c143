// What each drawing call puts where. The back ends are known to agree, so these use the one that starts
// fastest.
#include "picture.h"

#include <math.h>

#define QUARTER 1.57079633F

static void show(void (*scene)(void)) {
    engine_start("modules.render=soft", "window.size=64x64");
    shoot(scene);
}

#define PICTURE_TEST(name, scene)     \
    static void check_##name(void);   \
    static void name(void **unused) { \
        (void)unused;                 \
        show(scene);                  \
        check_##name();               \
    }                                 \
    static void check_##name(void)

static void draw_placed(void) {
    rkn_texture t = texture_of_letters("rgb ymw");
    rkn_draw_sprite(.texture = t, .pos = {{1, 1}});
    rkn_draw_sprite(.texture = t, .pos = {{10, 1}}, .source = {1, 0, 2, 2}, .scale_x = 2);
    rkn_draw_sprite(.texture = t, .pos = {{22, 2}}, .origin = {{2, 1}}, .flip_x = true);
    rkn_draw_sprite(.texture = t, .pos = {{32, 1}}, .rotation = QUARTER);
    rkn_draw_sprite(.texture = t, .pos = {{41.5F, 2}}, .centered = true, .rotation = 2 * QUARTER);
    rkn_draw_sprite(.texture = t, .pos = {{50, 1}}, .source = {-1, 1, 5, 2}, .flip_x = true);
}

PICTURE_TEST(sprites_obey_source_origin_scale_and_rotation, draw_placed) {
    assert_letters(0, 0, "..... .rgb. .ymw. .....");
    assert_letters(10, 1, "ggbb. mmww.");
    assert_letters(20, 1, "bgr wmy");
    assert_letters(30, 1, "yr mg wb");
    assert_letters(40, 1, "wmy bgr");
    assert_letters(50, 1, ".wmy. .....");
}

static void draw_flipped(void) {
    rkn_texture t = texture_of_letters("rgb ymw");
    for (uint32_t flips = 0; flips < 8; flips++) {
        bool diagonal = flips & RKN_FLIP_DIAGONAL;
        rkn_draw_sprite(.texture = t, .pos = {{(float)flips * 4, 0}}, .flip_x = flips & RKN_FLIP_X,
                        .flip_y = flips & RKN_FLIP_Y, .flip_diagonal = diagonal);
        rkn_quad quad = {
            {(float)flips * 4, 0, diagonal ? 2 : 3, diagonal ? 3 : 2}, 0, 0, 3, 2, RKN_WHITE, flips};
        rkn_draw_quads(.texture = t, .quads = &quad, .count = 1, .offset = {{0, 8}});
    }
}

PICTURE_TEST(all_eight_flips_are_those_of_map_editors, draw_flipped) {
    const char *flipped[] = {"rgb ymw",  "bgr wmy",  "ymw rgb",  "wmy bgr",
                             "ry gm bw", "yr mg wb", "bw gm ry", "wb mg yr"};
    for (int i = 0; i < 16; i++) assert_letters(i % 8 * 4, i / 8 * 8, flipped[i % 8]);
}

static void draw_in_bulk(void) {
    struct {
        rkn_sprite_desc sprite;
        int health;
    } enemies[2] = {{{RKN_SPRITE_DEFAULTS}, 1}, {{RKN_SPRITE_DEFAULTS}, 2}};
    enemies[0].sprite.texture = texture_of_letters("r");
    enemies[1].sprite.texture = texture_of_letters("g");
    enemies[1].sprite.pos.x = 1;
    rkn_draw_sprites(&enemies[0].sprite, 2, sizeof enemies[0]);

    const rkn_quad quads[] = {{{2, 0, 1, 1}, 0, 0, 1, 1, YELLOW, 0},
                              {{3, 0, 1, 1}, 1, 0, 1, 1, RKN_WHITE, 0}};
    rkn_draw_quads(.texture = texture_of_letters("w"), .quads = quads, .count = 2, .tint = MAGENTA);

    const float x[] = {1, 6}, y[] = {5, 6}, size[] = {2, 4}, rotation[] = {2 * QUARTER};
    rkn_draw_points(.x = x, .y = y, .size = size, .color = (rkn_color[]){BLUE, GREEN}, .count = 2);
    rkn_draw_points(.texture = texture_of_letters("rg by"), .x = x, .y = (float[]){11}, .rotation = rotation,
                    .count = 1);

    // A game built when the descriptor ended after `pos`.
    rkn_sprite_desc old = {.texture = texture_of_letters("m"), .pos = {{20, 0}}};
    rkn_draw_table()->sprite(&old, offsetof(rkn_sprite_desc, origin));
}

PICTURE_TEST(arrays_columns_and_older_descriptors_are_drawn, draw_in_bulk) {
    assert_letters(0, 0, "rgr.");
    assert_letters(0, 4, "bb..gggg. bb..gggg. ....gggg.");
    assert_letters(0, 10, "yb gr");
    assert_letters(20, 0, "m.");
}

static void column(float x, rkn_color color, int32_t layer) {
    rkn_draw_rect(.rect = {x, 0, 1, 9}, .color = color, .layer = layer);
}

static void draw_layered(void) {
    rkn_draw_push_overlay();
    column(0, RKN_WHITE, INT32_MIN);
    rkn_draw_push_screen();
    column(0, RED, INT32_MAX), column(1, RED, -5);
    rkn_draw_push_backdrop();
    column(2, RED, 99), column(3, YELLOW, 0);
    for (int i = 0; i < 3; i++) rkn_draw_pop();
    column(1, GREEN, 7), column(2, GREEN, -7);
    column(4, BLUE, 300), column(4, RED, -300), column(4, GREEN, 299);
    column(5, RED, 1), column(5, GREEN, 0), column(5, MAGENTA, 1);

    rkn_draw_sort_by_y(2);
    const rkn_quad outline = {{8, -9, 1, 99}, 0, 0, 1, 1, RED, 0},
                   letter = {{8, -9, 1, 12}, 0, 0, 1, 1, BLUE, 0};
    rkn_draw_quads(.texture = texture_of_letters("w"), .quads = &outline, .count = 1, .layer = 2);
    rkn_draw_quads(.texture = texture_of_letters("w"), .quads = &letter, .count = 1, .layer = 2);
    const char *colors[] = {"r", "g", "b", "y"};
    const float feet[] = {3, -2, 4, 4};
    for (int i = 0; i < 4; i++)
        rkn_draw_sprite(.texture = texture_of_letters(colors[i]), .pos = {{i < 2 ? 6 : 7, feet[i]}},
                        .origin = {{0, 0.5F}}, .scale_y = 20, .layer = 2);
}

PICTURE_TEST(planes_then_layers_then_y_then_calls_decide_what_is_on_top, draw_layered) {
    assert_letters(0, 0, "wrgybmryb");
}

static void draw_blended(void) {
    rkn_draw_clear(0x804020ff);
    rkn_draw_rect(.rect = {0, 0, 1, 1}, .color = 0xff402080, .blend = RKN_BLEND_ADD);
    rkn_draw_sprite(.texture = texture_of_letters("w"), .pos = {{1, 0}}, .tint = 0x80ff00ff,
                    .blend = RKN_BLEND_MULTIPLY);
    rkn_draw_sprite(.texture = texture_of_letters("w."), .pos = {{0, 1}}, .scale_x = 2,
                    .filter = RKN_FILTER_LINEAR);
    rkn_texture smooth = texture_of_letters(".w");
    rkn_texture_set_filter(smooth, RKN_FILTER_LINEAR);
    rkn_draw_sprite(.texture = smooth, .pos = {{0, 2}}, .scale_x = 2);
    rkn_draw_sprite(.texture = smooth, .pos = {{0, 3}}, .scale_x = 2, .filter = RKN_FILTER_NEAREST);
}

PICTURE_TEST(blends_and_filters_are_chosen_for_each_call, draw_blended) {
    assert_pixel(0, 0, 0xff6030ff);
    assert_pixel(1, 0, 0x404000ff);
    assert_pixel(1, 1, 0xbfbfbfff);
    assert_pixel(1, 2, 0x404040ff);
    assert_letters(0, 3, "..ww");
}

static void draw_sliced(void) {
    rkn_texture frame = texture_of_letters("rgbr ywwy rgbr");
    rkn_draw_slices(.texture = frame, .rect = {0, 0, 6, 4}, .left = 1, .top = 1, .right = 1, .bottom = 1);
    rkn_draw_slices(.texture = frame, .rect = {10, 0, 7, 3}, .left = 1, .top = 1, .right = 1, .bottom = 1,
                    .tile = true);
    rkn_draw_slices(.texture = frame, .rect = {20, 0, 2, 2}, .left = 1, .top = 1, .right = 1, .bottom = 1,
                    .scale = 3);
    rkn_draw_slices(.texture = frame, .rect = {30, 0, 4, 1}, .source = {1, 0, 2, 1});
}

PICTURE_TEST(nine_slices_keep_their_corners, draw_sliced) {
    assert_letters(0, 0, "rggbbr. ywwwwy. ywwwwy. rggbbr. .......");
    assert_letters(10, 0, "rgbgbgr. ywwwwwy. rgbgbgr.");
    assert_letters(20, 0, "rr. rr. ...");
    assert_letters(30, 0, "ggbb.");
}

static void draw_patterns(void) {
    rkn_texture pattern = texture_of_letters("mrgb");
    rkn_draw_tiled(.texture = pattern, .source = {1, 0, 3, 1}, .rect = {1, 0, 9, 1}, .offset = {{3, 0}},
                   .scale_x = 2);
    rkn_draw_tiled(.texture = pattern, .rect = {-4e6F, 2, 8e6F, 1});
}

PICTURE_TEST(tiled_fills_are_cut_exactly_and_culled, draw_patterns) {
    assert_letters(0, 0, ".gbbrrggbb.");
    assert_letters(0, 2, "mrgbmrgb");
    assert_in_range(frame_stats().quads, 16, 24);
}

// In half-transparent colours, so that a pixel that is drawn twice shows.
static void draw_shapes(void) {
    rkn_draw_rect(.rect = {1, 1, 10, 6}, .thickness = 2, .color = 0xff000080);
    rkn_draw_circle(.pos = {{48, 16}}, .radius = 14, .color = 0x00ff0080);
    rkn_draw_circle(.pos = {{16, 48}}, .radius = 14, .thickness = 4, .color = 0x0000ff80);
    const vec2s u_shape[] = {{{34, 34}}, {{34, 60}}, {{60, 60}}, {{60, 34}}, {{52, 34}},
                             {{52, 52}}, {{42, 52}}, {{42, 34}}, {{34, 34}}};
    rkn_draw_polygon(.points = u_shape, .count = RKN_COUNT(u_shape), .color = 0xffff0080);
    const vec2s bend[] = {{{2, 12}}, {{12, 12}}, {{12, 22}}};
    rkn_draw_polygon(.points = bend, .count = 3, .thickness = 2, .open = true, .color = 0xff00ff80);
    rkn_draw_line(.from = {{2, 28.5F}}, .to = {{22, 28.5F}});
    rkn_draw_rect(.rect = {16, 2, 12, 12}, .radius = 5, .color = 0x00ffff80);
}

PICTURE_TEST(shapes_cover_their_area_once, draw_shapes) {
    assert_int_equal(count_pixels(0x800000ff), 10 * 6 - 6 * 2);
    assert_in_range(count_pixels(0x008000ff), 616 - 12, 616 + 4);
    assert_in_range(count_pixels(0x000080ff), 616 - 314 - 10, 616 - 314 + 10);
    assert_int_equal(count_pixels(0x808000ff), 26 * 26 - 10 * 18);
    assert_int_equal(count_pixels(0x800080ff), 40);
    assert_int_equal(count_pixels(RKN_WHITE), 20);
    assert_in_range(count_pixels(0x008080ff), 123 - 4, 123 + 4);
    assert_int_equal(frame_stats().draw_calls, 1);
}

static void draw_smooth(void) {
    rkn_draw_circle(.pos = {{32.3F, 31.6F}}, .radius = 20, .thickness = 6, .smooth = true);
}

PICTURE_TEST(smooth_edges_follow_the_share_of_each_pixel, draw_smooth) {
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            double share = fmin(fmax(3.5 - fabs(hypot(x + 0.5 - 32.3, y + 0.5 - 31.6) - 17), 0), 1);
            assert_true(fabs((pixel_at(x, y) >> 24) / 255.0 - share) < 0.16);
        }
    }
}

static rkn_draw_view nested_view;

static void draw_nested(void) {
    rkn_draw_push_transform(.pos = {{10, 10}}, .scale_x = 2, .scale_y = 2);
    rkn_draw_push_clip(rkn_rect_at(-1, 0, 9, 9));
    rkn_draw_push_transform(.pos = {{1, 0}}, .rotation = QUARTER);
    rkn_draw_push_clip(rkn_rect_at(-5, -1, 6, 9));
    nested_view = rkn_draw_current_view();
    rkn_draw_rect(.rect = {-50, -50, 100, 100}, .color = RED);
    for (int i = 0; i < 4; i++) rkn_draw_pop();
    rkn_draw_rect(.rect = {0, 0, 1, 1}, .color = GREEN);
}

PICTURE_TEST(transforms_and_clips_nest, draw_nested) {
    assert_letters(7, 9, "........ .rrrrrr. .rrrrrr. ........");
    assert_int_equal(count_pixels(RED), 12);
    assert_letters(0, 0, "g.");
    assert_float_equal(nested_view.scale, 2, 1e-4);
    assert_float_equal(nested_view.x_axis.y, 2, 1e-4);
    assert_float_equal(nested_view.visible.h, 3, 1e-4);
}

static void draw_back_and_forth(void) {
    rkn_texture a = rkn_texture_canvas("a", 8, 1), b = rkn_texture_canvas("b", 8, 1);
    rkn_draw_sprite(.texture = a);
    rkn_draw_push_canvas(a);
    rkn_draw_push_canvas(b);
    rkn_draw_sprite(.texture = a, .pos = {{1, 0}});
    rkn_draw_pop();
    rkn_draw_sprite(.texture = b);
    rkn_draw_rect(.rect = {0, 0, 1, 1}, .color = RED);
    rkn_draw_pop();
}

PICTURE_TEST(canvases_keep_their_pixels_and_can_feed_each_other, draw_back_and_forth) {
    assert_letters(0, 0, "r..");
    shoot(draw_back_and_forth);
    shoot(draw_back_and_forth);
    assert_letters(0, 0, "rrr.");
}

static void draw_wrongly(void) {
    rkn_draw_pop();
    rkn_texture canvas = rkn_texture_canvas("self", 4, 4);
    rkn_draw_push_canvas(canvas);
    rkn_draw_sprite(.texture = canvas);
    rkn_draw_pop();
    rkn_draw_push_canvas(texture_of_letters("r"));
    rkn_draw_rect(.rect = {0, 0, 64, 64});
    rkn_draw_pop();
    rkn_draw_sprite(.texture = {987654321}, .pos = {{32, 32}});
    rkn_draw_tiled(.texture = texture_of_letters("r"), .rect = {0, 0, 64, 64}, .scale_x = 1e-4F,
                   .scale_y = 1e-4F);
    rkn_draw_circle(.pos = {{NAN, 0}}, .radius = INFINITY, .smooth = true);
    rkn_draw_sprite(.texture = texture_of_letters("r"), .source = {NAN, 1e30F, -5, NAN}, .rotation = NAN);
    for (int i = 0; i < 40; i++) rkn_draw_push_clip(rkn_rect_at(0, 0, 1, 1));
    rkn_draw_rect(.rect = {0, 0, 64, 64}, .color = GREEN);
}

static void draw_too_early(void) { rkn_draw_rect(.rect = {0, 0, 64, 64}); }

PICTURE_TEST(each_mistake_is_named_once_and_the_rest_is_drawn, draw_wrongly) {
    engine_frame_with(RKN_PHASE_TICK, draw_too_early);
    shoot(draw_wrongly);
    const char *mistakes[] = {"no push to end",
                              "drawn on itself",
                              "needs a texture from rkn_texture_canvas",
                              "not the handle of a texture",
                              "use a larger texture",
                              "rkn_draw_pop() missing",
                              "only in `draw`"};
    for (size_t i = 0; i < RKN_COUNT(mistakes); i++) assert_int_equal(engine_logged(mistakes[i]), 1);
    assert_letters(0, 0, "g. ..");
    assert_pixel(32, 32, MAGENTA);
}

TESTS(cmocka_unit_test(sprites_obey_source_origin_scale_and_rotation),
      cmocka_unit_test(all_eight_flips_are_those_of_map_editors),
      cmocka_unit_test(arrays_columns_and_older_descriptors_are_drawn),
      cmocka_unit_test(planes_then_layers_then_y_then_calls_decide_what_is_on_top),
      cmocka_unit_test(blends_and_filters_are_chosen_for_each_call),
      cmocka_unit_test(nine_slices_keep_their_corners),
      cmocka_unit_test(tiled_fills_are_cut_exactly_and_culled),
      cmocka_unit_test(shapes_cover_their_area_once),
      cmocka_unit_test(smooth_edges_follow_the_share_of_each_pixel),
      cmocka_unit_test(transforms_and_clips_nest),
      cmocka_unit_test(canvases_keep_their_pixels_and_can_feed_each_other),
      cmocka_unit_test(each_mistake_is_named_once_and_the_rest_is_drawn))
