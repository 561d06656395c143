// Streams, deltas, and undo on top of deltas.
#pragma once

#include <rekindle/archive.h>
#include <rekindle/delta.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/undo.h>
#include <rekindle/world.h>

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "streams copy numbers as they lie in memory");

// One remembered state. Their bytes lie end to end in the same order. The newest of each stack is whole, and
// each other is a delta from the next of its stack.
typedef struct {
    const char *history;
    uint64_t size;
    bool is_redo;
} undo_state;

typedef struct {
    rkn_block *states, *bytes;
    rkn_buffer current, wanted, scratch;
    rkn_undo_action_ world_action;
    bool world_asked;
} archive_state;

extern archive_state *archive;

extern const rkn_archive_api stream_table;
extern const rkn_delta_api delta_table;
extern const rkn_undo_api undo_table;

void write_bytes(rkn_stream *stream, const void *data, size_t size);
const void *read_bytes(rkn_stream *stream, size_t size);
void write_varint(rkn_stream *stream, uint64_t value);
uint64_t read_varint(rkn_stream *stream);

bool delta_make(rkn_bytes base, rkn_bytes target, rkn_buffer *delta);
bool delta_apply(rkn_bytes base, rkn_bytes delta, rkn_buffer *target);

void undo_begin_step(void);
void undo_end_step(void);
