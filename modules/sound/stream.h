// Decodes long clips ahead of the mixer, on a thread of its own: a slow disk holds up neither the game nor
// the effects. A loop is unrolled as it is decoded, so the mixer never sees its join.
#pragma once

#include "clip.h"

#include <rekindle/os.h>

typedef struct stream stream;

typedef struct {
    rkn_lock *lock;
    rkn_thread *thread;
    stream *streams; // The thread's own.
    stream *added;   // Under the lock, as is `stopping`.
    bool stopping;
} streamer;

bool streamer_init(streamer *self);
bool streamer_start(streamer *self);
void streamer_stop(streamer *self); // Streams keep their place until it starts again.
void streamer_free(streamer *self);

// NULL when memory runs out. These four are for one thread at a time.
stream *stream_open(streamer *owner, clip *source, playhead from);
void stream_close(stream *self);

// Whether `count` frames can be taken now, or else all that there will ever be.
bool stream_has(const stream *self, size_t count);

// The frames taken.
size_t stream_take(stream *self, float *samples, size_t count);
