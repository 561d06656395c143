#include "pacer.h"

#include <rekindle/time.h>

#include <math.h>

#define STEP (1.0 / RKN_STEPS_PER_SECOND)
#define MAX_FRAME_SECONDS 0.25
#define MAX_STEPS 4
#define JITTER_SECONDS 0.003 // Drift below this is noise in the measurement.
#define FORGIVEN_RATE 0.002  // A display this close to 60 Hz, such as 59.94, is taken as exactly that.

static double clamp(double value, double limit) { return fmax(-limit, fmin(value, limit)); }

static double smooth(pacer *self, double seconds) {
    self->period += clamp(seconds - self->period, self->period / 2) * 0.05;
    double given = self->period;
    if (fabs(self->period - STEP) < STEP * 0.02) {
        given = STEP;
        self->drift -= clamp(self->drift, STEP * FORGIVEN_RATE);
    }
    self->drift += seconds - given;

    // A real hitch is made up at once, and a slow drift gently.
    double excess = self->drift - clamp(self->drift, JITTER_SECONDS);
    double repaid = fabs(excess) > JITTER_SECONDS ? self->drift : excess * 0.1;
    repaid = fmax(repaid, -given);
    self->drift -= repaid;
    return given + repaid;
}

uint32_t pacer_advance(pacer *self, double seconds) {
    self->pending += smooth(self, fmin(seconds, MAX_FRAME_SECONDS)) / STEP;
    double steps = floor(self->pending);
    self->pending -= steps;
    return (uint32_t)fmin(steps, MAX_STEPS);
}
