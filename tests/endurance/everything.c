// A game that uses most of the engine. It prints what it is told of its saves. If NEXT_BUILD names a module,
// it reloads to that half way; -DEDITED gives one with other structs.
#include <rekindle.h>
#include <rekindle/loader.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef EDITED
#define NEW_FIELD double newcomer;
#else
#define NEW_FIELD
#endif

typedef struct note {
    NEW_FIELD
    struct note *next;
    const char *text;
} note;

typedef struct {
    int runs;
} progress;

typedef struct {
    NEW_FIELD
    int points;
} scored;

typedef struct {
    NEW_FIELD
    rkn_entity level, coin;
    rkn_texture logo;
    rkn_blob words;
    rkn_sound ring;
    note *notes;
    rkn_list(int) scores;
    progress progress;
    int64_t file_size;
    int steps;
    bool loud;
} game;

static void on_scored(game *g, const scored *event) { (void)rkn_list_push(&g->scores, event->points); }

static void on_saved(game *g, const rkn_save_event *event) {
    (void)g;
    if (!event->was_read && event->succeeded) puts("wrote quick");
}

static void score(game *g, int64_t value) {
    rkn_publish(scored, .points = (int)value + rkn_random_int(0, 9));
    rkn_sound_play(.sound = g->ring);
    rkn_particles_burst(.pos = rkn_drawn_pos(g->coin), .count = 8, .life = 1);
}

static void enter(game *g) {
    g->level = rkn_level_spawn(.map = rkn_tilemap_load("asset:/level.tmx"));
    g->coin = rkn_spawn(rkn_vec2(20, 4));
    rkn_animate(g->coin, .tag = "spin", .sheet = rkn_sheet_load("asset:/coin.json"));
    rkn_add(g->coin, rkn_body, .box = {0, 0, 8, 8});
    rkn_timer_start(0.03F, (score, 10), .repeats = 100);
}

static void init(game *g) {
    g->logo = rkn_texture_load("zipped:/logo.png");
    g->words = rkn_blob_load("asset:/words.txt");
    g->ring = rkn_sound_load("asset:/coin.wav");
    rkn_music_play(.path = "asset:/ending.ogg");
    g->notes = rkn_new(note);
    if (g->notes) *g->notes = (note){.next = g->notes, .text = "first"};
    rkn_subscribe(scored, on_scored);
    rkn_subscribe(rkn_save_event, on_saved);
    rkn_scene_switch(game, .name = "field", .preload = "asset:/level.tmx, asset:/coin.json", .enter = enter);
}

static void ui(game *g, float dt) {
    (void)dt;
    rkn_ui_begin_panel(.title = "Menu", .anchor_x = 1, .width = 60);
    rkn_ui_toggle("Loud", .value = &g->loud);
    rkn_ui_end_panel();
}

// A run has six steps.
static void tick(game *g, float dt) {
    (void)dt;
    int step = g->steps++ % 6;
    if (step == 0) rkn_save_read("progress", &g->progress);
    if (step == 1) g->file_size = (int64_t)rkn_file_read("asset:/words.txt").size;
    if (step == 1) rkn_undo_mark("progress", &g->progress);
    if (step == 2) g->progress.runs++;
    if (step == 2 && rkn_save_write("progress", &g->progress)) puts("wrote progress");
    if (step == 2 && getenv("NEXT_BUILD")) rkn_loader_offer(getenv("NEXT_BUILD"), 0);
    if (step == 3) rkn_save_write_world("quick");
    if (step == 4) rkn_undo("progress", &g->progress);
}

static void draw(const game *g) {
    rkn_draw_sprite(.texture = g->logo, .pos = {{0, 60}});
    rkn_draw_circle(.pos = {{60, 20}}, .radius = 8, .smooth = true);
    rkn_draw_text(.text = rkn_text_format("%zu", rkn_blob_bytes(g->words).size), .pos = {{40, 30}});
}

RKN_GAME(game, .init = init, .ui = ui, .tick = tick, .draw = draw);
