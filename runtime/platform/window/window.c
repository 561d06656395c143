// The window, as a module built into the host. Settings and callers only say what they want; the window
// follows in FRAME_BEGIN, so that it never changes in the middle of a frame.
#include "internal.h"

#include <rekindle/journal.h>
#include <rekindle/module.h>
#include <rekindle/str.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 16384 };

typedef struct {
    vec2s size;
    float scale, max_fps; // 0: the monitor's.
    bool fullscreen, vsync, resizable;
} window_settings;

window_state the_window;

static struct {
    window_settings configured, wanted;
    bool wants_resize, resizable, close_handled;
    int32_t reported_width, reported_height;
    float monitor_scale;
    int windowed[4]; // Place and size to return to from fullscreen.
    const char *name;
    char wanted_title[256], title[256];
    bool has_own_title;
    rkn_cursor wanted_cursor, cursor;
    GLFWcursor *shapes[RKN_CURSOR_HIDDEN];
    rkn_rect picture_area;
    vec2s picture_size;
    rkn_buffer own_clipboard;
    char error[256];
    bool has_error;
} window;

// Following what is wanted

static int32_t to_pixels(float units) {
    float pixels = units * the_window.scale + 0.5F;
    return pixels >= MAX_SIDE ? MAX_SIDE : pixels >= 1 ? (int32_t)pixels : 1;
}

static vec2s size_in_units(void) {
    return rkn_vec2((float)the_window.width / the_window.scale, (float)the_window.height / the_window.scale);
}

static void follow_size(void) {
    float scale = window.wanted.scale > 0 ? window.wanted.scale : window.monitor_scale;
    if (scale == the_window.scale && !window.wants_resize) return;
    the_window.scale = scale;
    window.wants_resize = false;
    int32_t width = window.windowed[2] = to_pixels(window.wanted.size.x);
    int32_t height = window.windowed[3] = to_pixels(window.wanted.size.y);
    if (!the_window.handle) {
        window.reported_width = width;
        window.reported_height = height;
    } else if (!the_window.fullscreen) {
        glfwSetWindowSize(the_window.handle, width, height);
    }
}

