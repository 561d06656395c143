// A card for each way to draw. In the last one the arrow keys move the flame, and Space shakes the camera.
#include <math.h>
#include <rekindle.h>

enum { CARD_W = 300, CARD_H = 220, RING = 10 };

typedef struct {
    rkn_texture flame, frame, bricks;
    vec2s walker;
    float time;
} game;

static vec2s card_corner(int index) {
    int column = index % 3, row = index / 3;
    return rkn_vec2(15 + (float)column * 315, 40 + (float)row * 260);
}

static void init(game *g) {
    g->flame = rkn_texture_load("asset:/flame.png");
    g->frame = rkn_texture_load("asset:/frame.png");
    g->bricks = rkn_texture_load("asset:/bricks.png");
    g->walker = rkn_vec2(128, 100);

    rkn_camera *camera = rkn_camera_main();
    camera->viewport = rkn_rect_at(card_corner(5).x, card_corner(5).y, CARD_W, CARD_H);
    camera->bounds = rkn_rect_at(0, 0, 256, 192);
    camera->zoom = 2.5F;
    camera->lag = 0.15F;
}

static void tick(game *g, float dt) {
    g->time += dt;
    g->walker.x = fminf(fmaxf(g->walker.x + rkn_stick("move").x * 70 * dt, 8), 248);
    g->walker.y = fminf(fmaxf(g->walker.y + rkn_stick("move").y * 70 * dt, 16), 192);
    rkn_camera_follow(rkn_camera_main(), g->walker);
    if (rkn_pressed("jump")) rkn_camera_shake(rkn_camera_main(), 4, 0.4F);
}

static void draw_sprites(const game *g) {
    float pulse = sinf(g->time * 3);
    rkn_draw_sprite(.texture = g->flame, .pos = {23, 28}, .scale_x = 4, .scale_y = 4);
    rkn_draw_sprite(.texture = g->flame, .pos = {118, 28}, .scale_x = 4, .scale_y = 4, .flip_x = true,
                    .tint = 0xffffff80);
    rkn_draw_sprite(.texture = g->flame, .pos = {213, 28}, .scale_x = 4, .scale_y = 4,
                    .filter = RKN_FILTER_LINEAR);
    rkn_draw_sprite(.texture = g->flame, .pos = {55, 160}, .scale_x = 4, .scale_y = 4, .centered = true,
                    .rotation = g->time);
    rkn_draw_sprite(.texture = g->flame, .pos = {150, 192}, .origin = {8, 16}, .scale_x = 4 + pulse,
                    .scale_y = 4 - pulse);
    rkn_draw_sprite(.texture = g->flame, .pos = {245, 160}, .source = {4, 7, 8, 8}, .scale_x = 8,
                    .scale_y = 8, .centered = true);
}

static void draw_shapes(const game *g) {
    rkn_draw_rect(.rect = {25, 30, 60, 60}, .color = 0x5fcde4ff);
    rkn_draw_rect(.rect = {120, 30, 60, 60}, .radius = 14, .thickness = 6, .rotation = g->time / 2,
                  .color = 0x99e550ff, .smooth = true);
    rkn_draw_circle(.pos = {245, 60}, .radius = 34, .color = 0xf2762eff, .smooth = true);

    vec2s star[10], wave[40];
    for (int i = 0; i < 10; i++) {
        float angle = (float)i * 0.6283F - g->time / 2, reach = i % 2 ? 18 : 42;
        star[i] = rkn_vec2(55 + sinf(angle) * reach, 160 - cosf(angle) * reach);
    }
    for (int i = 0; i < 40; i++)
        wave[i] = rkn_vec2(120 + (float)i * 4, 160 + sinf((float)i / 4 + g->time * 2) * 28);
    rkn_draw_polygon(.points = star, .count = 10, .color = 0xffc145ff, .smooth = true);
    rkn_draw_line(.from = {115, 160}, .to = {280, 160}, .color = 0xffffff40);
    rkn_draw_polygon(.points = wave, .count = 40, .open = true, .thickness = 4, .color = 0xd77bbaff,
                     .smooth = true);
}

