// What lies over a level: hearts, sparks, beacons and time, the level's name, and the words of a sign.
#include "game.h"
#include "tuning.h"

const char *clock_text(float seconds) {
    return rkn_text_format("%d:%02d", (int)seconds / 60, (int)seconds % 60);
}

static void draw_icon(const char *name, float x, float y) {
    rkn_draw_sprite(.texture = rkn_texture_load(rkn_text_format("ui/%s.png", name)), .pos = {x, y});
}

static void draw_counters(const game *g, const hero *ember) {
    const score *tally = &g->visit.score;
    for (int i = 0; i < HEARTS; i++)
        draw_icon(i < ember->hearts ? "heart" : "heart_empty", 4 + 11 * (float)i, 4);

    float left = 12 + 11 * HEARTS, hop = 2 * rkn_ease(RKN_EASE_IN_CUBIC, g->visit.spark_flash);
    draw_icon("spark", left, 4 - hop);
    draw_words(.text = rkn_text_format("%d/%d", tally->sparks, tally->sparks_in_level),
               .pos = {left + 13, 10 - hop}, .valign = RKN_VALIGN_MIDDLE,
               .color = g->visit.spark_flash > 0.6F ? AMBER : CREAM);

    for (int i = 0; i < LEVEL_COUNT; i++)
        draw_icon(i < g->progress.beacons_lit ? "flame" : "flame_empty", 282 + 11 * (float)i, 4);
    draw_words(.text = clock_text(tally->seconds), .pos = {276, 10}, .align = RKN_ALIGN_RIGHT,
               .valign = RKN_VALIGN_MIDDLE);
}

static void draw_level_name(const game *g) {
    float shown = fminf(2 * g->scene_seconds, 2 * (3 - g->scene_seconds));
    shown = fminf(shown, 1 - g->visit.message_shown);
    if (shown <= 0) return;
    float y = rkn_ease_between(RKN_EASE_OUT_CUBIC, 20, 26, shown);
    draw_words(.text = rkn_property_text(rkn_level_describe(g->visit.level).properties, "title", ""),
               .pos = {160, y}, .size = 16, .outline = 2, .align = RKN_ALIGN_CENTER,
               .color = rkn_color_fade(AMBER, shown));
    if (g->visit.number > 0) return;
    draw_words(.text = rkn_text_format("Move: %s   Jump: %s", rkn_action_prompt("move"),
                                       rkn_action_prompt("jump")),
               .pos = {160, y + 22}, .align = RKN_ALIGN_CENTER, .color = rkn_color_fade(CREAM, shown));
}

static void draw_message(const visit *now) {
    if (!now->message || now->message_shown == 0) return;
    rkn_text_desc text =
        RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, .text = now->message, .face = RKN_FACE_PIXEL, .size = 8,
                 .wrap = 230, .align = RKN_ALIGN_CENTER, .color = rkn_color_fade(CREAM, now->message_shown));
    text.pos = rkn_vec2(160, rkn_ease_between(RKN_EASE_OUT_BACK, 16, 27, now->message_shown));
    rkn_rect box = rkn_text_measure_with(&text).bounds;
    rkn_draw_slices(.texture = rkn_texture_load("ui/panel.png"),
                    .rect = {box.x - 10, box.y - 7, box.w + 20, box.h + 14}, .left = 8, .top = 8, .right = 8,
                    .bottom = 8, .tint = rkn_color_fade(RKN_WHITE, now->message_shown));
    rkn_draw_text_with(&text);
}

void draw_hud(const game *g) {
    const hero *ember = rkn_get(g->visit.hero, hero);
    if (!ember) return;
    rkn_draw_push_screen();
    draw_counters(g, ember);
    if (g->menu == MENU_NONE) {
        draw_level_name(g);
        draw_message(&g->visit);
    }
    if (g->menu == MENU_PAUSE) rkn_draw_rect(.rect = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, .color = SHADE);
    rkn_draw_pop();
}
