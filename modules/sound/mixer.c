#include "mixer.h"

#include "resampler.h"
#include "stream.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CHANNELS = 3 * RKN_MAX_VOICES, // Room for every voice to be replaced while others still ring out.
    POLL_NS = 3 * 1000 * 1000,
};

#define BLOCK_SECONDS ((float)RKN_AUDIO_BLOCK_FRAMES / RKN_AUDIO_RATE)
#define LIMITER_DECAY 0.9998F // For each frame: it lets go in about a tenth of a second.

typedef enum {
    CHANNEL_FREE,
    CHANNEL_CUED,
    CHANNEL_RINGING,  // Its voice has ended, and it plays what is left.
    CHANNEL_STOPPING, // It ramps down in the next block.
} channel_state;

typedef struct {
    channel_state state;
    cue cue;
    playhead head;
    stream *stream; // Takes the place of `head`.
    resampler resampler;
    float gains[2]; // As the last block ended. Each change is a ramp across one block.
    float level;
    size_t frames_past_end;
    bool renewed;
} channel;

struct mixer {
    rkn_lock *lock; // Over the channels.
    rkn_thread *thread;
    atomic_bool stopping;
    streamer streamer;
    channel channels[MAX_CHANNELS];

    float peak;
    resampler_bench bench;
    float input[MAX_INPUT_FRAMES * 2];
};

#define each_channel(each, self) \
    for (channel * (each) = (self)->channels; (each) < (self)->channels + MAX_CHANNELS; (each)++)

float quarter_sine(float x) { return x >= 1 ? 1 : x > 0 ? sinf(x * 1.57079633F) : 0; }

// Channels

static bool is_silent(const float gains[2]) { return gains[0] == 0 && gains[1] == 0; }

static bool has_played_out(const channel *self) {
    return self->frames_past_end > SINC_TAPS || (self->cue.fade_rate < 0 && self->level == 0);
}

static void target_gains(const channel *self, float gains[2]) {
    float fade = self->cue.paused || self->state == CHANNEL_STOPPING ? 0 : quarter_sine(self->level);
    for (size_t side = 0; side < 2; side++) gains[side] = self->cue.gains[side] * fade;
}

static void close_channel(channel *self) {
    if (self->stream) stream_close(self->stream);
    clip_release(self->cue.clip);
    *self = (channel){0};
}

static void stop_channel(channel *self) {
    self->state = CHANNEL_STOPPING;
    if (!self->resampler.primed || has_played_out(self)) close_channel(self);
}

static void open_channel(mixer *owner, channel *self, const cue *first) {
    playhead head = {first->loop, clip_frame_at(first->clip, first->time)};
    stream *feed = first->clip->samples ? NULL : stream_open(&owner->streamer, first->clip, head);
    if (!first->clip->samples && !feed) return;
    *self =
        (channel){.state = CHANNEL_CUED, .cue = *first, .head = head, .stream = feed, .level = first->level};
    clip_share(first->clip);
    // From its start a sound keeps its attack; from anywhere else it is ramped in.
    if (head.frame == 0) target_gains(self, self->gains);
}

// Following the world

static bool continues(const channel *self, const cue *next) {
    const cue *last = &self->cue;
    return self->state == CHANNEL_CUED && last->serial == next->serial && last->clip == next->clip &&
           last->next_time == next->time && last->loop.repeats == next->loop.repeats &&
           last->loop.start == next->loop.start && last->loop.end == next->loop.end;
}

static bool renew(mixer *self, const cue *next) {
    each_channel(each, self) {
        if (!continues(each, next)) continue;
        each->cue = *next;
        return each->renewed = true;
    }
    return false;
}

static void retire_unrenewed(mixer *self) {
    each_channel(each, self) {
        bool dropped = each->state == CHANNEL_CUED && !each->renewed;
        each->renewed = false;
        if (dropped && each->cue.is_last) each->state = CHANNEL_RINGING;
        if (dropped && !each->cue.is_last) stop_channel(each);
    }
}

// Without a free channel it makes room for a later step, when the cue comes again.
static void begin(mixer *self, const cue *first) {
    each_channel(each, self) {
        if (each->state != CHANNEL_FREE) continue;
        open_channel(self, each, first);
        return;
    }
    each_channel(each, self) {
        if (each->state == CHANNEL_RINGING) stop_channel(each);
    }
}

void mixer_follow(mixer *self, const cue *cues, size_t count) {
    bool is_new[MAX_CHANNELS];
    count = smaller(count, MAX_CHANNELS);
    rkn_lock_enter(self->lock);
    for (size_t i = 0; i < count; i++) is_new[i] = !renew(self, &cues[i]);
    retire_unrenewed(self);
    for (size_t i = 0; i < count; i++)
        if (is_new[i]) begin(self, &cues[i]);
    rkn_lock_leave(self->lock);
}

