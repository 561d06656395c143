// Finds boxes that are near each other. It is built afresh, in a few passes, whenever they have moved.
//
// Boxes of about one size share a level: a lattice whose cells are as large as its largest box, in which each
// is filed once, by its top left corner. A stretch of a row is then one range of boxes, which are tested four
// at a time.
#pragma once

#include "lattice.h"

#include <rekindle/containers.h>

typedef struct {
    uint32_t a, b;
} index_pair;

typedef struct {
    uint32_t id, half_key;
} occupant;

typedef struct {
    float *left, *top, *right, *bottom;
} edges;

typedef struct {
    const uint32_t *starts; // Its part of them.
    lattice cells;
    float widest, tallest;
    uint32_t first, count; // In the sorted columns.
    uint32_t first_key;
} level;

typedef struct {
    rkn_array(bounds) boxes; // The input. An id is a place in it.
    rkn_array(index_pair) pairs;

    level levels[SIZE_CLASSES];
    uint32_t level_count;
    bounds extent;
    rkn_array(uint8_t) classes;
    rkn_array(uint32_t) half_keys; // Twice a box's key, plus 1 if it begins in the right half of its cell.
    rkn_array(uint32_t) starts;    // For each key, its first place in the sorted columns.
    rkn_array(occupant) occupants; // Of each place.
    rkn_array(float) columns;
    edges sorted; // In `columns`.
} broad_phase;

// On failure it finds nothing.
bool broad_phase_build(broad_phase *self);
void broad_phase_free(broad_phase *self);

// Fills `pairs` with all that overlap.
bool broad_phase_find_pairs(broad_phase *self);

// Each box that overlaps or touches the area, once.
void broad_phase_each_in(const broad_phase *self, bounds area, void (*visit)(void *user, uint32_t id),
                         void *user);
