// The serializer's private state, and the functions behind its tables.
//
//     builds, type_table, elf_section, rules   a module's schema, from DWARF or embedded
//     types, numbers, match, paths             questions about types and values
//     plan_*, shuffle                          copy plans: compiled for a pair of types, run over arrays
//     image, decode                            a state to read from: the world, a raw copy or a save
//     encode, hash, json, difference           what is made from an image
//     migrate, successors, pointers, lists     putting an image into the running world
//     keeper, changes, old                     a reload, its line in the log, and the game's `migrate`
//     heap                                     rkn_new() and rkn_list()
#pragma once

#include <string.h>

#include <rekindle/heap.h>
#include <rekindle/jobs.h>
#include <rekindle/keeper.h>
#include <rekindle/log.h>
#include <rekindle/migrate.h>
#include <rekindle/os.h>
#include <rekindle/schema.h>
#include <rekindle/serial.h>

typedef struct schema schema;
typedef struct stand_in stand_in;

// What rkn_list() declares.
typedef struct {
    void *items;
    size_t count, capacity;
} any_list;

// The blocks of one allocated type.
typedef struct {
    rkn_block *items, *ledger;
} heap;

typedef struct {
    rkn_arena *arena; // Work in progress; each call gives back what it took.
    rkn_lock *lock;   // Guards `schemas`.
    schema *schemas;
    stand_in *stand_ins;
    rkn_array(rkn_codec) codecs;
    rkn_map warned; // What has been warned of once.

    rkn_array(heap) heaps;
    rkn_map heap_index; // From a type reference, or from a block of items.

    // Kept between encodings for their memory.
    rkn_buffer types, names;
    rkn_map type_ids, name_ids;
} serial_state;

extern serial_state *serial;

static inline rkn_scratch work_begin(void) { return (rkn_scratch){serial->arena, serial->arena->next}; }

// Zeroed; it lasts until the enclosing rkn_scratch_end().
static inline void *work_alloc(size_t count, size_t size) {
    void *memory = rkn_arena_alloc(serial->arena, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

static inline bool same_text(const char *a, const char *b) { return a == b || strcmp(a, b) == 0; }
static inline uint64_t hash_text(const char *text) { return rkn_hash(text, strlen(text)); }
static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static inline bool is_zero(const void *data, size_t size) {
    const uint8_t *bytes = data;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static inline void map_clear(rkn_map *map) {
    if (map->count) memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

// Large states are read in pieces, on as many threads as `jobs` has if it is running.
enum { PIECE_BYTES = 256 << 10 };
void for_each_piece(size_t count, rkn_parallel_fn *run, void *user);

// True the first time that it is asked about this text.
bool first_warning(const char *about);

extern const rkn_keeper_api keeper_table;
extern const rkn_heap_api heap_table;
extern const rkn_migrate_api migrate_table;

bool encode_items(rkn_buffer *bytes, rkn_type_ref *type, const void *items, size_t count);
bool encode_world(rkn_buffer *bytes, uint32_t flags);
bool decode_items(rkn_bytes bytes, rkn_type_ref *type, void *items, size_t capacity, size_t *count);
bool decode_world(rkn_bytes bytes);
bool restore_world(const rkn_raw_block *blocks, size_t count, size_t stride);
bool inspect_encoded(rkn_bytes bytes, rkn_encoded_info *info, size_t size);
bool hash_world(uint64_t *hash);
bool encoded_difference(rkn_bytes a, rkn_bytes b, rkn_buffer *text);
bool raw_difference(const rkn_raw_block *blocks, size_t count, size_t stride, rkn_buffer *text);
bool encoded_to_json(rkn_bytes bytes, rkn_buffer *json);

bool is_heap(const char *block);

// After a migration, which may have changed the types of blocks.
void heap_forget_blocks(void);

// A stand-in is the type of a block that a save brought while nothing running had that type.
const char *stand_in_module(const rkn_type_ref *ref); // "" if it is not one.
void free_stand_ins(void);
