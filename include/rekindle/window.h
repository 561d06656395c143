// The window, the clipboard and the machine. What a step reads of them is recorded, so it replays.
// Most games need only the [window] section of the config. Main thread only.
//
//     if (rkn_pressed("fullscreen")) rkn_window_set_fullscreen(!rkn_window_fullscreen());
//     if (!rkn_window_focused()) rkn_time_set_paused(true);
#pragma once

#include <rekindle/controls.h>

typedef struct {
    char name[64];
    uint32_t cores;
    uint32_t cache_line_bytes;
    uint32_t l1_bytes, l2_bytes, l3_bytes; // Zero where the system does not say.
} rkn_processor;

typedef struct {
    vec2s (*size)(void);
    float (*scale)(void);
    bool (*focused)(void);
    bool (*fullscreen)(void);
    bool (*vsync)(void);
    void (*set_size)(vec2s size);
    void (*set_fullscreen)(bool fullscreen);
    void (*set_vsync)(bool vsync);
    void (*set_title)(const char *title);
    void (*set_icon)(const char *path);
    void (*set_cursor)(rkn_cursor cursor);
    void (*handle_close)(bool handle);
    bool (*close_requested)(void);
    const char *(*clipboard)(void);
    void (*set_clipboard)(const char *text);
    void (*processor)(rkn_processor *processor, size_t size);
} rkn_window_api;

#define RKN_WINDOW_INTERFACE "rkn.window/1", "input", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_window, RKN_WINDOW_INTERFACE)

// In window units, as in the config. The content scale is the number of real pixels to one unit.
RKN_INLINE vec2s rkn_window_size(void) { return rkn_window_table()->size(); }
RKN_INLINE float rkn_window_scale(void) { return rkn_window_table()->scale(); }
RKN_INLINE bool rkn_window_focused(void) { return rkn_window_table()->focused(); }
RKN_INLINE bool rkn_window_fullscreen(void) { return rkn_window_table()->fullscreen(); }
RKN_INLINE bool rkn_window_vsync(void) { return rkn_window_table()->vsync(); }

// The player's choices: they show from the next frame, and are kept in the user's config.
RKN_INLINE void rkn_window_set_size(vec2s size) { rkn_window_table()->set_size(size); }
RKN_INLINE void rkn_window_set_fullscreen(bool fullscreen) { rkn_window_table()->set_fullscreen(fullscreen); }
RKN_INLINE void rkn_window_set_vsync(bool vsync) { rkn_window_table()->set_vsync(vsync); }

// The game's choices: they are part of the world, so they save and rewind. NULL brings back the config's
// title or icon. The icon is an image such as "asset:/icon.png".
RKN_INLINE void rkn_window_set_title(const char *title) { rkn_window_table()->set_title(title); }
RKN_INLINE void rkn_window_set_icon(const char *path) { rkn_window_table()->set_icon(path); }
RKN_INLINE void rkn_window_set_cursor(rkn_cursor cursor) { rkn_window_table()->set_cursor(cursor); }

// Closing the window ends the game, unless the game handles it: then rkn_window_close_requested() is true
// for one step, and the game calls rkn_quit() when it is ready. Ask in `ui`, which also runs in a pause.
RKN_INLINE void rkn_window_handle_close(bool handle) { rkn_window_table()->handle_close(handle); }
RKN_INLINE bool rkn_window_close_requested(void) { return rkn_window_table()->close_requested(); }

// UTF-8, never NULL, valid through this frame. What a step reads goes into its recording.
RKN_INLINE const char *rkn_clipboard_text(void) { return rkn_window_table()->clipboard(); }
RKN_INLINE void rkn_clipboard_set_text(const char *text) { rkn_window_table()->set_clipboard(text); }

RKN_INLINE rkn_processor rkn_processor_info(void) {
    rkn_processor processor;
    rkn_window_table()->processor(&processor, sizeof processor);
    return processor;
}
