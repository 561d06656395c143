// Debug drawing and profiling zones, from any code on any thread. They show in development, never touch the
// world, and do nothing in a packed game. F1 opens the overlay.
//
//     static void tick(game *g, float dt) {
//         rkn_zone("guards"); // Timed from here to the end of the block.
//         rkn_debug_line(.from = g->eye, .to = g->target, .arrow = true);
//         rkn_debug_circle(.pos = g->last_hit, .radius = 4, .color = 0xff4040ff, .seconds = 2);
//         rkn_debug_label(g->eye, "alert %d", g->alert);
//     }
//
// Positions are in the world, as the main camera sees it, unless `on_screen`. What a tick draws stays until
// the next tick, so it holds still during a pause; what other code draws, until that code is due again.
// `seconds` keeps it longer. Lines and letters have one size at any zoom.
#pragma once

#include <rekindle/base.h>

#define RKN_DEBUG_COLOR 0x5ce1ffffU

typedef struct {
    vec2s from, to;
    rkn_color color;
    float seconds;
    bool on_screen;
    bool arrow; // With a head at `to`.
    uint8_t reserved[2];
} rkn_debug_line_desc;

typedef struct {
    rkn_rect rect;
    rkn_color color;
    float seconds;
    bool on_screen;
    bool filled;
    uint8_t reserved[2];
} rkn_debug_rect_desc;

typedef struct {
    vec2s pos;
    float radius; // 0: a dot.
    rkn_color color;
    float seconds;
    bool on_screen;
    bool filled;
    uint8_t reserved[2];
} rkn_debug_circle_desc;

#define RKN_DEBUG_DEFAULTS .color = RKN_DEBUG_COLOR

typedef struct {
    const char *name;
    uint64_t begin_ns;
} rkn_open_zone;

typedef struct {
    void (*line)(const rkn_debug_line_desc *desc, size_t size);
    void (*rect)(const rkn_debug_rect_desc *desc, size_t size);
    void (*circle)(const rkn_debug_circle_desc *desc, size_t size);
    void (*label)(vec2s pos, const char *format, ...) RKN_PRINTF(2, 3);
    void (*print)(const char *format, ...) RKN_PRINTF(1, 2);
    uint64_t (*zone_begin)(void);
    void (*zone_end)(const char *name, uint64_t begin_ns);
    bool (*write_trace)(const char *path);
} rkn_debug_api;

#define RKN_DEBUG_INTERFACE "rkn.debug/1", "debug", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_debug, RKN_DEBUG_INTERFACE)

// Drawing

RKN_INLINE void rkn_debug_line_with(const rkn_debug_line_desc *desc) {
    rkn_debug_table()->line(desc, sizeof *desc);
}
#define rkn_debug_line(...) \
    RKN_CALL(rkn_debug_line_with, rkn_debug_line_desc, RKN_DEBUG_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_debug_rect_with(const rkn_debug_rect_desc *desc) {
    rkn_debug_table()->rect(desc, sizeof *desc);
}
#define rkn_debug_rect(...) \
    RKN_CALL(rkn_debug_rect_with, rkn_debug_rect_desc, RKN_DEBUG_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_debug_circle_with(const rkn_debug_circle_desc *desc) {
    rkn_debug_table()->circle(desc, sizeof *desc);
}
#define rkn_debug_circle(...) \
    RKN_CALL(rkn_debug_circle_with, rkn_debug_circle_desc, RKN_DEBUG_DEFAULTS, __VA_ARGS__)

// printf() above a point of the world, and as a line of a list in the window's corner.
#define rkn_debug_label(pos, ...) rkn_debug_table()->label(pos, __VA_ARGS__)
#define rkn_debug_print(...) rkn_debug_table()->print(__VA_ARGS__)

// Profiling. Zones nest, and those of one name add up.

RKN_INLINE rkn_open_zone rkn_zone_begin(const char *name) {
    rkn_open_zone zone = {name, rkn_debug_table()->zone_begin()};
    return zone;
}

static inline __attribute__((unused)) void rkn_zone_end(const rkn_open_zone *zone) {
    rkn_debug_table()->zone_end(zone->name, zone->begin_ns);
}

// Times the rest of the enclosing block, however it is left.
#define rkn_zone(name) RKN_ZONE_AT_(name, __COUNTER__)
#define RKN_ZONE_AT_(name, number) RKN_ZONE_NAMED_(name, number)
#define RKN_ZONE_NAMED_(name, number)                                                      \
    __attribute__((cleanup(rkn_zone_end), unused)) const rkn_open_zone rkn_zone_##number = \
        rkn_zone_begin(name)

// Writes the last few seconds in the Chrome trace format, to a native path. Main thread only.
RKN_INLINE bool rkn_debug_write_trace(const char *path) { return rkn_debug_table()->write_trace(path); }