void mixer_hush(mixer *self) {
    rkn_lock_enter(self->lock);
    each_channel(each, self) {
        if (each->state != CHANNEL_FREE) stop_channel(each);
    }
    rkn_lock_leave(self->lock);
}

// Mixing

static size_t take_from_memory(channel *self, float *samples, size_t count) {
    const clip *source = self->cue.clip;
    size_t done = 0;
    for (size_t run; (run = playhead_run(&self->head, count - done)) != 0; done += run) {
        memcpy(samples + done * source->channels, source->samples + self->head.frame * source->channels,
               run * source->channels * sizeof *samples);
        self->head.frame += run;
    }
    return done;
}

// False if its stream has not come that far.
static bool pull_block(mixer *owner, channel *self, rkn_audio_block *block) {
    size_t channels = self->cue.clip->channels;
    double speed = (double)self->cue.pitch * self->cue.clip->rate / RKN_AUDIO_RATE;
    size_t count = resampler_needs(&self->resampler, speed);
    if (self->stream && !stream_has(self->stream, count)) return false;
    size_t got = self->stream ? stream_take(self->stream, owner->input, count)
                              : take_from_memory(self, owner->input, count);
    memset(owner->input + got * channels, 0, (count - got) * channels * sizeof *owner->input);
    self->frames_past_end += count - got;
    resampler_run(&self->resampler, &owner->bench, speed, owner->input, channels, block);
    return true;
}

static void mix_channel(mixer *owner, channel *self, rkn_audio_block *sum) {
    if (has_played_out(self) || (self->cue.paused && is_silent(self->gains))) return;
    rkn_audio_block block;
    if (!pull_block(owner, self, &block)) {
        if (self->resampler.primed) self->gains[0] = self->gains[1] = 0;
        return;
    }
    self->level = fminf(fmaxf(self->level + self->cue.fade_rate * BLOCK_SECONDS, 0), 1);
    float target[2];
    target_gains(self, target);
    for (size_t side = 0; side < 2; side++) {
        float from = self->gains[side], slope = (target[side] - from) / RKN_AUDIO_BLOCK_FRAMES;
        for (int i = 0; i < RKN_AUDIO_BLOCK_FRAMES; i++)
            sum->frames[i][side] += block.frames[i][side] * (from + slope * (float)(i + 1));
        self->gains[side] = target[side];
    }
}

// A sum that is too loud is turned down, not clipped. Any other passes untouched.
static void limit(mixer *self, rkn_audio_block *block) {
    for (size_t i = 0; i < RKN_AUDIO_BLOCK_FRAMES; i++) {
        float *frame = block->frames[i];
        self->peak = fmaxf(fmaxf(self->peak * LIMITER_DECAY, 1), fmaxf(fabsf(frame[0]), fabsf(frame[1])));
        frame[0] /= self->peak;
        frame[1] /= self->peak;
    }
}

static void mix_block(mixer *self, rkn_audio_block *sum) {
    *sum = (rkn_audio_block){0};
    rkn_lock_enter(self->lock);
    each_channel(each, self) {
        if (each->state == CHANNEL_FREE) continue;
        mix_channel(self, each, sum);
        // One that is still cued stays, silent: a world that lags behind would otherwise start it again.
        if (each->state == CHANNEL_STOPPING || (each->state == CHANNEL_RINGING && has_played_out(each)))
            close_channel(each);
    }
    rkn_lock_leave(self->lock);
    limit(self, sum);
}

static void run(void *user) {
    mixer *self = user;
    while (!self->stopping) {
        if (rkn_audio_ready()) {
            rkn_audio_block block;
            mix_block(self, &block);
            rkn_audio_write(&block);
        } else {
            rkn_os_sleep(POLL_NS);
        }
    }
}

// Its life

mixer *mixer_create(void) {
    mixer *self = rkn_alloc(sizeof *self);
    if (!self) return NULL;
    resampler_bench_init(&self->bench);
    self->lock = rkn_lock_create();
    if (self->lock && streamer_init(&self->streamer)) return self;
    mixer_destroy(self);
    return NULL;
}

void mixer_destroy(mixer *self) {
    if (!self) return;
    mixer_stop(self);
    each_channel(each, self) { close_channel(each); }
    streamer_free(&self->streamer);
    if (self->lock) rkn_lock_destroy(self->lock);
    rkn_free(self);
}

bool mixer_start(mixer *self) {
    self->stopping = false;
    return streamer_start(&self->streamer) &&
           (self->thread = rkn_thread_start("sound mixer", run, self)) != NULL;
}

void mixer_stop(mixer *self) {
    self->stopping = true;
    if (self->thread) rkn_thread_join(self->thread);
    self->thread = NULL;
    streamer_stop(&self->streamer);
}
