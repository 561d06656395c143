#include "decoder.h"

#include "state.h"

#include <stdio.h>
#include <string.h>

enum { MAX_CHANNELS = 8, CHUNK_FRAMES = 512, FLAC_DEPTH_AT = 20 };

// The file, for libsndfile

static sf_count_t file_size(void *user) { return (sf_count_t)rkn_reader_size(((decoder *)user)->reader); }
static sf_count_t file_tell(void *user) { return ((decoder *)user)->offset; }

static sf_count_t file_seek(sf_count_t offset, int whence, void *user) {
    decoder *self = user;
    sf_count_t base = whence == SEEK_CUR ? self->offset : whence == SEEK_END ? file_size(self) : 0;
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0) return -1;
    return self->offset = offset;
}

static sf_count_t file_read(void *data, sf_count_t size, void *user) {
    decoder *self = user;
    if (size <= 0 || self->offset >= file_size(self)) return 0;
    int64_t count = rkn_reader_read(self->reader, (uint64_t)self->offset, data, (size_t)size);
    if (count < 0) self->read_error = rkn_intern(rkn_error());
    if (count < 0) return 0;
    for (int64_t i = 0; self->depth_patch[1] && i < 2; i++) {
        int64_t at = FLAC_DEPTH_AT + i - self->offset;
        if (at >= 0 && at < count) ((uint8_t *)data)[at] = self->depth_patch[i];
    }
    self->offset += count;
    return count;
}

// Opening

// libsndfile refuses a FLAC file of 12 or 20 bits by its header alone. It decodes each frame by the depth
// that the frame itself states, so it is told that the header says 24.
static void disguise_flac_depth(decoder *self) {
    uint8_t head[FLAC_DEPTH_AT + 2];
    if (rkn_reader_read(self->reader, 0, head, sizeof head) != sizeof head || memcmp(head, "fLaC", 4) != 0)
        return;
    const uint8_t *field = head + FLAC_DEPTH_AT; // Five bits across two bytes: the depth less one.
    int depth = ((field[0] & 1) << 4 | field[1] >> 4) + 1;
    if (depth != 12 && depth != 20) return;
    self->depth_patch[0] = field[0] | 1;
    self->depth_patch[1] = (field[1] & 0x0f) | 0x70;
}

static bool open_format(decoder *self) {
    if (file_size(self) == 0) return rkn_fail("%s: the file is empty", self->path);
    disguise_flac_depth(self);
    SF_VIRTUAL_IO calls = {.get_filelen = file_size, .seek = file_seek, .read = file_read, .tell = file_tell};
    rkn_lock_enter(sound->opening);
    self->file = sf_open_virtual(&calls, SFM_READ, &self->info, self);
    if (!self->file && sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT)
        (void)rkn_fail("%s: this is not a WAV, Ogg, FLAC or MP3 file", self->path);
    else if (!self->file)
        (void)rkn_fail("%s: cannot read this sound: %s", self->path, sf_strerror(NULL));
    rkn_lock_leave(sound->opening);
    return self->read_error ? rkn_fail("%s", self->read_error) : self->file != NULL;
}

static bool check_format(const decoder *self) {
    if (self->info.channels < 1 || self->info.channels > MAX_CHANNELS)
        return rkn_fail("%s: it has %d channels; the limit is %d", self->path, self->info.channels,
                        MAX_CHANNELS);
    if (self->info.samplerate < MIN_RATE || self->info.samplerate > MAX_RATE)
        return rkn_fail("%s: its rate is %d Hz; it must be from %d to %d", self->path, self->info.samplerate,
                        MIN_RATE, MAX_RATE);
    return true;
}

bool decoder_open(decoder *self, const char *path) {
    *self = (decoder){.reader = rkn_reader_open(path), .path = rkn_intern(path)};
    if (!self->reader || !open_format(self) || !check_format(self)) {
        decoder_close(self);
        return false;
    }
    self->channels = self->info.channels == 1 ? 1 : 2;
    return true;
}

void decoder_close(decoder *self) {
    if (self->file) sf_close(self->file);
    if (self->reader) rkn_reader_close(self->reader);
    *self = (decoder){0};
}

uint64_t decoder_length(const decoder *self) {
    return self->info.frames > 0 && self->info.frames < SF_COUNT_MAX ? (uint64_t)self->info.frames : 0;
}

// libsndfile shortens such a WAV file without an error, and leaves only a line in its log.
bool decoder_is_cut_short(const decoder *self) {
    char log[2048] = "";
    sf_command(self->file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *line = strstr(log, "\ndata : ");
    const char *complaint = line ? strstr(line, "(should be") : NULL;
    return complaint && complaint < line + 1 + strcspn(line + 1, "\n");
}

// Reading

// Where each channel goes: Left, Right, Centre, surround left and right, or nowhere for the subwoofer's.
static const char *speakers(const decoder *self) {
    static const char *const usual[] = {"LRC", "LRlr", "LRClr", "LRC-lr", "LRC-Clr", "LRC-lrlr"};
    static const char *const ogg[] = {"LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"};
    return ((self->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG ? ogg : usual)[self->info.channels - 3];
}

static void fold_to_stereo(const char *speaker, const float *frame, float stereo[2]) {
    const float half_power = 0.70710678F;
    stereo[0] = stereo[1] = 0;
    for (; *speaker; speaker++, frame++) {
        stereo[0] += *frame * (*speaker == 'L' ? 1 : *speaker == 'l' || *speaker == 'C' ? half_power : 0);
        stereo[1] += *frame * (*speaker == 'R' ? 1 : *speaker == 'r' || *speaker == 'C' ? half_power : 0);
    }
}

static size_t read_chunk(decoder *self, float *samples, size_t count) {
    float surround[CHUNK_FRAMES * MAX_CHANNELS];
    size_t stored = (size_t)self->info.channels;
    sf_count_t got = sf_readf_float(self->file, stored > 2 ? surround : samples, (sf_count_t)count);
    count = got > 0 ? (size_t)got : 0;
    for (size_t i = 0; stored > 2 && i < count; i++)
        fold_to_stereo(speakers(self), surround + i * stored, samples + i * 2);
    for (size_t i = 0; i < count * self->channels; i++) samples[i] = sane_sample(samples[i]);
    return count;
}

size_t decoder_read(decoder *self, float *samples, size_t count) {
    size_t done = 0;
    for (size_t got = 1; self->file && got && done < count; done += got)
        got = read_chunk(self, samples + done * self->channels, smaller(count - done, CHUNK_FRAMES));
    self->frame += done;
    return done;
}

bool decoder_seek(decoder *self, uint64_t frame) {
    if (!self->file) return false;
    if (frame == self->frame) return true;
    if (sf_seek(self->file, (sf_count_t)frame, SEEK_SET) == (sf_count_t)frame) {
        self->frame = frame;
        return true;
    }
    // A file that does not say how long it is can only be read from its start.
    const char *path = self->path;
    uint32_t channels = self->channels;
    decoder_close(self);
    if (decoder_open(self, path) && self->channels != channels) decoder_close(self);
    float skipped[CHUNK_FRAMES * 2];
    while (self->frame < frame)
        if (!decoder_read(self, skipped, smaller(frame - self->frame, CHUNK_FRAMES))) return false;
    return self->file != NULL;
}
