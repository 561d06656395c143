#include "../workloads/memory.h"
#include "embed.h"

static void arena_frame(bench_run *run) {
    engine_start(NULL);
    uint32_t count = bench_block_count(run), *sizes = bench_block_sizes_make(run);
    bench_stamp **blocks = bench_alloc(count, sizeof *blocks);
    rkn_arena *arena = rkn_arena_create((size_t)1 << 30);
    while (bench_next(run, BENCH_MEMORY_REPEATS)) {
        bench_start(run);
        for (uint32_t i = 0; i < count; i++) *(blocks[i] = rkn_arena_alloc(arena, sizes[i])) = i;
        bench_keep((const void *)blocks);
        for (uint32_t i = 0; run->index == 0 && i < count; i++) run->check += *blocks[i];
        rkn_arena_reset(arena);
        bench_stop(run);
    }
    rkn_arena_destroy(arena);
    free((void *)blocks);
    free(sizes);
}

static void pool_churn(bench_run *run) {
    engine_start(NULL);
    uint32_t count = bench_block_count(run), *victims = bench_victims_make(run);
    bench_stamp **blocks = bench_alloc(count, sizeof *blocks);
    rkn_pool *pool = rkn_pool_create(BENCH_POOL_BLOCK_SIZE, count);
    for (uint32_t i = 0; i < count; i++) *(blocks[i] = rkn_pool_alloc(pool)) = i;
    while (bench_next(run, BENCH_MEMORY_REPEATS)) {
        uint64_t sum = 0;
        bench_start(run);
        for (uint32_t turn = 0; turn < BENCH_CHURN_TURNS; turn++) {
            bench_stamp **block = &blocks[victims[turn]];
            sum += **block;
            rkn_pool_free(pool, *block);
            *(*block = rkn_pool_alloc(pool)) = turn;
        }
        bench_stop(run);
        run->check += sum;
    }
    rkn_pool_destroy(pool);
    free((void *)blocks);
    free(victims);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"arena-frame", arena_frame}, {"pool-churn", pool_churn}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
