// The world: all that the simulation knows, in named, typed blocks that the host owns. What lives here is
// migrated, saved, hashed, rolled back and rewound, with no further code. Main thread only.
//
//     state->timers = rkn_world_block(.name = "timers", .type = RKN_TYPE(timer));
//
// A block keeps its address while it grows. Its bytes and its count are all its state, and blank (no items,
// or all zero) must mean "unused": a module leaves its blocks blank until the game calls it.
#pragma once

#include <rekindle/containers.h>

typedef enum {
    RKN_BLOCK_SINGLE = 1,      // Always exactly one item. A write past its end is noticed.
    RKN_BLOCK_DEVELOPMENT = 2, // Rewound, but neither saved nor hashed.
} rkn_block_flag;

// Only the world and the serializer write these fields.
typedef struct {
    void *items;
    size_t count;
    size_t stride;
    const char *name; // Interned.
    rkn_type_ref *type;
    uint32_t flags; // rkn_block_flag
    uint32_t index; // For rkn_world_block_at().
} rkn_block;

typedef struct {
    const char *name;
    rkn_type_ref *type;
    size_t max_bytes; // Address space; memory is taken as it is used.
    uint32_t flags;
    uint32_t reserved;
} rkn_block_desc;

#define RKN_BLOCK_DEFAULTS .max_bytes = (size_t)1 << 30

typedef struct {
    rkn_block *(*block)(const rkn_block_desc *desc, size_t size);
    rkn_block *(*find)(const char *name);
    rkn_block *(*block_at)(size_t index);
    rkn_block *(*block_holding)(const void *address);
    bool (*resize)(rkn_block *block, size_t count);
    bool (*resize_to_fill)(rkn_block *block, size_t count);
    bool (*retype)(rkn_block *block, rkn_type_ref *type, size_t count);
    const rkn_block *(*overrun)(void);
    rkn_bytes (*canary)(const rkn_block *block);
} rkn_world_api;

#define RKN_WORLD_INTERFACE "rkn.world/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_world, RKN_WORLD_INTERFACE)

// Finds the block of that name, or makes it. It lasts until exit. NULL if it exists with items of another
// size.
RKN_INLINE rkn_block *rkn_world_block_with(const rkn_block_desc *desc) {
    return rkn_world_table()->block(desc, sizeof *desc);
}
#define rkn_world_block(...) RKN_CALL(rkn_world_block_with, rkn_block_desc, RKN_BLOCK_DEFAULTS, __VA_ARGS__)

RKN_INLINE rkn_block *rkn_world_find(const char *name) { return rkn_world_table()->find(name); }

// In the order of their making, which differs between runs; NULL past the last.
RKN_INLINE rkn_block *rkn_world_block_at(size_t index) { return rkn_world_table()->block_at(index); }

// The block whose address space holds `address`, or NULL.
RKN_INLINE rkn_block *rkn_world_block_holding(const void *address) {
    return rkn_world_table()->block_holding(address);
}

// New items are zero.
RKN_INLINE bool rkn_block_resize(rkn_block *block, size_t count) {
    return rkn_world_table()->resize(block, count);
}

// New items hold anything: the caller writes every byte of them.
RKN_INLINE bool rkn_block_resize_to_fill(rkn_block *block, size_t count) {
    return rkn_world_table()->resize_to_fill(block, count);
}

// For migration: the block holds `count` zeroed items of another type, at the same address.
RKN_INLINE bool rkn_block_retype(rkn_block *block, rkn_type_ref *type, size_t count) {
    return rkn_world_table()->retype(block, type, count);
}

// A single block that has been written past its end, or NULL. Each overrun is reported once.
RKN_INLINE const rkn_block *rkn_world_overrun(void) { return rkn_world_table()->overrun(); }

// The bytes after a single block where a write goes through, and is found only by rkn_world_overrun().
RKN_INLINE rkn_bytes rkn_world_canary(const rkn_block *block) { return rkn_world_table()->canary(block); }

// A block of structs that begin with an rkn_slot is a handle pool; see containers.h.

RKN_INLINE rkn_handle rkn_block_take(rkn_block *block) {
    rkn_handle none = {0, 0};
    size_t old_count = block->count, count = rkn_slots_needed_(block->items, old_count);
    if (count != old_count && !rkn_block_resize_to_fill(block, count)) return none;
    return rkn_slots_take_(block->items, old_count, count, block->stride);
}

#define rkn_block_find(block, handle) \
    rkn_slots_find_((block)->items, (block)->count, (block)->stride, (handle).index, (handle).generation)
#define rkn_block_release(block, handle) \
    rkn_slots_release_((block)->items, (block)->count, (block)->stride, (handle).index, (handle).generation)
