// The replay file, which docs/replay.md describes: a header, then chunks that each carry a checksum.
#pragma once

#include <rekindle/str.h>

#define REPLAY_MAX_BYTES ((size_t)1 << 30)
enum { REPLAY_VERSION = 1, REPLAY_HEADER_BYTES = 24, REPLAY_MAX_RUN = 600 };

typedef enum {
    CHUNK_ABOUT = 'A', // Text: the game's id, a space, and its build id.
    CHUNK_STATE = 'S', // An encoded world, or nothing for a blank one.
    CHUNK_STEPS = 'J',
    CHUNK_END = 'E',
} chunk_kind;

// Writing

// Steps that are gathered for one chunk.
typedef struct {
    rkn_buffer journals;
    uint32_t count, quiet; // `quiet` is the steps since the last one with a journal.
    uint32_t check_count;
    bool has_hash;
    uint64_t hash; // Of the world after the last step.
    uint8_t checks[REPLAY_MAX_RUN];
    size_t last_at, last_size; // Of the last journal in `journals`.
} step_run;

// `hash` is the world's after the step, or NULL. At most REPLAY_MAX_RUN steps fit.
bool step_run_add(step_run *run, rkn_bytes journal, const uint64_t *hash);
void step_run_clear(step_run *run);

// Each appends to a file in memory, or leaves it as it was.
bool replay_begin(rkn_buffer *file);
bool replay_add_chunk(rkn_buffer *file, chunk_kind kind, rkn_bytes payload);
bool replay_add_steps(rkn_buffer *file, const step_run *run);

// A finished file must end with CHUNK_END; an unfinished one may stop anywhere.
void replay_set_finished(rkn_buffer *file, bool finished);

// Reading

typedef struct {
    const uint8_t *at, *end;
} byte_span;

typedef struct {
    bool has_state; // The world is to be replaced by `state` first.
    bool has_step;
    bool has_check, has_hash;
    rkn_bytes state, journal;
    uint64_t hash; // After the step; with `has_check` alone, only its lowest byte.
} replay_item;

typedef struct {
    byte_span chunks;
    rkn_bytes about;
    bool finished;
    uint64_t step_count;

    // The chunk of steps that is being read.
    byte_span journals;
    const uint8_t *checks;
    uint32_t left;
    uint64_t quiet; // Steps to go until the next journal.
    bool has_hash;
    uint64_t hash;
    rkn_bytes last_journal;
} replay_reader;

// Checks the whole file, which must outlive the reader. It allocates nothing.
bool replay_open(replay_reader *reader, rkn_bytes file);

// False at the end.
bool replay_next(replay_reader *reader, replay_item *item);
