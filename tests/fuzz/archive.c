// Streams read anything within bounds; a delta either applies or is refused; any two states have a delta.
#include "fuzz.h"

#include <rekindle/delta.h>
#include <rekindle/serial.h>

static void read_object(rkn_stream *stream, unsigned depth) {
    rkn_archive_object object = rkn_archive_begin(stream, 3);
    char text[16];
    size_t count = 0;
    rkn_archive_count(stream, &count, 100);
    for (size_t i = 0; i < count; i++) {
        uint8_t choice = rkn_read_u8(stream) % 4;
        if (choice == 0) rkn_read_text(stream, text, sizeof text);
        if (choice == 1) rkn_read_in_place(stream, rkn_read_varint(stream));
        if (choice == 2) rkn_read_f64(stream);
        if (choice == 3 && depth < 8) read_object(stream, depth + 1);
    }
    rkn_archive_end(stream, object);
}

static void try_deltas(rkn_bytes base, rkn_bytes rest) {
    rkn_buffer delta = {0}, result = {0};
    rkn_assert(rkn_delta_make(base, rest, &delta) &&
               rkn_delta_apply(base, rkn_buffer_bytes(&delta), &result));
    rkn_assert(result.size == rest.size && memcmp(rkn_buffer_text(&result), rest.data, rest.size) == 0);

    // Behind a true header, so that the steps are reached.
    rkn_assert(rkn_delta_make(base, (rkn_bytes){"", 0}, &delta) &&
               rkn_buffer_append(&delta, rest.data, rest.size));
    rkn_delta_apply(base, rkn_buffer_bytes(&delta), &result);
    rkn_delta_apply(base, rest, &result);
    rkn_assert(result.capacity <= 8 * (base.size + rest.size) + 1024);
    rkn_buffer_free(&delta);
    rkn_buffer_free(&result);
}

static void start(void) { engine_start(NULL); }

static void try_input(const uint8_t *data, size_t size) {
    rkn_stream stream = rkn_stream_reading((rkn_bytes){data, size});
    read_object(&stream, 0);
    size_t split = size ? size * data[0] / 256 : 0;
    if (size) try_deltas((rkn_bytes){data, split}, (rkn_bytes){data + split, size - split});
}
