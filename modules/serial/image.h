// An image is a state to read from: the world as it is, a raw copy of it, or a save. Everything that reads
// one sees blocks of typed items, and pointers as references, whichever it is.
#pragma once

#include "builds.h"
#include "plan.h"

// The save format; see docs/save-format.md.
#define SAVE_MAGIC "RKNSAVE\n"
enum {
    SAVE_FORMAT = 1,
    SAVE_HEADER_BYTES = 24,
    SAVE_TRAILER_BYTES = 16,
    SAVE_ALIGNMENT = 16,
    MAX_BLOCKS = 4096
};
enum { SAVED_SINGLE = 1, SAVED_SPARSE = 2, SAVED_ABSENT = 4 };
enum { LINK_WORLD = 1, LINK_TEXT, LINK_SYMBOL, LINK_KIND_SHIFT = 56, LINK_BLOCK_SHIFT = 40 };

// A block is read in groups of items, so that those that are all zero can be left out.
enum { GROUP_BYTES = 4096 };
static inline size_t group_items(size_t stride) { return stride < GROUP_BYTES ? GROUP_BYTES / stride : 1; }
static inline size_t group_count(size_t count, size_t stride) {
    return (count + group_items(stride) - 1) / group_items(stride);
}

typedef struct {
    const char *name;      // "" for items that are not in the world.
    const char *type_name; // As it was written in the source.
    const char *module;    // Whose type it is.
    const rkn_type *type;
    size_t count;
    const uint8_t *items;   // NULL if all are zero.
    const uint8_t *present; // A byte for each group, zero where `items` leaves it out; or NULL.
    bool single, development;
    bool absent;          // Pointers lead into it, but it is not part of this state.
    rkn_block *block;     // Of this name in the running world, or NULL.
    rkn_type_ref *ref;    // NULL in a save.
    rkn_type_ref *wanted; // What a module has asked for it to hold, or NULL.
} image_block;

typedef struct {
    uint32_t id, offset;
    const char *text, *module, *file;
    const rkn_type *type; // Of the constant or global that `offset` lies in; otherwise NULL.
} saved_name;

typedef struct {
    image_block *blocks; // In memory: by the index of the world's block, then perhaps loose items.
    size_t count;
    bool saved, is_world;
    uint64_t version, checksum;
    saved_name *names; // By id.
    size_t name_count;
    size_t size; // Of a save.
    wire types;  // Where a save's type table lies.
    type_table table;
} image;

// These take their memory from the work arena.
bool image_of_world(image *made);
bool image_of_raw(image *made, const rkn_raw_block *blocks, size_t count, size_t stride);
bool image_of_items(image *made, rkn_type_ref *type, const void *items, size_t count);
bool image_of_save(image *made, rkn_bytes bytes);

// decode.c
const saved_name *find_name(const image *save, uint32_t id);

// A save may be written after a crash has stopped the other threads, so only readers use them.
bool save_checksum(rkn_bytes bytes, bool use_threads, uint64_t *checksum);

// The blocks that are part of the state, by name, and then NULL.
const image_block **image_sorted(const image *state);
const image_block *image_find(const image *state, const char *name);

static inline bool is_game_block(const image_block *block) { return same_text(block->name, "game"); }
static inline size_t block_bytes(const image_block *block) { return block->count * block->type->size; }
static inline const char *block_root(const image_block *block) {
    return *block->name ? block->name : "items";
}

// `written` is how the source names a type. What a macro made of an expression is no name.
static inline bool is_type_name(const char *written) { return *written && !strchr(written, '('); }

bool block_is_blank(const image_block *block);

// Neighbouring items that are all there, or all left out. Start with a zeroed one.
typedef struct {
    size_t first, count;
    const uint8_t *items; // NULL: zero.
    size_t bytes_read;
} item_run;

bool next_run(const image_block *block, item_run *run);

// Points a pass's messages at this block.
void pass_enter(pass *run, const image_block *block, size_t first);

// What a pointer leads to.
typedef struct {
    enum { TO_NOTHING, TO_WORLD, TO_TEXT, TO_SYMBOL, TO_UNNAMED, TO_FOREIGN } kind;
    const image_block *block; // TO_WORLD
    size_t offset;
    saved_name name;        // TO_TEXT and TO_SYMBOL
    const rkn_loaded *code; // The build that it lies in; NULL in a save.
} reference;

reference read_reference(const image *state, const void *pointer, const rkn_type *type);

// NULL for a null handle.
const char *read_handle(const image *state, const void *handle, const rkn_type *type);

const char *literal_at(const void *pointer);

// json.c. A leaf is a number, text, pointer or handle.
bool is_leaf(const image *state, const rkn_type *type);
void print_leaf(rkn_buffer *out, const image *state, const rkn_field *field, const uint8_t *parent);
