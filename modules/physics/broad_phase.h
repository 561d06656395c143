// Finds boxes that are near each other. It is built afresh, in a few passes, whenever they have moved.
//
// Boxes of about one size share a level: a grid whose cells are as large as its largest box, in which each is
// filed once, by its top left corner. The grid has no edges, since its rows are laid over one table, one
// after another or at scattered offsets. Cells that are side by side stay so there, and so a stretch of a row
// is one range of boxes, which are tested four at a time.
#pragma once

#include "hull.h"

#include <rekindle/containers.h>

enum { SIZE_CLASSES = 26, PLACES_READ_AHEAD = 8 };

typedef struct {
    float left, top, right, bottom;
} bounds;

typedef struct {
    uint32_t a, b;
} index_pair;

typedef struct {
    float *left, *top, *right, *bottom;
} edges;

typedef struct {
    const uint32_t *starts; // Its part of them.
    double x_scale, y_scale, cell_height;
    float widest, tallest;
    uint32_t first, count; // In the sorted columns.
    uint32_t first_key, key_mask, row_step;
} level;

typedef struct {
    rkn_array(bounds) boxes; // The input. An id is a place in it.
    rkn_array(index_pair) pairs;
    bool for_paths; // Makes rows taller, since a path pays more for each row than for each box.

    level levels[SIZE_CLASSES];
    uint32_t level_count;
    bounds extent;
    rkn_array(uint32_t) keys;
    rkn_array(uint32_t) starts; // For each key, its first place in the sorted columns.
    rkn_array(uint32_t) ids;
    rkn_array(float) columns;
    edges sorted; // In `columns`.
    const uint8_t *details;
    size_t detail_stride;
} broad_phase;

// On failure it finds nothing.
bool broad_phase_build(broad_phase *self);
void broad_phase_free(broad_phase *self);

// Afterwards each box's id is its place in the sorted columns, so that neighbours have close ids. `details`
// is the array that a path's visitor will look them up in; the search fetches it into the cache meanwhile.
void broad_phase_renumber(broad_phase *self, const void *details, size_t stride);

// Fills `pairs` with all that overlap.
bool broad_phase_find_pairs(broad_phase *self);

// Each box that overlaps or touches the area, once.
void broad_phase_each_in(const broad_phase *self, bounds area, void (*visit)(void *user, uint32_t id),
                         void *user);

// After renumbering: each box that `mover` may meet, roughly in order and perhaps twice. `visit` returns the
// share of the motion that is still of interest.
void broad_phase_each_along(const broad_phase *self, const box *mover, vector delta, double limit,
                            double (*visit)(void *user, uint32_t id), void *user);

static inline bounds bounds_around(box b) {
    b = box_grown(b, slop_at(b), slop_at(b));
    return (bounds){(float)b.left, (float)b.top, (float)b.right, (float)b.bottom};
}
