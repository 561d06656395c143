// The history: one entry for each position, in a ring of fixed size. An entry holds the journal of the step
// that led there, and a patch of the snapshot. A key entry's patch is whole, so any position is reached from
// the key before it; a key and the entries up to the next leave the ring together.
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint64_t key;     // The position of its key, which may be its own.
    size_t key_size;  // Of that key's patch.
    size_t since_key; // The bytes of the patches from there to here.
    size_t patch_size;
    uint32_t journal_size;
    bool is_step; // Its journal leads here from the position before.
} history_entry;

typedef struct {
    uint8_t *memory;
    size_t memory_size;
    size_t *offsets; // Of the entries in the ring, by position modulo `max_entries`.
    size_t max_entries;
    uint8_t *ring;
    size_t ring_size;
    uint64_t first, end; // `end` is past the last position.
} history;

// The ring's pages are taken from the system only as it fills. A history without memory holds nothing.
bool history_create(history *past, size_t budget);
void history_destroy(history *past);

RKN_INLINE bool history_is_empty(const history *past) { return past->first == past->end; }

// It must not be empty.
RKN_INLINE uint64_t history_nearest(const history *past, uint64_t position) {
    return position < past->first ? past->first : position >= past->end ? past->end - 1 : position;
}

RKN_INLINE bool history_holds(const history *past, uint64_t position) {
    return position >= past->first && position < past->end;
}

RKN_INLINE const history_entry *history_at(const history *past, uint64_t position) {
    return (const void *)(past->ring + past->offsets[position % past->max_entries]);
}

RKN_INLINE rkn_bytes entry_patch(const history_entry *entry) {
    return (rkn_bytes){entry + 1, entry->patch_size};
}

RKN_INLINE rkn_bytes entry_journal(const history_entry *entry) {
    return (rkn_bytes){(const uint8_t *)(entry + 1) + entry->patch_size, entry->journal_size};
}

// Drops the entries from `end` on. The next one pushed has that position.
void history_truncate(history *past, uint64_t end);
void history_clear(history *past, uint64_t next_position);

// Whether the next entry should be a key, to keep seeking quick.
bool history_wants_key(const history *past);

// False if it does not fit; or, unless it is a key, if making room has cost it its key.
bool history_push(history *past, rkn_bytes patch, rkn_bytes journal, bool is_key, bool is_step);

size_t history_bytes(const history *past);
