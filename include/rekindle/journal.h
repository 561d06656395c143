// The one door from the outside into a step. A step's journal is a run of records; a replay or a rewind
// is that same journal given again. Main thread only.
//
// News, such as a key press, is posted between steps and read in STEP_BEGIN:
//
//     for (size_t at = 0; rkn_journal_next(KEY_RECORD, &at, &record);) apply(record);
//
// An answer, such as a file's contents, is asked for in the middle of a step:
//
//     if (!rkn_journal_recall(READ_RECORD, rkn_hash(path, length), &answer))
//         answer = rkn_journal_note(READ_RECORD, rkn_hash(path, length), read_it(path));
//
// Records are stored in replays: give them fixed, little-endian layouts without addresses or padding,
// and check their size, since a damaged file can hold anything. They are not aligned.
#pragma once

#include <rekindle/base.h>

// Four letters that name a kind of record for ever.
#define RKN_RECORD_KIND(a, b, c, d) \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef struct {
    bool (*post)(uint32_t kind, const void *data, size_t size);
    bool (*next)(uint32_t kind, size_t *cursor, rkn_bytes *record);
    bool (*recall)(uint32_t kind, uint64_t question, rkn_bytes *answer);
    rkn_bytes (*note)(uint32_t kind, uint64_t question, rkn_bytes answer);
    rkn_bytes (*current)(void);
    bool (*replace)(rkn_bytes journal);
    bool (*replaying)(void);
} rkn_journal_api;

#define RKN_JOURNAL_INTERFACE "rkn.journal/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_journal, RKN_JOURNAL_INTERFACE)

// News for the next live step. Best posted in BEFORE_STEP, as the difference between the outside and what
// the world knows of it: then nothing is lost to a rollback, a rewind or a load.
RKN_INLINE bool rkn_journal_post(uint32_t kind, const void *data, size_t size) {
    return rkn_journal_table()->post(kind, data, size);
}

// This step's news of one kind, in the order posted. Start with a zero cursor.
RKN_INLINE bool rkn_journal_next(uint32_t kind, size_t *cursor, rkn_bytes *record) {
    return rkn_journal_table()->next(kind, cursor, record);
}

// The next recorded answer to this question, valid until the step ends. False in a live step, outside a step,
// and when changed code asks something new.
RKN_INLINE bool rkn_journal_recall(uint32_t kind, uint64_t question, rkn_bytes *answer) {
    return rkn_journal_table()->recall(kind, question, answer);
}

// Records an answer and returns it. Outside a step it only returns it.
RKN_INLINE rkn_bytes rkn_journal_note(uint32_t kind, uint64_t question, rkn_bytes answer) {
    return rkn_journal_table()->note(kind, question, answer);
}

// The whole journal of the running step, or of the last one until the next begins. Empty on most steps.
RKN_INLINE rkn_bytes rkn_journal_current(void) { return rkn_journal_table()->current(); }

// In BEFORE_STEP: the coming step gets a copy of this journal, and live news is dropped. False if it is
// malformed.
RKN_INLINE bool rkn_journal_replace(rkn_bytes journal) { return rkn_journal_table()->replace(journal); }

// Whether the coming or running step has a recorded journal.
RKN_INLINE bool rkn_journal_replaying(void) { return rkn_journal_table()->replaying(); }
