// Turns any value, or the whole world, into bytes that describe themselves, and back. Reading migrates by
// field name, as a reload does, so the bytes outlive the structs that wrote them. Main thread only.
//
//     rkn_buffer bytes = {0};
//     rkn_encode(&bytes, &g->options, 1);
//     rkn_decode(rkn_buffer_bytes(&bytes), &g->options, 1, NULL);
//
// Encoding replaces what the buffer held and reuses its memory. Equal states give equal bytes. Damaged bytes
// are refused, and whatever they were to be read into stays as it was.
#pragma once

#include <rekindle/str.h>

typedef enum {
    // Write runs of zero items too. Larger, but a value then moves only when a block's count changes.
    RKN_ENCODE_DENSE = 1,
} rkn_encode_flag;

typedef struct {
    uint64_t version;  // The `.version` of the game that wrote it.
    uint64_t count;    // Of items; in a world, of blocks.
    uint64_t checksum; // Of all the bytes: equal for equal encodings.
    uint32_t is_world;
    uint32_t reserved;
} rkn_encoded_info;

// A block of the world as it once lay in this process's memory.
typedef struct {
    const char *name;
    rkn_type_ref *type; // The block's `type` at the time.
    const void *items;  // A copy; NULL if they were all zero.
    size_t count;
} rkn_raw_block;

typedef struct {
    bool (*encode)(rkn_buffer *bytes, rkn_type_ref *type, const void *items, size_t count);
    bool (*decode)(rkn_bytes bytes, rkn_type_ref *type, void *items, size_t capacity, size_t *count);
    bool (*encode_world)(rkn_buffer *bytes, uint32_t flags);
    bool (*decode_world)(rkn_bytes bytes);
    bool (*inspect)(rkn_bytes bytes, rkn_encoded_info *info, size_t size);
    bool (*hash_world)(uint64_t *hash);
    bool (*difference)(rkn_bytes a, rkn_bytes b, rkn_buffer *text);
    bool (*to_json)(rkn_bytes bytes, rkn_buffer *json);
    bool (*restore_world)(const rkn_raw_block *blocks, size_t count, size_t stride);
    bool (*raw_difference)(const rkn_raw_block *blocks, size_t count, size_t stride, rkn_buffer *text);
} rkn_serial_api;

#define RKN_SERIAL_INTERFACE "rkn.serial/1", "serial", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_serial, RKN_SERIAL_INTERFACE)

// The most that is written or read.
#define RKN_ENCODED_MAX_BYTES ((size_t)1 << 31)

RKN_INLINE rkn_bytes rkn_buffer_bytes(const rkn_buffer *buffer) {
    rkn_bytes bytes = {buffer->data, buffer->size};
    return bytes;
}

// Values. Their pointers may lead into the items themselves, into the world, or to functions, constants
// and literals; any other fails, with the name of its field. What lies in the world is not encoded with them,
// not even the items of an rkn_list.

RKN_INLINE bool rkn_encode_as(rkn_buffer *bytes, rkn_type_ref *type, const void *items, size_t count) {
    return rkn_serial_table()->encode(bytes, type, items, count);
}
#define rkn_encode(bytes, items, count) rkn_encode_as(bytes, RKN_TYPE(__typeof__(*(items))), items, count)

// Fails if there are more than `capacity` items. `count` may be NULL.
RKN_INLINE bool rkn_decode_as(rkn_bytes bytes, rkn_type_ref *type, void *items, size_t capacity,
                              size_t *count) {
    return rkn_serial_table()->decode(bytes, type, items, capacity, count);
}
#define rkn_decode(bytes, items, capacity, count) \
    rkn_decode_as(bytes, RKN_TYPE(__typeof__(*(items))), items, capacity, count)

// The world

// `flags` are rkn_encode_flag.
RKN_INLINE bool rkn_encode_world(rkn_buffer *bytes, uint32_t flags) {
    return rkn_serial_table()->encode_world(bytes, flags);
}

// Blanks the blocks that the bytes lack, development blocks aside; runs the game's `migrate` if they are of
// an older version; then runs WORLD_REPLACED. Call it between steps, or from a STEP_END hook.
RKN_INLINE bool rkn_decode_world(rkn_bytes bytes) { return rkn_serial_table()->decode_world(bytes); }

// Of values alone: the same for any compiler, address and order of fields.
RKN_INLINE bool rkn_hash_world(uint64_t *hash) { return rkn_serial_table()->hash_world(hash); }

// As rkn_decode_world(), development blocks included, from a raw image taken under any earlier build.
RKN_INLINE bool rkn_restore_world(const rkn_raw_block *blocks, size_t count) {
    return rkn_serial_table()->restore_world(blocks, count, sizeof *blocks);
}

// Looking at states

// Checks the bytes and says what they hold.
RKN_INLINE bool rkn_encoded_inspect(rkn_bytes bytes, rkn_encoded_info *info) {
    return rkn_serial_table()->inspect(bytes, info, sizeof *info);
}

// Replaces `text` with the first difference, such as "game.enemies[3].hp: 5 -> 4"; it is empty if none.
RKN_INLINE bool rkn_encoded_difference(rkn_bytes a, rkn_bytes b, rkn_buffer *text) {
    return rkn_serial_table()->difference(a, b, text);
}

// The same, from a raw image to the world as it is now. It works where a save would fail.
RKN_INLINE bool rkn_raw_difference(const rkn_raw_block *blocks, size_t count, rkn_buffer *text) {
    return rkn_serial_table()->raw_difference(blocks, count, sizeof *blocks, text);
}

// Replaces `json` with what `rekindle dump` prints.
RKN_INLINE bool rkn_encoded_to_json(rkn_bytes bytes, rkn_buffer *json) {
    return rkn_serial_table()->to_json(bytes, json);
}
