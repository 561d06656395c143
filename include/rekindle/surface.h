// The window as a render back end sees it. One back end at a time holds it, with GL or without; they can
// take turns while the game runs. Headless, both kinds work and show nothing. Main thread only.
#pragma once

#include <rekindle/base.h>

typedef void rkn_gl_function(void);

typedef struct {
    void (*size)(int32_t *width, int32_t *height);
    bool (*gl_begin)(void);
    rkn_gl_function *(*gl_find)(const char *name);
    bool (*gl_has_window)(void);
    void (*gl_present)(void);
    void (*gl_end)(void);
    uint32_t *(*pixels)(int32_t *stride);
    void (*present_pixels)(void);
} rkn_surface_api;

#define RKN_SURFACE_INTERFACE "rkn.surface/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_surface, RKN_SURFACE_INTERFACE)

// In real pixels, at least 1x1. It changes only in FRAME_BEGIN.
RKN_INLINE void rkn_surface_size(int32_t *width, int32_t *height) {
    rkn_surface_table()->size(width, height);
}

// Makes an OpenGL 3.3 core context current, until rkn_surface_gl_end(). The host keeps it across reloads.
RKN_INLINE bool rkn_surface_gl_begin(void) { return rkn_surface_table()->gl_begin(); }
RKN_INLINE rkn_gl_function *rkn_surface_gl_find(const char *name) {
    return rkn_surface_table()->gl_find(name);
}

// Headless there is no default framebuffer: draw into one of your own.
RKN_INLINE bool rkn_surface_gl_has_window(void) { return rkn_surface_table()->gl_has_window(); }
RKN_INLINE void rkn_surface_gl_present(void) { rkn_surface_table()->gl_present(); }
RKN_INLINE void rkn_surface_gl_end(void) { rkn_surface_table()->gl_end(); }

// Without GL: the frame's pixels as 0xAARRGGBB, rows from the top, `stride` pixels apart and aligned to
// 32 bytes. Ask again each frame; they keep their contents until the size changes.
RKN_INLINE uint32_t *rkn_surface_pixels(int32_t *stride) { return rkn_surface_table()->pixels(stride); }
RKN_INLINE void rkn_surface_present_pixels(void) { rkn_surface_table()->present_pixels(); }
