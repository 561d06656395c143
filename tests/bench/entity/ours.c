// Entities with two components of the game's own.
#include "../workloads/entity.h"
#include "embed.h"

static void populate(rkn_entity *handles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bench_position position = bench_position_at(i);
        bench_velocity velocity = bench_velocity_at(i);
        rkn_entity entity = handles[i] = rkn_entity_create();
        rkn_add(entity, bench_position, position.x, position.y);
        rkn_add(entity, bench_velocity, velocity.x, velocity.y);
    }
}

static void destroy_each(const rkn_entity *handles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) rkn_entity_destroy(handles[i]);
}

static uint64_t check(void) {
    uint64_t sum = 0;
    rkn_each (entity, (const bench_position, position)) sum += bench_position_check(*position);
    return sum;
}

static rkn_entity *begin(const bench_run *run) {
    engine_start(NULL);
    return bench_alloc(bench_entity_count(run), sizeof(rkn_entity));
}

static void create(bench_run *run) {
    rkn_entity *handles = begin(run);
    while (bench_next(run, BENCH_ENTITY_REPEATS)) {
        if (run->index > 0) destroy_each(handles, bench_entity_count(run));
        bench_start(run);
        populate(handles, bench_entity_count(run));
        bench_stop(run);
    }
    run->check = check();
    free(handles);
}

static void destroy(bench_run *run) {
    rkn_entity *handles = begin(run);
    while (bench_next(run, BENCH_ENTITY_REPEATS)) {
        populate(handles, bench_entity_count(run));
        size_t alive_before = rkn_entity_count();
        bench_start(run);
        destroy_each(handles, bench_entity_count(run));
        bench_stop(run);
        run->check = alive_before - rkn_entity_count();
    }
    free(handles);
}

static void iterate(bench_run *run) {
    rkn_entity *handles = begin(run);
    populate(handles, bench_entity_count(run));
    while (bench_next(run, BENCH_ITERATE_REPEATS)) {
        bench_start(run);
        rkn_each (entity, (bench_position, position), (const bench_velocity, velocity)) {
            position->x += velocity->x;
            position->y += velocity->y;
        }
        bench_stop(run);
    }
    run->check = check();
    free(handles);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"entity-create", create},
                                               {"entity-destroy", destroy},
                                               {"entity-iterate", iterate},
                                               {"entity-floor", iterate},
                                               {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
