// Bytes laid out by hand, little-endian and bounds-checked. After the first failure a stream does nothing and
// reads zeros, so one check at the end is enough. Any thread.
//
// A two-way function both writes and reads, and so cannot disagree with itself:
//
//     static void archive_hero(rkn_stream *stream, hero *h) {
//         rkn_archive_object object = rkn_archive_begin(stream, 2);
//         rkn_archive(stream, &h->hp);
//         if (object.version >= 2) rkn_archive(stream, &h->pos);
//         rkn_archive_end(stream, object);
//     }
#pragma once

#include <rekindle/base.h>

// The fields are the stream's own.
typedef struct {
    uint8_t *data;
    size_t at;
    size_t read_end, write_end;
    uint32_t mode;
    uint32_t failed;
} rkn_stream;

enum { RKN_STREAM_READING_, RKN_STREAM_WRITING_, RKN_STREAM_GROWING_ };

typedef struct {
    uint32_t version; // When reading, that of the bytes.
    uint32_t reserved;
    size_t mark;
} rkn_archive_object;

typedef struct {
    void (*write)(rkn_stream *stream, const void *data, size_t size);
    const void *(*read)(rkn_stream *stream, size_t size);
    void (*write_varint)(rkn_stream *stream, uint64_t value);
    uint64_t (*read_varint)(rkn_stream *stream);
    void (*write_text)(rkn_stream *stream, const char *text);
    void (*read_text)(rkn_stream *stream, char *text, size_t capacity);
    void (*count)(rkn_stream *stream, size_t *count, size_t max);
    rkn_archive_object (*begin)(rkn_stream *stream, uint32_t version);
    void (*end)(rkn_stream *stream, rkn_archive_object object);
    void (*refuse)(rkn_stream *stream, const char *cause);
    void (*release)(rkn_stream *stream);
} rkn_archive_api;

#define RKN_ARCHIVE_INTERFACE "rkn.archive/1", "archive", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_archive, RKN_ARCHIVE_INTERFACE)

// Streams

RKN_INLINE rkn_stream rkn_stream_reading(rkn_bytes bytes) {
    rkn_stream stream = {(uint8_t *)bytes.data, 0, bytes.size, 0, RKN_STREAM_READING_, 0};
    return stream;
}

RKN_INLINE rkn_stream rkn_stream_writing(void *memory, size_t capacity) {
    rkn_stream stream = {(uint8_t *)memory, 0, 0, capacity, RKN_STREAM_WRITING_, 0};
    return stream;
}

// Writes to memory of its own, which rkn_stream_free() gives back.
RKN_INLINE rkn_stream rkn_stream_growing(void) {
    rkn_stream stream = {NULL, 0, 0, 0, RKN_STREAM_GROWING_, 0};
    return stream;
}

RKN_INLINE void rkn_stream_free(rkn_stream *stream) { rkn_archive_table()->release(stream); }

// When it is false, rkn_error() has been given the place and the cause.
RKN_INLINE bool rkn_stream_ok(const rkn_stream *stream) { return !stream->failed; }
RKN_INLINE bool rkn_stream_is_reading(const rkn_stream *stream) {
    return stream->mode == RKN_STREAM_READING_;
}

// For a value that was read whole but makes no sense.
RKN_INLINE void rkn_stream_fail(rkn_stream *stream, const char *cause) {
    rkn_archive_table()->refuse(stream, cause);
}

// What has been written or read so far.
RKN_INLINE rkn_bytes rkn_stream_bytes(const rkn_stream *stream) {
    rkn_bytes bytes = {stream->data, stream->at};
    return bytes;
}

// The bytes left to read; inside an object, of that object.
RKN_INLINE size_t rkn_stream_left(const rkn_stream *stream) {
    return stream->read_end > stream->at ? stream->read_end - stream->at : 0;
}

RKN_INLINE void rkn_write_bytes(rkn_stream *stream, const void *data, size_t size) {
    if (__builtin_expect(size - 1 < stream->write_end && stream->at <= stream->write_end - size, 1)) {
        __builtin_memcpy(stream->data + stream->at, data, size);
        stream->at += size;
    } else {
        rkn_archive_table()->write(stream, data, size);
    }
}

// The next bytes where they lie, not aligned; NULL on failure.
RKN_INLINE const void *rkn_read_in_place(rkn_stream *stream, size_t size) {
    if (__builtin_expect(size - 1 >= rkn_stream_left(stream), 0))
        return rkn_archive_table()->read(stream, size);
    stream->at += size;
    return stream->data + stream->at - size;
}

RKN_INLINE void rkn_read_bytes(rkn_stream *stream, void *data, size_t size) {
    const void *bytes = rkn_read_in_place(stream, size);
    if (size && bytes) __builtin_memcpy(data, bytes, size);
    if (size && !bytes) __builtin_memset(data, 0, size);
}

