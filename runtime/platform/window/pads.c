// Gamepads: GLFW's joysticks take the lowest free pad number, and their polled state becomes events.
#include "internal.h"

#include <rekindle/str.h>

#include <string.h>

enum { BUTTON_COUNT = RKN_PAD_LEFT - RKN_PAD_SOUTH + 1, STICK_AXES = 4, TRIGGERS = 2 };

static struct {
    const char *name; // NULL: unplugged.
    bool trigger_reported[TRIGGERS];
} pads[RKN_MAX_PADS];

static struct {
    uint32_t pad;
    bool has_pad, warned;
} joysticks[GLFW_JOYSTICK_LAST + 1];

const char *pads_name(uint32_t pad) { return pad < RKN_MAX_PADS ? pads[pad].name : NULL; }

void pads_plug(uint32_t pad, const char *name) {
    if (!name == !pads[pad].name) return;
    events_release_controls(RKN_PAD_SOUTH, RKN_CONTROL_LIMIT, pad);
    rkn_log_info("pad %u %s: %s", pad, name ? "plugged in" : "unplugged", name ? name : pads[pad].name);
    memset(&pads[pad], 0, sizeof pads[pad]);
    if (name) pads[pad].name = rkn_intern(name);
    events_emit((rkn_input_event){.type = name ? RKN_INPUT_PAD_ADDED : RKN_INPUT_PAD_REMOVED, .pad = pad});
}

static void update_pad(uint32_t pad, const rkn_device_pad *state) {
    pads_plug(pad, state->name ? state->name : "Gamepad");
    for (uint32_t i = 0; i < BUTTON_COUNT; i++)
        events_set_control(RKN_PAD_SOUTH + i, pad, (float)(state->buttons >> i & 1));
    for (uint32_t i = 0; i < STICK_AXES; i++) {
        events_set_control(RKN_PAD_LEFT_STICK_LEFT + 2 * i, pad, -state->axes[i]);
        events_set_control(RKN_PAD_LEFT_STICK_RIGHT + 2 * i, pad, state->axes[i]);
    }
    for (uint32_t i = 0; i < TRIGGERS; i++) {
        // A trigger that the pad lacks, or has not reported yet, reads exactly 0: that is not half way.
        float axis = state->axes[STICK_AXES + i];
        if (axis != 0) pads[pad].trigger_reported[i] = true;
        events_set_control(RKN_PAD_LEFT_TRIGGER + i, pad, pads[pad].trigger_reported[i] ? (axis + 1) / 2 : 0);
    }
}

void pads_inject(uint32_t pad, const rkn_device_pad *state, size_t size) {
    if (pad >= RKN_MAX_PADS) {
        rkn_log_error("cannot inject pad %u: the last is %d", pad, RKN_MAX_PADS - 1);
    } else if (state) {
        RKN_READ_DESC(rkn_device_pad, state, size, .name = NULL);
        update_pad(pad, state);
    } else {
        pads_plug(pad, NULL);
    }
}

static bool find_pad_for(int joystick) {
    for (uint32_t pad = 0; pad < RKN_MAX_PADS && !joysticks[joystick].has_pad; pad++) {
        joysticks[joystick].pad = pad;
        joysticks[joystick].has_pad = !pads[pad].name;
    }
    return joysticks[joystick].has_pad;
}

static void poll_joystick(int joystick) {
    GLFWgamepadstate polled;
    if (glfwGetGamepadState(joystick, &polled)) {
        if (!find_pad_for(joystick)) return;
        rkn_device_pad state = {.name = glfwGetGamepadName(joystick)};
        memcpy(state.axes, polled.axes, sizeof state.axes);
        for (uint32_t i = 0; i < BUTTON_COUNT; i++) state.buttons |= (uint32_t)(polled.buttons[i] != 0) << i;
        update_pad(joysticks[joystick].pad, &state);
        return;
    }
    if (joysticks[joystick].has_pad) pads_plug(joysticks[joystick].pad, NULL);
    joysticks[joystick].has_pad = false;

    const char *name = glfwGetJoystickName(joystick);
    if (name && !joysticks[joystick].warned)
        rkn_log_warn(
            "the joystick \"%s\" has no mapping, so it is not a pad: add a line to gamecontrollerdb.txt",
            name);
    joysticks[joystick].warned = name != NULL;
}

void pads_poll(void) {
    for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST; joystick++) poll_joystick(joystick);
}
