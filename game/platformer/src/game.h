// Ember's state, its components, and what each file offers the others. Add, rename or retype any field while
// the game runs: the values carry over.
#pragma once

#include <rekindle.h>

#include <math.h>

enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 180, LEVEL_COUNT = 3 };

#define CREAM 0xfff1b8ffU
#define AMBER 0xffb43cffU
#define ORANGE 0xf4722fffU
#define LEAF 0x86c06cffU
#define ICE 0x9cc9e6ffU
#define INK 0x140f24ffU
#define SHADE 0x140f2499U // Over what is behind a menu.

// Drawing layers, from the back. All light is on one, so that it takes one draw call.
enum { LAYER_PROPS, LAYER_ENEMIES, LAYER_HERO, LAYER_DUST, LAYER_LIGHT, LAYER_WORDS };
enum { LAYER_CURTAIN = RKN_UI_LAYER + 100 };

// Physics layers, and the tags of tiles.
enum { SOLID = 1, HERO = 2, PROP = 4, ENEMY = 8 };
enum { HAZARD = 1 };

// State

typedef struct {
    int sparks, sparks_in_level;
    int falls;
    float seconds;
} score;

// What is saved.
typedef struct {
    int beacons_lit;
    score scores[LEVEL_COUNT];
} progress;

// One stay in a level.
typedef struct {
    int number; // From 0.
    rkn_entity level, hero;
    score score;
    vec2s checkpoint;
    bool won;
    float spark_flash;   // From 1 down to 0 after each spark.
    int spark_streak;    // Sparks in quick succession ring higher.
    const char *message; // Of the sign that was passed last,
    bool at_sign;        // whether Ember still stands there,
    float reading;       // how long it lingers,
    float message_shown; // and how far it has slid in.
    vec2s gaze;          // The camera's lead, and the height that it rests on.
} visit;

typedef enum {
    MENU_NONE,
    MENU_TITLE,
    MENU_START_OVER,
    MENU_PAUSE,
    MENU_LEAVE,
    MENU_OPTIONS,
    MENU_CONTROLS,
    MENU_RESULTS,
    MENU_ENDING,
} menu;

typedef struct {
    progress progress;
    visit visit;
    menu menu, menu_behind_options;
    float scene_seconds;
    float daylight; // 0 is a black screen.
} game;

// Components

typedef struct {
    int hearts;
    float coyote, buffered_jump; // Seconds left in which to jump.
    float safe, stunned;         // Seconds left after a hit.
    float fall_speed;            // Just before the last move.
    float stretch;               // Above 0 tall and thin, below 0 squat.
    bool rising;                 // In a jump that letting go cuts short.
    bool out;
} hero;

typedef struct {
    float clock;
    bool stompable;
} enemy;

typedef struct {
    vec2s offset;
    float radius;
    rkn_color color;
} glow;

// It was made from an object of the map, and is made again when the map is saved.
typedef struct {
    vec2s home; // Where the map has its feet.
} placed;

// Helpers

static inline float approach(float value, float target, float step) {
    return value < target ? fminf(value + step, target) : fmaxf(value - step, target);
}

// From 0 up to 1 and back, smoothly, once in each turn.
static inline float swing(float turns) {
    return rkn_ease(RKN_EASE_IN_OUT_SINE, 1 - fabsf(1 - 2 * (turns - floorf(turns))));
}

static inline vec2s moved(vec2s pos, float x, float y) { return rkn_vec2(pos.x + x, pos.y + y); }

#define draw_words(...)                                                                                  \
    rkn_draw_text(.face = RKN_FACE_PIXEL, .size = 8, .color = CREAM, .outline = 1, .outline_color = INK, \
                  __VA_ARGS__)

// main.c
#define FADE_SECONDS 0.35F
void begin_scene(game *g, menu first_menu, const char *music);

// screens.c
void go_to_title(void);
void go_to_ending(void);

// level.c
void go_to_level(const game *g);
void win_level(game *g);
rkn_entity place(const rkn_object *object, const char *tag, int layer);

// hero.c
rkn_entity spawn_hero(vec2s pos);
void tick_hero(game *g, float dt);
void launch_hero(const game *g, float speed, bool like_a_jump);
void hurt_hero(game *g, float from_x);

// enemies.c
void place_enemies(rkn_entity level);
void tick_enemies(float dt);
void touch_enemy(game *g, rkn_entity entity);

// props.c
void place_props(game *g);
void tick_props(float dt);
void touch_prop(game *g, rkn_entity entity);
void leave_prop(game *g, rkn_entity entity);

// camera.c
void cut_to_hero(game *g);
void follow_hero(game *g, float dt);

// effects.c
void puff_dust(vec2s pos, uint32_t count);
void burst_sparks(vec2s pos, uint32_t count, float speed, rkn_color color);
void set_alight(rkn_entity entity, vec2s offset, float size);
void float_words(vec2s pos, const char *text);
void start_weather(const char *kind);
void tick_effects(float dt);
void draw_effects(void);

// hud.c
const char *clock_text(float seconds);
void draw_hud(const game *g);

// menus.c
void set_menu_theme(void);
void run_menus(game *g);

// audio.c
void play(const char *name);
void play_at_pitch(const char *name, float pitch);
void play_music(const char *path, bool loop);
