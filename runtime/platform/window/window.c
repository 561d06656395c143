// The window, as a module built into the host: its life, its frame and its tables.
#include "internal.h"

#include <rekindle/journal.h>
#include <rekindle/module.h>
#include <rekindle/str.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vec2s size;
    float max_fps; // 0: the monitor's.
    bool fullscreen, vsync;
} window_settings;

window_state the_window;

static struct {
    window_settings configured;
    bool wants_vsync, close_handled;
    rkn_rect picture_area;
    vec2s picture_size;
    rkn_buffer own_clipboard;
    char error[256];
    bool has_error;
} window;

static void begin_frame(void) {
    vec2s old_size = shape_size();
    shape_follow();
    if (the_window.vsync != window.wants_vsync) pace_reset();
    the_window.vsync = window.wants_vsync;
    if (the_window.handle) {
        decor_follow();
        glfwPollEvents();
        pads_poll();
    }
    shape_publish();
    vec2s size = shape_size();
    if (size.x != old_size.x || size.y != old_size.y)
        events_emit((rkn_input_event){.type = RKN_INPUT_RESIZE, .amount = size});
    events_publish();
    pace_update(window.configured.max_fps);
}

// Only a setting that has changed overrides what the player or the game has done since.
static void read_settings(void) {
    window_settings old = window.configured;
    window_settings now = window.configured = (window_settings){
        .size = rkn_config_size("window.size"),
        .max_fps = (float)rkn_config_number("window.max_fps"),
        .fullscreen = rkn_config_bool("window.fullscreen"),
        .vsync = rkn_config_bool("window.vsync"),
    };
    if (now.size.x != old.size.x || now.size.y != old.size.y) shape_set_size(now.size);
    if (now.fullscreen != old.fullscreen) shape_set_fullscreen(now.fullscreen);
    if (now.vsync != old.vsync) window.wants_vsync = now.vsync;
    shape_set_scale((float)rkn_config_number("window.scale"));
    decor_read_settings();
}

// News from the platform

void window_apply(const rkn_input_event *event) {
    if (event->type == RKN_INPUT_FOCUS || event->type == RKN_INPUT_BLUR)
        the_window.focused = event->type == RKN_INPUT_FOCUS;
    if (event->type != RKN_INPUT_CLOSE) return;
    bool game_will_hear = !rkn_loop_held(NULL) && !rkn_loop_launch()->replay && !rkn_journal_replaying();
    if (!window.close_handled || !game_will_hear) rkn_loop_exit(0);
}

static void on_error(UNUSED int code, const char *description) {
    snprintf(window.error, sizeof window.error, "%s", description);
    window.has_error = true;
}

const char *window_last_error(void) {
    bool had_error = window.has_error;
    window.has_error = false;
    return had_error ? window.error : NULL;
}

static void on_focus(UNUSED GLFWwindow *handle, int focused) {
    events_emit((rkn_input_event){.type = focused ? RKN_INPUT_FOCUS : RKN_INPUT_BLUR});
}

static void on_close(GLFWwindow *handle) {
    glfwSetWindowShouldClose(handle, GLFW_FALSE);
    events_emit((rkn_input_event){.type = RKN_INPUT_CLOSE});
}

static void on_iconify(UNUSED GLFWwindow *handle, int iconified) { the_window.visible = !iconified; }

// Life

static bool open_window(void) {
    glfwSetErrorCallback(on_error);
    if (!glfwInit()) {
        const char *display = getenv("DISPLAY");
        if (display && *display)
            return rkn_fail("cannot open a window (%s): check DISPLAY, or run with --headless", window.error);
        return rkn_fail(
            "cannot open a window, as DISPLAY is not set: start from a desktop, or run with --headless");
    }
    const char *id = rkn_loop_launch()->game_id;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, id ? id : "rekindle");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, id ? id : "rekindle");
    GLFWwindow *handle = the_window.handle = glfwCreateWindow(1, 1, "", NULL, NULL);
    if (!handle) return rkn_fail("cannot open a window (%s): run with --headless", window.error);

    decor_follow();
    shape_show(handle);
    the_window.focused = glfwGetWindowAttrib(handle, GLFW_FOCUSED);
    if (glfwRawMouseMotionSupported()) glfwSetInputMode(handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);

    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    keyboard_listen(handle);

    const char *mappings = getenv("SDL_GAMECONTROLLERCONFIG"); // Steam describes the player's pads in it.
    if (mappings) mappings_add("SDL_GAMECONTROLLERCONFIG", (rkn_bytes){mappings, strlen(mappings)});
    return true;
}

static bool start(void) {
    the_window.focused = the_window.visible = true;
    read_settings();
    the_window.vsync = window.wants_vsync;
    if (!events_start() || (!rkn_loop_launch()->headless && !open_window())) return false;
    if (!the_window.handle) shape_follow();
    shape_publish();
    return true;
}

