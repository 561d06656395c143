// A clip is the data of a sound asset: its samples, or for a long one just where to stream them from. It
// never changes, and lasts while the cache or any thread has a share in it.
#pragma once

#include <rekindle/sound.h>

#include <stdatomic.h>

typedef struct {
    float *samples;   // NULL: streamed.
    const char *path; // Interned.
    uint64_t frames;
    uint32_t channels, rate;
    atomic_uint shares;
    atomic_bool reported; // That its file could not be streamed.
} clip;

// In frames, and not empty.
typedef struct {
    uint64_t start, end;
    bool repeats;
} clip_span;

// A place in a clip, which moves through its loop.
typedef struct {
    clip_span loop;
    uint64_t frame;
} playhead;

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// How many frames, up to `most`, lie in a row from `frame` on, which it moves back at the loop's end. 0 when
// the clip is over.
static inline size_t playhead_run(playhead *self, size_t most) {
    if (self->frame >= self->loop.end && self->loop.repeats) self->frame = self->loop.start;
    return self->frame < self->loop.end ? smaller(self->loop.end - self->frame, most) : 0;
}

uint64_t clip_frame_at(const clip *self, double seconds);
clip_span clip_loop(const clip *self, bool repeats, double start, double end);

clip *clip_share(clip *self);
void clip_release(clip *self);

void clips_register(void);
rkn_sound clips_load(const char *path);
rkn_sound clips_create(const rkn_samples_desc *desc, size_t size);
float clips_seconds(rkn_sound asset);
