// Big-endian reads from part of a font file. Past the end everything reads as zero, so no offset in a
// damaged file can lead outside it.
#pragma once

#include <rekindle/base.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} span;

static inline bool span_holds(span from, size_t at, size_t size) {
    return at <= from.size && size <= from.size - at;
}

static inline span span_part(span from, size_t at, size_t size) {
    return size && span_holds(from, at, size) ? (span){from.data + at, size} : (span){NULL, 0};
}

static inline span span_from(span from, size_t at) { return span_part(from, at, from.size - at); }

static inline uint32_t span_u8(span from, size_t at) { return at < from.size ? from.data[at] : 0; }
static inline uint32_t span_u16(span from, size_t at) {
    return span_u8(from, at) << 8 | span_u8(from, at + 1);
}
static inline int32_t span_i16(span from, size_t at) { return (int16_t)span_u16(from, at); }
static inline uint32_t span_u32(span from, size_t at) {
    return span_u16(from, at) << 16 | span_u16(from, at + 2);
}

// Follows the 16-bit offset that is stored at `at`. A zero offset leads nowhere.
static inline span span_follow(span from, size_t at) {
    return span_u16(from, at) ? span_from(from, span_u16(from, at)) : (span){NULL, 0};
}

// The first of `count` sorted records whose key, of 2 or 4 bytes, is at least `wanted`; or `count`.
static inline size_t span_search(span keys, size_t count, size_t stride, size_t key_size, uint32_t wanted) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint32_t key = key_size == 2 ? span_u16(keys, middle * stride) : span_u32(keys, middle * stride);
        if (key < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
