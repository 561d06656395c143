// A player's hands, at the platform's boundary.
#pragma once

#include "engine.h"

#include <rekindle/device.h>

static inline void press(rkn_control control) { rkn_device_inject_control(control, 1); }
static inline void release(rkn_control control) { rkn_device_inject_control(control, 0); }

static inline void tap(rkn_control control) {
    press(control);
    release(control);
}

static inline void point_at(float x, float y) {
    rkn_device_inject(.type = RKN_INPUT_POINTER, .pos = rkn_vec2(x, y));
}
static inline void turn_wheel(float notches) {
    rkn_device_inject(.type = RKN_INPUT_WHEEL, .amount = rkn_vec2(0, notches));
}
static inline void type_character(uint32_t codepoint) {
    rkn_device_inject(.type = RKN_INPUT_TEXT, .codepoint = codepoint);
}

static inline void hold_pad(uint32_t pad, float x, float y, uint32_t buttons) {
    rkn_device_inject_pad(
        pad, &(rkn_device_pad){.name = "Test pad", .axes = {x, y, 0, 0, -1, -1}, .buttons = buttons});
}

#define assert_near(a, b) assert_float_equal(a, b, 0.01F)
