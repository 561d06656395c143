// A step's journal. Each record is its kind (4 bytes), a varint of size * 2 + is_answer, for an answer its
// question (8 bytes), and its payload; all little-endian.
#include "host.h"

#include "memory/memory.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied as they lie in memory");

#define MAX_JOURNAL_BYTES ((size_t)1 << 30)
enum { MAX_HEAD_BYTES = 4 + 5 + 8, READY_BYTES = 4096 };

typedef struct {
    uint32_t kind;
    bool is_answer;
    uint64_t question;
    rkn_bytes payload;
} record;

static struct {
    rkn_buffer pending;  // News for the next live step.
    rkn_buffer recorded; // What replace() was given.
    region current;      // It never moves, so records stay valid while answers are added.
    size_t size, recorded_size;
    rkn_map resume_at; // For each question, where the search for its next answer begins.
    bool replaying;
} journal;

static bool read_record(rkn_bytes bytes, size_t *cursor, record *found) {
    const uint8_t *data = bytes.data;
    size_t at = *cursor;
    if (at >= bytes.size || bytes.size - at < sizeof found->kind) return false;
    memcpy(&found->kind, data + at, sizeof found->kind);
    at += sizeof found->kind;
    uint64_t packed = 0;
    for (unsigned shift = 0;; shift += 7) {
        if (at == bytes.size || shift > 28) return false;
        packed |= (uint64_t)(data[at] & 0x7f) << shift;
        if (data[at++] < 0x80) break;
    }
    found->is_answer = packed & 1;
    size_t question_size = found->is_answer ? sizeof found->question : 0, size = (size_t)(packed >> 1);
    if (bytes.size - at < question_size + size) return false;
    found->question = 0;
    memcpy(&found->question, data + at, question_size);
    found->payload = (rkn_bytes){data + at + question_size, size};
    *cursor = at + question_size + size;
    return true;
}

static size_t write_head(uint8_t head[MAX_HEAD_BYTES], const record *written) {
    memcpy(head, &written->kind, sizeof written->kind);
    size_t at = sizeof written->kind;
    uint64_t packed = (uint64_t)written->payload.size << 1 | written->is_answer;
    for (; packed >= 0x80; packed >>= 7) head[at++] = (uint8_t)(packed | 0x80);
    head[at++] = (uint8_t)packed;
    if (!written->is_answer) return at;
    memcpy(head + at, &written->question, sizeof written->question);
    return at + sizeof written->question;
}

static bool fits(size_t size) {
    return size < MAX_JOURNAL_BYTES ||
           rkn_fail("a record of %zu bytes is too large for a step's journal", size);
}

static bool post(uint32_t kind, const void *data, size_t size) {
    if (!fits(size)) return false;
    uint8_t head[MAX_HEAD_BYTES];
    size_t head_size = write_head(head, &(record){.kind = kind, .payload = {data, size}});
    char *room = rkn_buffer_extend(&journal.pending, head_size + size);
    if (!room) return false;
    memcpy(room, head, head_size);
    if (size) memcpy(room + head_size, data, size);
    return true;
}

static rkn_bytes current(void) { return (rkn_bytes){journal.current.base, journal.size}; }

static bool next(uint32_t kind, size_t *cursor, rkn_bytes *payload) {
    for (record found; read_record(current(), cursor, &found);) {
        *payload = found.payload;
        if (found.kind == kind && !found.is_answer) return true;
    }
    return false;
}

static bool recall(uint32_t kind, uint64_t question, rkn_bytes *answer) {
    if (!journal.replaying || !rkn_loop_in_step()) return false;
    uint64_t key = rkn_hash((uint64_t[]){kind, question}, 2 * sizeof(uint64_t)) | 1;
    const uint64_t *resume_at = rkn_map_find(&journal.resume_at, key);
    size_t cursor = resume_at ? *resume_at : 0;
    for (record found;
         read_record((rkn_bytes){journal.current.base, journal.recorded_size}, &cursor, &found);) {
        if (!found.is_answer || found.kind != kind || found.question != question) continue;
        *answer = found.payload;
        return rkn_map_put(&journal.resume_at, key, cursor);
    }
    return false;
}

static void append(rkn_bytes head, rkn_bytes payload) {
    size_t end = journal.size + head.size + payload.size;
    if (!region_commit(&journal.current, end)) {
        rkn_log_error("this step will not replay: %s", rkn_error());
        return;
    }
    if (head.size) memcpy(journal.current.base + journal.size, head.data, head.size);
    if (payload.size) memcpy(journal.current.base + end - payload.size, payload.data, payload.size);
    journal.size = end;
}

static rkn_bytes note(uint32_t kind, uint64_t question, rkn_bytes answer) {
    uint8_t head[MAX_HEAD_BYTES];
    if (rkn_loop_in_step() && fits(answer.size))
        append((rkn_bytes){head, write_head(head, &(record){kind, true, question, answer})}, answer);
    return answer;
}

static bool replace(rkn_bytes bytes) {
    size_t cursor = 0;
    for (record found; read_record(bytes, &cursor, &found);) continue;
    if (cursor != bytes.size) return rkn_fail("a step's journal is damaged at its byte %zu", cursor);
    rkn_buffer_truncate(&journal.recorded, 0);
    journal.replaying = rkn_buffer_append(&journal.recorded, bytes.data, bytes.size);
    return journal.replaying;
}

static bool replaying(void) { return journal.replaying; }

bool journal_start(void) {
    // Room from the start, so that the first key press does not allocate.
    if (!rkn_buffer_extend(&journal.pending, READY_BYTES)) return false;
    rkn_buffer_truncate(&journal.pending, 0);
    return region_reserve(&journal.current, rkn_own_tag(), MAX_JOURNAL_BYTES) &&
           region_commit(&journal.current, READY_BYTES);
}

void journal_begin_step(void) {
    const rkn_buffer *source = journal.replaying ? &journal.recorded : &journal.pending;
    journal.size = 0;
    append((rkn_bytes){0}, (rkn_bytes){source->data, source->size});
    journal.recorded_size = journal.size;
    if (journal.resume_at.count) {
        memset(journal.resume_at.entries, 0, journal.resume_at.capacity * sizeof *journal.resume_at.entries);
        journal.resume_at.count = 0;
    }
    if (!rkn_loop_rerunning()) rkn_buffer_truncate(&journal.pending, 0);
}

void journal_end_step(void) { journal.replaying = false; }

void journal_release(void) {
    rkn_buffer_free(&journal.pending);
    rkn_buffer_free(&journal.recorded);
    rkn_map_free(&journal.resume_at);
    region_release(&journal.current);
}

const rkn_journal_api journal_table = {
    .post = post,
    .next = next,
    .recall = recall,
    .note = note,
    .current = current,
    .replace = replace,
    .replaying = replaying,
};