static void draw_fills(const game *g) {
    float grow = 30 * sinf(g->time);
    rkn_draw_tiled(.texture = g->bricks, .rect = {0, 0, CARD_W, CARD_H}, .offset = {g->time * 20, 0},
                   .scale_x = 3, .scale_y = 3);
    rkn_draw_slices(.texture = g->frame, .rect = {70 - grow, 55 + grow / 2, 160 + 2 * grow, 110 - grow},
                    .left = 4, .top = 4, .right = 4, .bottom = 4, .scale = 4);
}

static void draw_blending(const game *g) {
    static const rkn_color lights[] = {0xff3030ff, 0x30ff30ff, 0x3050ffff},
                           inks[] = {0x40ffffff, 0xff40ffff, 0xffff40ff};
    rkn_draw_rect(.rect = {CARD_W / 2.0F, 0, CARD_W / 2.0F, CARD_H}, .color = 0xf4f0e6ff);
    for (int i = 0; i < 3; i++) {
        float x = sinf(g->time + (float)i * 2.094F) * 24, y = 110 + cosf(g->time + (float)i * 2.094F) * 24;
        rkn_draw_circle(.pos = {75 + x, y}, .radius = 40, .color = lights[i], .blend = RKN_BLEND_ADD,
                        .smooth = true);
        rkn_draw_circle(.pos = {225 + x, y}, .radius = 40, .color = inks[i], .blend = RKN_BLEND_MULTIPLY,
                        .smooth = true);
    }
}

// A small canvas, shown large: everything on it has big pixels, even what turns.
static void draw_canvas(const game *g) {
    rkn_texture canvas = rkn_texture_canvas("chunky", CARD_W / 5, CARD_H / 5);
    rkn_draw_push_canvas(canvas);
    rkn_draw_clear(0x2b2f52ff);
    for (int i = 0; i < 4; i++)
        rkn_draw_circle(.pos = {30, 22}, .radius = fmodf(g->time * 6 + (float)i * 10, 40), .thickness = 2,
                        .color = 0x5fcde480);
    rkn_draw_sprite(.texture = g->flame, .pos = {30, 22}, .centered = true,
                    .rotation = sinf(g->time * 2) / 2);
    rkn_draw_pop();
    rkn_draw_sprite(.texture = canvas, .scale_x = 5, .scale_y = 5);
}

static void draw_world(const game *g) {
    rkn_draw_tiled(.texture = g->bricks, .rect = rkn_camera_main()->bounds, .layer = -1, .tint = 0x9090a0ff);
    rkn_draw_sort_by_y(0);
    for (int i = 0; i < RING; i++) {
        float angle = (float)i * 6.283F / RING + g->time / 4;
        rkn_draw_sprite(.texture = g->flame, .pos = {128 + cosf(angle) * 38, 104 + sinf(angle) * 22},
                        .origin = {8, 16}, .tint = 0xff80c0ff);
    }
    rkn_draw_sprite(.texture = g->flame, .pos = g->walker, .origin = {8, 16});
}

static void draw(const game *g) {
    static const struct {
        const char *title;
        void (*draw)(const game *g);
    } cards[] = {
        {"Sprites", draw_sprites},           {"Shapes", draw_shapes},   {"Tiles and nine slices", draw_fills},
        {"Add and multiply", draw_blending}, {"A canvas", draw_canvas}, {"A camera: arrows, Space", NULL}};

    rkn_draw_clear(0x14121fff);
    draw_world(g);
    rkn_draw_push_screen();
    for (int i = 0; i < (int)RKN_COUNT(cards); i++) {
        rkn_draw_push_transform(.pos = card_corner(i));
        rkn_draw_text(.text = cards[i].title, .pos = {0, -25}, .color = 0xc8ccd8ff);
        if (cards[i].draw) {
            rkn_draw_push_clip(rkn_rect_at(0, 0, CARD_W, CARD_H));
            rkn_draw_rect(.rect = {0, 0, CARD_W, CARD_H}, .color = 0x222034ff);
            cards[i].draw(g);
            rkn_draw_pop();
        }
        rkn_draw_pop();
    }
    rkn_draw_pop();
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
