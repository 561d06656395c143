// Ember: a flame spirit relights three beacons. This file has what all scenes share.
#include "game.h"

void begin_scene(game *g, menu first_menu, const char *music) {
    g->menu = first_menu;
    g->scene_seconds = 0;
    rkn_camera_main()->bounds = (rkn_rect){0};
    rkn_camera_jump(rkn_camera_main(), rkn_vec2(SCREEN_WIDTH / 2.0F, SCREEN_HEIGHT / 2.0F));
    if (music) play_music(music, true);
}

static void init(game *g) {
    rkn_asset_preload("always", "ui/, particles/, sprites/, sounds/");
    rkn_save_read("progress", &g->progress);
    set_menu_theme();
    go_to_title();
}

static void ui(game *g, float dt) {
    const hero *ember = rkn_get(g->visit.hero, hero);
    bool dark = rkn_scene_next() || (ember && ember->out && ember->stunned < FADE_SECONDS);
    g->daylight = approach(g->daylight, dark ? 0 : 1, dt / FADE_SECONDS);
    run_menus(g);
}

static void tick(game *g, float dt) {
    g->scene_seconds += dt;
    tick_effects(dt);
}

static void draw(const game *g) {
    rkn_draw_clear(INK);
    draw_effects();
    if (g->daylight == 1) return;
    rkn_draw_push_screen();
    rkn_draw_rect(.rect = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, .color = rkn_color_fade(INK, 1 - g->daylight),
                  .layer = LAYER_CURTAIN);
    rkn_draw_pop();
}

RKN_GAME(game, .init = init, .ui = ui, .tick = tick, .draw = draw);
