// The two scenes that are pictures: the title and the ending.
#include "game.h"

static void add_picture(const char *path) {
    rkn_add(rkn_spawn(rkn_vec2(0, 0)), rkn_sprite, .texture = rkn_texture_load(path), .layer = -1);
}

// Ember stands on the ledge that both pictures have.
static void add_ember(void) {
    rkn_entity ember = rkn_spawn(rkn_vec2(80, 148));
    rkn_add(ember, rkn_sprite, .origin = {8, 20}, .layer = LAYER_HERO);
    rkn_animate(ember, .sheet = rkn_sheet_load("sprites/hero.json"), .tag = "idle");
    set_alight(ember, rkn_vec2(0, -10), 1);
}

static void enter_title(game *g) {
    begin_scene(g, MENU_TITLE, "music/title.ogg");
    add_picture("ui/title.png");
    add_ember();
    start_weather("leaves");
}

static void draw_title(const game *g) {
    float drop = rkn_ease_between(RKN_EASE_OUT_BACK, -60, 6, g->scene_seconds / 0.9F);
    float bob = 2 * swing(g->scene_seconds / 3);
    rkn_draw_sprite(.texture = rkn_texture_load("ui/logo.png"), .pos = {76, drop + bob},
                    .layer = LAYER_WORDS);
}

void go_to_title(void) {
    rkn_scene_switch(game, .name = "title", .enter = enter_title, .draw = draw_title,
                     .preload = "ui/, particles/, sprites/hero.json", .delay = FADE_SECONDS);
}

static void offer_to_leave(game *g) { g->menu = MENU_ENDING; }

static void set_off_firework(game *g) {
    static const rkn_color colors[] = {CREAM, AMBER, ORANGE, ICE};
    float x = rkn_random_float(20, SCREEN_WIDTH - 20);
    float y = rkn_random_float(10, 80);
    burst_sparks(rkn_vec2(x, y), 36, 55, colors[(size_t)g->scene_seconds % RKN_COUNT(colors)]);
}

static void enter_ending(game *g) {
    begin_scene(g, MENU_NONE, NULL);
    play_music("music/ending.ogg", false);
    add_picture("ui/ending.png");
    add_ember();
    rkn_entity beacon = rkn_spawn(rkn_vec2(52, 148));
    rkn_add(beacon, rkn_sprite, .origin = {16, 64});
    rkn_animate(beacon, .sheet = rkn_sheet_load("sprites/beacon.json"), .tag = "lit");
    set_alight(beacon, rkn_vec2(0, -42), 2.5F);
    start_weather("snow");
    rkn_timer_start(0.7F, set_off_firework, .repeats = RKN_REPEAT_FOREVER);
    rkn_timer_start(4, offer_to_leave);
}

static void draw_ending(const game *g) {
    score all = {0};
    for (int i = 0; i < LEVEL_COUNT; i++) {
        all.sparks += g->progress.scores[i].sparks;
        all.sparks_in_level += g->progress.scores[i].sparks_in_level;
        all.seconds += g->progress.scores[i].seconds;
    }
    const char *lines[] = {
        "The three beacons burn again.",
        rkn_text_format("%d of %d sparks, in %s", all.sparks, all.sparks_in_level, clock_text(all.seconds)),
        "Thank you for playing!",
    };
    draw_words(.text = "Dawn", .pos = {160, 10}, .size = 16, .outline = 2, .align = RKN_ALIGN_CENTER,
               .layer = LAYER_WORDS, .color = rkn_color_fade(AMBER, g->scene_seconds - 0.3F));
    for (size_t i = 0; i < RKN_COUNT(lines); i++)
        draw_words(.text = lines[i], .pos = {160, 34 + 12 * (float)i}, .align = RKN_ALIGN_CENTER,
                   .layer = LAYER_WORDS, .color = rkn_color_fade(CREAM, g->scene_seconds - 1 - (float)i));
}

void go_to_ending(void) {
    rkn_scene_switch(game, .name = "ending", .enter = enter_ending, .draw = draw_ending,
                     .delay = FADE_SECONDS);
}