static void release(void) {
    window_gl_release();
    window_pixels_release();
    if (!rkn_loop_launch()->headless) glfwTerminate();
    the_window.handle = NULL;
    events_release();
    rkn_buffer_free(&window.own_clipboard);
}

// The tables

static void surface_size(int32_t *width, int32_t *height) {
    *width = the_window.width;
    *height = the_window.height;
}

static uint32_t capabilities(void) {
    if (!the_window.handle) return 0;
    return RKN_CAN_USE_PADS | RKN_CAN_SHARE_CLIPBOARD |
           (glfwGetPrimaryMonitor() ? RKN_CAN_GO_FULLSCREEN : 0) |
           (glfwRawMouseMotionSupported() ? RKN_CAN_READ_RAW_MOUSE : 0);
}

static void read_window(rkn_device_window *out, size_t size) {
    rkn_device_window now = {
        .size = shape_size(),
        .pointer = events_pointer(),
        .scale = the_window.scale,
        .capabilities = capabilities(),
        .focused = the_window.focused,
        .visible = the_window.visible,
        .fullscreen = the_window.fullscreen,
        .vsync = the_window.vsync,
    };
    RKN_WRITE_OUT(out, size, now);
}

static void set_picture(rkn_rect area, vec2s size) {
    window.picture_area = area;
    window.picture_size = size;
}

static vec2s to_picture(vec2s pixel) {
    rkn_rect area = window.picture_area;
    if (!(area.w > 0 && area.h > 0)) return rkn_vec2(pixel.x / the_window.scale, pixel.y / the_window.scale);
    return rkn_vec2((pixel.x - area.x) * window.picture_size.x / area.w,
                    (pixel.y - area.y) * window.picture_size.y / area.h);
}

static void set_vsync(bool vsync) { window.wants_vsync = vsync; }
static void set_close_handled(bool handled) { window.close_handled = handled; }

static const char *clipboard(void) {
    const char *text = the_window.handle ? glfwGetClipboardString(NULL) : window.own_clipboard.data;
    return text ? text : "";
}

static void set_clipboard(const char *text) {
    rkn_buffer copy = {0}; // `text` may be the clipboard's own.
    if (!rkn_buffer_append(&copy, text, strlen(text))) return;
    rkn_buffer_free(&window.own_clipboard);
    window.own_clipboard = copy;
    if (the_window.handle) glfwSetClipboardString(NULL, copy.data);
}

static const rkn_surface_api surface_table = {
    .size = surface_size,
    .gl_begin = window_gl_begin,
    .gl_find = window_gl_find,
    .gl_has_window = window_gl_has_window,
    .gl_present = window_gl_present,
    .gl_end = window_gl_end,
    .pixels = window_pixels,
    .present_pixels = window_pixels_present,
};

static const rkn_device_api device_table = {
    .next = events_next,
    .take = events_take,
    .value = events_value,
    .pad_name = pads_name,
    .key_label = keyboard_label,
    .add_mappings = mappings_add,
    .window = read_window,
    .set_picture = set_picture,
    .to_picture = to_picture,
    .set_size = shape_set_size,
    .set_fullscreen = shape_set_fullscreen,
    .set_vsync = set_vsync,
    .set_title = decor_set_title,
    .set_icon = decor_set_icon,
    .set_cursor = decor_set_cursor,
    .set_close_handled = set_close_handled,
    .clipboard = clipboard,
    .set_clipboard = set_clipboard,
    .inject = events_inject,
    .inject_pad = pads_inject,
};

static bool check_scale(const char *value) {
    double scale = rkn_parse_number(value, NULL);
    return scale == 0 || scale >= 0.25 || rkn_fail("give 0 for the desktop's scale, or at least 0.25");
}

extern const rkn_module window_module;
const rkn_module window_module = {
    .abi = RKN_ABI,
    .size = sizeof(rkn_module),
    .name = "window",
    RKN_PROVIDES(RKN_TABLE(RKN_SURFACE_INTERFACE, surface_table),
                 RKN_TABLE(RKN_DEVICE_INTERFACE, device_table)),
    RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, -900, begin_frame}, {RKN_PHASE_CONFIG_CHANGED, -900, read_settings}),
    RKN_SETTINGS(
        {"window.size", "1280x720", "In window units.", RKN_SETTING_SIZE, .min = 1, .max = MAX_SIDE},
        {"window.scale", "0", "Pixels to a window unit; 0 follows the desktop.", RKN_SETTING_NUMBER, .max = 8,
         .check = check_scale},
        {"window.fullscreen", "false", "Fills the monitor, at the desktop's resolution.",
         .kind = RKN_SETTING_BOOL},
        {"window.resizable", "true", "Whether the player can resize it.", .kind = RKN_SETTING_BOOL},
        {"window.vsync", "true", "Waits for the monitor before showing a frame.", .kind = RKN_SETTING_BOOL},
        {"window.max_fps", "0", "The most frames in a second; 0 is the monitor's rate.", RKN_SETTING_NUMBER,
         .max = 10000}),
    .start = start,
    .release = release,
};
