// tilemap: three layers of 1024x1024 tiles under a scrolling camera.
//
// Building the map is not timed. A timed frame clears to black, draws the layers
// in order (alpha blending, nearest texel), submits and waits. The check is the
// number of frames drawn, run->index + 1; the picture is the real test.
#pragma once

#include "sprites.h"

enum {
    BENCH_MAP_SIDE = 1024, // Tiles.
    BENCH_MAP_LAYERS = 3,
    BENCH_TILE_SIZE = 16,
    BENCH_TILESET_COLUMNS = 16,
    BENCH_TILESET_SIZE = BENCH_TILESET_COLUMNS * BENCH_TILE_SIZE, // Pixels, square.
    BENCH_TILEMAP_FRAMES = 300,
};

// 0 for an empty cell, else 1 + the tile's index in the tileset, counted along rows.
static inline int bench_tile_at(int layer, int x, int y) {
    static const int percent_filled[BENCH_MAP_LAYERS] = {100, 50, 20};
    uint64_t cell = ((uint64_t)layer * BENCH_MAP_SIDE + (uint64_t)y) * BENCH_MAP_SIDE + (uint64_t)x;
    if (bench_random(cell, 0, 1, 100) > percent_filled[layer]) return 0;
    return bench_random(cell, 1, 1, BENCH_TILESET_COLUMNS * BENCH_TILESET_COLUMNS);
}

// The map pixel at the screen's top left corner.
static inline int bench_camera_x(int frame) { return 4000 + 7 * frame; }
static inline int bench_camera_y(int frame) { return 6000 + 3 * frame; }

// Fills BENCH_TILESET_SIZE x BENCH_TILESET_SIZE RGBA pixels, straight alpha.
static inline void bench_tileset_pixels(uint8_t *rgba) {
    uint8_t tile[BENCH_TILE_SIZE][BENCH_TILE_SIZE * 4];
    for (int i = 0; i < BENCH_TILESET_COLUMNS * BENCH_TILESET_COLUMNS; i++) {
        bench_sprite_pixels((uint8_t *)tile, BENCH_TILE_SIZE, i);
        int left = i % BENCH_TILESET_COLUMNS * BENCH_TILE_SIZE;
        int top = i / BENCH_TILESET_COLUMNS * BENCH_TILE_SIZE;
        for (int y = 0; y < BENCH_TILE_SIZE; y++)
            memcpy(rgba + ((top + y) * BENCH_TILESET_SIZE + left) * 4, tile[y], sizeof tile[y]);
    }
}
