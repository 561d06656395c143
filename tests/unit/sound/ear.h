// Listens to the real `openal` back end. Where it opens a device it gets OpenAL's loopback device, which
// plays only when the test says so: what is heard does not depend on how busy the machine is.
#pragma once

#include "waves.h"

#include <rekindle/audio.h>

enum { LEFT, RIGHT };

// In frames.
#define SECOND ((size_t)RKN_AUDIO_RATE)
#define TENTH ((size_t)4800)
#define STEP_FRAMES (SECOND / RKN_STEPS_PER_SECOND)
#define RAMP_FRAMES ((size_t)RKN_AUDIO_BLOCK_FRAMES)

#define ON_OPENAL "modules.audio=openal", "audio.device=loopback"

// All that has been played so far.
extern float heard[][2];
extern size_t heard_count;

// Plays frames, whether or not the back end has been given enough.
void ear_play(size_t frames);

// The device goes away, and until ear_plug_in() no other can be opened.
void ear_unplug(void);
void ear_plug_in(void);
unsigned ear_devices_opened(void);

// The rest is for tests in which the mixer runs.

// Runs a frame with `action` in its tick, and returns the place in `heard` where that takes effect.
size_t ear_act(void (*action)(void));

// Where the next block that is mixed will be heard.
size_t ear_next_block(void);

// Plays on until `heard` reaches that far: with a step for each 1/60 s, or with the game stalled.
void hear_to(size_t end);
void hear_stalled_to(size_t end);

// Plays on, with the game stalled, to the first frame from `from` on that is not silent, and returns it.
size_t hear_onset(size_t from);

// The peak of the sine of that frequency in a stretch of `heard`.
double heard_tone(int side, size_t from, size_t count, double hertz);

// The largest sample, and the largest difference between neighbours, on either side.
double heard_peak(size_t from, size_t count);
double heard_jump(size_t from, size_t count);
