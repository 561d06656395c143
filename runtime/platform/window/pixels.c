// Presenting without GL: through memory shared with the X server, or over the wire if it is remote.
#include "internal.h"

#include <rekindle/memory.h>

#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3native.h>
#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>
#include <string.h>
#include <sys/shm.h>

enum { ALIGNMENT = 32 };

static struct {
    uint32_t *pixels;
    int32_t width, height, stride;
    void *allocation; // NULL when the pixels are shared.
    XShmSegmentInfo shared;
    XImage *image;
    GC graphics;
    bool server_refused;
} frame;

static size_t frame_bytes(void) { return (size_t)frame.stride * (size_t)frame.height * sizeof *frame.pixels; }

static int note_refusal(UNUSED Display *display, UNUSED XErrorEvent *error) {
    frame.server_refused = true;
    return 0;
}

static bool attach_to_server(Display *display) {
    XSync(display, False);
    XErrorHandler previous = XSetErrorHandler(note_refusal);
    XShmAttach(display, &frame.shared);
    XSync(display, False);
    XSetErrorHandler(previous);
    return !frame.server_refused;
}

static bool share_pixels(Display *display) {
    if (frame.server_refused || !XShmQueryExtension(display)) return false;
    int id = shmget(IPC_PRIVATE, frame_bytes(), IPC_CREAT | 0600);
    if (id < 0) return false;
    char *memory = shmat(id, NULL, 0);
    shmctl(id, IPC_RMID, NULL); // It goes with its last user, even if this process is killed.
    if ((intptr_t)memory == -1) return false;
    frame.shared = (XShmSegmentInfo){.shmid = id, .shmaddr = memory, .readOnly = True};
    if (!attach_to_server(display)) {
        shmdt(memory);
        return false;
    }
    frame.pixels = (uint32_t *)(void *)memory;
    return true;
}

static bool allocate_pixels(void) {
    uint8_t *memory = frame.allocation = rkn_alloc(frame_bytes() + ALIGNMENT);
    if (memory) frame.pixels = (uint32_t *)(void *)(memory + (-(uintptr_t)memory & (ALIGNMENT - 1)));
    return memory != NULL;
}

static bool make_image(void) {
    Display *display = glfwGetX11Display();
    Window window = glfwGetX11Window(the_window.handle);
    XWindowAttributes format;
    if (!XGetWindowAttributes(display, window, &format) || format.visual->red_mask != 0xff0000)
        return rkn_fail("drawing without OpenGL needs a display with 24-bit colour");

    unsigned depth = (unsigned)format.depth, width = (unsigned)frame.stride, height = (unsigned)frame.height;
    if (share_pixels(display))
        frame.image = XShmCreateImage(display, format.visual, depth, ZPixmap, (char *)frame.pixels,
                                      &frame.shared, width, height);
    else if (allocate_pixels())
        frame.image = XCreateImage(display, format.visual, depth, ZPixmap, 0, (char *)frame.pixels, width,
                                   height, 32, 0);
    else
        return false;
    frame.graphics = XCreateGC(display, window, 0, NULL);
    return (frame.image && frame.graphics) ||
           rkn_fail("the X library has no memory for the window's picture");
}

uint32_t *window_pixels(int32_t *stride) {
    if (!frame.pixels || frame.width != the_window.width || frame.height != the_window.height) {
        window_pixels_release();
        frame.width = the_window.width;
        frame.height = the_window.height;
        frame.stride = (frame.width + ALIGNMENT / 4 - 1) & -(ALIGNMENT / 4);
        if (!(the_window.handle ? make_image() : allocate_pixels())) window_pixels_release();
    }
    *stride = frame.stride;
    return frame.pixels;
}

void window_pixels_present(void) {
    if (!frame.image || !the_window.visible) return;
    Display *display = glfwGetX11Display();
    Window window = glfwGetX11Window(the_window.handle);
    unsigned width = (unsigned)frame.width, height = (unsigned)frame.height;
    if (frame.allocation)
        XPutImage(display, window, frame.graphics, frame.image, 0, 0, 0, 0, width, height);
    else
        XShmPutImage(display, window, frame.graphics, frame.image, 0, 0, 0, 0, width, height, False);
    XSync(display, False); // The server has read the pixels before the next frame overwrites them.
}

void window_pixels_release(void) {
    if (frame.image) {
        frame.image->data = NULL;
        XDestroyImage(frame.image);
    }
    if (frame.graphics) XFreeGC(glfwGetX11Display(), frame.graphics);
    if (frame.pixels && !frame.allocation) {
        XShmDetach(glfwGetX11Display(), &frame.shared);
        shmdt(frame.pixels);
    }
    rkn_free(frame.allocation);
    frame.pixels = frame.allocation = NULL;
    frame.image = NULL;
    frame.graphics = NULL;
}
