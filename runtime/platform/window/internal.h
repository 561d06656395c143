// What the files of the window share. Headless, `handle` is NULL and nothing calls GLFW.
#pragma once

#include <rekindle/device.h>
#include <rekindle/log.h>
#include <rekindle/surface.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define UNUSED __attribute__((unused)) // GLFW fixes the signatures of its callbacks.

enum { MAX_SIDE = 16384 };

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

// shape.c
void shape_set_size(vec2s size);
void shape_set_scale(float scale); // 0: the monitor's.
void shape_set_fullscreen(bool fullscreen);
void shape_show(GLFWwindow *handle);
void shape_follow(void);
void shape_publish(void);         // The size that the platform has reported becomes this frame's.
vec2s shape_size(void);           // In window units.
GLFWmonitor *shape_monitor(void); // The one that shows the window's centre; NULL if none is known.

// decor.c
void decor_read_settings(void);
void decor_set_title(const char *title);
void decor_set_icon(const uint8_t *rgba, int32_t width, int32_t height);
void decor_set_cursor(rkn_cursor cursor);
void decor_follow(void);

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
