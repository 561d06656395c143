// A thief, three floors of guards, and a crown.
#pragma once

#include <rekindle.h>

#include <cglm/struct.h>

enum { WIDTH = 320, HEIGHT = 180, HEARTS = 3 };

// Layers of physics, and of drawing.
enum { SOLID = 1, PERSON = 2, LOOT = 4 };
enum { LAYER_GROUND = -1, LAYER_STANDING, LAYER_LIGHT, LAYER_MARKS };

// The frames of things.png.
enum picture {
    PICTURE_COIN = 0,
    PICTURE_TORCH = 4,
    PICTURE_KEY = 8, // One for each metal.
    PICTURE_DOOR = 10,
    PICTURE_BARREL = 12,
    PICTURE_PILLAR,
    PICTURE_CROWN,
};

typedef enum { METAL_GOLD, METAL_SILVER, METAL_COUNT } metal;

// Whatever the map has placed, but for the guards.
typedef struct {
    enum { THING_PROP, THING_COIN, THING_KEY, THING_DOOR, THING_STAIRS, THING_CROWN } kind;
    metal metal;
    const char *id; // The map's.
} thing;

typedef struct {
    vec2s stops[8];
    int stop_count, next_stop;
    float speed;
    float facing;    // An angle.
    float rest;      // Seconds until it walks on.
    float suspicion; // At 1 the thief is caught.
} guard;

typedef struct {
    float radius;
    rkn_color color;
} lamp;

typedef struct {
    enum { PLAYING, WON, LOST } outcome;
    size_t depth; // Which level of the map.
    rkn_entity level, thief;
    vec2s start;
    float facing;
    int hearts, coins, keys[METAL_COUNT];
    float seconds;
    rkn_timer arrival, stun;
    rkn_list(const char *) taken; // Ids of things that stay gone when the map is saved again.
    rkn_tilemap map;
    rkn_texture things, glow;
} game;

static const float sight_range = 60, sight_spread = 0.5F;

static inline vec2s toward(float angle, float length) {
    return rkn_vec2(cosf(angle) * length, sinf(angle) * length);
}

static inline rkn_rect picture_source(int picture) {
    int row = picture / 8;
    return rkn_rect_at((float)(picture % 8 * 16), (float)(row * 24), 16, 24);
}

// game.c
void play_sound(const char *name);
void animate_person(rkn_entity person, float facing, bool is_walking);
void hurt_thief(game *g);

// level.c
void enter_level(game *g);

// guards.c
void tick_guards(game *g, float dt);

// draw.c
void draw(const game *g);
