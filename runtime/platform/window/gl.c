// OpenGL on a window that was made without it. libEGL is opened on first use, so a game that never draws
// with GL needs no driver and does not pay for loading one.
#include "internal.h"

#include <rekindle/loop.h>

#define EGL_EGL_PROTOTYPES 0
#define GLFW_EXPOSE_NATIVE_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLFW/glfw3native.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#define EGL_FUNCTIONS(X)                                  \
    X(PFNEGLGETPROCADDRESSPROC, GetProcAddress)           \
    X(PFNEGLGETERRORPROC, GetError)                       \
    X(PFNEGLGETPLATFORMDISPLAYPROC, GetPlatformDisplay)   \
    X(PFNEGLINITIALIZEPROC, Initialize)                   \
    X(PFNEGLTERMINATEPROC, Terminate)                     \
    X(PFNEGLRELEASETHREADPROC, ReleaseThread)             \
    X(PFNEGLBINDAPIPROC, BindAPI)                         \
    X(PFNEGLCHOOSECONFIGPROC, ChooseConfig)               \
    X(PFNEGLGETCONFIGATTRIBPROC, GetConfigAttrib)         \
    X(PFNEGLCREATECONTEXTPROC, CreateContext)             \
    X(PFNEGLDESTROYCONTEXTPROC, DestroyContext)           \
    X(PFNEGLCREATEWINDOWSURFACEPROC, CreateWindowSurface) \
    X(PFNEGLDESTROYSURFACEPROC, DestroySurface)           \
    X(PFNEGLMAKECURRENTPROC, MakeCurrent)                 \
    X(PFNEGLSWAPINTERVALPROC, SwapInterval)               \
    X(PFNEGLSWAPBUFFERSPROC, SwapBuffers)

static struct {
#define DECLARE(type, name) type name;
    EGL_FUNCTIONS(DECLARE)
    bool loaded;
    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
    EGLint interval; // -1: not set on this surface.
} egl;

static bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address || rkn_fail("libEGL.so.1 has no %s: OpenGL needs EGL 1.5", name);
}

static bool load_library(void) {
    if (egl.loaded) return true;
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_NODELETE);
    if (!library) return rkn_fail("there is no OpenGL driver (%s); on Debian, install libegl1", dlerror());
    egl.loaded = true;
#define FIND(type, name) egl.loaded &= find_function(library, "egl" #name, (void *)&egl.name);
    EGL_FUNCTIONS(FIND)
    return egl.loaded;
}

// Mesa's drivers keep memory in their globals; unloaded, that would be reported as a leak.
static int pin_driver(struct dl_phdr_info *info, UNUSED size_t size, UNUSED void *user) {
    const char *path = info->dlpi_name;
    if (strstr(path, "_dri.so") || strstr(path, "libgallium"))
        dlopen(path, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    return 0;
}

static bool egl_failed(const char *what) {
    return rkn_fail("the OpenGL driver cannot %s (EGL error 0x%x)", what, (unsigned)egl.GetError());
}

static bool open_display(void) {
    if (egl.display) return true;
    EGLDisplay display =
        the_window.handle ? egl.GetPlatformDisplay(EGL_PLATFORM_X11_KHR, glfwGetX11Display(), NULL)
                          : egl.GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!display || !egl.Initialize(display, NULL, NULL)) return egl_failed("start");
    egl.display = display;
    dl_iterate_phdr(pin_driver, NULL);
    return true;
}

// The best config, but one with the window's own visual if there is any.
static EGLConfig choose_config(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             the_window.handle ? EGL_WINDOW_BIT : 0,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_GREEN_SIZE,
                             8,
                             EGL_BLUE_SIZE,
                             8,
                             EGL_NONE};
    EGLConfig configs[256];
    EGLint count = 0;
    if (!egl.ChooseConfig(egl.display, wanted, configs, RKN_COUNT(configs), &count) || !count) return NULL;
    XWindowAttributes window;
    if (!the_window.handle ||
        !XGetWindowAttributes(glfwGetX11Display(), glfwGetX11Window(the_window.handle), &window))
        return configs[0];
    for (EGLint i = 0; i < count; i++) {
        EGLint visual = 0;
        egl.GetConfigAttrib(egl.display, configs[i], EGL_NATIVE_VISUAL_ID, &visual);
        if ((VisualID)visual == XVisualIDFromVisual(window.visual)) return configs[i];
    }
    return configs[0];
}

static bool make_context(void) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    EGLConfig config = egl.BindAPI(EGL_OPENGL_API) ? choose_config() : NULL;
    if (!config) return egl_failed("draw in 24-bit colour");
    egl.context = egl.CreateContext(egl.display, config, EGL_NO_CONTEXT, version);
    if (!egl.context) return egl_failed("give OpenGL 3.3 core");
    if (the_window.handle) {
        egl.surface = egl.CreateWindowSurface(egl.display, config, glfwGetX11Window(the_window.handle), NULL);
        if (!egl.surface) return egl_failed("draw on the window");
    }
    return egl.MakeCurrent(egl.display, egl.surface, egl.surface, egl.context) ||
           egl_failed("use its context");
}

bool window_gl_begin(void) {
    if (egl.context) return true;
    if (!load_library() || !open_display()) return false;
    if (!make_context()) {
        window_gl_end();
        return false;
    }
    egl.interval = -1;
    window_pixels_release();
    pace_reset();
    return true;
}

rkn_gl_function *window_gl_find(const char *name) { return egl.context ? egl.GetProcAddress(name) : NULL; }

bool window_gl_has_window(void) { return egl.surface != NULL; }

void window_gl_present(void) {
    // Some drivers block for a second at a time on a window that is not shown.
    if (!egl.surface || !the_window.visible) return;
    EGLint interval = the_window.vsync && !rkn_loop_flat_out();
    if (interval != egl.interval) egl.SwapInterval(egl.display, interval);
    egl.interval = interval;
    egl.SwapBuffers(egl.display, egl.surface);
}

void window_gl_end(void) {
    if (!egl.context) return;
    egl.MakeCurrent(egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (egl.surface) egl.DestroySurface(egl.display, egl.surface);
    egl.DestroyContext(egl.display, egl.context);
    egl.surface = EGL_NO_SURFACE;
    egl.context = EGL_NO_CONTEXT;
}

void window_gl_release(void) {
    window_gl_end();
    if (egl.display) egl.Terminate(egl.display);
    if (egl.loaded) egl.ReleaseThread();
    egl.display = EGL_NO_DISPLAY;
}
