// Pools of fixed-size items. Their books lie apart from the items, so a write after free cannot derail them.
#include "memory.h"

#include <rekindle/log.h>

struct rkn_pool {
    uint8_t *items;
    uint32_t *next_free; // For each item: IN_USE, or the next on the free list.
    uint32_t first_free, count;
    uint64_t inverse; // Of the odd part of `stride`, modulo 2^64.
    size_t stride, item_size, max_count;
    unsigned shift; // The even part of `stride`.
    region item_space, list_space;
    const char *place;
};

#define IN_USE UINT32_MAX
#define LIST_END (UINT32_MAX - 1)

// Newton's method: each round doubles the bits that are right.
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int round = 0; round < 5; round++) inverse *= 2 - odd * inverse;
    return inverse;
}

rkn_pool *pool_create(rkn_tag tag, size_t item_size, size_t max_count, const char *place) {
    if (item_size == 0 || item_size > UINT32_MAX / 2 || max_count == 0 || max_count >= LIST_END) {
        rkn_fail("%s: a pool cannot hold %zu items of %zu bytes", place, max_count, item_size);
        return NULL;
    }
    rkn_pool *pool = memory_table.alloc(tag, sizeof *pool, place);
    if (!pool) return NULL;
    size_t stride = ((item_size + 15) & ~(size_t)15) + (HAS_ASAN ? 16 : 0);
    unsigned shift = (unsigned)__builtin_ctzll(stride);
    *pool = (rkn_pool){.first_free = LIST_END,
                       .inverse = inverse_of(stride >> shift),
                       .stride = stride,
                       .item_size = item_size,
                       .max_count = max_count,
                       .shift = shift,
                       .place = place};
    if (!region_reserve(&pool->item_space, tag, stride * max_count) ||
        !region_reserve(&pool->list_space, tag, sizeof *pool->next_free * max_count)) {
        pool_destroy(pool);
        return NULL;
    }
    pool->items = pool->item_space.base;
    pool->next_free = (uint32_t *)(void *)pool->list_space.base;
    return pool;
}

void pool_destroy(rkn_pool *pool) {
    if (!pool) return;
    region_release(&pool->item_space);
    region_release(&pool->list_space);
    rkn_free(pool);
}

static void *hand_out(rkn_pool *pool, uint32_t index) {
    pool->next_free[index] = IN_USE;
    void *item = pool->items + index * pool->stride;
    ASAN_UNPOISON_MEMORY_REGION(item, pool->item_size);
    return item;
}

__attribute__((noinline)) static void *add_item(rkn_pool *pool) {
    size_t count = (size_t)pool->count + 1;
    if (count > pool->max_count) {
        rkn_fail("out of memory: the pool made at %s is full, at %zu items", pool->place, pool->max_count);
        return NULL;
    }
    if (!region_commit(&pool->item_space, count * pool->stride) ||
        !region_commit(&pool->list_space, count * sizeof *pool->next_free))
        return NULL;
    ASAN_POISON_MEMORY_REGION(pool->items + pool->count * pool->stride, pool->stride);
    return hand_out(pool, pool->count++);
}

void *pool_alloc(rkn_pool *pool) {
    uint32_t index = pool->first_free;
    if (index == LIST_END) return add_item(pool);
    pool->first_free = pool->next_free[index];
    return hand_out(pool, index);
}

__attribute__((noinline, cold)) static bool refuse(const rkn_pool *pool, const void *item, bool is_ours) {
    if (!item) return true;
    rkn_fail(is_ours ? "%p was freed twice into the pool made at %s"
                     : "%p is not an item of the pool made at %s",
             item, pool->place);
    rkn_log_error("%s", rkn_error());
    return false;
}

bool pool_free(rkn_pool *pool, void *item) {
    // Exact division by multiplying and rotating: an offset that is no multiple of the stride comes out huge.
    uint64_t scaled = ((uintptr_t)item - (uintptr_t)pool->items) * pool->inverse;
    uint64_t index = scaled >> pool->shift | scaled << (64 - pool->shift);
    if (index >= pool->count || pool->next_free[index] != IN_USE)
        return refuse(pool, item, index < pool->count);
    pool->next_free[index] = pool->first_free;
    pool->first_free = (uint32_t)index;
    ASAN_POISON_MEMORY_REGION(item, pool->item_size);
    return true;
}
