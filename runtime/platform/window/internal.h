// What the files of the window share. Headless, `handle` is NULL and nothing calls GLFW.
#pragma once

#include <rekindle/device.h>
#include <rekindle/log.h>
#include <rekindle/surface.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define UNUSED __attribute__((unused)) // GLFW fixes the signatures of its callbacks.

typedef struct {
    GLFWwindow *handle;
    int32_t width, height; // In pixels.
    float scale;
    bool focused, visible, fullscreen, vsync;
} window_state;

extern window_state the_window;

// window.c
const char *window_last_error(void); // GLFW's, once; otherwise NULL.
void window_apply(const rkn_input_event *event);
void window_set_size(vec2s size);

// events.c
bool events_start(void);
void events_release(void);
void events_publish(void); // What has been emitted becomes this frame's events.
void events_emit(rkn_input_event event);
void events_set_control(uint32_t control, uint32_t pad, float value);
void events_release_controls(uint32_t first, uint32_t limit, uint32_t pad);
bool events_next(size_t *cursor, rkn_input_event *event, size_t size);
void events_take(size_t cursor);
float events_value(rkn_control control, uint32_t pad);
vec2s events_pointer(void);
void events_inject(const rkn_input_event *event, size_t size);

// keyboard.c, with the mouse
void keyboard_listen(GLFWwindow *handle);
const char *keyboard_label(rkn_control key);

// pads.c
void pads_poll(void);
void pads_plug(uint32_t pad, const char *name); // NULL unplugs it.
const char *pads_name(uint32_t pad);
void pads_inject(uint32_t pad, const rkn_device_pad *state, size_t size);

// mappings.c
size_t mappings_add(const char *file, rkn_bytes text);

// pace.c
void pace_reset(void); // The monitor, vsync or the way of presenting may have changed.
void pace_update(float max_fps);
GLFWmonitor *window_monitor(void); // The one that shows the window's centre; NULL if none is known.

// gl.c
bool window_gl_begin(void);
rkn_gl_function *window_gl_find(const char *name);
bool window_gl_has_window(void);
void window_gl_present(void);
void window_gl_end(void);
void window_gl_release(void);

// pixels.c
uint32_t *window_pixels(int32_t *stride);
void window_pixels_present(void);
void window_pixels_release(void);
