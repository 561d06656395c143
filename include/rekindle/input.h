// Input, in three layers: actions for play, devices, and events for menus. Main thread only.
//
//     g->pos.x += rkn_stick("move").x * 120 * dt;
//     if (rkn_pressed("jump")) g->jumps++;
//
// Actions are bound under [input] in the config: `fire = mouse:left, pad:right_trigger`.
// `ui` and `tick` each see every press and release once, however short the tap. `tick` is spared the presses
// made during a pause. All of it is recorded, so it replays.
#pragma once

#include <rekindle/controls.h>

#define RKN_MAX_PLAYERS 8

typedef enum { RKN_STATE_HELD = 1, RKN_STATE_PRESSED = 2, RKN_STATE_RELEASED = 4 } rkn_input_state;

// Which way a control pushes an action. A plain button pushes right.
typedef enum { RKN_PUSH_RIGHT, RKN_PUSH_LEFT, RKN_PUSH_DOWN, RKN_PUSH_UP } rkn_push;

typedef struct {
    uint32_t (*action_state)(const char *action, uint32_t devices);
    float (*action_axis)(const char *action, uint32_t devices);
    vec2s (*action_stick)(const char *action, uint32_t devices);
    uint32_t (*player_devices)(uint32_t player);
    void (*set_player_devices)(uint32_t player, uint32_t devices);
    bool (*bind)(const char *action, const char *bindings);
    bool (*rebind)(const char *action, rkn_push push, rkn_control control);
    rkn_control (*action_control)(const char *action, rkn_push push, uint32_t devices);
    const char *(*prompt)(const char *action);
    const char *(*label)(rkn_control control);

    uint32_t (*control_state)(rkn_control control, uint32_t devices);
    float (*control_value)(rkn_control control, uint32_t devices);
    vec2s (*mouse_pos)(void);
    vec2s (*mouse_motion)(void);
    vec2s (*mouse_wheel)(void);
    uint32_t (*devices)(void);
    uint32_t (*last_device)(void);
    const char *(*pad_name)(uint32_t pad);
    bool (*can)(rkn_capability capability);

    bool (*next)(size_t *cursor, rkn_input_event *event, size_t size);
    void (*take)(size_t cursor);
    const char *(*text)(void);
} rkn_input_api;

#define RKN_INPUT_INTERFACE "rkn.input/1", "input", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_input, RKN_INPUT_INTERFACE)

// Actions, from any device

RKN_INLINE bool rkn_held(const char *action) {
    return rkn_input_table()->action_state(action, RKN_ANY_DEVICE) & RKN_STATE_HELD;
}
RKN_INLINE bool rkn_pressed(const char *action) {
    return rkn_input_table()->action_state(action, RKN_ANY_DEVICE) & RKN_STATE_PRESSED;
}
RKN_INLINE bool rkn_released(const char *action) {
    return rkn_input_table()->action_state(action, RKN_ANY_DEVICE) & RKN_STATE_RELEASED;
}

// From -1 (left) to 1; a button or trigger gives 0 to 1. Holding up as well does not weaken a key.
RKN_INLINE float rkn_axis(const char *action) {
    return rkn_input_table()->action_axis(action, RKN_ANY_DEVICE);
}

// At most 1 long, and zero inside the dead zone.
RKN_INLINE vec2s rkn_stick(const char *action) {
    return rkn_input_table()->action_stick(action, RKN_ANY_DEVICE);
}

// Actions, from one player's devices. Players and pads count from 0.

// Until it is given a set, such as RKN_KEYBOARD | RKN_PAD(1), a player has the pad of the same number, and
// player 0 the keyboard and mouse too. One whose whole set is unplugged borrows a spare pad, or else the
// keyboard if that is spare.
RKN_INLINE void rkn_player_set_devices(uint32_t player, uint32_t devices) {
    rkn_input_table()->set_player_devices(player, devices);
}

// With what the player has borrowed. `& rkn_input_devices()` leaves those that are plugged in.
RKN_INLINE uint32_t rkn_player_devices(uint32_t player) { return rkn_input_table()->player_devices(player); }

RKN_INLINE bool rkn_player_held(uint32_t player, const char *action) {
    return rkn_input_table()->action_state(action, rkn_player_devices(player)) & RKN_STATE_HELD;
}
RKN_INLINE bool rkn_player_pressed(uint32_t player, const char *action) {
    return rkn_input_table()->action_state(action, rkn_player_devices(player)) & RKN_STATE_PRESSED;
}
RKN_INLINE bool rkn_player_released(uint32_t player, const char *action) {
    return rkn_input_table()->action_state(action, rkn_player_devices(player)) & RKN_STATE_RELEASED;
}
RKN_INLINE float rkn_player_axis(uint32_t player, const char *action) {
    return rkn_input_table()->action_axis(action, rkn_player_devices(player));
}
RKN_INLINE vec2s rkn_player_stick(uint32_t player, const char *action) {
    return rkn_input_table()->action_stick(action, rkn_player_devices(player));
}

