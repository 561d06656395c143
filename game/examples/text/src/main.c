// Sizes, wrapping, alignment, outlines and pixel-art text. The move keys resize the paragraph; jump aligns
// it.
#include <math.h>
#include <rekindle.h>

typedef struct {
    float wrap;
    rkn_align align;
} game;

static const rkn_color ink = 0xe8e6f0ff, faint = 0x8c8aa3ff, gold = 0xffc857ff, panel = 0x232438ff;

static void init(game *g) { g->wrap = 360; }

static void tick(game *g, float dt) {
    g->wrap = fminf(fmaxf(g->wrap + rkn_stick("move").x * 200 * dt, 190), 400);
    if (rkn_pressed("jump")) g->align = (g->align + 1) % 3;
}

static void heading(const char *text, float x, float y) {
    rkn_draw_text(.text = text, .pos = rkn_vec2(x, y), .face = RKN_FACE_BOLD, .size = 11, .letter_spacing = 2,
                  .color = faint);
}

static void draw_sizes(float x, float y) {
    heading("ANY SIZE", x, y);
    static const float sizes[] = {9, 11, 14, 18, 24, 34};
    y += 24;
    for (size_t i = 0; i < RKN_COUNT(sizes); i++) {
        rkn_draw_text(.text = "Grüße, Ελλάδα, Привет", .pos = rkn_vec2(x, y), .size = sizes[i], .color = ink);
        y += rkn_text_measure(.size = sizes[i]).line_height + 4;
    }
}

static void draw_paragraph(const game *g, float x, float y) {
    heading("WRAPPING", x, y);
    rkn_text_desc text =
        RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, .wrap = g->wrap, .align = g->align, .color = ink,
                 .pos = rkn_vec2(x + 12 + g->wrap * (float)g->align / 2, y + 36), .line_spacing = 1.2F,
                 .text = "This panel is as high as its text measures. Hold the left or right arrow to "
                         "change its width, and press Space to change the alignment.");
    rkn_text_metrics metrics = rkn_text_measure_with(&text);
    rkn_draw_rect(.rect = {x, y + 24, g->wrap + 24, metrics.bounds.h + 24}, .radius = 6, .smooth = true,
                  .color = panel);
    rkn_draw_text_with(&text);
    rkn_draw_text(.text = rkn_text_format("wrap %.0f, %u lines", (double)g->wrap, metrics.lines),
                  .pos = rkn_vec2(x + 424, y), .align = RKN_ALIGN_RIGHT, .face = RKN_FACE_MONO, .size = 11,
                  .color = faint);
}

static void draw_effects(float x, float y) {
    heading("EFFECTS", x, y);
    rkn_draw_rect(.rect = {x, y + 24, 400, 150}, .radius = 6, .smooth = true, .color = 0x4a78c2ff);
    rkn_draw_text(.text = "Outline", .pos = rkn_vec2(x + 24, y + 40), .face = RKN_FACE_BOLD, .size = 44,
                  .outline = 3);
    rkn_draw_text(.text = "Shadow", .pos = rkn_vec2(x + 24, y + 104), .face = RKN_FACE_BOLD, .size = 44,
                  .shadow = rkn_vec2(2, 3));
    rkn_draw_text(.text = "Level\nup!", .pos = rkn_vec2(x + 305, y + 99), .face = RKN_FACE_BOLD, .size = 40,
                  .color = gold, .align = RKN_ALIGN_CENTER, .valign = RKN_VALIGN_MIDDLE, .outline = 3,
                  .outline_color = 0x5a2a10ff, .rotation = cosf((float)rkn_time_world() * 2) * 0.2F);
}

static void draw_pixel_art(float x, float y) {
    heading("PIXEL ART", x, y);
    rkn_draw_rect(.rect = {x, y + 24, 424, 150}, .radius = 6, .smooth = true, .color = panel);
    rkn_draw_push_transform(.pos = rkn_vec2(x + 15, y + 30), .scale_x = 3, .scale_y = 3);
    rkn_draw_text(.text = "♥♥♥ × 3", .face = RKN_FACE_PIXEL, .size = 8, .color = 0xff5a6aff, .outline = 1);
    rkn_draw_text(.text = "Jackdaws love my big sphinx of quartz. Ça va? Olé!", .pos = rkn_vec2(0, 10),
                  .wrap = 134, .face = RKN_FACE_PIXEL, .size = 8, .color = ink, .shadow = rkn_vec2(0, 1));
    rkn_draw_text(.text = "Any font, pixelated", .pos = rkn_vec2(0, 31), .size = 11, .pixelated = true,
                  .color = gold);
    rkn_draw_pop();
}

static void draw(const game *g) {
    rkn_draw_clear(0x161724ff);
    rkn_draw_text(.text = "Text needs no set-up", .pos = rkn_vec2(48, 28), .face = RKN_FACE_BOLD, .size = 40,
                  .color = gold);
    draw_sizes(48, 112);
    draw_paragraph(g, 488, 112);
    draw_effects(48, 324);
    draw_pixel_art(488, 324);
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
