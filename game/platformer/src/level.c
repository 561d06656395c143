// The scene that is played: a Tiled map, whose objects become entities.
#include "game.h"
#include "tuning.h"

#define SIGN_LINGERS 1.5F // Seconds, so that it can be read on the run.

static const char *map_path(const game *g) {
    return rkn_text_format("levels/level%d.tmx", g->progress.beacons_lit + 1);
}

static vec2s feet_of(const rkn_object *object) {
    return rkn_vec2(object->rect.x + object->rect.w / 2, object->rect.y + object->rect.h);
}

// An entity that stands where the object does, and plays the sheet that is named after its type.
rkn_entity place(const rkn_object *object, const char *tag, int layer) {
    rkn_entity entity = rkn_spawn(feet_of(object));
    rkn_add(entity, placed, .home = feet_of(object));
    rkn_add(entity, rkn_sprite, .origin = {object->rect.w / 2, object->rect.h}, .layer = layer);
    rkn_animate(entity, .sheet = rkn_sheet_load(rkn_text_format("sprites/%s.json", object->type)), .tag = tag,
                .start = object->rect.x / 97);
    return entity;
}

static void place_wall(float x, float level_height) {
    rkn_entity wall = rkn_spawn(rkn_vec2(x, 0));
    rkn_add(wall, placed, .home = {x, 0});
    rkn_add(wall, rkn_body, .kind = RKN_BODY_STATIC, .box = {0, -level_height, 16, 3 * level_height});
}

// This runs again whenever the map is saved in the editor. All but the hero is then made afresh.
static void populate(game *g, const rkn_level_loaded *event) {
    rkn_level_info map = rkn_level_describe(event->level);
    rkn_each (entity, (const placed, from_map)) rkn_entity_destroy(entity);
    g->visit.at_sign = false;
    rkn_camera_main()->bounds = map.rect;

    if (!event->again) {
        rkn_each_object (start, event->level, "player") g->visit.checkpoint = feet_of(&start);
        g->visit.hero = spawn_hero(g->visit.checkpoint);
        cut_to_hero(g);
    }
    place_wall(-16, map.rect.h);
    place_wall(map.rect.w, map.rect.h);
    place_props(g);
    place_enemies(event->level);
    start_weather(rkn_property_text(map.properties, "weather", "none"));
    play_music(rkn_property_text(map.properties, "music", "music/forest.ogg"), true);
}

// Only the hero detects anything, so it is always `self`.
static void on_touch(game *g, const rkn_contact_enter *contact) {
    if (rkn_get(g->visit.hero, hero)->out) return;
    if (rkn_has(contact->other, enemy))
        touch_enemy(g, contact->other);
    else
        touch_prop(g, contact->other);
}

static void on_leave(game *g, const rkn_contact_exit *contact) { leave_prop(g, contact->other); }

static void enter_level(game *g) {
    begin_scene(g, MENU_NONE, NULL);
    rkn_subscribe(rkn_level_loaded, populate);
    rkn_subscribe(rkn_contact_enter, on_touch);
    rkn_subscribe(rkn_contact_exit, on_leave);
    g->visit = (visit){.number = g->progress.beacons_lit};
    g->visit.level = rkn_level_spawn(.map = rkn_tilemap_load(map_path(g)), .tags = "hazard");
}

static void tick_level(game *g, float dt) {
    visit *now = &g->visit;
    if (!rkn_entity_alive(now->hero)) return;
    if (!now->won) now->score.seconds += dt;
    now->spark_flash = approach(now->spark_flash, 0, 2 * dt);
    now->reading = now->at_sign ? SIGN_LINGERS : approach(now->reading, 0, dt);
    now->message_shown = approach(now->message_shown, now->reading > 0 ? 1 : 0, 5 * dt);

    rkn_physics_set_gravity(rkn_vec2(0, GRAVITY));
    tick_hero(g, dt);
    tick_enemies(dt);
    tick_props(dt);
    follow_hero(g, dt);
}

// The first level whose beacon is dark.
void go_to_level(const game *g) {
    rkn_scene_switch(game, .name = "level", .enter = enter_level, .tick = tick_level, .draw = draw_hud,
                     .preload = rkn_text_format("%s, sprites/", map_path(g)), .delay = FADE_SECONDS);
}

static void show_results(game *g) { g->menu = MENU_RESULTS; }

void win_level(game *g) {
    g->visit.won = true;
    g->progress.scores[g->visit.number] = g->visit.score;
    g->progress.beacons_lit = g->visit.number + 1;
    rkn_save_write("progress", &g->progress);
    rkn_timer_start(1.8F, show_results);
}
