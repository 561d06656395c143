// Finds the boxes along a motion, for queries: it is built once, and searched many times.
//
// Boxes of about one size share a tier: a lattice whose cells hold a handful each. A box is filed in every
// cell that it touches, so a ray needs only the cells that it crosses, and ends in the first where it hits.
#pragma once

#include "lanes.h"
#include "lattice.h"

#include <rekindle/containers.h>

// Four boxes of one cell, as their left, top, right and bottom edges. Spare lanes are inside out.
typedef struct {
    lanes edges[4];
    uint32_t ids[LANES];
} quartet;

typedef struct {
    lattice cells;
    double cell_size;
    double longest_walk;    // In pixels. Beyond it, testing every box costs less.
    const uint32_t *starts; // For each key its first quartet, and then the tier's end.
    uint32_t first_key;
} tier;

typedef struct {
    uint32_t key, id;
} filing;

typedef struct {
    rkn_array(bounds) boxes; // The input. An id is a place in it.

    tier tiers[SIZE_CLASSES];
    uint32_t tier_count;
    bounds extent;
    rkn_array(uint8_t) classes;
    rkn_array(uint32_t) starts;
    rkn_array(filing) filings;
    rkn_array(quartet) quartets;
} locator;

// On failure it finds nothing.
bool locator_build(locator *self);
void locator_free(locator *self);
