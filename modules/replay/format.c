#include "format.h"

#include <rekindle/containers.h>
#include <rekindle/log.h>

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie in memory");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t finished;
    uint64_t checksum;
} file_header;

// The size is there twice, so that damage to it is never taken for a recording that was cut short.
typedef struct {
    uint32_t size, inverse_size;
} chunk_header;

enum { CHECKSUM_BYTES = 8, MAX_VARINT_BYTES = 10, HAS_CHECKS = 1, HAS_HASH = 2 };
_Static_assert(sizeof(file_header) == REPLAY_HEADER_BYTES, "the header has no padding");

static const char magic[8] = {'R', 'K', 'N', 'R', 'E', 'P', 'L', '\n'};

// Each checksum takes in the one before, so chunks cannot be dropped or reordered. The first follows zero.
static uint64_t chunk_checksum(const void *file, size_t chunk_at, size_t body_size) {
    const uint8_t *chunk = (const uint8_t *)file + chunk_at;
    uint64_t pair[2] = {0, rkn_hash(chunk + sizeof(chunk_header), body_size)};
    if (chunk_at > sizeof(file_header)) memcpy(&pair[0], chunk - CHECKSUM_BYTES, CHECKSUM_BYTES);
    return rkn_hash(pair, sizeof pair);
}

// Writing

static size_t write_varint(uint8_t *out, uint64_t value) {
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) out[size++] = (uint8_t)(value | 0x80);
    out[size++] = (uint8_t)value;
    return size;
}

static void concatenate(char *out, const rkn_bytes *parts, size_t count) {
    for (size_t i = 0; i < count; out += parts[i++].size)
        if (parts[i].size) memcpy(out, parts[i].data, parts[i].size);
}

bool step_run_add(step_run *run, rkn_bytes journal, const uint64_t *hash) {
    if (journal.size) {
        // A step that asks what the last one did, such as a setting, need not be written again.
        bool repeats = journal.size == run->last_size &&
                       memcmp(run->journals.data + run->last_at, journal.data, journal.size) == 0;
        rkn_bytes written = repeats ? (rkn_bytes){0} : journal;
        uint8_t head[2 * MAX_VARINT_BYTES];
        size_t head_size = write_varint(head, run->quiet);
        head_size += write_varint(head + head_size, written.size);
        char *room = rkn_buffer_extend(&run->journals, head_size + written.size);
        if (!room) return false;
        concatenate(room, (rkn_bytes[]){{head, head_size}, written}, 2);
        if (!repeats) run->last_at = run->journals.size - journal.size;
        run->last_size = journal.size;
    }
    run->quiet = journal.size ? 0 : run->quiet + 1;
    run->has_hash = hash != NULL;
    if (hash) run->hash = *hash;
    if (hash && run->check_count == run->count) run->checks[run->check_count++] = (uint8_t)*hash;
    run->count++;
    return true;
}

void step_run_clear(step_run *run) {
    rkn_buffer_truncate(&run->journals, 0);
    run->count = run->quiet = run->check_count = 0;
    run->last_size = 0;
    run->has_hash = false;
}

void replay_set_finished(rkn_buffer *file, bool finished) {
    file_header header = {.version = REPLAY_VERSION, .finished = finished};
    memcpy(header.magic, magic, sizeof magic);
    header.checksum = rkn_hash(&header, offsetof(file_header, checksum));
    memcpy(file->data, &header, sizeof header);
}

bool replay_begin(rkn_buffer *file) {
    rkn_buffer_truncate(file, 0);
    if (!rkn_buffer_extend(file, sizeof(file_header))) return false;
    replay_set_finished(file, false);
    return true;
}

