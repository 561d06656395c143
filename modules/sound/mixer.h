// The mixer plays cues on a thread of its own, at the device's pace, so a slow or stalled game is not heard.
// It is told after each step all that should sound, and works out what began, ended or jumped.
// Main thread only.
#pragma once

#include "clip.h"

#include <rekindle/os.h>

typedef struct mixer mixer;

typedef struct {
    clip *clip;
    double time;      // Seconds into the clip.
    double next_time; // What `time` will be in the next step. Anything else is a jump.
    clip_span loop;
    uint32_t serial;
    float gains[2];
    float pitch;
    float level, fade_rate; // The mixer takes the level at first, and then fades by its own clock.
    bool paused;
    bool is_last; // It ends by itself before the next step, and is left to ring out.
} cue;

mixer *mixer_create(void);
void mixer_destroy(mixer *self);

// Its threads. Across a stop, all that sounds keeps its place.
bool mixer_start(mixer *self);
void mixer_stop(mixer *self);

// Where there is no room for all, the first cues win.
void mixer_follow(mixer *self, const cue *cues, size_t count);

// Silence, until it follows again.
void mixer_hush(mixer *self);

// From 0 to 1 and flat beyond, such that f(x)^2 + f(1 - x)^2 = 1: a cross-fade keeps its power.
float quarter_sine(float x);
