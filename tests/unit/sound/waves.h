// Sound files for tests, made by arithmetic.
#pragma once

#include <engine.h>

#define TURN 6.283185307179586

// 32-bit floats, as "assets/NAME".
void write_wav(const char *name, const float *samples, size_t frames, uint32_t channels, uint32_t rate);

// Mono at 48 kHz, with a peak of 0.5. At 0 Hz it stays there.
void write_tone(const char *name, double seconds, double hertz);

// Mono at 48 kHz, rising in a straight line, so that a sample tells its place.
void write_ramp(const char *name, double seconds);
static inline double ramp_at(double seconds) { return 0.25 + seconds / 32; }

#define assert_near(value, expected, tolerance)                      \
    do {                                                             \
        double got_ = (double)(value), wanted_ = (double)(expected); \
        if (!(__builtin_fabs(got_ - wanted_) <= (tolerance)))        \
            fail_msg("%s is %.7f, not %.7f", #value, got_, wanted_); \
    } while (0)

// Runs a frame, with `run` in its tick.
#define in_step(run) engine_frame_with(RKN_PHASE_TICK, run)

// Defines such a function.
#define ACTION(name, ...) \
    static void name(void) { __VA_ARGS__; }
