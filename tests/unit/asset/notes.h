// A kind of asset for tests, and the game that uses it. A note is a text file, whose lines are orders to its
// loader: "needs PATH", "wants PATH", "include PATH", "pieces N", "stall", "broken" or "unfinishable".
#pragma once

#include "engine.h"

#include <rekindle/asset_loader.h>
#include <rekindle/serial.h>

#include <stdatomic.h>

typedef struct {
    uint32_t id;
} note;

typedef struct {
    note held;
    rkn_asset any;
    int events;
    rkn_asset_event last_event;
} game;

typedef struct {
    atomic_int decoded, stalling, unloaded;
    atomic_bool stall_over;
    int pieces;
    char finished[256]; // The first letter of each file's name, in order.
    char begun[256];    // The same for `decode`.
    atomic_uint begun_count;
} note_counters;

extern note_counters counters;

game *state(void);
void register_notes(void);
note load_note(const char *path);
const char *text_of(note asset); // "(none)" without data.

// Runs frames until a tick has called `run`.
void in_tick(void (*run)(void));

// Requests a path in a tick, and keeps it in `held`.
void hold(const char *path);

// From now on no step waits for a load.
void run_in_real_time(void);

rkn_asset_stats stats(void);
rkn_asset_info info_of(note asset);
