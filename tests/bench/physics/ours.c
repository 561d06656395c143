// Pairs and rays among the scene's bodies, and whole ticks.
#include "../workloads/physics.h"
#include "embed.h"

// In a new world, box i becomes the entity with index i + 1.
static void add_bodies(const bench_box *boxes, int count, rkn_body_kind kind) {
    engine_start(NULL);
    for (int i = 0; i < count; i++)
        rkn_add(rkn_spawn(rkn_vec2(boxes[i].x, boxes[i].y)), rkn_body, .kind = (uint8_t)kind,
                .box = {0, 0, boxes[i].width, boxes[i].height});
}

static void pairs(bench_run *run) {
    bench_box *boxes = bench_moving_boxes_make(run);
    add_bodies(boxes, bench_box_count(run), RKN_BODY_KINEMATIC);
    while (bench_next(run, bench_pair_steps(run))) {
        bench_boxes_move(boxes, bench_box_count(run));
        bench_start(run);
        rkn_each (entity, (rkn_transform, at))
            at->pos = rkn_vec2(boxes[entity.index - 1].x, boxes[entity.index - 1].y);
        size_t count;
        const rkn_pair *found = rkn_physics_pairs(RKN_ALL_LAYERS, &count);
        for (size_t i = 0; i < count; i++)
            run->check += bench_pair_check(found[i].a.index - 1, found[i].b.index - 1);
        bench_stop(run);
    }
    free(boxes);
}

static void cast_rays(bench_run *run) {
    int count = bench_box_count(run);
    bench_box *boxes = strchr(run->name, '-') ? bench_moving_boxes_make(run) : bench_still_boxes_make(run);
    bench_ray *rays = bench_rays_make(run);
    if (strstr(run->name, "-clump"))
        for (int i = 0; i < count; i++) rays[i].x /= 6, rays[i].y /= 6; // Into the clump.
    add_bodies(boxes, count, RKN_BODY_STATIC);
    while (bench_next(run, BENCH_RAY_REPEATS)) {
        double fractions = 0;
        bench_start(run);
        for (const bench_ray *ray = rays; ray < rays + count; ray++) {
            rkn_hit hit = rkn_cast(.from = rkn_vec2(ray->x, ray->y),
                                   .to = rkn_vec2(ray->x + ray->dx, ray->y + ray->dy));
            fractions += (double)hit.fraction;
        }
        bench_stop(run);
        run->check = (uint64_t)(fractions * (double)BENCH_RAY_LENGTH);
    }
    free(rays);
    free(boxes);
}

enum { LEVEL_BODIES = 800, LEVEL_FLOORS = 10, FLOOR_ROWS = 3, TILE = 16 };

static void build_level(int columns) {
    rkn_entity ground = rkn_spawn(rkn_vec2(0, 0));
    rkn_grid_create(.entity = ground, .columns = columns, .rows = LEVEL_FLOORS * FLOOR_ROWS,
                    .cell_size = {{TILE, TILE}});
    for (int row = 0; row < LEVEL_FLOORS * FLOOR_ROWS; row++)
        for (int column = 0; column < columns; column++)
            if (row % FLOOR_ROWS == FLOOR_ROWS - 1 || column == 0 || column == columns - 1)
                rkn_grid_set(ground, column, row, &(rkn_shape){.box = {0, 0, TILE, TILE}}, 1);
}

static void patrol(void) {
    rkn_each (entity, (rkn_body, body))
        if (body->on_wall) body->velocity.x = (float)body->on_wall * -30;
}

// Whole frames of a level with 800 bodies for each unit of scale: every one a walker, or one in eight.
static void level(bench_run *run) {
    int count = LEVEL_BODIES * run->scale, columns = 180 * run->scale,
        one_in = strstr(run->name, "walkers") ? 1 : 8;
    engine_start(NULL);
    build_level(columns);
    for (int i = 0; i < count; i++) {
        int x = bench_random((uint64_t)i, 0, 2 * TILE, (columns - 3) * TILE),
            y = i % LEVEL_FLOORS * FLOOR_ROWS * TILE;
        bool walks = i % one_in == 0;
        rkn_add(rkn_spawn(rkn_vec2((float)x, (float)y + 10)), rkn_body, .box = {0, 0, 12, 12},
                .trigger = true, .kind = walks ? RKN_BODY_DYNAMIC : RKN_BODY_STATIC,
                .velocity = {{walks ? 30 : 0, 0}});
    }
    engine_frames(20);
    while (bench_next(run, 60)) {
        bench_start(run);
        engine_frame_with(RKN_PHASE_TICK, patrol);
        bench_stop(run);
    }
    rkn_each (entity, (const rkn_body, body)) run->check += body->on_ground;
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"pairs-10k", pairs},       {"pairs-100k", pairs},
                                               {"pairs-clump", pairs},     {"pairs-mixed", pairs},
                                               {"rays", cast_rays},        {"rays-clump", cast_rays},
                                               {"rays-mixed", cast_rays},  {"physics-level", level},
                                               {"physics-walkers", level}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
