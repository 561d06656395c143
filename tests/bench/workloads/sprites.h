// gl-cpu-w1..3, gl-cpu-array, gl-frame-w1..3 and soft-w1..3.
//
// A timed frame clears to opaque black, draws every sprite in order (alpha
// blending, nearest texel, no tint), submits, and waits for the renderer to
// finish. Presenting is left out. gl-cpu-array also times writing each sprite's
// position into the array or batch. The check is the number of sprites.
#pragma once

#include "../bench.h"

enum { BENCH_MAX_SPRITE_SIZE = 32, BENCH_MAX_TEXTURES = 16 };

typedef struct {
    float x, y;  // Top left corner before rotation. A frame adds bench_sprite_shift() to x.
    float angle; // Radians, clockwise on screen, about the sprite's centre.
    int texture;
} bench_sprite;

typedef struct {
    bench_sprite *sprites; // The caller frees it.
    int count;
    int size; // Of sprites and textures alike, in pixels.
    int texture_count;
    int frames; // For bench_next().
    bool rotated;
} bench_sprite_scene;

static inline bench_sprite_scene bench_sprite_scene_make(const bench_run *run) {
    bench_sprite_scene scene = {NULL, 100000, 8, 1, 0, false};
    if (strstr(run->name, "-w2")) {
        scene.count = 20000;
        scene.size = 16;
        scene.texture_count = BENCH_MAX_TEXTURES;
    } else if (strstr(run->name, "-w3")) {
        scene.count = 20000;
        scene.size = 32;
        scene.rotated = true;
    }
    scene.count *= run->scale;
    scene.frames = strstr(run->name, "gl-cpu") ? 21 : strstr(run->name, "gl-frame") ? 4 : 7;
    scene.sprites = (bench_sprite *)bench_alloc((size_t)scene.count, sizeof(bench_sprite));
    for (int i = 0; i < scene.count; i++) {
        bench_sprite *sprite = &scene.sprites[i];
        sprite->x = (float)bench_random((uint64_t)i, 0, 0, BENCH_WIDTH - scene.size - 8);
        sprite->y = (float)bench_random((uint64_t)i, 1, 0, BENCH_HEIGHT - scene.size);
        sprite->angle = scene.rotated ? (float)bench_random((uint64_t)i, 2, 1, 627) / 100 : 0;
        sprite->texture = i % scene.texture_count;
    }
    return scene;
}

// Everything moves in every frame, so no side can keep the last frame's work.
static inline float bench_sprite_shift(const bench_run *run) { return (float)(run->index % 8); }

// Fills size x size RGBA pixels, straight alpha: a shaded disc with a soft rim and clear corners.
static inline void bench_sprite_pixels(uint8_t *rgba, int size, int texture) {
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++, rgba += 4) {
            int dx = 2 * x + 1 - size, dy = 2 * y + 1 - size;
            int alpha = 900 - 800 * (dx * dx + dy * dy) / (size * size);
            rgba[0] = (uint8_t)(40 + 200 * x / size);
            rgba[1] = (uint8_t)(40 + 200 * y / size);
            rgba[2] = (uint8_t)(255 - texture * 67 % 256);
            rgba[3] = (uint8_t)(alpha < 0 ? 0 : alpha > 255 ? 255 : alpha);
        }
    }
}
