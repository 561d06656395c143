// The out-of-line half of str.h.
#include "host.h"

#include "memory/memory.h"
#include "platform/platform.h"

#include <string.h>

enum { MAX_COMPARED_LENGTH = 255, MAX_INTERNED_BYTES = 1 << 30 };

typedef struct interned {
    struct interned *next; // With the same hash.
    size_t size;
    char text[];
} interned;

static rkn_map interned_by_hash;
static region interned_space;
static size_t interned_bytes;

static bool make_room(rkn_tag tag, rkn_buffer *buffer, size_t more, const char *place) {
    if (more < buffer->capacity - buffer->size) return true;
    size_t capacity = more > PTRDIFF_MAX ? more : buffer->size + more + 1;
    if (capacity < buffer->capacity * 2) capacity = buffer->capacity * 2;
    if (capacity < 64) capacity = 64;
    char *data = memory_table.resize(tag, buffer->data, capacity, place);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

static char *extend(rkn_tag tag, rkn_buffer *buffer, size_t size, const char *place) {
    if (!make_room(tag, buffer, size, place)) return NULL;
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return buffer->data + buffer->size - size;
}

RKN_PRINTF(4, 0)
static bool print_list(rkn_tag tag, rkn_buffer *buffer, const char *place, const char *format,
                       va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char small[256];
    int length = platform_format(small, sizeof small, format, arguments);
    char *room = length < 0 ? NULL : extend(tag, buffer, (size_t)length, place);
    if (room && (size_t)length < sizeof small) memcpy(room, small, (size_t)length);
    if (room && (size_t)length >= sizeof small) platform_format(room, (size_t)length + 1, format, again);
    va_end(again);
    return room != NULL;
}

RKN_PRINTF(4, 5)
static bool print(rkn_tag tag, rkn_buffer *buffer, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool printed = print_list(tag, buffer, place, format, arguments);
    va_end(arguments);
    return printed;
}

static interned *chain_at(uint64_t value) { return (interned *)(uintptr_t)value; }

static const char *find_or_add(const char *text, size_t size, uint64_t hash) {
    const uint64_t *found = rkn_map_find(&interned_by_hash, hash);
    interned *first = found ? chain_at(*found) : NULL;
    for (interned *each = first; each; each = each->next)
        if (each->size == size && memcmp(each->text, text, size) == 0) return each->text;
    if (!interned_space.base && !region_reserve(&interned_space, rkn_own_tag(), MAX_INTERNED_BYTES))
        return NULL;
    interned *added = (interned *)(void *)(interned_space.base + interned_bytes);
    size_t end = interned_bytes + sizeof *added + (size / sizeof(size_t) + 1) * sizeof(size_t);
    if (!region_commit(&interned_space, end) || !rkn_map_put(&interned_by_hash, hash, (uintptr_t)added))
        return NULL;
    interned_bytes = end;
    added->next = first;
    added->size = size;
    return memcpy(added->text, text, size);
}

static const char *or_empty(const char *text) {
    if (!text) rkn_log_error("%s", rkn_error());
    return text ? text : "";
}

static const char *intern(const char *text, size_t size) {
    if (size == 0) text = "";
    uint64_t hash = rkn_hash(text, size) | 1; // A bad pointer faults here, outside the lock.
    platform_lock(HOST_LOCK_INTERN);
    const char *copy = find_or_add(text, size, hash);
    platform_unlock(HOST_LOCK_INTERN);
    return or_empty(copy);
}

RKN_PRINTF(1, 2) static const char *intern_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char small[512];
    int length = platform_format(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof small) return intern(small, (size_t)length);

    rkn_buffer large = {0};
    va_start(arguments, format);
    bool printed = print_list(rkn_own_tag(), &large, RKN_HERE, format, arguments);
    va_end(arguments);
    const char *copy = printed ? intern(large.data, large.size) : or_empty(NULL);
    rkn_buffer_free(&large);
    return copy;
}

static bool is_interned(const void *address) {
    return (uintptr_t)address - (uintptr_t)interned_space.base < interned_space.reserved;
}

void str_release_interned(void) {
    rkn_map_free(&interned_by_hash);
    region_release(&interned_space);
    interned_bytes = 0;
}

static int fold(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

static bool equal_nocase(const char *a, const char *b) {
    while (*a && fold(*a) == fold(*b)) a++, b++;
    return fold(*a) == fold(*b);
}

static bool next_item(const char **list, rkn_bytes *item) {
    const char *begin = *list + strspn(*list, " \t,");
    if (!*begin) return false;
    const char *closing = *begin == '"' || *begin == '\'' ? strchr(begin + 1, *begin) : NULL;
    if (closing) {
        *item = (rkn_bytes){begin + 1, (size_t)(closing - begin - 1)};
        *list = closing + 1;
        return true;
    }
    size_t size = strcspn(begin, ",");
    *list = begin + size;
    while (begin[size - 1] == ' ' || begin[size - 1] == '\t') size--;
    *item = (rkn_bytes){begin, size};
    return true;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Edits from one word to the other, a swap of neighbours counting as one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] =
                smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void consider(rkn_nearest *nearest, const char *candidate) {
    size_t length = strlen(nearest->word), other = strlen(candidate);
    size_t allowed = smaller(1 + length / 4, 5);
    if (length > MAX_COMPARED_LENGTH || other > MAX_COMPARED_LENGTH) return;
    if (length > other + allowed || other > length + allowed) return;
    size_t distance = edit_distance(nearest->word, length, candidate, other);
    if (distance > allowed || (nearest->best && distance >= nearest->distance)) return;
    nearest->best = candidate;
    nearest->distance = distance;
}

const rkn_str_api str_table = {
    .extend = extend,
    .print = print,
    .intern = intern,
    .intern_format = intern_format,
    .parse_number = platform_parse_number,
    .equal_nocase = equal_nocase,
    .next_item = next_item,
    .consider = consider,
    .is_interned = is_interned,
};
