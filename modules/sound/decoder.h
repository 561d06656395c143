// Reads a sound file of any format as floats, in one or two channels. One thread at a time.
#pragma once

#include <rekindle/mounts.h>

#include <sndfile.h>

enum { MIN_RATE = 1000, MAX_RATE = 384000 };

// It must not move while it is open. Zeroed is closed.
typedef struct {
    rkn_reader *reader;
    SNDFILE *file;
    const char *path;       // Interned.
    const char *read_error; // Interned, or NULL. To libsndfile a failed read looks like the end of the file.
    SF_INFO info;
    int64_t offset; // In the file's bytes.
    uint64_t frame; // The next to be read.
    uint32_t channels;
    uint8_t depth_patch[2]; // If not zero, what is read at FLAC_DEPTH_AT.
} decoder;

// Errors name the path and the cause. A decoder that failed to open is closed.
bool decoder_open(decoder *self, const char *path);
void decoder_close(decoder *self);

// 0 if the file does not say.
uint64_t decoder_length(const decoder *self);

// Whether its header promises more than the file holds, where that shows without reading it.
bool decoder_is_cut_short(const decoder *self);

// The frames read: fewer than `count` at the end, or where the file is damaged.
size_t decoder_read(decoder *self, float *samples, size_t count);
bool decoder_seek(decoder *self, uint64_t frame);

// One bad float would silence the whole mix, or deafen.
static inline float sane_sample(float value) {
    return value > 1 ? 1 : value >= -1 ? value : value < -1 ? -1 : 0;
}
