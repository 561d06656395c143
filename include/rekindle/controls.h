// What input.h and device.h share: a number for each thing that can be pressed, and the event.
// The numbers are stored in replays, so they never change.
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_PADS 8

// Every control has a value from 0 to 1. A key is a place on the keyboard, named after the US layout and
// numbered as USB does: RKN_KEY_W is above RKN_KEY_S whatever is printed on it.
// clang-format off
typedef enum {
    RKN_NO_CONTROL,

    RKN_KEY_A = 4, RKN_KEY_B, RKN_KEY_C, RKN_KEY_D, RKN_KEY_E, RKN_KEY_F, RKN_KEY_G, RKN_KEY_H, RKN_KEY_I,
    RKN_KEY_J, RKN_KEY_K, RKN_KEY_L, RKN_KEY_M, RKN_KEY_N, RKN_KEY_O, RKN_KEY_P, RKN_KEY_Q, RKN_KEY_R,
    RKN_KEY_S, RKN_KEY_T, RKN_KEY_U, RKN_KEY_V, RKN_KEY_W, RKN_KEY_X, RKN_KEY_Y, RKN_KEY_Z,
    RKN_KEY_1, RKN_KEY_2, RKN_KEY_3, RKN_KEY_4, RKN_KEY_5, RKN_KEY_6, RKN_KEY_7, RKN_KEY_8, RKN_KEY_9,
    RKN_KEY_0, RKN_KEY_ENTER, RKN_KEY_ESCAPE, RKN_KEY_BACKSPACE, RKN_KEY_TAB, RKN_KEY_SPACE,
    RKN_KEY_MINUS, RKN_KEY_EQUAL, RKN_KEY_LEFT_BRACKET, RKN_KEY_RIGHT_BRACKET, RKN_KEY_BACKSLASH,
    RKN_KEY_SEMICOLON = 51, RKN_KEY_APOSTROPHE, RKN_KEY_GRAVE, RKN_KEY_COMMA, RKN_KEY_PERIOD, RKN_KEY_SLASH,
    RKN_KEY_CAPS_LOCK, RKN_KEY_F1, RKN_KEY_F2, RKN_KEY_F3, RKN_KEY_F4, RKN_KEY_F5, RKN_KEY_F6, RKN_KEY_F7,
    RKN_KEY_F8, RKN_KEY_F9, RKN_KEY_F10, RKN_KEY_F11, RKN_KEY_F12,
    RKN_KEY_PRINT_SCREEN, RKN_KEY_SCROLL_LOCK, RKN_KEY_PAUSE, RKN_KEY_INSERT, RKN_KEY_HOME, RKN_KEY_PAGE_UP,
    RKN_KEY_DELETE, RKN_KEY_END, RKN_KEY_PAGE_DOWN, RKN_KEY_RIGHT, RKN_KEY_LEFT, RKN_KEY_DOWN, RKN_KEY_UP,
    RKN_KEY_NUM_LOCK, RKN_KEY_NUM_DIVIDE, RKN_KEY_NUM_MULTIPLY, RKN_KEY_NUM_MINUS, RKN_KEY_NUM_PLUS,
    RKN_KEY_NUM_ENTER, RKN_KEY_NUM_1, RKN_KEY_NUM_2, RKN_KEY_NUM_3, RKN_KEY_NUM_4, RKN_KEY_NUM_5,
    RKN_KEY_NUM_6, RKN_KEY_NUM_7, RKN_KEY_NUM_8, RKN_KEY_NUM_9, RKN_KEY_NUM_0, RKN_KEY_NUM_PERIOD,
    RKN_KEY_ISO_BACKSLASH, RKN_KEY_MENU,
    RKN_KEY_LEFT_CTRL = 224, RKN_KEY_LEFT_SHIFT, RKN_KEY_LEFT_ALT, RKN_KEY_LEFT_SUPER,
    RKN_KEY_RIGHT_CTRL, RKN_KEY_RIGHT_SHIFT, RKN_KEY_RIGHT_ALT, RKN_KEY_RIGHT_SUPER,

    RKN_MOUSE_LEFT = 256, RKN_MOUSE_RIGHT, RKN_MOUSE_MIDDLE, RKN_MOUSE_BACK, RKN_MOUSE_FORWARD,
    RKN_MOUSE_WHEEL_UP = 272, RKN_MOUSE_WHEEL_DOWN, // Each notch is a tap.

    // By place: SOUTH is A on an Xbox pad, the cross on a PlayStation pad and B on a Nintendo one.
    RKN_PAD_SOUTH = 288, RKN_PAD_EAST, RKN_PAD_WEST, RKN_PAD_NORTH,
    RKN_PAD_LEFT_SHOULDER, RKN_PAD_RIGHT_SHOULDER, RKN_PAD_BACK, RKN_PAD_START, RKN_PAD_GUIDE,
    RKN_PAD_LEFT_THUMB, RKN_PAD_RIGHT_THUMB, RKN_PAD_UP, RKN_PAD_RIGHT, RKN_PAD_DOWN, RKN_PAD_LEFT,
    RKN_PAD_LEFT_STICK_LEFT = 320, RKN_PAD_LEFT_STICK_RIGHT, RKN_PAD_LEFT_STICK_UP, RKN_PAD_LEFT_STICK_DOWN,
    RKN_PAD_RIGHT_STICK_LEFT, RKN_PAD_RIGHT_STICK_RIGHT, RKN_PAD_RIGHT_STICK_UP, RKN_PAD_RIGHT_STICK_DOWN,
    RKN_PAD_LEFT_TRIGGER, RKN_PAD_RIGHT_TRIGGER,

    RKN_CONTROL_LIMIT = 336
} rkn_control;
// clang-format on

