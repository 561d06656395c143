// Arenas: the slow path behind rkn_arena_alloc(), the two of the frame, and one for each thread.
#include "memory.h"

#include "../platform/platform.h"

#include <rekindle/log.h>

#define HOST_ARENA_BYTES ((size_t)1 << 30)

// Under ASan every allocation takes the slow path, which leaves a poisoned gap after it.
#define RED_ZONE (HAS_ASAN ? 16 : 0)

typedef struct {
    rkn_arena cursor;
    region space;
} arena;

static arena frame_arenas[2];
static size_t current_frame_arena;
static _Thread_local arena scratch;

static void move_cursor(arena *self, uint8_t *next) {
    self->cursor.next = next;
    self->cursor.limit = HAS_ASAN ? next : self->space.base + self->space.committed;
}

static bool arena_open(arena *self, rkn_tag tag, size_t max_bytes) {
    if (!region_reserve(&self->space, tag, max_bytes)) return false;
    move_cursor(self, self->space.base);
    return true;
}

static void arena_close(arena *self) {
    region_release(&self->space);
    self->cursor = (rkn_arena){0};
}

rkn_arena *arena_create(rkn_tag tag, size_t max_bytes, const char *place) {
    arena *self = memory_table.alloc(tag, sizeof *self, place);
    if (self && arena_open(self, tag, max_bytes)) return &self->cursor;
    rkn_free(self);
    return NULL;
}

void arena_destroy(rkn_arena *handle) {
    if (!handle) return;
    arena_close((arena *)handle);
    rkn_free(handle);
}

void *arena_grow(rkn_arena *handle, size_t size) {
    arena *self = (arena *)handle;
    if (!self->space.base) {
        rkn_fail("out of memory: no address space is left for an arena");
        return NULL;
    }
    uint8_t *memory = handle->next;
    size_t was_committed = self->space.committed;
    size_t end =
        size > PTRDIFF_MAX ? size : (size_t)(memory - self->space.base) + ((size + 15) & ~(size_t)15);
    if (!region_commit(&self->space, end)) return NULL;
    ASAN_POISON_MEMORY_REGION(self->space.base + was_committed, self->space.committed - was_committed);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    move_cursor(self, self->space.base + end + (end < self->space.committed ? RED_ZONE : 0));
    return memory;
}

void arena_rewind(rkn_arena *handle, uint8_t *mark) {
    arena *self = (arena *)handle;
    if (!mark) mark = self->space.base;
    if (!mark || mark >= handle->next) return;
    ASAN_POISON_MEMORY_REGION(mark, (size_t)(handle->next - mark));
    move_cursor(self, mark);
}

rkn_arena *arena_of_frame(void) {
    arena *self = &frame_arenas[current_frame_arena];
    if (!self->space.base) arena_open(self, rkn_memory_tag("frame"), HOST_ARENA_BYTES);
    return &self->cursor;
}

static void close_scratch(void) { arena_close(&scratch); }

rkn_arena *arena_of_thread(void) {
    if (!scratch.space.base && arena_open(&scratch, rkn_memory_tag("scratch"), HOST_ARENA_BYTES))
        platform_at_thread_exit(close_scratch);
    return &scratch.cursor;
}

void arena_end_frame(void) {
    current_frame_arena ^= 1;
    arena_rewind(&frame_arenas[current_frame_arena].cursor, NULL);
    arena_rewind(&scratch.cursor, NULL); // A fault may have jumped over an rkn_scratch_end().
}

void memory_release_arenas(void) {
    arena_close(&frame_arenas[0]);
    arena_close(&frame_arenas[1]);
    close_scratch();
}
