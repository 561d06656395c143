#include "history.h"

#include <rekindle/os.h>

#include <string.h>

enum {
    BUDGET_PER_ENTRY = 256,
    KEY_RATIO = 8, // Patches may add up to this many times their key, so keys add an eighth to the history.
    KEY_SLACK = 64 << 10,
    MAX_ENTRIES_PER_KEY = 3600,
    MIN_KEYS = 8, // In a full ring, so that the oldest leaves in small portions.
};

bool history_create(history *past, size_t budget) {
    *past = (history){0};
    size_t size = budget / RKN_PAGE_SIZE * RKN_PAGE_SIZE;
    if (size == 0) return true;
    uint8_t *memory = rkn_os_reserve(size);
    if (!memory) return false;
    if (!rkn_os_commit(memory, size)) {
        rkn_os_unreserve(memory, size);
        return false;
    }
    size_t max_entries = size / BUDGET_PER_ENTRY, index_size = max_entries * sizeof *past->offsets;
    *past =
        (history){memory, size, (void *)memory, max_entries, memory + index_size, size - index_size, 0, 0};
    return true;
}

void history_destroy(history *past) {
    if (past->memory) rkn_os_unreserve(past->memory, past->memory_size);
    *past = (history){0};
}

static size_t size_of(const history_entry *entry) {
    size_t size = sizeof *entry + entry->patch_size + entry->journal_size, align = _Alignof(history_entry);
    return (size + align - 1) / align * align;
}

// Where the oldest entry begins, and where the newest ends.
static size_t tail(const history *past) { return past->offsets[past->first % past->max_entries]; }

static size_t head(const history *past) {
    return past->offsets[(past->end - 1) % past->max_entries] + size_of(history_at(past, past->end - 1));
}

void history_clear(history *past, uint64_t next_position) { past->first = past->end = next_position; }

void history_truncate(history *past, uint64_t end) {
    if (end <= past->first || end > past->end) past->first = end;
    past->end = end;
}

bool history_wants_key(const history *past) {
    if (history_is_empty(past)) return true;
    const history_entry *last = history_at(past, past->end - 1);
    uint64_t entries = past->end - last->key;
    return last->since_key > KEY_RATIO * last->key_size + KEY_SLACK ||
           last->since_key > past->ring_size / MIN_KEYS || entries >= MAX_ENTRIES_PER_KEY ||
           entries >= past->max_entries / MIN_KEYS;
}

static bool find_room(const history *past, size_t size, size_t *offset) {
    *offset = 0;
    if (history_is_empty(past)) return true;
    if (past->end - past->first == past->max_entries) return false;
    size_t oldest = tail(past), next = head(past);
    if (next > oldest && size > past->ring_size - next) return size <= oldest;
    *offset = next;
    return next > oldest || size <= oldest - next;
}

static void drop_oldest_key(history *past) {
    do past->first++;
    while (!history_is_empty(past) && history_at(past, past->first)->key != past->first);
}

bool history_push(history *past, rkn_bytes patch, rkn_bytes journal, bool is_key, bool is_step) {
    history_entry entry = {past->end, patch.size, 0, patch.size, (uint32_t)journal.size, is_step};
    size_t size = size_of(&entry), offset;
    if (size > past->ring_size) return false;
    while (!find_room(past, size, &offset)) drop_oldest_key(past);
    if (!is_key) {
        if (history_is_empty(past)) return false;
        const history_entry *last = history_at(past, past->end - 1);
        entry.key = last->key;
        entry.key_size = last->key_size;
        entry.since_key = last->since_key + size;
    }
    uint8_t *room = past->ring + offset;
    memcpy(room, &entry, sizeof entry);
    memcpy(room + sizeof entry, patch.data, patch.size);
    if (journal.size) memcpy(room + sizeof entry + patch.size, journal.data, journal.size);
    past->offsets[past->end++ % past->max_entries] = offset;
    return true;
}

size_t history_bytes(const history *past) {
    if (history_is_empty(past)) return 0;
    size_t oldest = tail(past), next = head(past);
    return (next > oldest ? next - oldest : past->ring_size - oldest + next) +
           (past->end - past->first) * sizeof *past->offsets;
}
