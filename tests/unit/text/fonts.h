// Loading fonts in tests.
#pragma once

#include "made_font.h"

#include <stdio.h>
#include <stdlib.h>

static const char *path_to_load;
static rkn_font font_loaded;

static inline void request_font(void) { font_loaded = rkn_font_load(path_to_load); }

static inline rkn_font load_font(const char *path) {
    path_to_load = path;
    engine_frame_with(RKN_PHASE_TICK, request_font);
    engine_frames(1);
    return font_loaded;
}

static inline rkn_font start_with_font(font_recipe recipe, const char *setting) {
    write_font("assets/made.ttf", recipe);
    engine_start(setting);
    return load_font("asset:/made.ttf");
}

// Copies one of the system's fonts into the project, or skips the test.
static inline void install_font(const char *native_path, const char *name) {
    enum { MAX_SIZE = 8 << 20 };
    FILE *file = fopen(native_path, "rb");
    if (!file) {
        skip();
        return;
    }
    static uint8_t bytes[MAX_SIZE];
    engine_write(name, bytes, fread(bytes, 1, MAX_SIZE, file));
    assert_int_equal(fclose(file), 0);
}

#define CHINESE_FONT "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"

#define width_of(...) (rkn_text_measure(__VA_ARGS__).bounds.w)
#define assert_near(found, expected) assert_float_equal(found, expected, 0.001F)
