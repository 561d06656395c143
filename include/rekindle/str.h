// Text for modules: a growable buffer, interning, numbers that ignore the locale, and "did you mean".
// All text is UTF-8. Any thread.
//
//     rkn_buffer message = {0};
//     rkn_buffer_printf(&message, "%d of %d", done, total);
//     rkn_log_info("%s", rkn_buffer_text(&message));
//     rkn_buffer_free(&message);
#pragma once

#include <rekindle/memory.h>

// Bytes on the tagged heap, always followed by a zero byte. Zeroed is empty.
typedef struct {
    char *data;
    size_t size, capacity;
    uint32_t failed; // Set once an append ran out of memory, so that a run of them needs one check.
    uint32_t reserved;
} rkn_buffer;

// Collects the candidate that is nearest to `word`, if any is near enough to be a slip.
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} rkn_nearest;

typedef struct {
    char *(*extend)(rkn_tag tag, rkn_buffer *buffer, size_t size, const char *place);
    bool (*print)(rkn_tag tag, rkn_buffer *buffer, const char *place, const char *format, ...)
        RKN_PRINTF(4, 5);
    const char *(*intern)(const char *text, size_t size);
    const char *(*intern_format)(const char *format, ...)RKN_PRINTF(1, 2);
    double (*parse_number)(const char *text, const char **end);
    bool (*equal_nocase)(const char *a, const char *b);
    bool (*next_item)(const char **list, rkn_bytes *item);
    void (*consider)(rkn_nearest *nearest, const char *candidate);
    bool (*is_interned)(const void *address);
} rkn_str_api;

#define RKN_STR_INTERFACE "rkn.str/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_str, RKN_STR_INTERFACE)

// Adds `size` bytes for the caller to fill, and returns the first; NULL when memory runs out.
#define rkn_buffer_extend(buffer, size) rkn_str_table()->extend(rkn_own_tag(), buffer, size, RKN_HERE)

// Numbers are written with a point, whatever the locale.
#define rkn_buffer_printf(buffer, ...) rkn_str_table()->print(rkn_own_tag(), buffer, RKN_HERE, __VA_ARGS__)

RKN_INLINE bool rkn_buffer_append(rkn_buffer *buffer, const void *data, size_t size) {
    char *room = rkn_buffer_extend(buffer, size);
    if (room && size) __builtin_memcpy(room, data, size);
    return room != NULL;
}

RKN_INLINE const char *rkn_buffer_text(const rkn_buffer *buffer) { return buffer->data ? buffer->data : ""; }

// Keeps the first `size` bytes, and the memory.
RKN_INLINE void rkn_buffer_truncate(rkn_buffer *buffer, size_t size) {
    if (size < buffer->size) buffer->data[buffer->size = size] = 0;
    if (size == 0) buffer->failed = 0;
}

RKN_INLINE void rkn_buffer_free(rkn_buffer *buffer) {
    rkn_free(buffer->data);
    __builtin_memset(buffer, 0, sizeof *buffer);
}

// The one copy of this text, which lasts until exit: equal texts have equal addresses.
// It never fails: no budget refuses it, and it keeps room in reserve. Should the system have no memory left
// when that is used up too, the program says so and exits with status 1.
RKN_INLINE const char *rkn_intern(const char *text) {
    return rkn_str_table()->intern(text, __builtin_strlen(text));
}
RKN_INLINE const char *rkn_intern_bytes(const char *text, size_t size) {
    return rkn_str_table()->intern(text, size);
}
#define rkn_intern_printf(...) rkn_str_table()->intern_format(__VA_ARGS__)

// Whether `address` lies among the interned texts. It is not read.
RKN_INLINE bool rkn_is_interned(const void *address) { return rkn_str_table()->is_interned(address); }

// strtod() with a decimal point, whatever the locale. `end` may be NULL.
RKN_INLINE double rkn_parse_number(const char *text, const char **end) {
    return rkn_str_table()->parse_number(text, end);
}

// Ignores the case of ASCII letters only.
RKN_INLINE bool rkn_equal_nocase(const char *a, const char *b) { return rkn_str_table()->equal_nocase(a, b); }

// Steps through a comma-separated list. Items are trimmed, and may be quoted to hold a comma.
RKN_INLINE bool rkn_next_item(const char **list, rkn_bytes *item) {
    return rkn_str_table()->next_item(list, item);
}

RKN_INLINE void rkn_nearest_consider(rkn_nearest *nearest, const char *candidate) {
    rkn_str_table()->consider(nearest, candidate);
}
