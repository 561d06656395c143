#include "waves.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void write_wav(const char *name, const float *samples, size_t frames, uint32_t channels, uint32_t rate) {
    uint32_t size = (uint32_t)(frames * channels * sizeof *samples);
    const struct {
        char riff[4];
        uint32_t riff_size;
        char format[8];
        uint32_t format_size, floats_and_channels, rate, bytes_a_second, stride_and_bits;
        char data[4];
        uint32_t size;
    } header = {"RIFF",
                size + 36,
                "WAVEfmt ",
                16,
                3 | channels << 16,
                rate,
                rate * channels * 4,
                channels * 4 | 32 << 16,
                "data",
                size};
    char *file = malloc(sizeof header + size), path[128];
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, samples, size);
    snprintf(path, sizeof path, "assets/%s", name);
    engine_write(path, file, sizeof header + size);
    free(file);
}

static void write_mono(const char *name, double seconds, double hertz, bool ramp) {
    size_t frames = (size_t)lround(seconds * 48000);
    float *samples = malloc(frames * sizeof *samples);
    for (size_t i = 0; i < frames; i++) {
        double time = (double)i / 48000;
        samples[i] = (float)(ramp ? ramp_at(time) : 0.5 * cos(TURN * hertz * time));
    }
    write_wav(name, samples, frames, 1, 48000);
    free(samples);
}

void write_tone(const char *name, double seconds, double hertz) { write_mono(name, seconds, hertz, false); }
void write_ramp(const char *name, double seconds) { write_mono(name, seconds, 0, true); }