// Rebinding and prompts. A change counts from the next step, and is kept in the user's config.

// Takes what the config takes: "key:j, pad:west". NULL brings back the project's own bindings.
RKN_INLINE bool rkn_action_bind(const char *action, const char *bindings) {
    return rkn_input_table()->bind(action, bindings);
}

// Replaces the first control that pushes that way: on the pad, or else on the keyboard and mouse.
RKN_INLINE bool rkn_action_rebind(const char *action, rkn_push push, rkn_control control) {
    return rkn_input_table()->rebind(action, push, control);
}

// The first control on one of `devices` that pushes that way, or RKN_NO_CONTROL.
RKN_INLINE rkn_control rkn_action_control(const char *action, rkn_push push, uint32_t devices) {
    return rkn_input_table()->action_control(action, push, devices);
}

// What to press on the device last used, as the player's layout names it: "Space", "ZQSD", "Left Stick".
// These texts last until exit, outside the world: copy one to keep it in the game's state.
RKN_INLINE const char *rkn_action_prompt(const char *action) { return rkn_input_table()->prompt(action); }
RKN_INLINE const char *rkn_control_label(rkn_control control) { return rkn_input_table()->label(control); }

// Devices

// For any control: RKN_KEY_A, RKN_MOUSE_LEFT, or RKN_PAD_START on whichever pad.
RKN_INLINE bool rkn_control_held(rkn_control control) {
    return rkn_input_table()->control_state(control, RKN_ANY_DEVICE) & RKN_STATE_HELD;
}
RKN_INLINE bool rkn_control_pressed(rkn_control control) {
    return rkn_input_table()->control_state(control, RKN_ANY_DEVICE) & RKN_STATE_PRESSED;
}
RKN_INLINE bool rkn_control_released(rkn_control control) {
    return rkn_input_table()->control_state(control, RKN_ANY_DEVICE) & RKN_STATE_RELEASED;
}

// In the units that the game draws the screen in, whatever the window's size and scale.
RKN_INLINE vec2s rkn_mouse_pos(void) { return rkn_input_table()->mouse_pos(); }

// Since the last `tick`, or the last `ui`. The wheel counts notches; y is positive away from the user.
RKN_INLINE vec2s rkn_mouse_motion(void) { return rkn_input_table()->mouse_motion(); }
RKN_INLINE vec2s rkn_mouse_wheel(void) { return rkn_input_table()->mouse_wheel(); }

// The set that is plugged in, and the one device that was pressed last.
RKN_INLINE uint32_t rkn_input_devices(void) { return rkn_input_table()->devices(); }
RKN_INLINE uint32_t rkn_input_last_device(void) { return rkn_input_table()->last_device(); }

RKN_INLINE uint32_t rkn_pad_bit_(uint32_t pad) { return pad < RKN_MAX_PADS ? RKN_PAD(pad) : 0; }
RKN_INLINE bool rkn_pad_connected(uint32_t pad) { return rkn_input_devices() & rkn_pad_bit_(pad); }

// "" if it is not plugged in.
RKN_INLINE const char *rkn_pad_name(uint32_t pad) { return rkn_input_table()->pad_name(pad); }

RKN_INLINE bool rkn_pad_held(uint32_t pad, rkn_control control) {
    return rkn_input_table()->control_state(control, rkn_pad_bit_(pad)) & RKN_STATE_HELD;
}
RKN_INLINE bool rkn_pad_pressed(uint32_t pad, rkn_control control) {
    return rkn_input_table()->control_state(control, rkn_pad_bit_(pad)) & RKN_STATE_PRESSED;
}
RKN_INLINE bool rkn_pad_released(uint32_t pad, rkn_control control) {
    return rkn_input_table()->control_state(control, rkn_pad_bit_(pad)) & RKN_STATE_RELEASED;
}

// From 0 to 1, with no dead zone.
RKN_INLINE float rkn_pad_value(uint32_t pad, rkn_control control) {
    return rkn_input_table()->control_value(control, rkn_pad_bit_(pad));
}

RKN_INLINE bool rkn_input_can(rkn_capability capability) { return rkn_input_table()->can(capability); }

// Events. Read them in `ui`; the first tick of a step sees them too.

// This step's events that the UI has left, in order, timed by rkn_time_real(). Start with a zero cursor.
RKN_INLINE bool rkn_input_next(size_t *cursor, rkn_input_event *event) {
    return rkn_input_table()->next(cursor, event, sizeof *event);
}

// For a UI module, in STEP_BEGIN between orders -100 and -10: the event just given will not reach the game.
// A control that is taken reads as released.
RKN_INLINE void rkn_input_take(size_t cursor) { rkn_input_table()->take(cursor); }

// What was typed in this step, as UTF-8. Valid until the step ends.
RKN_INLINE const char *rkn_input_text(void) { return rkn_input_table()->text(); }