RKN_INLINE void rkn_archive_bytes(rkn_stream *stream, void *data, size_t size) {
    (rkn_stream_is_reading(stream) ? rkn_read_bytes(stream, data, size)
                                   : rkn_write_bytes(stream, data, size));
}

// For each NAME below: rkn_write_NAME(stream, value), rkn_read_NAME(stream), rkn_archive_NAME(stream,
// &value).
#define RKN_STREAM_VALUE_(name, type)                                                 \
    RKN_INLINE void rkn_write_##name(rkn_stream *stream, type value) {                \
        rkn_write_bytes(stream, &value, sizeof value);                                \
    }                                                                                 \
    RKN_INLINE type rkn_read_##name(rkn_stream *stream) {                             \
        type value;                                                                   \
        rkn_read_bytes(stream, &value, sizeof value);                                 \
        return value;                                                                 \
    }                                                                                 \
    RKN_INLINE void rkn_archive_##name(rkn_stream *stream, __typeof__(type) *value) { \
        rkn_archive_bytes(stream, value, sizeof *value);                              \
    }

RKN_STREAM_VALUE_(u8, uint8_t)
RKN_STREAM_VALUE_(u16, uint16_t)
RKN_STREAM_VALUE_(u32, uint32_t)
RKN_STREAM_VALUE_(u64, uint64_t)
RKN_STREAM_VALUE_(i8, int8_t)
RKN_STREAM_VALUE_(i16, int16_t)
RKN_STREAM_VALUE_(i32, int32_t)
RKN_STREAM_VALUE_(i64, int64_t)
RKN_STREAM_VALUE_(f32, float)
RKN_STREAM_VALUE_(f64, double)
RKN_STREAM_VALUE_(vec2, vec2s)
RKN_STREAM_VALUE_(rect, rkn_rect)

RKN_INLINE void rkn_write_bool(rkn_stream *stream, bool value) { rkn_write_u8(stream, value); }
RKN_INLINE bool rkn_read_bool(rkn_stream *stream) { return rkn_read_u8(stream) != 0; }
RKN_INLINE void rkn_archive_bool(rkn_stream *stream, bool *value) {
    (rkn_stream_is_reading(stream) ? (void)(*value = rkn_read_bool(stream)) : rkn_write_bool(stream, *value));
}

// Seven bits in each byte, so small numbers are short.
RKN_INLINE void rkn_write_varint(rkn_stream *stream, uint64_t value) {
    rkn_archive_table()->write_varint(stream, value);
}
RKN_INLINE uint64_t rkn_read_varint(rkn_stream *stream) { return rkn_archive_table()->read_varint(stream); }

// Its length as a varint, then its bytes. Reading fails if it does not fit with its terminator.
RKN_INLINE void rkn_write_text(rkn_stream *stream, const char *text) {
    rkn_archive_table()->write_text(stream, text);
}
RKN_INLINE void rkn_read_text(rkn_stream *stream, char *text, size_t capacity) {
    rkn_archive_table()->read_text(stream, text, capacity);
}
RKN_INLINE void rkn_archive_text(rkn_stream *stream, char *text, size_t capacity) {
    (rkn_stream_is_reading(stream) ? rkn_read_text(stream, text, capacity) : rkn_write_text(stream, text));
}

// Two-way only

#ifndef __cplusplus
// clang-format off
#define rkn_archive(stream, value)                                                                            \
    _Generic(value, bool *: rkn_archive_bool, float *: rkn_archive_f32, double *: rkn_archive_f64,            \
             uint8_t *: rkn_archive_u8, uint16_t *: rkn_archive_u16, uint32_t *: rkn_archive_u32,             \
             uint64_t *: rkn_archive_u64, int8_t *: rkn_archive_i8, int16_t *: rkn_archive_i16,               \
             int32_t *: rkn_archive_i32, int64_t *: rkn_archive_i64, vec2s *: rkn_archive_vec2,               \
             rkn_rect *: rkn_archive_rect)(stream, value)
// clang-format on
#endif

// The length of an array whose items follow. One above `max`, or above the bytes left, fails and reads as 0,
// so it is safe to loop or allocate by.
RKN_INLINE void rkn_archive_count(rkn_stream *stream, size_t *count, size_t max) {
    rkn_archive_table()->count(stream, count, max);
}

// An object carries its version and its length. Reading one of a newer version fails; reading cannot pass its
// end, and skips what it leaves. Objects nest.
RKN_INLINE rkn_archive_object rkn_archive_begin(rkn_stream *stream, uint32_t version) {
    return rkn_archive_table()->begin(stream, version);
}

RKN_INLINE void rkn_archive_end(rkn_stream *stream, rkn_archive_object object) {
    rkn_archive_table()->end(stream, object);
}
