// Turns a level of the map into entities.
#include "dungeon.h"

#include <string.h>

static const vec2s feet = {{8, 20}}; // In a frame of any sprite.

static rkn_entity place(const game *g, const rkn_object *object, thing what, int picture) {
    rkn_entity entity = rkn_spawn(object->pos);
    rkn_add(entity, thing, .kind = what.kind, .metal = what.metal, .id = object->id);
    rkn_add(entity, rkn_sprite, .texture = g->things, .source = picture_source(picture), .origin = feet);
    return entity;
}

static void place_loot(const game *g, const rkn_object *object, thing what, int picture, float glow) {
    rkn_entity loot = place(g, object, what, picture);
    rkn_add(loot, rkn_body, .kind = RKN_BODY_STATIC, .trigger = true, .layer = LOOT, .box = {-5, -5, 10, 10});
    rkn_add(loot, lamp, .radius = glow, .color = what.metal == METAL_GOLD ? 0xffd070c0 : 0x90c8ffc0);
    rkn_get(loot, rkn_sprite)->hidden = what.kind == THING_STAIRS; // They are a tile.
    if (what.kind == THING_COIN)
        rkn_animate(loot, .texture = g->things, .frame_width = 16, .frame_height = 24, .count = 4,
                    .frame_seconds = 0.14F);
    if (what.kind == THING_KEY || what.kind == THING_CROWN)
        rkn_add(loot, rkn_emitter, .rate = 5, .pos = {0, -4}, .area = {14, 8}, .speed = 8, .size = 1,
                .direction = -GLM_PI_2f, .direction_spread = 0.3F, .layer = LAYER_MARKS);
}

static void place_obstacle(const game *g, const rkn_object *object, thing what, int picture, rkn_rect box) {
    rkn_entity obstacle = place(g, object, what, picture);
    rkn_add(obstacle, rkn_body, .kind = RKN_BODY_STATIC, .box = box);
    rkn_get(obstacle, rkn_sprite)->origin.y = 16;
}

static void place_torch(const game *g, const rkn_object *object) {
    rkn_entity torch = place(g, object, (thing){0}, PICTURE_TORCH);
    rkn_get(torch, rkn_sprite)->origin.y = 16;
    rkn_animate(torch, .texture = g->things, .frame_width = 16, .frame_height = 24, .first = PICTURE_TORCH,
                .count = 4, .start = rkn_random_float(0, 1));
    rkn_add(torch, lamp, .radius = 66, .color = 0xffa050e0);
    rkn_add(torch, rkn_emitter, .rate = 2, .pos = {0, -5}, .speed = 10, .size = 1, .color = 0xfeae34ff,
            .direction = -GLM_PI_2f, .direction_spread = 0.5F, .layer = LAYER_MARKS);
}

static rkn_entity place_person(vec2s pos, const char *sheet) {
    rkn_entity person = rkn_spawn(pos);
    rkn_add(person, rkn_sprite, .origin = feet);
    rkn_animate(person, .sheet = rkn_sheet_load(sheet), .tag = "stand_down");
    return person;
}

static void place_guard(const rkn_object *object) {
    rkn_entity person = place_person(object->pos, "guard.aseprite");
    rkn_add(person, lamp, .radius = 30, .color = 0xffe0b090);
    guard *added = rkn_add(person, guard, .stops = {object->pos}, .stop_count = 1,
                           .speed = rkn_property_float(object->properties, "speed", 30));
    int count = rkn_property_int(object->properties, "patrol", 0);
    for (int i = 0; i < count && added->stop_count < (int)RKN_COUNT(added->stops); i++)
        added->stops[added->stop_count++] =
            rkn_property_point(object->properties, rkn_text_format("patrol[%d]", i), object->pos);
}

static void place_object(game *g, const rkn_object *object) {
    const char *type = object->type;
    const rkn_rect cell = {-8, -8, 16, 16}, base = {-6, -3, 12, 10};
    bool is_silver = !strcmp(rkn_property_text(object->properties, "metal", ""), "Silver");
    metal made_of = is_silver ? METAL_SILVER : METAL_GOLD;
    thing key = {.kind = THING_KEY, .metal = made_of}, door = {.kind = THING_DOOR, .metal = made_of};

    if (!strcmp(type, "Start")) g->start = object->pos;
    if (!strcmp(type, "Guard")) place_guard(object);
    if (!strcmp(type, "Torch")) place_torch(g, object);
    if (!strcmp(type, "Coin")) place_loot(g, object, (thing){.kind = THING_COIN}, PICTURE_COIN, 14);
    if (!strcmp(type, "Crown")) place_loot(g, object, (thing){.kind = THING_CROWN}, PICTURE_CROWN, 60);
    if (!strcmp(type, "Stairs")) place_loot(g, object, (thing){.kind = THING_STAIRS}, 0, 24);
    if (!strcmp(type, "Key")) place_loot(g, object, key, PICTURE_KEY + (int)made_of, 32);
    if (!strcmp(type, "Door")) place_obstacle(g, object, door, PICTURE_DOOR + (int)made_of, cell);
    if (!strcmp(type, "Barrel")) place_obstacle(g, object, (thing){0}, PICTURE_BARREL, base);
    if (!strcmp(type, "Pillar")) place_obstacle(g, object, (thing){0}, PICTURE_PILLAR, base);
}

static bool is_taken(const game *g, const char *id) {
    rkn_list_each (taken, &g->taken)
        if (!strcmp(*taken, id)) return true;
    return false;
}

// Runs again whenever the map is saved. The thief then stays put, and keeps what was taken.
static void populate(game *g, const rkn_level_loaded *event) {
    rkn_each (entity, (thing, old)) rkn_entity_destroy(entity);
    rkn_each (entity, (guard, old)) rkn_entity_destroy(entity);
    rkn_each_object (object, event->level, NULL)
        if (!is_taken(g, object.id)) place_object(g, &object);
    rkn_camera_main()->bounds = rkn_level_describe(event->level).rect;
    if (event->again) return;

    g->thief = place_person(g->start, "thief.aseprite");
    g->facing = GLM_PI_2f;
    rkn_add(g->thief, rkn_body, .box = {-4, -3, 8, 6}, .layer = PERSON);
    rkn_add(g->thief, lamp, .radius = 56, .color = 0xc0d8ffa0);
    rkn_camera_jump(rkn_camera_main(), g->start);
}

void enter_level(game *g) {
    rkn_level_info info;
    if (!rkn_tilemap_level_at(g->map, g->depth, &info)) {
        rkn_log_error("the map has no level %zu", g->depth + 1);
        return;
    }
    rkn_subscribe(rkn_level_loaded, populate);
    g->level = rkn_level_spawn(.map = g->map, .name = info.name, .solid = "Walls", .tags = "spikes");
    g->arrival = rkn_timer_start(2.5F, NULL);
    rkn_log_info("entered the %s", info.name);
}
