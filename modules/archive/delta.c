// Deltas: a header, then steps that each add new bytes and copy a run of the base. Histories keep deltas in
// the world, so the same inputs must give the same bytes everywhere, which no compression library promises.
#include "internal.h"

#include <rekindle/serial.h>

enum {
    FORMAT = 1,
    SHORTEST_RUN = 8, // Below this a copy costs more than it saves.
    CHUNK = 16,       // The base is indexed in chunks of this size,
    PATIENCE = 32,    // once this many bytes in a row differ from it.
    COPY_FACTOR = 2,  // Copies add up to at most this many bases, so a small delta cannot take much memory.
};

typedef struct {
    char magic[3];
    uint8_t format;
    uint8_t base_hash[8], target_hash[8];
} header;

static header header_for(rkn_bytes base, rkn_bytes target) {
    header head = {{'R', 'K', 'D'}, FORMAT, {0}, {0}};
    uint64_t hashes[] = {rkn_hash(base.data, base.size), rkn_hash(target.data, target.size)};
    memcpy(head.base_hash, &hashes[0], sizeof hashes[0]);
    memcpy(head.target_hash, &hashes[1], sizeof hashes[1]);
    return head;
}

// Making

typedef struct {
    const uint8_t *base, *target;
    size_t base_size, target_size;
    size_t written;  // Of the target.
    size_t copy_end; // In the base: where the last copy ended.
    size_t may_copy;
    uint32_t *chunks; // By hash: one more than a chunk's number.
    size_t chunk_mask;
    rkn_buffer *delta;
} maker;

static size_t chunk_slot(const maker *make, const uint8_t *chunk) {
    uint64_t words[2];
    memcpy(words, chunk, CHUNK);
    return ((words[0] * 0x9e3779b97f4a7c15U ^ words[1]) * 0xff51afd7ed558ccdU >> 32) & make->chunk_mask;
}

static bool index_base(maker *make) {
    size_t count = make->base_size / CHUNK, slots = 1;
    while (slots < 2 * count) slots *= 2;
    make->chunks = rkn_alloc(slots * sizeof *make->chunks);
    make->chunk_mask = slots - 1;
    for (size_t i = count; make->chunks && i > 0; i--)
        make->chunks[chunk_slot(make, make->base + (i - 1) * CHUNK)] = (uint32_t)i;
    return make->chunks != NULL;
}

static size_t run_length(const maker *make, size_t from, size_t at) {
    if (from >= make->base_size) return 0;
    size_t most = make->base_size - from, length = 0;
    if (most > make->target_size - at) most = make->target_size - at;
    if (most > make->may_copy) most = make->may_copy;
    while (length + 8 <= most && memcmp(make->base + from + length, make->target + at + length, 8) == 0)
        length += 8;
    while (length < most && make->base[from + length] == make->target[at + length]) length++;
    return length;
}

static void append_varint(rkn_buffer *delta, uint64_t value) {
    uint8_t room[10];
    rkn_stream stream = rkn_stream_writing(room, sizeof room);
    write_varint(&stream, value);
    rkn_buffer_append(delta, room, stream.at);
}

// The source of a copy is told as a distance from where it would be had nothing moved, with its sign last.
static void add_step(maker *make, size_t at, size_t from, size_t length) {
    size_t fresh = at - make->written, expected = make->copy_end + fresh;
    append_varint(make->delta, fresh);
    if (fresh) rkn_buffer_append(make->delta, make->target + make->written, fresh);
    append_varint(make->delta, length);
    if (length)
        append_varint(make->delta, from >= expected ? 2 * (from - expected) : 2 * (expected - from) - 1);
    make->written = at + length;
    make->copy_end = from + length;
    make->may_copy -= length;
}

