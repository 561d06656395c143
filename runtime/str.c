// The out-of-line half of str.h.
#include "host.h"

#include "memory/memory.h"
#include "platform/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COMPARED_LENGTH = 255,
    MAX_INTERNED_BYTES = 1 << 30,
    SPARE_BYTES = 1 << 18,
    FIRST_CHAIN_COUNT = 4096
};

typedef struct interned {
    struct interned *next; // In its chain.
    uint64_t hash;
    size_t size;
    char text[];
} interned;

static interned *first_chains[FIRST_CHAIN_COUNT], **chains = first_chains;
static size_t chain_count = FIRST_CHAIN_COUNT;
static region interned_space;
static size_t interned_bytes, interned_count;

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

// Interned texts are names, paths and keys, so no caller could go on with another in the place of one.
_Noreturn static void exit_for_lack_of_memory(void) {
    rkn_log_error("cannot go on without room for a name: %s", rkn_error());
    platform_remove_temporary();
    fflush(stdout);
    _Exit(STATUS_FAILED);
}

static interned **chain_for(uint64_t hash) { return &chains[hash & (chain_count - 1)]; }

static void link_in(interned *item) {
    item->next = *chain_for(item->hash);
    *chain_for(item->hash) = item;
}

static size_t footprint(size_t size) {
    return sizeof(interned) + (size / sizeof(size_t) + 1) * sizeof(size_t);
}

static interned *interned_at(size_t offset) { return (interned *)(void *)(interned_space.base + offset); }

// If this fails, the chains are only longer.
static void add_chains(void) {
    interned **more = (interned **)rkn_alloc(4 * chain_count * sizeof *more);
    if (!more) return;
    if (chains != first_chains) rkn_free((void *)chains);
    chains = more;
    chain_count *= 4;
    for (size_t at = 0; at < interned_bytes; at += footprint(interned_at(at)->size)) link_in(interned_at(at));
}

static bool make_room_to_intern(size_t end) {
    if (!interned_space.base && !region_reserve(&interned_space, rkn_own_tag(), MAX_INTERNED_BYTES))
        return false;
    interned_space.ignores_budgets = true;
    return region_commit(&interned_space, end);
}

static const char *find_or_add(const char *text, size_t size, uint64_t hash) {
    for (interned *each = *chain_for(hash); each; each = each->next)
        if (each->hash == hash && each->size == size && memcmp(each->text, text, size) == 0)
            return each->text;
    if (!make_room_to_intern(interned_bytes + footprint(size))) return NULL;
    interned *added = interned_at(interned_bytes);
    interned_bytes += footprint(size);
    *added = (interned){.hash = hash, .size = size};
    memcpy(added->text, text, size);
    link_in(added);
    if (++interned_count % chain_count == 0) add_chains();
    // Room is taken well ahead, so that what must be said and saved when memory runs out still finds some.
    region_commit(&interned_space, interned_bytes + SPARE_BYTES);
    return added->text;
}

static const char *intern(const char *text, size_t size) {
    if (size == 0) text = "";
    uint64_t hash = rkn_hash(text, size); // A bad pointer faults here, outside the lock.
    platform_lock(HOST_LOCK_INTERN);
    const char *copy = find_or_add(text, size, hash);
    platform_unlock(HOST_LOCK_INTERN);
    if (!copy) exit_for_lack_of_memory();
    return copy;
}

RKN_PRINTF(1, 2) static const char *intern_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char small[8192]; // Any path or error, without the heap.
    int length = platform_format(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length < (int)sizeof small) return intern(small, length < 0 ? 0 : (size_t)length);

    rkn_buffer large = {0};
    va_start(arguments, format);
    bool printed = print_list(rkn_own_tag(), &large, RKN_HERE, format, arguments);
    va_end(arguments);
    if (!printed) exit_for_lack_of_memory();
    const char *copy = intern(large.data, large.size);
    rkn_buffer_free(&large);
    return copy;
}

static bool is_interned(const void *address) {
    return (uintptr_t)address - (uintptr_t)interned_space.base < interned_space.reserved;
}

void str_release_interned(void) {
    if (chains != first_chains) rkn_free((void *)chains);
    chains = (interned **)memset((void *)first_chains, 0, sizeof first_chains);
    chain_count = FIRST_CHAIN_COUNT;
    region_release(&interned_space);
    interned_bytes = interned_count = 0;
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
