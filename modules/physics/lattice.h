// What the broad phase and the locator share: boxes sorted into classes by size, and endless grids of cells.
#pragma once

#include "hull.h"

typedef struct {
    float left, top, right, bottom;
} bounds;

static inline bounds bounds_around(box b) {
    b = box_grown(b, slop_at(b), slop_at(b));
    return (bounds){(float)b.left, (float)b.top, (float)b.right, (float)b.bottom};
}

// The smallest class holds sizes below 4; each later one, twice the one before.
enum { SIZE_CLASSES = 26 };

typedef struct {
    uint32_t count;
    float widest, tallest;
} size_class;

typedef struct {
    size_class classes[SIZE_CLASSES + 1]; // The last stays empty.
    bounds extent;
} survey;

// If two neighbouring classes would hold all, the larger does.
void survey_boxes(survey *self, const bounds *boxes, size_t count, uint8_t *class_of_box);

// A grid with no edges: its rows are laid over one table of keys, one after another where the boxes are
// spread evenly, and otherwise at scattered offsets. Cells that are side by side stay so there.
typedef struct {
    double x_scale, y_scale; // Cells for each pixel.
    uint32_t key_mask, row_step;
} lattice;

lattice lattice_over(bounds extent, uint32_t box_count, double cell_width, double cell_height);

// Cells are counted from further away than any box, so that cutting off a fraction always rounds down.
#define ORIGIN_CELL (0x1p28 + 0.5)

static inline double cells_across(const lattice *self, double x) { return x * self->x_scale + ORIGIN_CELL; }
static inline double cells_down(const lattice *self, double y) { return y * self->y_scale + ORIGIN_CELL; }
static inline int32_t column_of(const lattice *self, double x) { return (int32_t)cells_across(self, x); }
static inline int32_t row_of(const lattice *self, double y) { return (int32_t)cells_down(self, y); }

static inline uint32_t key_of(const lattice *self, int32_t column, int32_t row) {
    return ((uint32_t)row * self->row_step + (uint32_t)column) & self->key_mask;
}
