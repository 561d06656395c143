// The difference between two states, for sending over a network or keeping a history. It works on any bytes,
// such as those of rkn_encode() and rkn_encode_world(). Any thread.
//
//     rkn_delta_make(before, after, &delta);                // The sender.
//     if (!rkn_delta_apply(mine, received, &next)) resync(); // The receiver.
//
// The output buffer is replaced, and must not hold one of the inputs.
#pragma once

#include <rekindle/str.h>

typedef struct {
    bool (*make)(rkn_bytes base, rkn_bytes target, rkn_buffer *delta);
    bool (*apply)(rkn_bytes base, rkn_bytes delta, rkn_buffer *target);
} rkn_delta_api;

#define RKN_DELTA_INTERFACE "rkn.delta/1", "archive", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_delta, RKN_DELTA_INTERFACE)

// An empty base makes a delta that holds the whole target.
RKN_INLINE bool rkn_delta_make(rkn_bytes base, rkn_bytes target, rkn_buffer *delta) {
    return rkn_delta_table()->make(base, target, delta);
}

// Refuses a delta that is damaged or was made from another base, and leaves `target` empty.
RKN_INLINE bool rkn_delta_apply(rkn_bytes base, rkn_bytes delta, rkn_buffer *target) {
    return rkn_delta_table()->apply(base, delta, target);
}
