// The sprite workloads, on the renderer that their names begin with.
#pragma once

#include "../workloads/sprites.h"
#include "frames.h"

static bench_run *sprite_run;
static bench_sprite_scene scene;
static rkn_texture *textures;
static rkn_quad *batch;

static inline void draw_upright(void) {
    float shift = bench_sprite_shift(sprite_run);
    for (const bench_sprite *each = scene.sprites, *end = each + scene.count; each != end; each++)
        rkn_draw_sprite(.texture = textures[each->texture], .pos = {{each->x + shift, each->y}});
}

static inline void draw_rotated(void) {
    float half = (float)scene.size / 2, shift = bench_sprite_shift(sprite_run) + half;
    for (const bench_sprite *each = scene.sprites, *end = each + scene.count; each != end; each++)
        rkn_draw_sprite(.texture = textures[each->texture], .pos = {{each->x + shift, each->y + half}},
                        .rotation = each->angle, .centered = true);
}

static inline void draw_batch(void) {
    float shift = bench_sprite_shift(sprite_run);
    for (int i = 0; i < scene.count; i++) {
        batch[i].rect.x = scene.sprites[i].x + shift;
        batch[i].rect.y = scene.sprites[i].y;
    }
    rkn_draw_quads(.texture = textures[0], .quads = batch, .count = (size_t)scene.count);
}

static inline void run_scene(bench_run *run, void (*draw)(void)) {
    sprite_run = run;
    bench_start_engine(strncmp(run->name, "soft", 4) == 0 ? "soft" : "gl");
    textures = bench_alloc((size_t)scene.texture_count, sizeof *textures);
    for (int i = 0; i < scene.texture_count; i++) {
        uint8_t pixels[BENCH_MAX_SPRITE_SIZE * BENCH_MAX_SPRITE_SIZE * 4];
        char name[32];
        bench_sprite_pixels(pixels, scene.size, i);
        (void)snprintf(name, sizeof name, "sprite %d", i);
        textures[i] =
            rkn_texture_create(.name = name, .pixels = pixels, .width = scene.size, .height = scene.size);
    }
    bench_time_frames(run, scene.frames, draw);
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    run->check = stats.quads;
    engine_stop();
    free(textures);
    free(scene.sprites);
}

static inline void bench_sprites(bench_run *run) {
    scene = bench_sprite_scene_make(run);
    run_scene(run, scene.rotated ? draw_rotated : draw_upright);
}
