// Chipmunk's spatial indexes: its default tree, or with BENCH_SPATIAL_HASH its
// hash, sized as its manual advises.

#include "../workloads/physics.h"

#include <chipmunk/chipmunk.h>

typedef struct {
    const bench_box *boxes;
    uint64_t check;
} pair_sum;

typedef struct {
    cpVect from, to;
    cpFloat fraction;
} nearest_hit;

static cpBB bounds_of(void *object) {
    const bench_box *box = object;
    return cpBBNew(box->x, box->y, box->x + box->width, box->y + box->height);
}

#ifdef BENCH_SPATIAL_HASH
static cpSpatialIndex *new_index(int count, bool moving) {
    return cpSpaceHashNew(moving ? 32 : BENCH_RAY_LOT, count * 10, bounds_of, NULL);
}
#else
static cpVect velocity_of(void *object) {
    const bench_box *box = object;
    return cpv(box->step_x * 60, box->step_y * 60);
}

static cpSpatialIndex *new_index(int count, bool moving) {
    (void)count;
    cpSpatialIndex *tree = cpBBTreeNew(bounds_of, NULL);
    if (moving) cpBBTreeSetVelocityFunc(tree, velocity_of);
    return tree;
}
#endif

static cpSpatialIndex *index_boxes(bench_box *boxes, int count, bool moving) {
    cpSpatialIndex *index = new_index(count, moving);
    // The tree does not rebalance, so rows of boxes go in scattered, by a prime stride.
    for (size_t turn = 0; turn < (size_t)count; turn++) {
        size_t i = turn * 7919 % (size_t)count;
        cpSpatialIndexInsert(index, &boxes[i], i);
    }
#ifndef BENCH_SPATIAL_HASH
    cpBBTreeOptimize(index);
#endif
    return index;
}

static cpCollisionID add_pair(void *a, void *b, cpCollisionID id, void *context) {
    pair_sum *sum = context;
    if (cpBBIntersects(bounds_of(a), bounds_of(b)))
        sum->check += bench_pair_check((uint32_t)((bench_box *)a - sum->boxes),
                                       (uint32_t)((bench_box *)b - sum->boxes));
    return id;
}

static cpFloat clip_ray(void *ray, void *box, void *unused) {
    (void)unused;
    nearest_hit *hit = ray;
    hit->fraction = cpfmin(hit->fraction, cpBBSegmentQuery(bounds_of(box), hit->from, hit->to));
    return hit->fraction;
}

static void pairs(bench_run *run) {
    int count = bench_box_count(run);
    bench_box *boxes = bench_moving_boxes_make(run);
    cpSpatialIndex *index = index_boxes(boxes, count, true);
    pair_sum sum = {boxes, 0};
    while (bench_next(run, bench_pair_steps(run))) {
        bench_boxes_move(boxes, count);
        bench_start(run);
        cpSpatialIndexReindexQuery(index, add_pair, &sum);
        bench_stop(run);
    }
    run->check = sum.check;
    cpSpatialIndexFree(index);
    free(boxes);
}

static void cast_rays(bench_run *run) {
    int count = bench_box_count(run);
    bench_box *boxes = bench_still_boxes_make(run);
    bench_ray *rays = bench_rays_make(run);
    cpSpatialIndex *index = index_boxes(boxes, count, false);
    while (bench_next(run, BENCH_RAY_REPEATS)) {
        double fractions = 0;
        bench_start(run);
        for (const bench_ray *ray = rays; ray < rays + count; ray++) {
            nearest_hit hit = {cpv(ray->x, ray->y), cpv(ray->x + ray->dx, ray->y + ray->dy), 1};
            cpSpatialIndexSegmentQuery(index, &hit, hit.from, hit.to, 1, clip_ray, NULL);
            fractions += hit.fraction;
        }
        bench_stop(run);
        run->check = (uint64_t)(fractions * BENCH_RAY_LENGTH);
    }
    cpSpatialIndexFree(index);
    free(rays);
    free(boxes);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"pairs-10k", pairs},   {"pairs-100k", pairs},
                                               {"pairs-clump", pairs}, {"pairs-mixed", pairs},
                                               {"rays", cast_rays},    {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
