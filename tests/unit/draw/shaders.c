// Custom shaders. Reloading them is tested end to end.
#include "picture.h"

static rkn_shader shader;

static void load(void) { shader = rkn_shader_load("asset:/test.glsl"); }

static void start_with(void **state, const char *source, const char *setting) {
    engine_write_text("assets/test.glsl", source);
    start_on(state, "window.size=16x8", setting);
    engine_frame_with(RKN_PHASE_TICK, load);
}

static void draw_shaded_sprites(void) {
    rkn_texture texture = texture_of_letters("mrgm");
    for (int i = 0; i < 4; i++) {
        rkn_shader_set_color(shader, "glow", i < 2 ? 0x0000ff00 : 0);
        rkn_shader_set_float(shader, "mirror", 1);
        rkn_shader_set_vec2(shader, "unknown", rkn_vec2(1, 2));
        rkn_draw_push_shader(shader);
        rkn_draw_sprite(.texture = texture, .source = {1, 0, 2, 1}, .pos = {{(float)i * 2, 0}},
                        .tint = i % 2 ? RED : RKN_WHITE);
        rkn_draw_pop();
    }
    rkn_draw_sprite(.texture = texture, .pos = {{8, 0}});
}

static const char mirror_and_glow[] = "\xef\xbb\xbf// Saved on Windows, by Zoë.\r\n"
                                      "uniform vec4 glow;\r\nuniform int mirror;\r\n"
                                      "vec4 shade(vec2 uv, vec4 tint) {\r\n"
                                      "    if (mirror == 1 && source_size().x == 2.0) uv.x = 1.0 - uv.x;\r\n"
                                      "    return texel(uv) * tint + glow;\r\n}";

static void sprites_are_shaded_with_the_uniforms_of_their_moment(void **state) {
    start_with(state, mirror_and_glow, NULL);
    assert_true(rkn_shader_supported());
    shoot(draw_shaded_sprites);
    assert_pixel(0, 0, 0x00ffffff);
    assert_letters(1, 0, "mbmgr.rmrgm");
    assert_int_equal(frame_stats().draw_calls, 3);
}

static void without_shaders_sprites_are_plain_and_it_is_said_once(void **state) {
    start_with(state, mirror_and_glow, NULL);
    assert_false(rkn_shader_supported());
    shoot(draw_shaded_sprites);
    shoot(draw_shaded_sprites);
    assert_letters(0, 0, "rgr.rgr.mrgm");
    assert_int_equal(engine_logged("has no custom shaders"), 1);
}

static void draw_through_screen_shader(void) {
    rkn_draw_screen_shader(shader);
    rkn_draw_clear(BLUE);
    rkn_draw_push_screen();
    rkn_draw_rect(.rect = {0, 0, 1, 1}, .color = RED);
    rkn_draw_push_overlay();
    rkn_draw_rect(.rect = {11, 7, 2, 1}, .color = RED);
}

static void the_screen_shader_takes_the_picture_but_not_bars_or_overlay(void **state) {
    start_with(state,
               "vec4 shade(vec2 uv, vec4 tint) {\n"
               "    if (pixel().y > target_size().y - 1.0 && uv.x < 0.5) return vec4(1);\n"
               "    return vec4(1.0 - texel(uv).rgb, 1);\n}\n",
               "draw.resolution=8x8");
    shoot(draw_through_screen_shader);
    assert_pixel(4, 0, 0x00ffffff);
    assert_letters(2, 6, "..yyyyyyyy.. ..wwwwyyyrr.");
}

static void a_broken_shader_names_its_line_once_and_is_left_out(void **state) {
    start_with(state, "vec4 shade(vec2 uv, vec4 tint) {\n\n    return colour;\n}\n", NULL);
    shoot(draw_shaded_sprites);
    shoot(draw_shaded_sprites);
    assert_int_equal(engine_logged("asset:/test.glsl:3: "), 1);
    assert_letters(0, 0, "rgr.");
}

static void a_shader_without_its_function_is_told_what_to_define(void **state) {
    start_with(state, "// Nothing yet.\n", NULL);
    shoot(draw_shaded_sprites);
    assert_logged("must define vec4 shade(vec2 uv, vec4 tint)");
}

TESTS(ON(gl, sprites_are_shaded_with_the_uniforms_of_their_moment),
      ON(soft, without_shaders_sprites_are_plain_and_it_is_said_once),
      ON(gl, the_screen_shader_takes_the_picture_but_not_bars_or_overlay),
      ON(gl, a_broken_shader_names_its_line_once_and_is_left_out),
      ON(gl, a_shader_without_its_function_is_told_what_to_define))
