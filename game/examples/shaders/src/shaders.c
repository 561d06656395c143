// Three shaders for sprites and one for the screen, which Space turns off and on. Run it with `rekindle dev`,
// edit a file in assets/, and save.
#include <math.h>
#include <rekindle.h>

typedef struct {
    rkn_texture flame, bricks;
    rkn_shader wave, outline, burn, tube;
    float time;
    bool plain_screen;
} game;

static void init(game *g) {
    g->flame = rkn_texture_load("asset:/flame.png");
    g->bricks = rkn_texture_load("asset:/bricks.png");
    g->wave = rkn_shader_load("asset:/wave.glsl");
    g->outline = rkn_shader_load("asset:/outline.glsl");
    g->burn = rkn_shader_load("asset:/burn.glsl");
    g->tube = rkn_shader_load("asset:/tube.glsl");
}

static void tick(game *g, float dt) {
    g->time += dt;
    if (rkn_pressed("jump")) g->plain_screen = !g->plain_screen;
}

static void draw_flame(const game *g, rkn_shader shader, const char *name, float x) {
    rkn_draw_push_shader(shader);
    rkn_draw_sprite(.texture = g->flame, .pos = {x, 240}, .centered = true, .scale_x = 12, .scale_y = 12);
    rkn_draw_pop();
    rkn_draw_text(.text = name, .pos = {x, 360}, .size = 24, .align = RKN_ALIGN_CENTER);
}

static void draw(const game *g) {
    rkn_draw_tiled(.texture = g->bricks, .rect = {0, 0, 960, 540}, .scale_x = 6, .scale_y = 6,
                   .tint = 0x8080a0ff);

    rkn_shader_set_color(g->outline, "color", 0x9ff0ffff);
    rkn_shader_set_float(g->burn, "amount", 0.5F - 0.55F * cosf(g->time * 1.5F));
    draw_flame(g, g->wave, "wave.glsl", 220);
    draw_flame(g, g->outline, "outline.glsl", 480);
    draw_flame(g, g->burn, "burn.glsl", 740);

    if (!g->plain_screen) rkn_draw_screen_shader(g->tube);
    rkn_draw_text(.text = rkn_shader_supported() ? "Space turns tube.glsl off and on"
                                                 : "This renderer has no shaders",
                  .pos = {480, 460}, .size = 20, .align = RKN_ALIGN_CENTER, .color = 0xc8ccd8ff);
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
