// The host's side of memory: the tagged heap, and what arenas, pools and the world share.
#pragma once

#include <rekindle/containers.h>

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ASAN 1
#elif defined(__has_feature)
#define HAS_ASAN __has_feature(address_sanitizer)
#else
#define HAS_ASAN 0
#endif

#if HAS_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

extern const rkn_memory_api memory_table;
extern const rkn_containers_api containers_table;

// Reads [memory].
void memory_configure(void);

// Closes the frame's figures and resets the older frame arena.
void memory_end_frame(void);

// Frees the host's arenas. Then memory_report_leaks() logs what is left, by tag and place, and counts it.
void memory_release_arenas(void);
size_t memory_report_leaks(void);

// Address space that is committed from the front as it is needed, and charged to a tag.
typedef struct {
    uint8_t *base;
    size_t committed, reserved;
    rkn_tag tag;
    bool ignores_budgets; // It counts towards them, but is never refused.
} region;

bool region_reserve(region *space, rkn_tag tag, size_t max_bytes);
bool region_commit(region *space, size_t bytes);
void region_trim(region *space, size_t bytes);
void region_release(region *space);

bool heap_charge(rkn_tag tag, size_t bytes, bool ignoring_budgets);
void heap_refund(rkn_tag tag, size_t bytes);

rkn_arena *arena_create(rkn_tag tag, size_t max_bytes, const char *place);
void arena_destroy(rkn_arena *handle);
void *arena_grow(rkn_arena *handle, size_t size);
void arena_rewind(rkn_arena *handle, uint8_t *mark);
rkn_arena *arena_of_frame(void);
rkn_arena *arena_of_thread(void);
void arena_end_frame(void);

rkn_pool *pool_create(rkn_tag tag, size_t item_size, size_t max_count, const char *place);
void pool_destroy(rkn_pool *pool);
void *pool_alloc(rkn_pool *pool);
bool pool_free(rkn_pool *pool, void *item);

// The map without its allocation, so that the heap can keep its own books in one.
size_t map_capacity_for_one_more(const rkn_map *map);
void map_move(rkn_map *map, struct rkn_map_entry *zeroed, size_t capacity);
void map_insert(rkn_map *map, uint64_t key, uint64_t value);
