// Turns measured frame times, which jitter, into whole steps and an even interpolation fraction.
#pragma once

#include <stdint.h>

typedef struct {
    double period;  // The usual frame time.
    double drift;   // Real time that the game has not been given yet.
    double pending; // The part of a step that has passed since the last one.
} pacer;

// Half a step in, so that at 60 Hz no jitter can tip a frame into zero or two steps.
#define PACER_START \
    { .period = 1.0 / 60, .pending = 0.5 }

// How many steps to run in a frame that came `seconds` after the last.
uint32_t pacer_advance(pacer *self, double seconds);