static bool add_parts(rkn_buffer *file, const rkn_bytes *parts, size_t count) {
    size_t chunk_at = file->size, size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    size_t whole_size = sizeof(chunk_header) + size + CHECKSUM_BYTES;
    if (whole_size > REPLAY_MAX_BYTES - file->size) return rkn_fail("a replay holds at most 1 GiB");
    char *room = rkn_buffer_extend(file, whole_size);
    if (!room) return false;
    memcpy(room, &(chunk_header){(uint32_t)size, ~(uint32_t)size}, sizeof(chunk_header));
    concatenate(room + sizeof(chunk_header), parts, count);
    uint64_t checksum = chunk_checksum(file->data, chunk_at, size);
    memcpy(room + sizeof(chunk_header) + size, &checksum, sizeof checksum);
    return true;
}

bool replay_add_chunk(rkn_buffer *file, chunk_kind kind, rkn_bytes payload) {
    return add_parts(file, (rkn_bytes[]){{&(uint8_t){(uint8_t)kind}, 1}, payload}, 2);
}

bool replay_add_steps(rkn_buffer *file, const step_run *run) {
    if (run->count == 0) return true;
    bool has_checks = run->check_count == run->count;
    uint8_t head[2 + MAX_VARINT_BYTES] = {CHUNK_STEPS,
                                          (has_checks ? HAS_CHECKS : 0) | (run->has_hash ? HAS_HASH : 0)};
    rkn_bytes parts[] = {{head, 2 + write_varint(head + 2, run->count)},
                         {&run->hash, run->has_hash ? sizeof run->hash : 0},
                         {run->checks, has_checks ? run->count : 0},
                         {run->journals.data, run->journals.size}};
    return add_parts(file, parts, RKN_COUNT(parts));
}

// Reading

static size_t bytes_left(byte_span span) { return (size_t)(span.end - span.at); }

static const uint8_t *take(byte_span *span, uint64_t size) {
    if (size > bytes_left(*span)) return NULL;
    span->at += size;
    return span->at - size;
}

static bool take_varint(byte_span *span, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64 && span->at < span->end; shift += 7) {
        *value |= (uint64_t)(*span->at & 0x7f) << shift;
        if (*span->at++ < 0x80) return true;
    }
    return false;
}

// The frame must have been checked.
static chunk_kind take_chunk(byte_span *chunks, byte_span *payload) {
    chunk_header header;
    memcpy(&header, chunks->at, sizeof header);
    const uint8_t *body = chunks->at + sizeof header;
    *payload = (byte_span){body + 1, body + header.size};
    chunks->at = payload->end + CHECKSUM_BYTES;
    return (chunk_kind)*body;
}

static bool take_gap(replay_reader *reader) {
    reader->quiet = UINT64_MAX;
    return bytes_left(reader->journals) == 0 ||
           (take_varint(&reader->journals, &reader->quiet) && reader->quiet < reader->left);
}

static bool begin_steps(replay_reader *reader, byte_span payload) {
    const uint8_t *flags = take(&payload, 1), *hash = NULL;
    uint64_t count;
    if (!flags || *flags > (HAS_CHECKS | HAS_HASH) || !take_varint(&payload, &count)) return false;
    if (count == 0 || count > REPLAY_MAX_RUN) return false;
    reader->has_hash = *flags & HAS_HASH;
    if (reader->has_hash) hash = take(&payload, sizeof reader->hash);
    if (hash) memcpy(&reader->hash, hash, sizeof reader->hash);
    reader->checks = *flags & HAS_CHECKS ? take(&payload, count) : NULL;
    if ((reader->has_hash && !hash) || (*flags & HAS_CHECKS && !reader->checks)) return false;
    reader->journals = payload;
    reader->last_journal = (rkn_bytes){0};
    reader->left = (uint32_t)count;
    return take_gap(reader);
}

static bool take_step(replay_reader *reader, replay_item *item) {
    *item = (replay_item){.has_step = true, .has_check = reader->checks != NULL};
    if (reader->checks) item->hash = *reader->checks++;
    item->has_hash = --reader->left == 0 && reader->has_hash;
    if (item->has_hash) item->hash = reader->hash;
    if (reader->quiet-- > 0) return true;
    uint64_t size;
    if (!take_varint(&reader->journals, &size)) return false;
    if (size) reader->last_journal = (rkn_bytes){take(&reader->journals, size), (size_t)size};
    item->journal = reader->last_journal;
    return item->journal.data && take_gap(reader);
}

