// The window's title, icon and cursor, and whether its frame can be dragged.
#include "internal.h"

#include <rekindle/config.h>
#include <rekindle/loop.h>

#include <stdio.h>
#include <string.h>

static struct {
    const char *name;
    char wanted_title[256], title[256];
    bool has_own_title, wants_resizable, resizable;
    rkn_cursor wanted_cursor, cursor;
    GLFWcursor *shapes[RKN_CURSOR_HIDDEN];
} decor = {.resizable = true};

void decor_read_settings(void) {
    decor.name = *rkn_config_text("game.name") ? rkn_config_text("game.name") : "Rekindle";
    decor.wants_resizable = rkn_config_bool("window.resizable");
}

void decor_set_cursor(rkn_cursor cursor) {
    decor.wanted_cursor = (uint32_t)cursor <= RKN_CURSOR_LOCKED ? cursor : RKN_CURSOR_ARROW;
}

void decor_set_title(const char *title) {
    decor.has_own_title = title != NULL;
    if (title) snprintf(decor.wanted_title, sizeof decor.wanted_title, "%s", title);
}

void decor_set_icon(const uint8_t *rgba, int32_t width, int32_t height) {
    GLFWimage image = {width, height, (unsigned char *)rgba};
    if (the_window.handle) glfwSetWindowIcon(the_window.handle, rgba && width > 0 && height > 0, &image);
}

static void follow_cursor(void) {
    static const int shapes[] = {GLFW_ARROW_CURSOR,     GLFW_HAND_CURSOR,    GLFW_IBEAM_CURSOR,
                                 GLFW_CROSSHAIR_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_VRESIZE_CURSOR};
    rkn_cursor cursor = decor.wanted_cursor;
    if (cursor >= RKN_CURSOR_HIDDEN && rkn_loop_held(NULL)) cursor = RKN_CURSOR_ARROW;
    if (cursor == decor.cursor) return;
    decor.cursor = cursor;
    int mode = cursor == RKN_CURSOR_LOCKED ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_HIDDEN;
    if (cursor < RKN_CURSOR_HIDDEN) {
        if (!decor.shapes[cursor]) decor.shapes[cursor] = glfwCreateStandardCursor(shapes[cursor]);
        glfwSetCursor(the_window.handle, decor.shapes[cursor]);
        mode = GLFW_CURSOR_NORMAL;
    }
    glfwSetInputMode(the_window.handle, GLFW_CURSOR, mode);
}

void decor_follow(void) {
    const char *title = decor.has_own_title ? decor.wanted_title : decor.name;
    if (strncmp(title, decor.title, sizeof decor.title - 1) != 0) {
        snprintf(decor.title, sizeof decor.title, "%s", title);
        glfwSetWindowTitle(the_window.handle, title);
    }
    if (decor.wants_resizable != decor.resizable)
        glfwSetWindowAttrib(the_window.handle, GLFW_RESIZABLE, decor.wants_resizable);
    decor.resizable = decor.wants_resizable;
    follow_cursor();
}
