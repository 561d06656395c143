// The window and its devices as they are right now, for tools, the input module and tests. None of it is
// recorded, and it goes on while the loop is held: games use input.h and window.h. Main thread only.
//
//     if (rkn_device_take_press(RKN_KEY_F6)) toggle_pause(); // In FRAME_BEGIN. The game never sees it.
//
//     rkn_device_inject_control(RKN_KEY_SPACE, 1);           // In a test: pressed from the next frame on.
//
// Events arrive in FRAME_BEGIN at order -900, and what nobody has taken goes to the game at order 900.
// Positions are in the pixels of the surface, and times by rkn_os_now_ns().
#pragma once

#include <rekindle/controls.h>

typedef struct {
    vec2s size;    // In window units, of which each is `scale` pixels.
    vec2s pointer; // In pixels.
    float scale;
    uint32_t capabilities; // rkn_capability
    bool focused, visible, fullscreen, vsync;
} rkn_device_window;

// A pad as the platform reports it.
typedef struct {
    const char *name;
    float axes[6];    // Left x and y, right x and y, then the triggers, which rest at -1.
    uint32_t buttons; // Bit 0 is RKN_PAD_SOUTH, and so on.
    uint32_t reserved;
} rkn_device_pad;

typedef struct {
    bool (*next)(size_t *cursor, rkn_input_event *event, size_t size);
    void (*take)(size_t cursor);
    float (*value)(rkn_control control, uint32_t pad);
    const char *(*pad_name)(uint32_t pad);
    const char *(*key_label)(rkn_control key);
    size_t (*add_mappings)(const char *file, rkn_bytes text);
    void (*window)(rkn_device_window *window, size_t size);
    void (*set_picture)(rkn_rect area, vec2s size);
    vec2s (*to_picture)(vec2s pixel);
    void (*set_size)(vec2s size);
    void (*set_fullscreen)(bool fullscreen);
    void (*set_vsync)(bool vsync);
    void (*set_title)(const char *title);
    void (*set_icon)(const uint8_t *rgba, int32_t width, int32_t height);
    void (*set_cursor)(rkn_cursor cursor);
    void (*set_close_handled)(bool handled);
    const char *(*clipboard)(void);
    void (*set_clipboard)(const char *text);
    void (*inject)(const rkn_input_event *event, size_t size);
    void (*inject_pad)(uint32_t pad, const rkn_device_pad *state, size_t size);
} rkn_device_api;

#define RKN_DEVICE_INTERFACE "rkn.device/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_device, RKN_DEVICE_INTERFACE)

// Events and state

// This frame's events that nobody has taken, in order. Start with a zero cursor.
RKN_INLINE bool rkn_device_next(size_t *cursor, rkn_input_event *event) {
    return rkn_device_table()->next(cursor, event, sizeof *event);
}

// Keeps the event that rkn_device_next() has just given from all later readers. Releases, and news of pads
// and the window, cannot be taken: so nothing sticks.
RKN_INLINE void rkn_device_take(size_t cursor) { rkn_device_table()->take(cursor); }

// Takes this frame's presses and repeats of a control, and counts the presses.
RKN_INLINE unsigned rkn_device_take_press(rkn_control control) {
    unsigned presses = 0;
    rkn_input_event event;
    for (size_t at = 0; rkn_device_next(&at, &event);) {
        if (event.control != (uint32_t)control) continue;
        presses += event.type == RKN_INPUT_PRESS;
        rkn_device_take(at);
    }
    return presses;
}

// From 0 to 1, taken or not.
RKN_INLINE float rkn_device_value(rkn_control control, uint32_t pad) {
    return rkn_device_table()->value(control, pad);
}

// Interned; NULL if there is no such pad.
RKN_INLINE const char *rkn_device_pad_name(uint32_t pad) { return rkn_device_table()->pad_name(pad); }

// What the key types in the current layout, interned; NULL for a key that types nothing, and headless.
RKN_INLINE const char *rkn_device_key_label(rkn_control key) { return rkn_device_table()->key_label(key); }

// Reads pad mappings in the format of SDL's gamecontrollerdb.txt, and counts those for this platform.
// Bad lines are logged under the name `file`.
RKN_INLINE size_t rkn_device_add_mappings(const char *file, rkn_bytes text) {
    return rkn_device_table()->add_mappings(file, text);
}

// The window

RKN_INLINE rkn_device_window rkn_device_read_window(void) {
    rkn_device_window window;
    rkn_device_table()->window(&window, sizeof window);
    return window;
}

// For whoever draws the game: a picture of `size` units fills `area` of the surface. Until this is called,
// the picture is the whole window, in window units.
RKN_INLINE void rkn_device_set_picture(rkn_rect area, vec2s size) {
    rkn_device_table()->set_picture(area, size);
}
RKN_INLINE vec2s rkn_device_to_picture(vec2s pixel) { return rkn_device_table()->to_picture(pixel); }

// These take effect by the next frame. A null title brings back the game's name, and a null icon the default.
RKN_INLINE void rkn_device_set_size(vec2s size) { rkn_device_table()->set_size(size); }
RKN_INLINE void rkn_device_set_fullscreen(bool fullscreen) { rkn_device_table()->set_fullscreen(fullscreen); }
RKN_INLINE void rkn_device_set_vsync(bool vsync) { rkn_device_table()->set_vsync(vsync); }
RKN_INLINE void rkn_device_set_title(const char *title) { rkn_device_table()->set_title(title); }
RKN_INLINE void rkn_device_set_icon(const uint8_t *rgba, int32_t width, int32_t height) {
    rkn_device_table()->set_icon(rgba, width, height);
}

// A locked or hidden cursor shows as an arrow while the loop is held.
RKN_INLINE void rkn_device_set_cursor(rkn_cursor cursor) { rkn_device_table()->set_cursor(cursor); }

// Closing the window ends the program, unless it is handled and live steps are running.
RKN_INLINE void rkn_device_set_close_handled(bool handled) { rkn_device_table()->set_close_handled(handled); }

// Never NULL. Valid until the clipboard is next read or written.
RKN_INLINE const char *rkn_device_clipboard(void) { return rkn_device_table()->clipboard(); }
RKN_INLINE void rkn_device_set_clipboard(const char *text) { rkn_device_table()->set_clipboard(text); }

// Injection: it arrives with the next frame, as if from the platform.

// The time and modifiers are filled in, and so is `pos` in all but RKN_INPUT_POINTER.
RKN_INLINE void rkn_device_inject_with(const rkn_input_event *event) {
    rkn_device_table()->inject(event, sizeof *event);
}
#define rkn_device_inject(...) RKN_CALL(rkn_device_inject_with, rkn_input_event, .time = 0, __VA_ARGS__)

// 1 presses and 0 releases. A pad's control is on pad 0, which is plugged in if need be.
RKN_INLINE void rkn_device_inject_control(rkn_control control, float value) {
    rkn_input_event event = {0, RKN_INPUT_ANALOG, (uint32_t)control, 0, value, {{0, 0}}, {{0, 0}}, 0, 0};
    rkn_device_inject_with(&event);
}

// Plugs in a pad or changes its state; NULL unplugs it.
RKN_INLINE void rkn_device_inject_pad(uint32_t pad, const rkn_device_pad *state) {
    rkn_device_table()->inject_pad(pad, state, sizeof *state);
}
