// A pass is drawn in two parallel stages. Binning cuts its quads into commands, one for each tile that a quad
// touches. Painting then takes a tile at a time, in a buffer that fits the processor's nearest cache.
#pragma once

#include "image.h"

enum { TILE_WIDTH = 128, TILE_HEIGHT = 64, BLOCK_COMMANDS = 32 };

// Not horizontal. It bounds the rows from `top` up to `bottom`.
typedef struct {
    double x, y, slope; // Its upper end, and the change in x for each row.
    int32_t top, bottom;
    bool is_descending; // In the order of the corners. Each row has one edge of either kind.
} edge;

// A texel coordinate across the target: at pixel (x, y) it is `origin + x * per_x + y * per_y`.
typedef struct {
    double origin, per_x, per_y;
} gradient;

// What the commands of one quad share, unless it is a plain fill or blit.
typedef struct {
    const uint32_t *texels; // The source's top left corner.
    int32_t stride, width, height;
    uint32_t edge_count;
    gradient u, v;
    edge edges[]; // In order of their tops. None if it is upright.
} shape;

typedef enum {
    COMMAND_FILL,           // A rectangle of one texel.
    COMMAND_BLIT,           // A texel for each pixel.
    COMMAND_STRETCH,        // Upright, but scaled or mirrored.
    COMMAND_STRETCH_LINEAR, // The same, filtered.
    COMMAND_SPANS_FILL,     // The same three for any other shape.
    COMMAND_SPANS,
    COMMAND_SPANS_LINEAR,
} command_kind;

typedef struct {
    union {
        const uint32_t *texels; // Of a fill; or of a blit, at the command's corner.
        const shape *shape;
    };
    rkn_color color;
    uint16_t stride; // Of a blit.
    uint8_t kind;    // command_kind
    uint8_t blend;   // rkn_render_blend
    uint16_t x, y;   // In the tile.
    uint16_t width, height;
} command;

typedef struct command_block {
    command commands[BLOCK_COMMANDS];
    struct command_block *next;
} command_block;

// One tile's commands from one run of quads. Zeroed is empty.
typedef struct {
    command *cursor, *limit; // The room left in the last block.
    command_block *first;
    bool hides_earlier; // Its first command covers the whole tile, opaquely.
} bin;

// A run of quads, binned by one thread.
typedef struct {
    size_t first, count;
    bin *bins; // One for each tile, row by row.
    bool ran_out;
} chunk;

typedef struct {
    const rkn_render_pass *pass;
    const image_pool *images;
    image target;
    int32_t columns, rows; // Of tiles.
    chunk *chunks;
    size_t chunk_count;
    bool clear;
} drawing;

static inline int32_t min_int(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t max_int(int32_t a, int32_t b) { return a > b ? a : b; }

// The part of the target that a tile has.
static inline rkn_render_area tile_area(const drawing *work, int32_t column, int32_t row) {
    int32_t x = column * TILE_WIDTH, y = row * TILE_HEIGHT;
    return (rkn_render_area){x, y, min_int(TILE_WIDTH, work->target.width - x),
                             min_int(TILE_HEIGHT, work->target.height - y)};
}

void bin_chunk(const drawing *work, chunk *quads, rkn_arena *arena);

// paint.c is compiled once for each instruction set. They give the same bytes.
typedef void tile_painter(const drawing *work, size_t tile);
tile_painter paint_tile_portable, paint_tile_avx2;
