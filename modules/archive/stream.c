// What streams do off their inline path: growing, failing, and the values of varying length.
#include "internal.h"

#define MAX_GROWN ((size_t)1 << 31)

static void stop(rkn_stream *stream) {
    stream->failed = 1;
    stream->read_end = stream->write_end = 0;
}

// The first cause is the one that counts.
#define stream_fail(stream, format, ...)                                                          \
    do {                                                                                          \
        if (!(stream)->failed) (void)rkn_fail("at byte %zu: " format, (stream)->at, __VA_ARGS__); \
        stop(stream);                                                                             \
    } while (0)

static void fail(rkn_stream *stream, const char *cause) { stream_fail(stream, "%s", cause); }

static bool make_room(rkn_stream *stream, size_t size) {
    if (stream->mode == RKN_STREAM_READING_) return rkn_fail("this stream is for reading");
    if (size <= stream->write_end - stream->at) return true;
    if (stream->mode != RKN_STREAM_GROWING_ || size > MAX_GROWN - stream->at)
        return rkn_fail("no room for %zu more bytes", size);
    size_t capacity = 2 * stream->at + size + 256;
    if (capacity > MAX_GROWN) capacity = MAX_GROWN;
    uint8_t *data = rkn_realloc(stream->data, capacity);
    if (!data) return false;
    stream->data = data;
    stream->write_end = capacity;
    return true;
}

void write_bytes(rkn_stream *stream, const void *data, size_t size) {
    if (stream->failed || size == 0) return;
    if (!make_room(stream, size)) {
        fail(stream, rkn_error());
        return;
    }
    memcpy(stream->data + stream->at, data, size);
    stream->at += size;
}

const void *read_bytes(rkn_stream *stream, size_t size) {
    if (stream->mode != RKN_STREAM_READING_) fail(stream, "this stream is for writing");
    if (size > rkn_stream_left(stream))
        stream_fail(stream, "the data ends early: %zu bytes wanted, %zu left", size, rkn_stream_left(stream));
    if (stream->failed) return NULL;
    stream->at += size;
    return size ? (const void *)(stream->data + stream->at - size) : "";
}

void write_varint(rkn_stream *stream, uint64_t value) {
    uint8_t bytes[10];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    write_bytes(stream, bytes, size);
}

uint64_t read_varint(rkn_stream *stream) {
    uint64_t value = 0;
    const uint8_t *byte = NULL;
    for (unsigned shift = 0; (byte = read_bytes(stream, 1)); shift += 7) {
        if (shift == 63 && *byte > 1) fail(stream, "a number has more than 64 bits");
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80) break;
    }
    return stream->failed ? 0 : value;
}

static void write_text(rkn_stream *stream, const char *text) {
    size_t size = text ? strlen(text) : 0;
    write_varint(stream, size);
    write_bytes(stream, text, size);
}

static void read_text(rkn_stream *stream, char *text, size_t capacity) {
    size_t size = read_varint(stream);
    if (size >= capacity) stream_fail(stream, "a text of %zu bytes does not fit in %zu", size, capacity);
    const char *bytes = read_bytes(stream, size);
    if (bytes) memcpy(text, bytes, size);
    if (capacity) text[bytes ? size : 0] = 0;
}

static void archive_count(rkn_stream *stream, size_t *count, size_t max) {
    bool reading = rkn_stream_is_reading(stream);
    size_t value = reading ? read_varint(stream) : *count;
    if (value > max) stream_fail(stream, "a count of %zu is above its limit of %zu", value, max);
    if (reading && value > rkn_stream_left(stream))
        stream_fail(stream, "the data is too short for %zu items", value);
    if (reading)
        *count = stream->failed ? 0 : value;
    else
        write_varint(stream, value);
}

// An object is its version as a varint, its length in four bytes, and its contents. `mark` is where those
// begin when writing, and the end of the object around it when reading.
static rkn_archive_object begin(rkn_stream *stream, uint32_t version) {
    uint32_t length = 0;
    if (!rkn_stream_is_reading(stream)) {
        write_varint(stream, version);
        write_bytes(stream, &length, sizeof length);
        return (rkn_archive_object){.version = version, .mark = stream->at};
    }
    uint64_t found = read_varint(stream);
    if (found > version)
        stream_fail(stream, "an object has version %llu, but this code reads only up to %u",
                    (unsigned long long)found, version);
    const void *bytes = read_bytes(stream, sizeof length);
    if (bytes) memcpy(&length, bytes, sizeof length);
    if (length > rkn_stream_left(stream))
        stream_fail(stream, "the data is too short for an object of %u bytes", length);
    if (stream->failed) return (rkn_archive_object){0};
    rkn_archive_object object = {.version = (uint32_t)found, .mark = stream->read_end};
    stream->read_end = stream->at + length;
    return object;
}

static void end(rkn_stream *stream, rkn_archive_object object) {
    if (stream->failed) return;
    if (rkn_stream_is_reading(stream)) {
        rkn_assert(object.mark >= stream->read_end);
        stream->at = stream->read_end;
        stream->read_end = object.mark;
        return;
    }
    uint32_t length = (uint32_t)(stream->at - object.mark);
    rkn_assert(object.mark >= sizeof length && object.mark <= stream->at);
    if (length != stream->at - object.mark) fail(stream, "an object is larger than 4 GiB");
    memcpy(stream->data + object.mark - sizeof length, &length, sizeof length);
}

static void release(rkn_stream *stream) {
    if (stream->mode != RKN_STREAM_GROWING_) return;
    rkn_free(stream->data);
    *stream = rkn_stream_growing();
}

const rkn_archive_api stream_table = {
    .write = write_bytes,
    .read = read_bytes,
    .write_varint = write_varint,
    .read_varint = read_varint,
    .write_text = write_text,
    .read_text = read_text,
    .count = archive_count,
    .begin = begin,
    .end = end,
    .refuse = fail,
    .release = release,
};
