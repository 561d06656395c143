// arena-frame and pool-churn. Every block is stamped when it is allocated, and
// the check is the sum of the stamps, read back just before each block is freed.
//
// arena-frame: times allocating bench_block_count() blocks of the given sizes, keeping
//              their addresses, stamping block i with i, and freeing them all. The
//              stamps are summed only in the warm-up, whose time is thrown away.
// pool-churn:  starts with bench_block_count() live blocks, block i stamped with i.
//              Times, for each turn t: add up and free block victims[t], allocate its
//              replacement, and stamp that with t. The sum runs over all repetitions.
#pragma once

#include "../bench.h"

enum { BENCH_MEMORY_REPEATS = 101, BENCH_POOL_BLOCK_SIZE = 64, BENCH_CHURN_TURNS = 100000 };

typedef uint32_t bench_stamp; // Kept in a block's first bytes.

static inline uint32_t bench_block_count(const bench_run *run) { return 10000 * (uint32_t)run->scale; }

// One size for each block. The caller frees the array.
static inline uint32_t *bench_block_sizes_make(const bench_run *run) {
    uint32_t *sizes = (uint32_t *)bench_alloc(bench_block_count(run), sizeof *sizes);
    for (uint32_t i = 0; i < bench_block_count(run); i++) sizes[i] = (uint32_t)bench_random(i, 0, 16, 256);
    return sizes;
}

// One block index for each turn. The caller frees the array.
static inline uint32_t *bench_victims_make(const bench_run *run) {
    uint32_t *victims = (uint32_t *)bench_alloc(BENCH_CHURN_TURNS, sizeof *victims);
    for (uint32_t turn = 0; turn < BENCH_CHURN_TURNS; turn++)
        victims[turn] = (uint32_t)bench_random(turn, 1, 0, (int)bench_block_count(run) - 1);
    return victims;
}
