// The window's size, scale and fullscreen. Settings and callers only say what they want; the window follows
// in FRAME_BEGIN, so that it never changes in the middle of a frame.
#include "internal.h"

static struct {
    vec2s wanted_size;
    float wanted_scale; // 0: the monitor's.
    float monitor_scale;
    bool wants_resize, wants_fullscreen;
    int32_t reported_width, reported_height;
    int windowed[4]; // Place and size to return to from fullscreen.
} shape = {.monitor_scale = 1};

void shape_set_size(vec2s size) {
    shape.wanted_size = size;
    shape.wants_resize = true;
}

void shape_set_scale(float scale) { shape.wanted_scale = scale; }
void shape_set_fullscreen(bool fullscreen) { shape.wants_fullscreen = fullscreen; }

GLFWmonitor *shape_monitor(void) {
    int count = 0, x = 0, y = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    glfwGetWindowPos(the_window.handle, &x, &y);
    x += the_window.width / 2;
    y += the_window.height / 2;
    for (int i = 0; i < count; i++) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

static int32_t to_pixels(float units) {
    float pixels = units * the_window.scale + 0.5F;
    return pixels >= MAX_SIDE ? MAX_SIDE : pixels >= 1 ? (int32_t)pixels : 1;
}

vec2s shape_size(void) {
    return rkn_vec2((float)the_window.width / the_window.scale, (float)the_window.height / the_window.scale);
}

static void follow_size(void) {
    float scale = shape.wanted_scale > 0 ? shape.wanted_scale : shape.monitor_scale;
    if (scale == the_window.scale && !shape.wants_resize) return;
    the_window.scale = scale;
    shape.wants_resize = false;
    int32_t width = shape.windowed[2] = to_pixels(shape.wanted_size.x);
    int32_t height = shape.windowed[3] = to_pixels(shape.wanted_size.y);
    if (!the_window.handle) {
        shape.reported_width = width;
        shape.reported_height = height;
    } else if (!the_window.fullscreen) {
        glfwSetWindowSize(the_window.handle, width, height);
    }
}

// Fullscreen keeps the desktop's video mode.
static void follow_fullscreen(void) {
    if (!the_window.handle || shape.wants_fullscreen == the_window.fullscreen) return;
    int *place = shape.windowed;
    if (shape.wants_fullscreen) {
        GLFWmonitor *monitor = shape_monitor();
        const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
        if (!mode) {
            rkn_log_warn("cannot go fullscreen: the display lists no monitor");
            shape.wants_fullscreen = false;
            return;
        }
        glfwGetWindowPos(the_window.handle, &place[0], &place[1]);
        glfwGetWindowSize(the_window.handle, &place[2], &place[3]);
        glfwSetWindowMonitor(the_window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else {
        glfwSetWindowMonitor(the_window.handle, NULL, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
    }
    the_window.fullscreen = shape.wants_fullscreen;
    pace_reset();
}

static void on_resize(UNUSED GLFWwindow *handle, int width, int height) {
    shape.reported_width = width > 0 ? width : 1;
    shape.reported_height = height > 0 ? height : 1;
}

static void on_move(UNUSED GLFWwindow *handle, UNUSED int x, UNUSED int y) { pace_reset(); }

static void on_scale(UNUSED GLFWwindow *handle, float x, UNUSED float y) {
    shape.monitor_scale = x > 0 ? x : 1;
}

void shape_show(GLFWwindow *handle) {
    float scale = 1;
    glfwGetWindowContentScale(handle, &scale, NULL);
    on_scale(handle, scale, scale);
    follow_size();
    glfwShowWindow(handle);
    int width = 1, height = 1;
    glfwGetFramebufferSize(handle, &width, &height);
    on_resize(handle, width, height);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowPosCallback(handle, on_move);
    glfwSetWindowContentScaleCallback(handle, on_scale);
}

void shape_follow(void) {
    follow_size();
    follow_fullscreen();
}

void shape_publish(void) {
    the_window.width = shape.reported_width;
    the_window.height = shape.reported_height;
}
