// Box2D's broad phase, used as its own world uses it: a pair becomes a candidate
// when its enlarged boxes meet, and stays one until they part.

#include "../workloads/physics.h"

#include <algorithm>
#include <box2d/b2_broad_phase.h>
#include <vector>

// Box2D's margins are tuned for metres. A power of two keeps the conversion exact.
static const float metres_per_pixel = 1.0f / 32;

static b2Vec2 metres(float x, float y) { return {x * metres_per_pixel, y * metres_per_pixel}; }

static b2AABB bounds_of(const bench_box &box) {
    return {metres(box.x, box.y), metres(box.x + box.width, box.y + box.height)};
}

struct body {
    b2AABB bounds;
    int32 proxy;
    std::vector<body *> candidates; // Each pair is listed by its earlier body.
};

struct world {
    b2BroadPhase broad_phase;
    std::vector<body> bodies;

    world(const bench_box *boxes, int count) : bodies(count) {
        for (int i = 0; i < count; i++) {
            bodies[i].bounds = bounds_of(boxes[i]);
            bodies[i].proxy = broad_phase.CreateProxy(bodies[i].bounds, &bodies[i]);
        }
    }

    // Called by UpdatePairs, also for pairs that it has reported before.
    void AddPair(void *a, void *b) {
        auto &candidates = static_cast<body *>(std::min(a, b))->candidates;
        body *later = static_cast<body *>(std::max(a, b));
        if (std::find(candidates.begin(), candidates.end(), later) == candidates.end())
            candidates.push_back(later);
    }

    uint64_t step(const bench_box *boxes) {
        for (size_t i = 0; i < bodies.size(); i++) {
            bodies[i].bounds = bounds_of(boxes[i]);
            broad_phase.MoveProxy(bodies[i].proxy, bodies[i].bounds,
                                  metres(boxes[i].step_x, boxes[i].step_y));
        }
        broad_phase.UpdatePairs(this);
        uint64_t check = 0;
        for (body &first : bodies) {
            size_t kept = 0;
            for (body *second : first.candidates) {
                if (b2TestOverlap(first.bounds, second->bounds))
                    check += bench_pair_check(&first - bodies.data(), second - bodies.data());
                else if (!broad_phase.TestOverlap(first.proxy, second->proxy))
                    continue;
                first.candidates[kept++] = second;
            }
            first.candidates.resize(kept);
        }
        return check;
    }
};

struct nearest_hit {
    const b2BroadPhase &broad_phase;
    float fraction;

    float RayCastCallback(const b2RayCastInput &ray, int32 proxy) {
        b2RayCastOutput hit;
        if (static_cast<body *>(broad_phase.GetUserData(proxy))->bounds.RayCast(&hit, ray))
            fraction = hit.fraction;
        return fraction;
    }
};

static void pairs(bench_run *run) {
    bench_box *boxes = bench_moving_boxes_make(run);
    world world(boxes, bench_box_count(run));
    while (bench_next(run, bench_pair_steps(run))) {
        bench_boxes_move(boxes, bench_box_count(run));
        bench_start(run);
        run->check += world.step(boxes);
        bench_stop(run);
    }
    free(boxes);
}

static void cast_rays(bench_run *run) {
    int count = bench_box_count(run);
    bench_box *boxes = bench_still_boxes_make(run);
    bench_ray *rays = bench_rays_make(run);
    world world(boxes, count);
    while (bench_next(run, BENCH_RAY_REPEATS)) {
        double fractions = 0;
        bench_start(run);
        for (const bench_ray *ray = rays; ray < rays + count; ray++) {
            nearest_hit hit{world.broad_phase, 1};
            world.broad_phase.RayCast(
                &hit, {metres(ray->x, ray->y), metres(ray->x + ray->dx, ray->y + ray->dy), 1});
            fractions += hit.fraction;
        }
        bench_stop(run);
        run->check = (uint64_t)(fractions * (double)BENCH_RAY_LENGTH);
    }
    free(rays);
    free(boxes);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"pairs-10k", pairs},   {"pairs-100k", pairs},
                                               {"pairs-clump", pairs}, {"pairs-mixed", pairs},
                                               {"rays", cast_rays},    {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
