// Memory outside the world: the tagged heap, arenas and pools. None of it is saved or rolled back,
// so it suits caches and work in progress; game state belongs in the game's struct or rkn_new().
// Running out returns NULL, with an error that names the tag. Any thread, unless noted.
//
//     rkn_scratch scratch = rkn_scratch_begin();
//     vec2s *path = rkn_arena_alloc(scratch.arena, count * sizeof *path);
//     rkn_scratch_end(scratch);
#pragma once

#include <rekindle/base.h>

// Every module has a tag of its own name, which rkn_alloc() uses.
typedef struct {
    uint32_t index;
} rkn_tag;

typedef struct {
    const char *name;
    size_t live_bytes, peak_bytes;
    size_t budget_bytes; // 0: none.
    size_t live_count;
    size_t frame_bytes, frame_count; // Allocated during the last whole frame.
} rkn_memory_stats;

// Hands out memory in order and takes it all back at once. One thread at a time.
typedef struct {
    uint8_t *next, *limit; // What rkn_arena_alloc() may take without a call.
} rkn_arena;

typedef struct {
    rkn_arena *arena;
    uint8_t *mark;
} rkn_scratch;

// Items of one size. One thread at a time.
typedef struct rkn_pool rkn_pool;

typedef struct {
    rkn_tag (*tag)(const char *name);
    void (*set_budget)(rkn_tag tag, size_t bytes);
    bool (*stats)(rkn_tag tag, rkn_memory_stats *stats, size_t size);
    void *(*alloc)(rkn_tag tag, size_t size, const char *place);
    void *(*resize)(rkn_tag tag, void *memory, size_t size, const char *place);
    void (*release)(void *memory, const char *place);
    const char *(*last_operation)(void);
    rkn_arena *(*arena_create)(rkn_tag tag, size_t max_bytes, const char *place);
    void (*arena_destroy)(rkn_arena *arena);
    void *(*arena_grow)(rkn_arena *arena, size_t size);
    void (*arena_rewind)(rkn_arena *arena, uint8_t *mark);
    rkn_arena *(*frame_arena)(void);
    rkn_arena *(*scratch_arena)(void);
    rkn_pool *(*pool_create)(rkn_tag tag, size_t item_size, size_t max_count, const char *place);
    void (*pool_destroy)(rkn_pool *pool);
    void *(*pool_alloc)(rkn_pool *pool);
    bool (*pool_free)(rkn_pool *pool, void *item);
} rkn_memory_api;

#define RKN_MEMORY_INTERFACE "rkn.memory/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_memory, RKN_MEMORY_INTERFACE)

// Tags

// Finds or registers a tag. Tag 0, "heap", is the sum of all.
RKN_INLINE rkn_tag rkn_memory_tag(const char *name) { return rkn_memory_table()->tag(name); }

RKN_INLINE rkn_tag rkn_own_tag(void) {
    rkn_tag tag = {rkn_self.tag};
    return tag;
}

RKN_INLINE void rkn_memory_set_budget(rkn_tag tag, size_t bytes) {
    rkn_memory_table()->set_budget(tag, bytes);
}

// Tags count up from 0; false past the last.
RKN_INLINE bool rkn_memory_read_stats(rkn_tag tag, rkn_memory_stats *stats) {
    return rkn_memory_table()->stats(tag, stats, sizeof *stats);
}

// This thread's last heap operation in words, for fault reports. Safe in a signal handler.
RKN_INLINE const char *rkn_memory_last_operation(void) { return rkn_memory_table()->last_operation(); }

// The heap. Memory is aligned to 16 bytes. rkn_alloc() zeroes it; what rkn_realloc() adds is not zeroed,
// and on failure the old memory stays.

#define rkn_alloc(size) rkn_alloc_tagged(rkn_own_tag(), size)
#define rkn_alloc_tagged(tag, size) rkn_memory_table()->alloc(tag, size, RKN_HERE)
#define rkn_realloc(memory, size) rkn_memory_table()->resize(rkn_own_tag(), memory, size, RKN_HERE)
#define rkn_free(memory) rkn_memory_table()->release(memory, RKN_HERE)

// Arenas. `max_bytes` is address space; memory is taken as it is used.

#define rkn_arena_create(max_bytes) rkn_memory_table()->arena_create(rkn_own_tag(), max_bytes, RKN_HERE)
RKN_INLINE void rkn_arena_destroy(rkn_arena *arena) { rkn_memory_table()->arena_destroy(arena); }
RKN_INLINE void rkn_arena_reset(rkn_arena *arena) { rkn_memory_table()->arena_rewind(arena, NULL); }

// Aligned to 16 bytes, not zeroed.
RKN_INLINE void *rkn_arena_alloc(rkn_arena *arena, size_t size) {
    uint8_t *memory = arena->next;
    if (__builtin_expect(size >= (size_t)(arena->limit - memory), 0))
        return rkn_memory_table()->arena_grow(arena, size);
    arena->next = memory + ((size + 15) & ~(size_t)15);
    return memory;
}

// What is taken from it lasts through this frame and the next. Main thread only.
RKN_INLINE rkn_arena *rkn_frame_arena(void) { return rkn_memory_table()->frame_arena(); }
RKN_INLINE void *rkn_frame_alloc(size_t size) { return rkn_arena_alloc(rkn_frame_arena(), size); }

// This thread's own arena, until the matching end. Pairs nest.
RKN_INLINE rkn_scratch rkn_scratch_begin(void) {
    rkn_arena *arena = rkn_memory_table()->scratch_arena();
    rkn_scratch scratch = {arena, arena->next};
    return scratch;
}

RKN_INLINE void rkn_scratch_end(rkn_scratch scratch) {
    rkn_memory_table()->arena_rewind(scratch.arena, scratch.mark);
}

// Pools

#define rkn_pool_create(item_size, max_count) \
    rkn_memory_table()->pool_create(rkn_own_tag(), item_size, max_count, RKN_HERE)
RKN_INLINE void rkn_pool_destroy(rkn_pool *pool) { rkn_memory_table()->pool_destroy(pool); }

// Not zeroed.
RKN_INLINE void *rkn_pool_alloc(rkn_pool *pool) { return rkn_memory_table()->pool_alloc(pool); }

// An item of another pool, or one that is already free, is logged and refused.
RKN_INLINE bool rkn_pool_free(rkn_pool *pool, void *item) {
    return rkn_memory_table()->pool_free(pool, item);
}
