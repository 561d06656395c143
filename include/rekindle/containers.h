// The growable array, hash map and handle pool that all modules share. They live on the tagged heap,
// outside the world. Zeroed is empty. Whatever grows returns false or NULL when memory runs out.
// The macros evaluate their first argument more than once.
//
//     rkn_array(glyph) glyphs = {0};
//     if (!rkn_array_push(&glyphs, next)) return false;
//     rkn_array_each (each, &glyphs) width += each->advance;
#pragma once

#include <rekindle/memory.h>

// From a non-zero 64-bit key to a 64-bit value. For text keys use the address that rkn_intern() gives.
typedef struct {
    struct rkn_map_entry {
        uint64_t key, value;
    } * entries; // Those with a zero key are free.
    size_t count, capacity;
} rkn_map;

typedef struct {
    bool (*reserve)(rkn_tag tag, void *array, size_t count, size_t stride, const char *place);
    bool (*map_put)(rkn_tag tag, rkn_map *map, uint64_t key, uint64_t value, const char *place);
    uint64_t *(*map_find)(const rkn_map *map, uint64_t key);
    bool (*map_remove)(rkn_map *map, uint64_t key);
    uint64_t (*hash)(const void *data, size_t size);
} rkn_containers_api;

#define RKN_CONTAINERS_INTERFACE "rkn.containers/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_containers, RKN_CONTAINERS_INTERFACE)

// Arrays

#define rkn_array(type)          \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

#define RKN_STRIDE_(array) sizeof(__typeof__(*(array)->items))

#define rkn_array_reserve(array, wanted) \
    ((wanted) <= (array)->capacity ||    \
     rkn_containers_table()->reserve(rkn_own_tag(), array, wanted, RKN_STRIDE_(array), RKN_HERE))

#define rkn_array_push(array, ...)                                        \
    __extension__({                                                       \
        bool rkn_has_room = rkn_array_reserve(array, (array)->count + 1); \
        if (rkn_has_room) {                                               \
            (array)->items[(array)->count] = __VA_ARGS__;                 \
            (array)->count++;                                             \
        }                                                                 \
        rkn_has_room;                                                     \
    })

// Keeps the order.
#define rkn_array_remove(array, index)                                        \
    __builtin_memmove((array)->items + (index), (array)->items + (index) + 1, \
                      (--(array)->count - (index)) * RKN_STRIDE_(array))

#define rkn_array_each(item, array)                          \
    for (__typeof__(&*(array)->items) item = (array)->items; \
         (item) && (item) != (array)->items + (array)->count; (item)++)

#define rkn_array_free(array) \
    (rkn_free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

// Maps

#define rkn_map_put(map, key, value) rkn_containers_table()->map_put(rkn_own_tag(), map, key, value, RKN_HERE)

// NULL if absent. Valid until the map changes.
RKN_INLINE uint64_t *rkn_map_find(const rkn_map *map, uint64_t key) {
    return rkn_containers_table()->map_find(map, key);
}

RKN_INLINE bool rkn_map_remove(rkn_map *map, uint64_t key) {
    return rkn_containers_table()->map_remove(map, key);
}

RKN_INLINE void rkn_map_free(rkn_map *map) {
    rkn_free(map->entries);
    map->entries = NULL;
    map->count = map->capacity = 0;
}

// XXH3, the same in every release and on every machine.
RKN_INLINE uint64_t rkn_hash(const void *data, size_t size) {
    return rkn_containers_table()->hash(data, size);
}

// Handle pools
//
// Any run of structs that begin with an rkn_slot is a pool: an array here, or a block of the world (world.h).
// Item 0 heads the free list and is never handed out, so a zero handle is null.

typedef struct {
    uint32_t index, generation;
} rkn_handle;

typedef struct {
    uint32_t generation; // Odd while in use.
    uint32_t next_free;
} rkn_slot;

RKN_INLINE bool rkn_slot_in_use(const rkn_slot *slot) { return slot->generation & 1; }

RKN_INLINE rkn_slot *rkn_slot_at_(void *items, size_t stride, size_t index) {
    return (rkn_slot *)(void *)((uint8_t *)items + index * stride);
}

// How many items the run needs before rkn_slots_take_().
RKN_INLINE size_t rkn_slots_needed_(const void *items, size_t count) {
    return count == 0 ? 2 : count + (((const rkn_slot *)items)->next_free == 0);
}

// Items from `old_count` on are new.
RKN_INLINE rkn_handle rkn_slots_take_(void *items, size_t old_count, size_t count, size_t stride) {
    rkn_slot *head = (rkn_slot *)items;
    __builtin_memset(rkn_slot_at_(items, stride, old_count), 0, (count - old_count) * stride);
    uint32_t index = head->next_free ? head->next_free : (uint32_t)(count - 1);
    rkn_slot *slot = rkn_slot_at_(items, stride, index);
    head->next_free = slot->next_free;
    slot->next_free = 0;
    rkn_handle handle = {index, ++slot->generation};
    return handle;
}

RKN_INLINE void *rkn_slots_find_(void *items, size_t count, size_t stride, uint32_t index,
                                 uint32_t generation) {
    if (index >= count || !(generation & 1)) return NULL;
    rkn_slot *slot = rkn_slot_at_(items, stride, index);
    return slot->generation == generation ? slot : NULL;
}

RKN_INLINE bool rkn_slots_release_(void *items, size_t count, size_t stride, uint32_t index,
                                   uint32_t generation) {
    rkn_slot *head = (rkn_slot *)items;
    rkn_slot *slot = (rkn_slot *)rkn_slots_find_(items, count, stride, index, generation);
    if (!slot) return false;
    __builtin_memset(slot, 0, stride);
    slot->generation = generation + 1;
    slot->next_free = head->next_free;
    head->next_free = index;
    return true;
}

// A handle to a zeroed item; null when memory runs out.
#define rkn_handles_take(array)                                                                          \
    __extension__({                                                                                      \
        rkn_handle rkn_taken = {0, 0};                                                                   \
        size_t rkn_needed = rkn_slots_needed_((array)->items, (array)->count);                           \
        if (rkn_array_reserve(array, rkn_needed)) {                                                      \
            rkn_taken = rkn_slots_take_((array)->items, (array)->count, rkn_needed, RKN_STRIDE_(array)); \
            (array)->count = rkn_needed;                                                                 \
        }                                                                                                \
        rkn_taken;                                                                                       \
    })

// `handle` is any struct of index and generation. NULL, or false, if it is null or stale.
#define rkn_handles_find(array, handle)                                                              \
    ((__typeof__((array)->items))rkn_slots_find_((array)->items, (array)->count, RKN_STRIDE_(array), \
                                                 (handle).index, (handle).generation))
#define rkn_handles_release(array, handle)                                                 \
    rkn_slots_release_((array)->items, (array)->count, RKN_STRIDE_(array), (handle).index, \
                       (handle).generation)