// Fullscreen keeps the desktop's video mode.
static void follow_fullscreen(void) {
    if (!the_window.handle || window.wanted.fullscreen == the_window.fullscreen) return;
    int *place = window.windowed;
    if (window.wanted.fullscreen) {
        GLFWmonitor *monitor = window_monitor();
        const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
        if (!mode) {
            rkn_log_warn("cannot go fullscreen: the display lists no monitor");
            window.wanted.fullscreen = false;
            return;
        }
        glfwGetWindowPos(the_window.handle, &place[0], &place[1]);
        glfwGetWindowSize(the_window.handle, &place[2], &place[3]);
        glfwSetWindowMonitor(the_window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else {
        glfwSetWindowMonitor(the_window.handle, NULL, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
    }
    the_window.fullscreen = window.wanted.fullscreen;
    pace_reset();
}

static void follow_cursor(void) {
    static const int shapes[] = {GLFW_ARROW_CURSOR,     GLFW_HAND_CURSOR,    GLFW_IBEAM_CURSOR,
                                 GLFW_CROSSHAIR_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_VRESIZE_CURSOR};
    rkn_cursor cursor = window.wanted_cursor;
    if (cursor >= RKN_CURSOR_HIDDEN && rkn_loop_held(NULL)) cursor = RKN_CURSOR_ARROW;
    if (cursor == window.cursor) return;
    window.cursor = cursor;
    int mode = cursor == RKN_CURSOR_LOCKED ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_HIDDEN;
    if (cursor < RKN_CURSOR_HIDDEN) {
        if (!window.shapes[cursor]) window.shapes[cursor] = glfwCreateStandardCursor(shapes[cursor]);
        glfwSetCursor(the_window.handle, window.shapes[cursor]);
        mode = GLFW_CURSOR_NORMAL;
    }
    glfwSetInputMode(the_window.handle, GLFW_CURSOR, mode);
}

static void follow_decoration(void) {
    const char *title = window.has_own_title ? window.wanted_title : window.name;
    if (strncmp(title, window.title, sizeof window.title - 1) != 0) {
        snprintf(window.title, sizeof window.title, "%s", title);
        glfwSetWindowTitle(the_window.handle, title);
    }
    if (window.wanted.resizable != window.resizable)
        glfwSetWindowAttrib(the_window.handle, GLFW_RESIZABLE, window.wanted.resizable);
    window.resizable = window.wanted.resizable;
}

static void begin_frame(void) {
    vec2s old_size = size_in_units();
    follow_size();
    follow_fullscreen();
    if (the_window.vsync != window.wanted.vsync) pace_reset();
    the_window.vsync = window.wanted.vsync;
    if (the_window.handle) {
        follow_decoration();
        follow_cursor();
        glfwPollEvents();
        pads_poll();
    }
    the_window.width = window.reported_width;
    the_window.height = window.reported_height;
    vec2s size = size_in_units();
    if (size.x != old_size.x || size.y != old_size.y)
        events_emit((rkn_input_event){.type = RKN_INPUT_RESIZE, .amount = size});
    events_publish();
    pace_update(window.wanted.max_fps);
}

// Only a setting that has changed overrides what the player or the game has done since.
static void read_settings(void) {
    window_settings old = window.configured;
    window_settings now = window.configured = (window_settings){
        .size = rkn_config_size("window.size"),
        .scale = (float)rkn_config_number("window.scale"),
        .max_fps = (float)rkn_config_number("window.max_fps"),
        .fullscreen = rkn_config_bool("window.fullscreen"),
        .vsync = rkn_config_bool("window.vsync"),
        .resizable = rkn_config_bool("window.resizable"),
    };
    if (now.size.x != old.size.x || now.size.y != old.size.y) window_set_size(now.size);
    if (now.fullscreen != old.fullscreen) window.wanted.fullscreen = now.fullscreen;
    if (now.vsync != old.vsync) window.wanted.vsync = now.vsync;
    window.wanted.scale = now.scale;
    window.wanted.max_fps = now.max_fps;
    window.wanted.resizable = now.resizable;
    window.name = *rkn_config_text("game.name") ? rkn_config_text("game.name") : "Rekindle";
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

static void on_resize(UNUSED GLFWwindow *handle, int width, int height) {
    window.reported_width = width > 0 ? width : 1;
    window.reported_height = height > 0 ? height : 1;
}

static void on_focus(UNUSED GLFWwindow *handle, int focused) {
    events_emit((rkn_input_event){.type = focused ? RKN_INPUT_FOCUS : RKN_INPUT_BLUR});
}

static void on_close(GLFWwindow *handle) {
    glfwSetWindowShouldClose(handle, GLFW_FALSE);
    events_emit((rkn_input_event){.type = RKN_INPUT_CLOSE});
}

static void on_iconify(UNUSED GLFWwindow *handle, int iconified) { the_window.visible = !iconified; }
static void on_move(UNUSED GLFWwindow *handle, UNUSED int x, UNUSED int y) { pace_reset(); }
static void on_scale(UNUSED GLFWwindow *handle, float x, UNUSED float y) {
    window.monitor_scale = x > 0 ? x : 1;
}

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
    GLFWwindow *handle = the_window.handle = glfwCreateWindow(1, 1, window.name, NULL, NULL);
    if (!handle) return rkn_fail("cannot open a window (%s): run with --headless", window.error);
    window.resizable = true;

    float scale = 1;
    glfwGetWindowContentScale(handle, &scale, NULL);
    on_scale(handle, scale, scale);
    follow_size();
    follow_decoration();
    glfwShowWindow(handle);
    int width = 1, height = 1;
    glfwGetFramebufferSize(handle, &width, &height);
    on_resize(handle, width, height);
    the_window.focused = glfwGetWindowAttrib(handle, GLFW_FOCUSED);
    if (glfwRawMouseMotionSupported()) glfwSetInputMode(handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);

    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    glfwSetWindowPosCallback(handle, on_move);
    glfwSetWindowContentScaleCallback(handle, on_scale);
    keyboard_listen(handle);

    const char *mappings = getenv("SDL_GAMECONTROLLERCONFIG"); // Steam describes the player's pads in it.
    if (mappings) mappings_add("SDL_GAMECONTROLLERCONFIG", (rkn_bytes){mappings, strlen(mappings)});
    return true;
}

static bool start(void) {
    window.monitor_scale = 1;
    the_window.focused = the_window.visible = true;
    read_settings();
    the_window.vsync = window.wanted.vsync;
    if (!events_start() || (!rkn_loop_launch()->headless && !open_window())) return false;
    follow_size();
    the_window.width = window.reported_width;
    the_window.height = window.reported_height;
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
        .size = size_in_units(),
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

void window_set_size(vec2s size) {
    window.wanted.size = size;
    window.wants_resize = true;
}

static void set_fullscreen(bool fullscreen) { window.wanted.fullscreen = fullscreen; }
static void set_vsync(bool vsync) { window.wanted.vsync = vsync; }
static void set_close_handled(bool handled) { window.close_handled = handled; }

static void set_cursor(rkn_cursor cursor) {
    window.wanted_cursor = (uint32_t)cursor <= RKN_CURSOR_LOCKED ? cursor : RKN_CURSOR_ARROW;
}

static void set_title(const char *title) {
    window.has_own_title = title != NULL;
    if (title) snprintf(window.wanted_title, sizeof window.wanted_title, "%s", title);
}

static void set_icon(const uint8_t *rgba, int32_t width, int32_t height) {
    GLFWimage image = {width, height, (unsigned char *)rgba};
    if (the_window.handle) glfwSetWindowIcon(the_window.handle, rgba && width > 0 && height > 0, &image);
}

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
    .set_size = window_set_size,
    .set_fullscreen = set_fullscreen,
    .set_vsync = set_vsync,
    .set_title = set_title,
    .set_icon = set_icon,
    .set_cursor = set_cursor,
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
