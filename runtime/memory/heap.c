// The tagged heap: malloc() with figures, budgets, and a record of every live allocation.
#include "memory.h"

#include "../platform/platform.h"

#include <rekindle/config.h>
#include <rekindle/log.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TAGS = 256, MAX_TAG_NAME = 48 };

typedef struct {
    char name[MAX_TAG_NAME];
    rkn_memory_stats stats;
    size_t running_bytes, running_count; // Of the frame in progress.
} tag_record;

typedef struct {
    _Alignas(16) size_t size;
    const char *place;
    rkn_tag tag;
} header;

static struct {
    tag_record tags[MAX_TAGS];
    uint32_t tag_count;
    rkn_map live; // From an allocation's address to its header: a wrong free is caught without reading it.
} heap = {.tags = {{.name = "heap"}}, .tag_count = 1};

static _Thread_local struct {
    const char *verb, *place;
    size_t size;
} last_operation;

static uint32_t index_of(rkn_tag tag) { return tag.index < heap.tag_count ? tag.index : 0; }

static rkn_tag find_tag(const char *name) {
    platform_lock(HOST_LOCK_HEAP);
    uint32_t index = 0;
    while (index < heap.tag_count && strncmp(heap.tags[index].name, name, MAX_TAG_NAME - 1) != 0) index++;
    if (index == heap.tag_count && index < MAX_TAGS)
        snprintf(heap.tags[heap.tag_count++].name, MAX_TAG_NAME, "%s", name);
    platform_unlock(HOST_LOCK_HEAP);
    if (index < MAX_TAGS) return (rkn_tag){index};
    rkn_log_warn("more than %d memory tags: \"%s\" counts towards the whole heap only", MAX_TAGS, name);
    return (rkn_tag){0};
}

static void set_budget(rkn_tag tag, size_t bytes) {
    platform_lock(HOST_LOCK_HEAP);
    heap.tags[index_of(tag)].stats.budget_bytes = bytes;
    platform_unlock(HOST_LOCK_HEAP);
}

static bool read_stats(rkn_tag tag, rkn_memory_stats *stats, size_t size) {
    platform_lock(HOST_LOCK_HEAP);
    bool exists = tag.index < heap.tag_count;
    rkn_memory_stats found = heap.tags[index_of(tag)].stats;
    found.name = heap.tags[index_of(tag)].name;
    platform_unlock(HOST_LOCK_HEAP);
    if (exists) RKN_WRITE_OUT(stats, size, found);
    return exists;
}

// The functions from here to heap_charge() run under the lock.

static bool within_budget(const tag_record *record, size_t more) {
    const rkn_memory_stats *stats = &record->stats;
    if (more == 0 || stats->budget_bytes == 0 || stats->live_bytes + more <= stats->budget_bytes) return true;
    return rkn_fail("out of memory: %zu more bytes would take \"%s\" past its budget of %zu; raise memory.%s",
                    more, record->name, stats->budget_bytes, record->name);
}

static bool may_take(rkn_tag tag, size_t more) {
    return within_budget(&heap.tags[index_of(tag)], more) && within_budget(&heap.tags[0], more);
}

static void count_in(tag_record *record, size_t taken, size_t given_back, int allocations) {
    record->stats.live_bytes += taken - given_back;
    record->stats.live_count += (size_t)allocations;
    if (record->stats.live_bytes > record->stats.peak_bytes)
        record->stats.peak_bytes = record->stats.live_bytes;
    record->running_bytes += taken;
    record->running_count += taken > 0;
}

static void count(rkn_tag tag, size_t taken, size_t given_back, int allocations) {
    count_in(&heap.tags[0], taken, given_back, allocations);
    if (index_of(tag) != 0) count_in(&heap.tags[tag.index], taken, given_back, allocations);
}

static void free_unless_rescuing(void *memory) {
    if (!platform_is_rescuing()) free(memory);
}

static header *move_allocation(header *old, size_t size) {
    if (!old || !platform_is_rescuing()) return realloc(old, sizeof *old + size);
    header *fresh = malloc(sizeof *fresh + size);
    if (fresh) memcpy(fresh + 1, old + 1, size < old->size ? size : old->size);
    return fresh;
}

static bool make_room_for_record(void) {
    size_t capacity = map_capacity_for_one_more(&heap.live);
    if (capacity == heap.live.capacity) return true;
    struct rkn_map_entry *old = heap.live.entries, *entries = calloc(capacity, sizeof *entries);
    if (!entries) return false;
    map_move(&heap.live, entries, capacity);
    free_unless_rescuing(old);
    return true;
}

static void *place_allocation(rkn_tag tag, header *old, size_t size, bool zeroed, const char *place) {
    size_t old_size = old ? old->size : 0;
    uintptr_t old_address = old ? (uintptr_t)(old + 1) : 0;
    if (old) tag = old->tag;
    bool possible = size <= PTRDIFF_MAX - sizeof(header);
    if (possible && !may_take(tag, size > old_size ? size - old_size : 0)) return NULL;
    header *fresh = NULL;
    if (possible && make_room_for_record())
        fresh = zeroed ? calloc(1, sizeof *fresh + size) : move_allocation(old, size);
    if (!fresh) {
        rkn_fail("out of memory: \"%s\" asked for %zu bytes at %s", heap.tags[index_of(tag)].name, size,
                 place);
        return NULL;
    }
    *fresh = (header){size, place, tag};
    if (old_address) rkn_map_remove(&heap.live, old_address);
    map_insert(&heap.live, (uintptr_t)(fresh + 1), (uintptr_t)fresh);
    count(tag, size, old_size, old_address ? 0 : 1);
    return fresh + 1;
}

