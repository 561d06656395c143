#include "clip.h"

#include "decoder.h"
#include "state.h"

#include <rekindle/asset_loader.h>

#include <math.h>

enum {
    MAX_SECONDS_IN_MEMORY = 10,
    MAX_MADE_FRAMES = 1 << 28,
    COUNTING_FRAMES = 2048,
};

uint64_t clip_frame_at(const clip *self, double seconds) {
    return seconds > 0 ? (uint64_t)fmin(round(seconds * self->rate), (double)self->frames) : 0;
}

clip_span clip_loop(const clip *self, bool repeats, double start, double end) {
    clip_span span = {clip_frame_at(self, start), repeats ? clip_frame_at(self, end) : 0, repeats};
    if (span.end == 0) span.end = self->frames;
    if (span.start >= span.end || !repeats) span.start = 0;
    return span;
}

clip *clip_share(clip *self) {
    atomic_fetch_add(&self->shares, 1);
    return self;
}

void clip_release(clip *self) {
    if (!self || atomic_fetch_sub(&self->shares, 1) > 1) return;
    rkn_free(self->samples);
    rkn_free(self);
}

static size_t bytes_in_memory(const clip *self) { return self->frames * self->channels * sizeof(float); }

static clip *new_clip(uint64_t frames, uint32_t channels, uint32_t rate, bool in_memory) {
    clip *self = rkn_alloc(sizeof *self);
    if (!self) return NULL;
    *self = (clip){.frames = frames, .channels = channels, .rate = rate, .shares = 1};
    if (!in_memory || (self->samples = rkn_realloc(NULL, bytes_in_memory(self))) != NULL) return self;
    rkn_free(self);
    return NULL;
}

static rkn_asset_facts facts_of(const clip *self) {
    return (rkn_asset_facts){.count = self->channels, .seconds = (float)((double)self->frames / self->rate)};
}

// From files

static uint64_t count_frames(rkn_load *load, decoder *file) {
    float skipped[COUNTING_FRAMES * 2];
    while (decoder_read(file, skipped, COUNTING_FRAMES) && !rkn_load_cancelled(load)) {
    }
    return file->frame;
}

static clip *read_clip(rkn_load *load, decoder *file) {
    const char *path = file->path;
    uint64_t promised = decoder_length(file) ? decoder_length(file) : count_frames(load, file);
    uint32_t rate = (uint32_t)file->info.samplerate;
    bool cut_short = decoder_is_cut_short(file),
         in_memory = promised <= (uint64_t)MAX_SECONDS_IN_MEMORY * rate;
    clip *self = new_clip(promised, file->channels, rate, in_memory && promised > 0);
    if (!self) return NULL;
    self->path = path;
    if (self->samples) self->frames = decoder_seek(file, 0) ? decoder_read(file, self->samples, promised) : 0;
    if (self->frames == 0 || file->read_error) {
        clip_release(self);
        (void)(file->read_error ? rkn_fail("%s", file->read_error)
                                : rkn_fail("%s: it holds no samples that can be read", path));
        return NULL;
    }
    if (cut_short || self->frames < promised)
        rkn_log_warn("%s: the file is cut short or damaged; only its first %.2f s will play", path,
                     (double)facts_of(self).seconds);
    return self;
}

static void *decode(rkn_load *load, const char *path) {
    decoder file;
    if (!rkn_load_watch(load, path) || !decoder_open(&file, path)) return NULL;
    clip *self = read_clip(load, &file);
    decoder_close(&file);
    if (!self) return NULL;
    rkn_asset_facts facts = facts_of(self);
    rkn_load_describe(load, self->samples ? bytes_in_memory(self) : sizeof *self, &facts);
    return self;
}

static void unload(rkn_asset asset, void *data) {
    (void)asset;
    clip_release(data);
}

void clips_register(void) {
    rkn_asset_register(.kind = SOUND_KIND, .extensions = "wav, ogg, oga, opus, flac, mp3",
                       .handle = RKN_TYPE(rkn_sound), .decode = decode, .unload = unload);
}

rkn_sound clips_load(const char *path) {
    return (rkn_sound){rkn_asset_request(.kind = SOUND_KIND, .path = path).id};
}

float clips_seconds(rkn_sound asset) {
    rkn_asset_facts facts;
    return rkn_asset_read_facts(asset, &facts) ? facts.seconds : 0;
}

// From memory

static bool check_samples(const rkn_samples_desc *desc) {
    if (!desc->name || !*desc->name) return rkn_refuse("rkn_sound_create() needs a .name");
    if (!desc->samples || desc->frames == 0 || desc->frames > MAX_MADE_FRAMES)
        return rkn_refuse("the sound \"%s\" needs .samples, and from 1 to %d .frames", desc->name,
                          MAX_MADE_FRAMES);
    if (desc->channels != 1 && desc->channels != 2)
        return rkn_refuse("the sound \"%s\" has %u .channels; it must have 1 or 2", desc->name,
                          desc->channels);
    if (desc->rate < MIN_RATE || desc->rate > MAX_RATE)
        return rkn_refuse("the sound \"%s\" has a .rate of %u; it must be from %d to %d", desc->name,
                          desc->rate, MIN_RATE, MAX_RATE);
    return true;
}

rkn_sound clips_create(const rkn_samples_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_samples_desc, desc, size, RKN_SAMPLES_DEFAULTS);
    if (!check_samples(desc)) return (rkn_sound){0};
    clip *self = new_clip(desc->frames, desc->channels, desc->rate, true);
    if (!self) {
        (void)rkn_refuse("cannot make the sound \"%s\": %s", desc->name, rkn_error());
        return (rkn_sound){0};
    }
    for (size_t i = 0; i < desc->frames * desc->channels; i++)
        self->samples[i] = sane_sample(desc->samples[i]);
    rkn_asset_facts facts = facts_of(self);
    return (rkn_sound){rkn_asset_make(SOUND_KIND, desc->name, self, bytes_in_memory(self), &facts).id};
}
