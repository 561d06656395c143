// Puts a fuzzer's input where an asset is read from, and has the engine load it, use it and let it go.
#pragma once

#include "fuzz.h"

#include <stdio.h>

static char input_name[32];

static void release_input(void) { rkn_asset_release_group(""); }

static inline void start_with_assets(const char *setting) {
    static const uint8_t pixel[] = {0, 0, 2, 0, 0, 0,  0, 0, 0, 0, 0,
                                    0, 1, 0, 1, 0, 24, 0, 9, 9, 9}; // A TGA file.
    engine_write("assets/tiles.tga", pixel, sizeof pixel);
    engine_start("log.level=off", "modules.replay=none", "window.size=256x256", setting);
}

// A handle stands for its path for ever, so each input gets a new name.
static inline void feed_asset(const uint8_t *data, size_t size, void (*request)(void), void (*use)(void)) {
    static unsigned long count;
    snprintf(input_name, sizeof input_name, "%lu.in", count++);
    char path[64];
    snprintf(path, sizeof path, "assets/%s", input_name);
    engine_write(path, data, size);
    engine_frame_with(RKN_PHASE_TICK, request);
    engine_frame_with(RKN_PHASE_TICK, use);
    engine_frame_with(RKN_PHASE_TICK, release_input);
    remove(engine_path(path));
}