// Devices, as bits of a set.
#define RKN_KEYBOARD 1U
#define RKN_MOUSE 2U
#define RKN_PAD(number) (256U << (number))
#define RKN_ANY_PAD 0xff00U
#define RKN_ANY_DEVICE 0xffffU

// The device that a control is on; `pad` counts only for a pad's controls.
RKN_INLINE uint32_t rkn_control_device(uint32_t control, uint32_t pad) {
    return control < RKN_MOUSE_LEFT ? RKN_KEYBOARD : control < RKN_PAD_SOUTH ? RKN_MOUSE : RKN_PAD(pad);
}

typedef enum {
    RKN_INPUT_PRESS = 1,   // `control`, `pad`, `value`. A stick or trigger is pressed at half way.
    RKN_INPUT_RELEASE,     // The same.
    RKN_INPUT_REPEAT,      // `control`: a key is held, at the rate that the system repeats it.
    RKN_INPUT_ANALOG,      // `control`, `pad`, `value`: it moved, and was neither pressed nor released.
    RKN_INPUT_TEXT,        // `codepoint`
    RKN_INPUT_POINTER,     // `pos`; in a step, `amount` is how far it moved.
    RKN_INPUT_WHEEL,       // `amount`, in notches; y is positive away from the user.
    RKN_INPUT_PAD_ADDED,   // `pad`
    RKN_INPUT_PAD_REMOVED, // `pad`; its controls have been released.
    RKN_INPUT_FOCUS,
    RKN_INPUT_BLUR,   // Keys and mouse buttons have been released.
    RKN_INPUT_RESIZE, // `amount` is the window's new size.
    RKN_INPUT_CLOSE,  // The user asks to close the window.
} rkn_input_type;

typedef enum { RKN_WITH_CTRL = 1, RKN_WITH_SHIFT = 2, RKN_WITH_ALT = 4, RKN_WITH_SUPER = 8 } rkn_modifier;

typedef struct {
    double time;      // In seconds.
    uint32_t type;    // rkn_input_type
    uint32_t control; // rkn_control
    uint32_t pad;
    float value;
    vec2s pos; // Where the pointer was, in events of every type.
    vec2s amount;
    uint32_t codepoint;
    uint32_t modifiers; // rkn_modifier
} rkn_input_event;

// Writes a character as UTF-8 with a terminator, and counts its bytes.
RKN_INLINE size_t rkn_utf8_encode(uint32_t codepoint, char text[5]) {
    unsigned extra = codepoint < 0x80 ? 0 : codepoint < 0x800 ? 1 : codepoint < 0x10000 ? 2 : 3;
    text[0] = (char)((extra ? 0xff80U >> extra : 0) | codepoint >> 6 * extra);
    for (unsigned i = 1; i <= extra; i++) text[i] = (char)(0x80 | (codepoint >> 6 * (extra - i) & 0x3f));
    text[extra + 1] = 0;
    return extra + 1;
}

typedef enum {
    RKN_CURSOR_ARROW,
    RKN_CURSOR_HAND,
    RKN_CURSOR_TEXT,
    RKN_CURSOR_CROSSHAIR,
    RKN_CURSOR_RESIZE_X,
    RKN_CURSOR_RESIZE_Y,
    RKN_CURSOR_HIDDEN,
    RKN_CURSOR_LOCKED, // Hidden and kept in the window: read rkn_mouse_motion().
} rkn_cursor;

typedef enum {
    RKN_CAN_RUMBLE = 1,
    RKN_CAN_USE_PADS = 2,
    RKN_CAN_GO_FULLSCREEN = 4,
    RKN_CAN_SHARE_CLIPBOARD = 8, // Otherwise the clipboard is the game's own.
    RKN_CAN_READ_RAW_MOUSE = 16, // A locked cursor moves without the desktop's acceleration.
} rkn_capability;
