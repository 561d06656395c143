// GLFW's keyboard and mouse as controls and events.
#include "internal.h"

#include <rekindle/str.h>

// Runs of keys that both sides number in the same order.
static const struct {
    uint16_t glfw, control, count;
} key_runs[] = {
    {GLFW_KEY_A, RKN_KEY_A, 26},
    {GLFW_KEY_1, RKN_KEY_1, 9},
    {GLFW_KEY_0, RKN_KEY_0, 1},
    {GLFW_KEY_ENTER, RKN_KEY_ENTER, 1},
    {GLFW_KEY_ESCAPE, RKN_KEY_ESCAPE, 1},
    {GLFW_KEY_BACKSPACE, RKN_KEY_BACKSPACE, 1},
    {GLFW_KEY_TAB, RKN_KEY_TAB, 1},
    {GLFW_KEY_SPACE, RKN_KEY_SPACE, 1},
    {GLFW_KEY_MINUS, RKN_KEY_MINUS, 1},
    {GLFW_KEY_EQUAL, RKN_KEY_EQUAL, 1},
    {GLFW_KEY_LEFT_BRACKET, RKN_KEY_LEFT_BRACKET, 1},
    {GLFW_KEY_RIGHT_BRACKET, RKN_KEY_RIGHT_BRACKET, 1},
    {GLFW_KEY_BACKSLASH, RKN_KEY_BACKSLASH, 1},
    {GLFW_KEY_SEMICOLON, RKN_KEY_SEMICOLON, 1},
    {GLFW_KEY_APOSTROPHE, RKN_KEY_APOSTROPHE, 1},
    {GLFW_KEY_GRAVE_ACCENT, RKN_KEY_GRAVE, 1},
    {GLFW_KEY_COMMA, RKN_KEY_COMMA, 1},
    {GLFW_KEY_PERIOD, RKN_KEY_PERIOD, 2},
    {GLFW_KEY_CAPS_LOCK, RKN_KEY_CAPS_LOCK, 1},
    {GLFW_KEY_F1, RKN_KEY_F1, 12},
    {GLFW_KEY_PRINT_SCREEN, RKN_KEY_PRINT_SCREEN, 1},
    {GLFW_KEY_SCROLL_LOCK, RKN_KEY_SCROLL_LOCK, 1},
    {GLFW_KEY_PAUSE, RKN_KEY_PAUSE, 1},
    {GLFW_KEY_INSERT, RKN_KEY_INSERT, 1},
    {GLFW_KEY_HOME, RKN_KEY_HOME, 1},
    {GLFW_KEY_PAGE_UP, RKN_KEY_PAGE_UP, 1},
    {GLFW_KEY_DELETE, RKN_KEY_DELETE, 1},
    {GLFW_KEY_END, RKN_KEY_END, 1},
    {GLFW_KEY_PAGE_DOWN, RKN_KEY_PAGE_DOWN, 1},
    {GLFW_KEY_RIGHT, RKN_KEY_RIGHT, 4},
    {GLFW_KEY_NUM_LOCK, RKN_KEY_NUM_LOCK, 1},
    {GLFW_KEY_KP_DIVIDE, RKN_KEY_NUM_DIVIDE, 5},
    {GLFW_KEY_KP_1, RKN_KEY_NUM_1, 9},
    {GLFW_KEY_KP_0, RKN_KEY_NUM_0, 1},
    {GLFW_KEY_KP_DECIMAL, RKN_KEY_NUM_PERIOD, 1},
    {GLFW_KEY_WORLD_1, RKN_KEY_ISO_BACKSLASH, 1},
    {GLFW_KEY_MENU, RKN_KEY_MENU, 1},
    {GLFW_KEY_LEFT_CONTROL, RKN_KEY_LEFT_CTRL, 1},
    {GLFW_KEY_LEFT_SHIFT, RKN_KEY_LEFT_SHIFT, 1},
    {GLFW_KEY_LEFT_ALT, RKN_KEY_LEFT_ALT, 2},
    {GLFW_KEY_RIGHT_CONTROL, RKN_KEY_RIGHT_CTRL, 1},
    {GLFW_KEY_RIGHT_SHIFT, RKN_KEY_RIGHT_SHIFT, 1},
    {GLFW_KEY_RIGHT_ALT, RKN_KEY_RIGHT_ALT, 2},
};

static uint32_t control_of_key(int key) {
    for (size_t i = 0; i < RKN_COUNT(key_runs); i++) {
        uint32_t offset = (uint32_t)(key - key_runs[i].glfw);
        if (offset < key_runs[i].count) return key_runs[i].control + offset;
    }
    return RKN_NO_CONTROL;
}

const char *keyboard_label(rkn_control key) {
    if (!the_window.handle) return NULL;
    for (size_t i = 0; i < RKN_COUNT(key_runs); i++) {
        uint32_t offset = (uint32_t)key - key_runs[i].control;
        if (offset >= key_runs[i].count) continue;
        const char *label = glfwGetKeyName(key_runs[i].glfw + (int)offset, 0);
        return label && *label ? rkn_intern(label) : NULL;
    }
    return NULL;
}

static void on_key(UNUSED GLFWwindow *handle, int key, UNUSED int scancode, int action,
                   UNUSED int modifiers) {
    uint32_t control = control_of_key(key);
    if (action != GLFW_REPEAT)
        events_set_control(control, 0, action == GLFW_PRESS ? 1 : 0);
    else if (control != RKN_NO_CONTROL)
        events_emit((rkn_input_event){.type = RKN_INPUT_REPEAT, .control = control, .value = 1});
}

static void on_text(UNUSED GLFWwindow *handle, unsigned codepoint) {
    events_emit((rkn_input_event){.type = RKN_INPUT_TEXT, .codepoint = codepoint});
}

// On X11, GLFW's window coordinates are pixels.
static void on_pointer(UNUSED GLFWwindow *handle, double x, double y) {
    events_emit((rkn_input_event){.type = RKN_INPUT_POINTER, .pos = rkn_vec2((float)x, (float)y)});
}

static void on_button(UNUSED GLFWwindow *handle, int button, int action, UNUSED int modifiers) {
    if (button <= RKN_MOUSE_FORWARD - RKN_MOUSE_LEFT)
        events_set_control((uint32_t)(RKN_MOUSE_LEFT + button), 0, action == GLFW_PRESS ? 1 : 0);
}

static void on_wheel(UNUSED GLFWwindow *handle, double x, double y) {
    events_emit((rkn_input_event){.type = RKN_INPUT_WHEEL, .amount = rkn_vec2((float)-x, (float)y)});
}

void keyboard_listen(GLFWwindow *handle) {
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_text);
    glfwSetCursorPosCallback(handle, on_pointer);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);

    double x = 0, y = 0;
    glfwGetCursorPos(handle, &x, &y);
    on_pointer(handle, x, y);
}