static bool add_steps(maker *make) {
    for (size_t at = 0; at < make->target_size && make->base_size;) {
        size_t from = make->copy_end + (at - make->written), length = run_length(make, from, at);
        if (length < SHORTEST_RUN && at - make->written >= PATIENCE && make->target_size - at >= CHUNK) {
            if (!make->chunks && !index_base(make)) return false;
            size_t chunk = make->chunks[chunk_slot(make, make->target + at)];
            from = (chunk - 1) * CHUNK;
            length = chunk ? run_length(make, from, at) : 0;
        }
        if (length < SHORTEST_RUN) {
            at++;
            continue;
        }
        for (; at > make->written && from > 0 && length < make->may_copy &&
               make->base[from - 1] == make->target[at - 1];
             length++) {
            at--;
            from--;
        }
        add_step(make, at, from, length);
        at += length;
    }
    if (make->written < make->target_size) add_step(make, make->target_size, 0, 0);
    return true;
}

static bool check_size(size_t size) {
    return size <= RKN_ENCODED_MAX_BYTES || rkn_fail("a delta works on at most 2 GiB, not %zu bytes", size);
}

bool delta_make(rkn_bytes base, rkn_bytes target, rkn_buffer *delta) {
    rkn_buffer_truncate(delta, 0);
    if (!check_size(base.size) || !check_size(target.size)) return false;
    header head = header_for(base, target);
    maker make = {base.data,     target.data, base.size, target.size, .may_copy = COPY_FACTOR * base.size,
                  .delta = delta};
    bool good = rkn_buffer_append(delta, &head, sizeof head) && add_steps(&make) && !delta->failed;
    rkn_free(make.chunks);
    if (!good) rkn_buffer_truncate(delta, 0);
    return good;
}

// Applying

static bool run_steps(rkn_bytes base, rkn_stream *steps, rkn_buffer *target) {
    size_t copy_end = 0, may_copy = COPY_FACTOR * base.size;
    while (rkn_stream_left(steps)) {
        size_t fresh = read_varint(steps);
        const void *bytes = read_bytes(steps, fresh);
        size_t length = read_varint(steps), moved = length ? read_varint(steps) : 0;
        size_t from = copy_end + fresh + (moved & 1 ? ~(moved / 2) : moved / 2);
        if (!rkn_stream_ok(steps)) return rkn_fail("the delta is damaged %s", rkn_error());
        if (length && (from > base.size || length > base.size - from || length > may_copy))
            return rkn_fail("the delta is damaged at byte %zu: it copies what the base lacks", steps->at);
        if (!check_size(target->size + fresh + length) || !rkn_buffer_append(target, bytes, fresh) ||
            (length && !rkn_buffer_append(target, (const uint8_t *)base.data + from, length)))
            return false;
        copy_end = from + length;
        may_copy -= length;
    }
    return true;
}

static bool check_and_apply(rkn_bytes base, rkn_bytes delta, rkn_buffer *target) {
    rkn_stream steps = rkn_stream_reading(delta);
    const header *found = read_bytes(&steps, sizeof *found);
    header wanted = header_for(base, (rkn_bytes){"", 0});
    if (!found || memcmp(found->magic, wanted.magic, sizeof wanted.magic) != 0)
        return rkn_fail("this is not a delta");
    if (found->format != FORMAT)
        return rkn_fail("the delta has format %u, and this engine reads %d", found->format, FORMAT);
    if (memcmp(found->base_hash, wanted.base_hash, sizeof wanted.base_hash) != 0)
        return rkn_fail("the delta was made from another state: ask for one from an empty base");
    if (!run_steps(base, &steps, target)) return false;
    uint64_t hash = rkn_hash(rkn_buffer_text(target), target->size);
    return memcmp(found->target_hash, &hash, sizeof hash) == 0 ||
           rkn_fail("the delta is damaged: its checksum is wrong");
}

bool delta_apply(rkn_bytes base, rkn_bytes delta, rkn_buffer *target) {
    rkn_buffer_truncate(target, 0);
    if (check_and_apply(base, delta, target)) return true;
    rkn_buffer_truncate(target, 0);
    return false;
}

const rkn_delta_api delta_table = {.make = delta_make, .apply = delta_apply};
