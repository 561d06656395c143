// Runs the real engine inside a test, benchmark or fuzz target, headless and flat out. The program is its
// game: it imports what it calls, and may define RKN_GAME. It gets a temporary project folder.
#pragma once

#include <rekindle.h>

// Takes settings as --set does, or NULL, and runs `init`. Once in a test. `render` and `audio` default to
// null, and the development modules other than `reflect` to none. A word that begins with "--" is an option,
// as in "--load=FILE"; "--windowed" opens a window, and "--attended" leaves out --ticks, so that a fault
// pauses.
#define engine_start(...) engine_start_with((const char *const[]){__VA_ARGS__, NULL})
void engine_start_with(const char *const *settings);

// Each frame runs one step and draws.
void engine_frames(unsigned count);

// Runs one frame, and in it calls `run` just after the game's callback of that phase.
void engine_frame_with(rkn_phase phase, void (*run)(void));

// Shuts down and returns the exit status. It happens anyway when the test ends; a leak fails the test.
int engine_stop(void);

// The path of `name` in the project folder. Assets are under "assets/", and the user's folders under "home/".
const char *engine_path(const char *name);

// Makes the folders on the way. Both work before engine_start().
void engine_write(const char *name, const void *data, size_t size);
void engine_write_text(const char *name, const char *text);

// How many log messages so far contain `text`.
unsigned engine_logged(const char *text);

// The path of `name` in the repository, and in the build folder.
const char *source_path(const char *name);
const char *build_path(const char *name);

// Called when one of the above cannot do its job. By default it prints the message and aborts.
extern void (*engine_on_failure)(const char *message);
