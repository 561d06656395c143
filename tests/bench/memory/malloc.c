// The allocation patterns through the C library's malloc and free.

#include "../workloads/memory.h"

#include <malloc.h>

static bench_stamp *stamped_block(size_t size, bench_stamp stamp) {
    bench_stamp *block = malloc(size);
    bench_require(block != NULL, "out of memory");
    *block = stamp;
    return block;
}

static void frame(bench_run *run) {
    uint32_t count = bench_block_count(run), *sizes = bench_block_sizes_make(run);
    bench_stamp **blocks = bench_alloc(count, sizeof *blocks);
    while (bench_next(run, BENCH_MEMORY_REPEATS)) {
        bench_start(run);
        for (uint32_t i = 0; i < count; i++) blocks[i] = stamped_block(sizes[i], i);
        bench_keep(blocks);
        if (run->index == 0)
            for (uint32_t i = 0; i < count; i++) run->check += *blocks[i];
        for (uint32_t i = 0; i < count; i++) free(blocks[i]);
        bench_stop(run);
    }
    free(blocks);
    free(sizes);
}

static void churn(bench_run *run) {
    uint32_t count = bench_block_count(run), *victims = bench_victims_make(run);
    bench_stamp **blocks = bench_alloc(count, sizeof *blocks);
    for (uint32_t i = 0; i < count; i++) blocks[i] = stamped_block(BENCH_POOL_BLOCK_SIZE, i);
    uint64_t sum = 0;
    while (bench_next(run, BENCH_MEMORY_REPEATS)) {
        bench_start(run);
        for (uint32_t turn = 0; turn < BENCH_CHURN_TURNS; turn++) {
            bench_stamp **victim = &blocks[victims[turn]];
            sum += **victim;
            free(*victim);
            *victim = stamped_block(BENCH_POOL_BLOCK_SIZE, turn);
        }
        bench_stop(run);
    }
    run->check = sum;
    for (uint32_t i = 0; i < count; i++) free(blocks[i]);
    free(blocks);
    free(victims);
}

int main(int argc, char **argv) {
    // A game's heap has other tenants, so glibc would not hand it back to the kernel in every frame.
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    static const bench_workload workloads[] = {{"arena-frame", frame}, {"pool-churn", churn}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