bool heap_charge(rkn_tag tag, size_t bytes, bool ignoring_budgets) {
    platform_lock(HOST_LOCK_HEAP);
    bool allowed = ignoring_budgets || may_take(tag, bytes);
    if (allowed) count(tag, bytes, 0, 0);
    platform_unlock(HOST_LOCK_HEAP);
    return allowed;
}

void heap_refund(rkn_tag tag, size_t bytes) {
    platform_lock(HOST_LOCK_HEAP);
    count(tag, 0, bytes, 0);
    platform_unlock(HOST_LOCK_HEAP);
}

static void begin_operation(const char *verb, size_t size, const char *place) {
    last_operation.verb = verb;
    last_operation.size = size;
    last_operation.place = place;
    platform_lock(HOST_LOCK_HEAP);
}

static void report_stranger(const char *verb, const void *memory, const char *place) {
    rkn_fail("%s: cannot %s %p: it was freed already, or did not come from rkn_alloc()", place, verb, memory);
    rkn_log_error("%s", rkn_error());
}

static void *allocate(rkn_tag tag, size_t size, const char *place) {
    begin_operation("allocated", size, place);
    void *memory = place_allocation(tag, NULL, size, true, place);
    platform_unlock(HOST_LOCK_HEAP);
    return memory;
}

static void *resize(rkn_tag tag, void *memory, size_t size, const char *place) {
    begin_operation("resized to", size, place);
    bool known = !memory || rkn_map_find(&heap.live, (uintptr_t)memory);
    void *resized =
        known ? place_allocation(tag, memory ? (header *)memory - 1 : NULL, size, false, place) : NULL;
    platform_unlock(HOST_LOCK_HEAP);
    if (!known) report_stranger("resize", memory, place);
    return resized;
}

static void release(void *memory, const char *place) {
    if (!memory) return;
    begin_operation("freed", 0, place);
    bool known = rkn_map_remove(&heap.live, (uintptr_t)memory);
    if (known) {
        header *record = (header *)memory - 1;
        last_operation.size = record->size;
        count(record->tag, 0, record->size, -1);
        free_unless_rescuing(record);
    }
    platform_unlock(HOST_LOCK_HEAP);
    if (!known) report_stranger("free", memory, place);
}

static const char *describe_last_operation(void) {
    static _Thread_local char words[256];
    if (!last_operation.verb) return "none";
    snprintf(words, sizeof words, "%s %zu bytes at %s", last_operation.verb, last_operation.size,
             last_operation.place);
    return words;
}

void memory_configure(void) {
    static bool configured[MAX_TAGS];
    for (uint32_t index = 0; index < MAX_TAGS; index++) {
        if (configured[index]) set_budget((rkn_tag){index}, 0);
        configured[index] = false;
    }
    const char *key;
    for (size_t i = 0; (key = rkn_config_key_at("memory", i)); i++) {
        rkn_tag tag = find_tag(key + strlen("memory."));
        set_budget(tag, (size_t)rkn_config_int(key));
        configured[tag.index] = true;
    }
}

void memory_end_frame(void) {
    arena_end_frame();
    platform_lock(HOST_LOCK_HEAP);
    for (tag_record *record = heap.tags; record < heap.tags + heap.tag_count; record++) {
        record->stats.frame_bytes = record->running_bytes;
        record->stats.frame_count = record->running_count;
        record->running_bytes = record->running_count = 0;
    }
    platform_unlock(HOST_LOCK_HEAP);
}

static const header *header_in(const struct rkn_map_entry *entry) {
    return (const header *)(uintptr_t)entry->value;
}

static int by_tag_and_place(const void *a, const void *b) {
    const header *first = header_in(a), *second = header_in(b);
    if (!first || !second) return !first - !second;
    if (first->tag.index != second->tag.index) return first->tag.index < second->tag.index ? -1 : 1;
    return strcmp(first->place, second->place);
}

size_t memory_report_leaks(void) {
    rkn_map leaks = heap.live;
    heap.live = (rkn_map){0};
    if (leaks.count) {
        rkn_log_warn("%zu allocations were never freed:", leaks.count);
        qsort(leaks.entries, leaks.capacity, sizeof *leaks.entries, by_tag_and_place);
    }
    for (size_t first = 0, end = 0; first < leaks.count; first = end) {
        size_t bytes = 0;
        for (; end < leaks.count && by_tag_and_place(&leaks.entries[first], &leaks.entries[end]) == 0; end++)
            bytes += header_in(&leaks.entries[end])->size;
        const header *sample = header_in(&leaks.entries[first]);
        rkn_log_warn("  leak: %-12s %10zu bytes in %5zu, from %s", heap.tags[index_of(sample->tag)].name,
                     bytes, end - first, sample->place);
    }
    for (size_t i = 0; i < leaks.count; i++) free((void *)header_in(&leaks.entries[i]));
    free(leaks.entries);
    return leaks.count;
}

const rkn_memory_api memory_table = {
    .tag = find_tag,
    .set_budget = set_budget,
    .stats = read_stats,
    .alloc = allocate,
    .resize = resize,
    .release = release,
    .last_operation = describe_last_operation,
    .arena_create = arena_create,
    .arena_destroy = arena_destroy,
    .arena_grow = arena_grow,
    .arena_rewind = arena_rewind,
    .frame_arena = arena_of_frame,
    .scratch_arena = arena_of_thread,
    .pool_create = pool_create,
    .pool_destroy = pool_destroy,
    .pool_alloc = pool_alloc,
    .pool_free = pool_free,
};