bool replay_next(replay_reader *reader, replay_item *item) {
    while (reader->left == 0) {
        if (bytes_left(reader->chunks) == 0) return false;
        byte_span payload;
        chunk_kind kind = take_chunk(&reader->chunks, &payload);
        if (kind == CHUNK_STEPS) begin_steps(reader, payload);
        if (kind != CHUNK_STATE) continue;
        *item = (replay_item){.has_state = true, .state = {payload.at, bytes_left(payload)}};
        return true;
    }
    return take_step(reader, item);
}

static bool check_header(rkn_bytes file, bool *finished) {
    file_header header;
    if (file.size < sizeof magic || memcmp(file.data, magic, sizeof magic) != 0)
        return rkn_fail("this is not a replay file; make one with --record");
    if (file.size < sizeof header) return rkn_fail("the replay is cut short in its header");
    memcpy(&header, file.data, sizeof header);
    if (header.checksum != rkn_hash(&header, offsetof(file_header, checksum)))
        return rkn_fail("the replay's header is damaged");
    if (header.version != REPLAY_VERSION)
        return rkn_fail("the replay is of format version %u, and this engine reads version %d",
                        header.version, REPLAY_VERSION);
    *finished = header.finished;
    return true;
}

typedef enum { FRAME_WHOLE, FRAME_CUT, FRAME_DAMAGED } frame_state;

static frame_state check_frame(rkn_bytes file, size_t at) {
    const uint8_t *chunk = (const uint8_t *)file.data + at;
    chunk_header header;
    if (file.size - at < sizeof header) return FRAME_CUT;
    memcpy(&header, chunk, sizeof header);
    if (header.size != ~header.inverse_size || header.size == 0) return FRAME_DAMAGED;
    if (file.size - at - sizeof header < (size_t)header.size + CHECKSUM_BYTES) return FRAME_CUT;
    uint64_t checksum = chunk_checksum(file.data, at, header.size);
    return memcmp(&checksum, chunk + sizeof header + header.size, CHECKSUM_BYTES) == 0 ? FRAME_WHOLE
                                                                                       : FRAME_DAMAGED;
}

static bool check_steps(byte_span payload, uint64_t *step_count) {
    replay_reader steps = {0};
    if (!begin_steps(&steps, payload)) return false;
    *step_count += steps.left;
    for (replay_item item; steps.left > 0;)
        if (!take_step(&steps, &item)) return false;
    return true;
}

bool replay_open(replay_reader *reader, rkn_bytes file) {
    *reader = (replay_reader){0};
    if (!check_header(file, &reader->finished)) return false;
    const uint8_t *bytes = file.data;
    byte_span chunks = {bytes + sizeof(file_header), bytes + file.size};
    bool has_state = false, has_end = false;
    while (!has_end) {
        size_t at = (size_t)(chunks.at - bytes);
        frame_state frame = check_frame(file, at);
        if (frame == FRAME_CUT) break;
        byte_span payload = {0};
        chunk_kind kind = frame == FRAME_WHOLE ? take_chunk(&chunks, &payload) : CHUNK_END;
        has_state |= kind == CHUNK_STATE;
        has_end = kind == CHUNK_END;
        if (kind == CHUNK_ABOUT) reader->about = (rkn_bytes){payload.at, bytes_left(payload)};
        bool sound = kind == CHUNK_STEPS ? has_state && check_steps(payload, &reader->step_count)
                                         : kind == CHUNK_ABOUT || kind == CHUNK_STATE || kind == CHUNK_END;
        if (frame == FRAME_DAMAGED || !sound || (has_end && bytes_left(chunks) > 0))
            return rkn_fail("the replay is damaged in the chunk at byte %zu", at);
    }
    if (!has_state || (reader->finished && !has_end))
        return rkn_fail("the replay is cut short at byte %zu", file.size);
    reader->chunks = (byte_span){bytes + sizeof(file_header), chunks.at};
    return true;
}
