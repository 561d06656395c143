// Plays samples at any speed, through a windowed sinc. At speed 1 they come out unchanged.
#pragma once

#include <rekindle/audio.h>

enum {
    SINC_TAPS = 16,
    SINC_PHASES = 128,
    MAX_SPEED = 32,
    MAX_INPUT_FRAMES = RKN_AUDIO_BLOCK_FRAMES * MAX_SPEED + SINC_TAPS,
};

// What all resamplers of a thread share.
typedef struct {
    float weights[SINC_PHASES + 1][SINC_TAPS];
    float window[2][SINC_TAPS + MAX_INPUT_FRAMES];
} resampler_bench;

// Zeroed is at the start.
typedef struct {
    float recent[2][SINC_TAPS];
    uint32_t phase; // The fraction of a frame, out of 2^32.
    bool primed;
} resampler;

void resampler_bench_init(resampler_bench *bench);

// How many frames the next block takes. `speed` is frames in for each frame out.
size_t resampler_needs(const resampler *self, double speed);

// `input` has that many frames, of one or two channels.
void resampler_run(resampler *self, resampler_bench *bench, double speed, const float *input, size_t channels,
                   rkn_audio_block *output);
