// Grids of tiles: a component that only this module sees.
#pragma once

#include "hull.h"

#include <rekindle/heap.h>

typedef struct {
    rkn_shape shape;
    uint32_t left; // How many shapes its cell has from this one on.
} grid_piece;

typedef struct {
    uint16_t *cells;             // 0, or 1 plus the cell's first piece.
    rkn_list(grid_piece) pieces; // Cells that are alike share them.
    int32_t columns, rows;
    vec2s cell_size;
    vec2s least, most; // How far any shape reaches from its cell's corner.
    uint32_t layer;
} rkn_grid;

// A grid and where it is, for the length of one tick or query.
typedef struct {
    rkn_entity entity;
    const rkn_grid *grid;
    vector origin;
    vector scale;       // Cells for each pixel.
    vector least, most; // The grid's own, from the origin.
} placed_grid;

static inline placed_grid grid_placed(rkn_entity entity, const rkn_grid *grid, vec2s pos) {
    vector origin = widened(pos), scale = {1 / (double)grid->cell_size.x, 1 / (double)grid->cell_size.y};
    return (placed_grid){
        entity, grid, origin, scale, sum(origin, widened(grid->least)), sum(origin, widened(grid->most))};
}

typedef struct {
    const placed_grid *owner;
    const rkn_shape *shape;
    hull hull;
    int32_t column, row;
} tile;

void grid_declare(bool running);
bool grid_create(const rkn_grid_desc *desc, size_t size);
bool grid_set(rkn_entity entity, int32_t column, int32_t row, const rkn_shape *shapes, size_t count,
              size_t stride);

// Each shape that `moving` may touch on its way, row by row. `visit` returns the share of the motion that is
// still of interest.
void grid_each_along(const placed_grid *self, box moving, vector delta,
                     double (*visit)(void *user, const tile *met), void *user);
