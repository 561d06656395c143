// pairs-10k, pairs-100k, pairs-clump, pairs-mixed and rays.
//
// pairs: adding the boxes is not timed. Each repetition calls bench_boxes_move(),
//        untimed, and then times telling the broad phase every box's new place and
//        finding all pairs that overlap. The check is the sum of bench_pair_check()
//        over the pairs of every repetition, the warm-up too.
// rays:  times finding the nearest hit of each ray among boxes that stand still. The
//        check is one repetition's total distance in pixels, a miss counting as the
//        ray's whole length, and is compared within one part in 10,000.
#pragma once

#include "../bench.h"

#include <math.h>

enum { BENCH_RAY_REPEATS = 11, BENCH_RAY_LENGTH = 400, BENCH_RAY_LOT = 48 };

// Corners fall on half pixels and sizes end in a quarter, so edges never merely
// touch, and all the arithmetic is exact in floats.
typedef struct {
    float x, y; // Top left corner.
    float width, height;
    float step_x, step_y;
} bench_box;

typedef struct {
    float x, y;   // Never inside a box.
    float dx, dy; // To the far end.
} bench_ray;

static inline int bench_box_count(const bench_run *run) {
    return (strstr(run->name, "-100k") ? 100000 : 10000) * run->scale;
}

static inline int bench_pair_steps(const bench_run *run) { return strstr(run->name, "-100k") ? 9 : 21; }

static inline float bench_box_extent(int i, unsigned property, bool mixed) {
    int low = 8, high = 24;
    if (mixed && i % 200 == 0) {
        low = 256;
        high = 1024;
    } else if (mixed) {
        low = i % 10 == 0 ? 8 : 2;
        high = i % 10 == 0 ? 64 : 6;
    }
    return (float)bench_random((uint64_t)i, property, low, high) + 0.25f;
}

// The field grows with the count, so the density stays the same. The caller frees the array.
static inline bench_box *bench_moving_boxes_make(const bench_run *run) {
    int count = bench_box_count(run);
    bool clump = strstr(run->name, "-clump") != NULL, mixed = strstr(run->name, "-mixed") != NULL;
    int side = (int)sqrt((double)count) * (clump ? 8 : 40);
    bench_box *boxes = (bench_box *)bench_alloc((size_t)count, sizeof *boxes);
    for (int i = 0; i < count; i++) {
        // A few strays keep a clump from being just a small, even field.
        int reach = clump && i % 1000 == 0 ? 200000 : side;
        boxes[i].x = (float)bench_random((uint64_t)i, 0, 0, reach);
        boxes[i].y = (float)bench_random((uint64_t)i, 1, 0, reach);
        boxes[i].width = bench_box_extent(i, 2, mixed);
        boxes[i].height = bench_box_extent(i, 3, mixed);
        boxes[i].step_x = (float)bench_random((uint64_t)i, 4, -4, 4) / 2;
        boxes[i].step_y = (float)bench_random((uint64_t)i, 5, -4, 4) / 2;
    }
    return boxes;
}

static inline void bench_boxes_move(bench_box *boxes, int count) {
    for (int i = 0; i < count; i++) {
        boxes[i].x += boxes[i].step_x;
        boxes[i].y += boxes[i].step_y;
    }
}

// Takes two box indices, in either order.
static inline uint64_t bench_pair_check(uint32_t a, uint32_t b) { return (uint64_t)(a + 1) * (b + 1); }

// For rays: one box in each square lot, clear of the lot's edges. The caller frees the array.
static inline bench_box *bench_still_boxes_make(const bench_run *run) {
    int count = bench_box_count(run), columns = (int)sqrt((double)count);
    bench_box *boxes = (bench_box *)bench_alloc((size_t)count, sizeof *boxes);
    for (int i = 0; i < count; i++) {
        boxes[i].x = (float)(i % columns * BENCH_RAY_LOT + bench_random((uint64_t)i, 0, 2, 22));
        int row = i / columns;
        boxes[i].y = (float)(row * BENCH_RAY_LOT + bench_random((uint64_t)i, 1, 2, 22));
        boxes[i].width = bench_box_extent(i, 2, false);
        boxes[i].height = bench_box_extent(i, 3, false);
    }
    return boxes;
}

// As many rays as boxes, each starting on the edge of a lot. The caller frees the array.
static inline bench_ray *bench_rays_make(const bench_run *run) {
    int count = bench_box_count(run), columns = (int)sqrt((double)count);
    bench_ray *rays = (bench_ray *)bench_alloc((size_t)count, sizeof *rays);
    for (int i = 0; i < count; i++) {
        double angle = bench_random((uint64_t)i, 8, 1, 62831) / 1e4;
        rays[i].x = (float)(bench_random((uint64_t)i, 6, 0, columns) * BENCH_RAY_LOT) + 0.125f;
        rays[i].y = (float)bench_random((uint64_t)i, 7, 0, columns * BENCH_RAY_LOT) + 0.125f;
        rays[i].dx = (float)(cos(angle) * (double)BENCH_RAY_LENGTH);
        rays[i].dy = (float)(sin(angle) * (double)BENCH_RAY_LENGTH);
    }
    return rays;
}
