#include "stream.h"

#include "decoder.h"

#include <rekindle/log.h>

#include <string.h>

enum {
    RING_FRAMES = 1 << 16,
    FILL_FRAMES = 1 << 12,
    IDLE_NS = 20 * 1000 * 1000,
};

struct stream {
    stream *next;
    clip *source;
    decoder file;
    playhead head;
    bool opened;
    atomic_size_t written, taken; // Frames, counted from the first.
    atomic_bool ended, closed;
    float ring[];
};

static float *ring_at(stream *self, size_t frame) {
    return self->ring + frame % RING_FRAMES * self->source->channels;
}

// The mixer's side

stream *stream_open(streamer *owner, clip *source, playhead from) {
    stream *self = rkn_realloc(NULL, sizeof *self + sizeof(float) * RING_FRAMES * source->channels);
    if (!self) return NULL;
    *self = (stream){.source = clip_share(source), .head = from};
    rkn_lock_enter(owner->lock);
    self->next = owner->added;
    owner->added = self;
    rkn_lock_notify(owner->lock);
    rkn_lock_leave(owner->lock);
    return self;
}

void stream_close(stream *self) { self->closed = true; }
bool stream_has(const stream *self, size_t count) {
    return self->ended || self->written - self->taken >= count;
}

size_t stream_take(stream *self, float *samples, size_t count) {
    size_t first = self->taken, channels = self->source->channels;
    count = smaller(count, self->written - first);
    size_t before_wrap = smaller(count, RING_FRAMES - first % RING_FRAMES);
    memcpy(samples, ring_at(self, first), before_wrap * channels * sizeof *samples);
    memcpy(samples + before_wrap * channels, self->ring, (count - before_wrap) * channels * sizeof *samples);
    self->taken = first + count;
    return count;
}

// The streamer's side

static void report(stream *self) {
    if (!atomic_exchange(&self->source->reported, true)) rkn_log_warn("%s", rkn_error());
}

static void open_file(stream *self) {
    self->opened = true;
    if (!decoder_open(&self->file, self->source->path)) report(self);
    // Another file has taken the path, and its own clip is on the way.
    if (self->file.channels != self->source->channels) decoder_close(&self->file);
}

// What cannot be read is silence, so that the piece keeps the length that the world knows.
static void decode_run(stream *self, float *samples, size_t count) {
    bool follows_on = self->file.frame == self->head.frame;
    bool placed = follows_on || ((self->written == 0 || self->head.frame == self->head.loop.start) &&
                                 decoder_seek(&self->file, self->head.frame));
    size_t got = placed ? decoder_read(&self->file, samples, count) : 0, channels = self->source->channels;
    if (got == count) return;
    memset(samples + got * channels, 0, (count - got) * channels * sizeof *samples);
    if (!self->file.file) return;
    (void)rkn_fail("%s: the file is cut short or damaged at %.2f s; the rest is silent", self->source->path,
                   (double)(self->head.frame + got) / self->source->rate);
    if (self->file.read_error) (void)rkn_fail("%s; the rest is silent", self->file.read_error);
    report(self);
}

// False if there was nothing to do.
static bool fill(stream *self) {
    size_t written = self->written;
    if (self->ended || RING_FRAMES - (written - self->taken) < FILL_FRAMES) return false;
    if (!self->opened) open_file(self);
    size_t count = playhead_run(&self->head, smaller(FILL_FRAMES, RING_FRAMES - written % RING_FRAMES));
    if (count) decode_run(self, ring_at(self, written), count);
    self->head.frame += count;
    self->written = written + count;
    self->ended = count == 0;
    return true;
}

static void adopt_added(streamer *self) {
    stream **last = &self->streams;
    while (*last) last = &(*last)->next;
    *last = self->added;
    self->added = NULL;
}

static void drop(stream **link) {
    stream *gone = *link;
    *link = gone->next;
    decoder_close(&gone->file);
    clip_release(gone->source);
    rkn_free(gone);
}

static bool serve_each(streamer *self) {
    bool worked = false;
    for (stream **link = &self->streams; *link;) {
        if ((*link)->closed) {
            drop(link);
        } else {
            worked |= fill(*link);
            link = &(*link)->next;
        }
    }
    return worked;
}

static void run(void *user) {
    streamer *self = user;
    rkn_lock_enter(self->lock);
    while (!self->stopping) {
        adopt_added(self);
        rkn_lock_leave(self->lock);
        bool worked = serve_each(self);
        rkn_lock_enter(self->lock);
        if (!worked && !self->added && !self->stopping)
            rkn_lock_wait(self->lock, self->streams ? IDLE_NS : RKN_FOREVER);
    }
    rkn_lock_leave(self->lock);
}

bool streamer_init(streamer *self) { return (self->lock = rkn_lock_create()) != NULL; }

bool streamer_start(streamer *self) {
    self->stopping = false;
    return (self->thread = rkn_thread_start("sound stream", run, self)) != NULL;
}

void streamer_stop(streamer *self) {
    if (!self->thread) return;
    rkn_lock_enter(self->lock);
    self->stopping = true;
    rkn_lock_notify(self->lock);
    rkn_lock_leave(self->lock);
    rkn_thread_join(self->thread);
    self->thread = NULL;
}

void streamer_free(streamer *self) {
    adopt_added(self);
    while (self->streams) drop(&self->streams);
    if (self->lock) rkn_lock_destroy(self->lock);
}
