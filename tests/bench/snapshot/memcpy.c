// Recording a step as a plain copy of the world, into a buffer that is already warm.

#include "../workloads/snapshot.h"

static void snapshot(bench_run *run) {
    size_t size = bench_world_size(run);
    void *world = bench_alloc(size, 1), *copy = bench_alloc(size, 1);
    bench_world_fill(world, size);
    while (bench_next(run, BENCH_SNAPSHOT_STEPS)) {
        bench_world_step(world, size, run->index);
        bench_start(run);
        memcpy(copy, world, size);
        bench_keep(copy);
        bench_stop(run);
    }
    run->check = bench_hash(0, copy, size);
    free(world);
    free(copy);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"snapshot", snapshot}, {"snapshot-1mb", snapshot}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
