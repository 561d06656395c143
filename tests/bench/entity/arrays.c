// Two bare arrays, with no entities at all: as fast as this machine's memory lets one thread iterate.
#include "../workloads/entity.h"

static void iterate(bench_run *run) {
    uint32_t count = bench_entity_count(run);
    bench_position *restrict positions = bench_alloc(count, sizeof *positions);
    bench_velocity *restrict velocities = bench_alloc(count, sizeof *velocities);
    for (uint32_t i = 0; i < count; i++)
        positions[i] = bench_position_at(i), velocities[i] = bench_velocity_at(i);
    while (bench_next(run, BENCH_ITERATE_REPEATS)) {
        bench_start(run);
        for (uint32_t i = 0; i < count; i++) {
            positions[i].x += velocities[i].x;
            positions[i].y += velocities[i].y;
        }
        bench_keep(positions);
        bench_stop(run);
    }
    for (uint32_t i = 0; i < count; i++) run->check += bench_position_check(positions[i]);
    free(positions);
    free(velocities);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"entity-floor", iterate}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
