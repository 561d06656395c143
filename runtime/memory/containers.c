// The out-of-line half of containers.h: array growth, and a map with linear probing.
#include "memory.h"

#include <rekindle/log.h>

#include <string.h>

#ifdef HAS_XXH_DISPATCH
#include <immintrin.h>
#include <xxh_x86dispatch.h> // Chooses AVX2 at run time.
#else
#include <xxhash.h>
#endif

typedef rkn_array(uint8_t) any_array;

static bool reserve(rkn_tag tag, void *array, size_t count, size_t stride, const char *place) {
    any_array view;
    memcpy(&view, array, sizeof view);
    size_t capacity = view.capacity ? view.capacity * 2 : 8, bytes;
    if (capacity < count) capacity = count;
    if (__builtin_mul_overflow(capacity, stride, &bytes))
        return rkn_fail("out of memory: %s asked for %zu items of %zu bytes", place, count, stride);
    view.items = memory_table.resize(tag, view.items, bytes, place);
    view.capacity = capacity;
    if (view.items) memcpy(array, &view, sizeof view);
    return view.items != NULL;
}

static size_t home_of(const rkn_map *map, uint64_t key) {
    uint64_t mixed = (key ^ key >> 32) * 0x9e3779b97f4a7c15U;
    return (size_t)(mixed >> 32) & (map->capacity - 1);
}

// The entry that holds `key`, or the free one where it would go.
static struct rkn_map_entry *probe(const rkn_map *map, uint64_t key) {
    size_t at = home_of(map, key);
    while (map->entries[at].key != key && map->entries[at].key != 0) at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

size_t map_capacity_for_one_more(const rkn_map *map) {
    if (map->capacity == 0) return 16;
    return (map->count + 1) * 3 > map->capacity * 2 ? map->capacity * 2 : map->capacity;
}

void map_insert(rkn_map *map, uint64_t key, uint64_t value) {
    struct rkn_map_entry *entry = probe(map, key);
    map->count += entry->key == 0;
    *entry = (struct rkn_map_entry){key, value};
}

void map_move(rkn_map *map, struct rkn_map_entry *zeroed, size_t capacity) {
    rkn_map old = *map;
    *map = (rkn_map){.entries = zeroed, .capacity = capacity};
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) map_insert(map, old.entries[i].key, old.entries[i].value);
}

static uint64_t *map_find(const rkn_map *map, uint64_t key) {
    struct rkn_map_entry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

static bool map_put(rkn_tag tag, rkn_map *map, uint64_t key, uint64_t value, const char *place) {
    if (key == 0) return rkn_fail("%s: a map's key cannot be zero", place);
    size_t capacity = map_capacity_for_one_more(map);
    if (capacity != map->capacity && !map_find(map, key)) {
        struct rkn_map_entry *old = map->entries,
                             *entries = memory_table.alloc(tag, capacity * sizeof *old, place);
        if (!entries) return false;
        map_move(map, entries, capacity);
        rkn_free(old);
    }
    map_insert(map, key, value);
    return true;
}

static bool map_remove(rkn_map *map, uint64_t key) {
    if (!map_find(map, key)) return false;
    // Later entries of the run move up, so that there are no tombstones.
    size_t mask = map->capacity - 1, hole = (size_t)(probe(map, key) - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].key)) & mask) < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole] = (struct rkn_map_entry){0};
    map->count--;
    return true;
}

#ifdef HAS_XXH_DISPATCH
// xxHash 0.8.1 leaves the upper halves of the vector registers in use. Until they are cleared, an Intel
// processor runs all of the thread's float code, the game's too, at about half speed.
__attribute__((target("avx"))) static void clear_upper_halves(void) { _mm256_zeroupper(); }
#endif

static uint64_t hash(const void *data, size_t size) {
    uint64_t value = XXH3_64bits(data, size);
#ifdef HAS_XXH_DISPATCH
    if (size > 240 && __builtin_cpu_supports("avx")) clear_upper_halves(); // Shorter input uses no vectors.
#endif
    return value;
}

const rkn_containers_api containers_table = {
    .reserve = reserve,
    .map_put = map_put,
    .map_find = map_find,
    .map_remove = map_remove,
    .hash = hash,
};
