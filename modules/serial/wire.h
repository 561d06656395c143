// Little-endian numbers and zero-terminated text. A failure sticks, so that a run of calls needs one check.
#pragma once

#include "state.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "items are written as they lie, with eight bytes for a pointer");

typedef struct {
    const uint8_t *next, *end;
    bool failed;
} wire;

static inline size_t wire_left(const wire *in) { return (size_t)(in->end - in->next); }

// NULL past the end.
static inline const uint8_t *get_bytes(wire *in, uint64_t size) {
    if (size > wire_left(in)) in->failed = true;
    if (in->failed) return NULL;
    in->next += size;
    return in->next - size;
}

static inline uint64_t load(const void *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static inline uint64_t get_number(wire *in, size_t size) {
    const uint8_t *bytes = get_bytes(in, size);
    return bytes ? load(bytes, size) : 0;
}

static inline uint8_t get_u8(wire *in) { return (uint8_t)get_number(in, 1); }
static inline uint32_t get_u32(wire *in) { return (uint32_t)get_number(in, 4); }
static inline uint64_t get_u64(wire *in) { return get_number(in, 8); }

static inline const char *get_text(wire *in) {
    const uint8_t *zero = memchr(in->next, 0, wire_left(in));
    const uint8_t *text = get_bytes(in, zero ? (uint64_t)(zero - in->next) + 1 : UINT64_MAX);
    return text ? (const char *)text : "";
}

static inline void put_u8(rkn_buffer *out, uint64_t value) { rkn_buffer_append(out, &value, 1); }
static inline void put_u32(rkn_buffer *out, uint64_t value) { rkn_buffer_append(out, &value, 4); }
static inline void put_u64(rkn_buffer *out, uint64_t value) { rkn_buffer_append(out, &value, 8); }
static inline void put_text(rkn_buffer *out, const char *text) {
    rkn_buffer_append(out, text, strlen(text) + 1);
}
