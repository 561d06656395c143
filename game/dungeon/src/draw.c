// The scene draws the map and the sprites. This adds shadows, light and the HUD.
#include "dungeon.h"

static const rkn_color ambient = 0x6c6c9cff;

static void draw_sight(vec2s eye, const guard *watcher) {
    enum { RAYS = 24 };
    vec2s fan[RAYS + 2] = {eye};
    for (int i = 0; i <= RAYS; i++) {
        vec2s ray = toward(watcher->facing + sight_spread * (2 * (float)i / RAYS - 1), sight_range);
        fan[i + 1] = rkn_cast(.from = eye, .to = glms_vec2_add(eye, ray), .mask = SOLID).pos;
    }
    rkn_draw_polygon(.points = fan, .count = RKN_COUNT(fan), .layer = LAYER_GROUND, .blend = RKN_BLEND_ADD,
                     .color = watcher->suspicion > 0 ? 0xff302080 : 0xffd06060);
}

static void draw_guards(void) {
    rkn_each (entity, (guard, watcher)) {
        vec2s pos = rkn_drawn_pos(entity);
        draw_sight(pos, watcher);
        if (watcher->suspicion == 0) continue;
        rkn_draw_text(.text = watcher->suspicion > 0.6F ? "!" : "?", .pos = rkn_vec2(pos.x, pos.y - 25),
                      .face = RKN_FACE_PIXEL, .size = 8, .outline = 1, .align = RKN_ALIGN_CENTER,
                      .color = 0xfee761ff, .layer = LAYER_MARKS);
    }
}

static void draw_shadows(void) {
    rkn_each (entity, (rkn_sprite, sprite)) {
        vec2s pos = rkn_drawn_pos(entity);
        if (sprite->hidden || sprite->origin.y < 20) continue;
        rkn_draw_rect(.rect = {pos.x - 5, pos.y + 1, 10, 4}, .radius = 2, .color = 0x18142570,
                      .layer = LAYER_GROUND);
    }
}

// The lamps add up on a canvas, which then multiplies the picture.
static void draw_light(const game *g) {
    rkn_rect view = rkn_camera_visible(rkn_camera_main());
    vec2s corner = rkn_vec2(floorf(view.x) - 8, floorf(view.y) - 8);
    rkn_texture canvas = rkn_texture_canvas("light", WIDTH + 16, HEIGHT + 16);
    rkn_draw_push_canvas(canvas);
    rkn_draw_clear(ambient);
    rkn_each (entity, (lamp, light)) {
        vec2s pos = rkn_drawn_pos(entity);
        float scale =
            light->radius / 32 * (1 + 0.03F * sinf((float)rkn_time_world() * 9 + (float)entity.index));
        rkn_draw_sprite(.texture = g->glow, .pos = glms_vec2_sub(pos, corner), .centered = true,
                        .scale_x = scale, .scale_y = scale, .tint = light->color, .blend = RKN_BLEND_ADD,
                        .filter = RKN_FILTER_LINEAR);
    }
    rkn_draw_pop();
    rkn_draw_sprite(.texture = canvas, .pos = corner, .blend = RKN_BLEND_MULTIPLY, .layer = LAYER_LIGHT);
}

static void draw_label(const char *text, float x, rkn_color color) {
    rkn_draw_text(.text = text, .pos = rkn_vec2(x, 4), .face = RKN_FACE_PIXEL, .size = 8, .outline = 1,
                  .color = color);
}

static void draw_icon(const game *g, int picture, float x) {
    rkn_draw_sprite(.texture = g->things, .source = picture_source(picture), .pos = rkn_vec2(x, -8));
}

static void draw_hud(const game *g) {
    rkn_draw_rect(.rect = {0, 0, WIDTH, 17}, .color = 0x181425b0);
    for (int i = 0; i < HEARTS; i++)
        draw_label("♥", 6 + 9 * (float)i, i < g->hearts ? 0xff4858ff : 0x3a4466ff);
    draw_icon(g, PICTURE_COIN, 38);
    draw_label(rkn_text_format("%d", g->coins), 53, 0xfee761ff);
    float x = 70;
    for (int kind = 0; kind < METAL_COUNT; kind++)
        for (int i = 0; i < g->keys[kind]; i++, x += 15) draw_icon(g, PICTURE_KEY + kind, x);

    const char *title = rkn_property_text(rkn_level_describe(g->level).properties, "title", "");
    rkn_draw_text(.text = title, .pos = rkn_vec2(WIDTH - 6, 4), .face = RKN_FACE_PIXEL, .size = 8,
                  .align = RKN_ALIGN_RIGHT, .color = 0xc0cbdcff);
    float remaining = rkn_timer_remaining(g->arrival);
    if (g->depth == 0)
        rkn_draw_text(.text = "Steal the crown. Keep out of the guards' light.",
                      .pos = rkn_vec2(WIDTH / 2.0F, 160), .face = RKN_FACE_PIXEL, .size = 8, .outline = 1,
                      .align = RKN_ALIGN_CENTER, .color = rkn_color_fade(0xfff6e0ff, remaining * 2));

    float darkness = rkn_scene_next() ? rkn_scene_progress() : (remaining - 2.1F) / 0.4F;
    if (!rkn_entity_alive(g->level)) darkness = 1;
    rkn_draw_rect(.rect = {0, 0, WIDTH, HEIGHT}, .color = rkn_color_fade(0x181425ff, darkness));
}

void draw(const game *g) {
    rkn_draw_clear(rkn_level_describe(g->level).background);
    rkn_draw_sort_by_y(LAYER_STANDING);
    draw_shadows();
    draw_guards();
    draw_light(g);
    rkn_draw_push_screen();
    draw_hud(g);
    rkn_draw_pop();
}
