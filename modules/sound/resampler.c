#include "resampler.h"

#include <math.h>
#include <string.h>

enum {
    CENTRE_TAP = SINC_TAPS / 2 - 1,
    LOOK_AHEAD = SINC_TAPS - CENTRE_TAP,
    PHASE_SHIFT = 25, // From 32 bits to SINC_PHASES.
    LANES = 4,
};

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));

static double windowed_sinc(double x) {
    if (x == round(x)) return x == 0;
    const double angle = 3.14159265358979323846 * x, turn = 2 * angle / SINC_TAPS;
    return sin(angle) / angle * (0.42 + 0.5 * cos(turn) + 0.08 * cos(2 * turn)); // Blackman's window.
}

void resampler_bench_init(resampler_bench *bench) {
    for (int phase = 0; phase <= SINC_PHASES; phase++) {
        double row[SINC_TAPS], sum = 0;
        for (int tap = 0; tap < SINC_TAPS; tap++)
            sum += row[tap] = windowed_sinc(tap - CENTRE_TAP - (double)phase / SINC_PHASES);
        for (int tap = 0; tap < SINC_TAPS; tap++) bench->weights[phase][tap] = (float)(row[tap] / sum);
    }
}

static uint64_t fixed_step(double speed) {
    return speed > 0 ? (uint64_t)(fmin(speed, MAX_SPEED) * 0x1p32 + 0.5) : 0;
}

size_t resampler_needs(const resampler *self, double speed) {
    return ((self->phase + fixed_step(speed) * RKN_AUDIO_BLOCK_FRAMES) >> 32) +
           (self->primed ? 0 : LOOK_AHEAD);
}

static lanes load(const float *values) {
    lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static float sample_at(const resampler_bench *bench, const float *window, uint64_t at) {
    const float *taps = window + (at >> 32);
    uint32_t row = (uint32_t)at >> PHASE_SHIFT;
    lanes before = {0}, after = {0};
    for (size_t i = 0; i < SINC_TAPS; i += LANES) {
        before += load(taps + i) * load(bench->weights[row] + i);
        after += load(taps + i) * load(bench->weights[row + 1] + i);
    }
    float between = (float)((uint32_t)at % (1U << PHASE_SHIFT)) / (float)(1U << PHASE_SHIFT);
    lanes sum = before + (after - before) * between;
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

void resampler_run(resampler *self, resampler_bench *bench, double speed, const float *input, size_t channels,
                   rkn_audio_block *output) {
    size_t count = resampler_needs(self, speed), kept = self->primed ? SINC_TAPS : CENTRE_TAP;
    uint64_t step = fixed_step(speed);
    for (size_t side = 0; side < channels; side++) {
        float *window = bench->window[side];
        memcpy(window, self->recent[side], sizeof self->recent[side]);
        for (size_t i = 0; i < count; i++) window[kept + i] = input[i * channels + side];
        for (size_t i = 0; i < RKN_AUDIO_BLOCK_FRAMES; i++)
            output->frames[i][side] = sample_at(bench, window, self->phase + step * i);
        memcpy(self->recent[side], window + kept + count - SINC_TAPS, sizeof self->recent[side]);
    }
    for (size_t i = 0; channels == 1 && i < RKN_AUDIO_BLOCK_FRAMES; i++)
        output->frames[i][1] = output->frames[i][0];
    self->phase = (uint32_t)(self->phase + step * RKN_AUDIO_BLOCK_FRAMES);
    self->primed = true;
}
