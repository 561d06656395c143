// Drawing, from `draw` only. Calls are collected, sorted and batched when the frame ends: higher layers cover
// lower ones, and inside a layer later calls cover earlier ones. Main thread only.
//
//     rkn_draw_sprite(.texture = g->hero, .pos = g->pos, .flip_x = g->faces_left);
//     rkn_draw_push_screen(); // Past the camera.
//     rkn_draw_rect(.rect = {8, 8, g->health, 6}, .color = 0xe04040ff);
//     rkn_draw_pop();
//
// There are four planes, each with its own layers. From the back: backdrop, world, screen, overlay. Drawing
// starts in the world, through the main camera. Angles turn clockwise.
#pragma once

#include <rekindle/camera.h>
#include <rekindle/shader.h>
#include <rekindle/texture.h>

#define RKN_MAX_DRAW_DEPTH 32 // Of pushes.

typedef enum { RKN_BLEND_ALPHA, RKN_BLEND_ADD, RKN_BLEND_MULTIPLY } rkn_blend;

// Sprites

typedef struct {
    rkn_texture texture;
    vec2s pos;
    vec2s origin;    // The point that lies at `pos`, and about which it turns and scales: texels from the top
                     // left corner, or from the middle if `centered`.
    rkn_rect source; // Whole texels of the texture; zero for all. Nothing outside it shows, at any zoom.
    float scale_x, scale_y;
    float rotation;
    rkn_color tint;
    int32_t layer;
    bool flip_x, flip_y; // Mirror the picture where it stands.
    bool flip_diagonal;  // Swaps its x and y, and so its width and height, before those.
    bool centered;
    uint8_t blend;  // rkn_blend
    uint8_t filter; // rkn_filter
    uint8_t reserved[2];
} rkn_sprite_desc;

#define RKN_SPRITE_DEFAULTS .scale_x = 1, .scale_y = 1, .tint = RKN_WHITE

// A part of a texture stretched over a rectangle; with a border, as nine slices whose corners keep their
// size.
typedef struct {
    rkn_texture texture;
    rkn_rect rect;
    rkn_rect source;
    float left, top, right, bottom; // The border, in texels.
    float scale;                    // Units for each texel, in the border and in tiles.
    rkn_color tint;
    int32_t layer;
    bool tile; // Repeat the edges and the middle instead of stretching them.
    uint8_t blend, filter, reserved;
} rkn_slices_desc;

#define RKN_SLICES_DEFAULTS .scale = 1, .tint = RKN_WHITE

// A rectangle filled by repeating a part of a texture. Only what is visible costs anything.
typedef struct {
    rkn_texture texture;
    rkn_rect rect;
    rkn_rect source;
    vec2s offset; // Moves the pattern, which starts at the rectangle's corner.
    float scale_x, scale_y;
    rkn_color tint;
    int32_t layer;
    uint8_t blend, filter, reserved[2];
} rkn_tiled_desc;

#define RKN_TILED_DEFAULTS .scale_x = 1, .scale_y = 1, .tint = RKN_WHITE

// Many upright pieces of one texture, such as tiles or glyphs: the fastest way to draw.

typedef enum { RKN_FLIP_X = 1, RKN_FLIP_Y = 2, RKN_FLIP_DIAGONAL = 4 } rkn_flip; // Diagonal comes first.

typedef struct {
    rkn_rect rect;                // Where it lands, whatever its flips.
    uint16_t u, v, width, height; // Its texels.
    rkn_color color;
    uint32_t flips; // rkn_flip
} rkn_quad;

typedef struct {
    const rkn_quad *quads;
    size_t count, stride;
    rkn_texture texture;
    vec2s offset;   // Added to each rectangle.
    rkn_color tint; // Multiplies each colour.
    int32_t layer;
    uint8_t blend, filter, reserved[2];
    uint64_t
        version; // If not 0, a promise that the array holds what it did when last drawn with this number.
                 // A long one is then not sent again while every frame draws it, at any `offset`.
} rkn_quads_desc;

#define RKN_QUADS_DEFAULTS .stride = sizeof(rkn_quad), .tint = RKN_WHITE

// One picture at many places, such as particles, from columns of `count` items.
typedef struct {
    const float *x, *y;     // Of its middle.
    const float *size;      // Its width; the height keeps the proportion. NULL: the source's.
    const float *rotation;  // NULL: none.
    const rkn_color *color; // NULL: white.
    size_t count;
    rkn_texture texture; // Null: plain squares.
    rkn_rect source;
    int32_t layer;
    uint8_t blend, filter, reserved[6];
} rkn_points_desc;

#define RKN_POINTS_DEFAULTS .count = 0

// Shapes. A `thickness` of 0 fills; otherwise it is the width of an outline, which lies inside a rectangle or
// a circle. `smooth` softens the edges over one real pixel.

typedef struct {
    rkn_rect rect;
    rkn_color color;
    float thickness;
    float radius;   // Of the corners.
    float rotation; // About its middle.
    int32_t layer;
    uint8_t blend;
    bool smooth;
    uint8_t reserved[2];
} rkn_rect_desc;

#define RKN_RECT_DEFAULTS .color = RKN_WHITE

typedef struct {
    vec2s pos;
    float radius;
    rkn_color color;
    float thickness;
    int32_t layer;
    uint8_t blend;
    bool smooth;
    uint8_t reserved[2];
} rkn_circle_desc;

#define RKN_CIRCLE_DEFAULTS .color = RKN_WHITE

typedef struct {
    vec2s from, to;
    rkn_color color;
    float thickness;
    int32_t layer;
    uint8_t blend;
    bool smooth;
    uint8_t reserved[2];
} rkn_line_desc;

#define RKN_LINE_DEFAULTS .color = RKN_WHITE, .thickness = 1

#define RKN_MAX_POLYGON_POINTS 4096

// Convex or not, in either direction. To be filled, its edges must not cross.
typedef struct {
    const vec2s *points;
    size_t count;
    rkn_color color;
    float thickness; // An outline is centred on the edges.
    int32_t layer;
    uint8_t blend;
    bool smooth;
    bool open; // The outline doesn't return to the first point.
    uint8_t reserved;
} rkn_polygon_desc;

#define RKN_POLYGON_DEFAULTS .color = RKN_WHITE

// State

// Scales, then turns, then moves what is drawn.
typedef struct {
    vec2s pos;
    float scale_x, scale_y;
    float rotation;
} rkn_draw_transform_desc;

#define RKN_DRAW_TRANSFORM_DEFAULTS .scale_x = 1, .scale_y = 1

typedef enum { RKN_PLANE_BACKDROP, RKN_PLANE_WORLD, RKN_PLANE_SCREEN, RKN_PLANE_OVERLAY } rkn_plane;

// Where drawing goes at present. The point p lands on the real pixel origin + p.x * x_axis + p.y * y_axis.
typedef struct {
    vec2s origin, x_axis, y_axis;
    float scale;      // Real pixels for each unit.
    rkn_rect visible; // In present units: nothing outside it can show.
    vec2s center;     // The point in the middle of the camera's view, whatever the clip: for parallax.
    vec2s pixels;     // The size of the window or canvas.
} rkn_draw_view;

// Of the last whole frame.
typedef struct {
    const char *renderer, *device;
    uint64_t quads; // A sprite is one.
    uint64_t draw_calls, passes;
    uint64_t quad_bytes, texture_bytes; // Sent to the back end.
    uint64_t textures;                  // Different ones that were drawn.
    uint64_t atlas_pages;
    uint64_t overlay_quads, overlay_draw_calls; // The part of them that is on the overlay plane.
    uint64_t present_ns;                        // Handing the picture to the display, which may wait for it.
} rkn_draw_stats;

typedef struct {
    void (*sprite)(const rkn_sprite_desc *desc, size_t size);
    void (*sprites)(const rkn_sprite_desc *descs, size_t size, size_t count, size_t stride);
    void (*slices)(const rkn_slices_desc *desc, size_t size);
    void (*tiled)(const rkn_tiled_desc *desc, size_t size);
    void (*quads)(const rkn_quads_desc *desc, size_t size);
    void (*points)(const rkn_points_desc *desc, size_t size);
    void (*rect)(const rkn_rect_desc *desc, size_t size);
    void (*circle)(const rkn_circle_desc *desc, size_t size);
    void (*line)(const rkn_line_desc *desc, size_t size);
    void (*polygon)(const rkn_polygon_desc *desc, size_t size);
    void (*clear)(rkn_color color);
    void (*sort_by_y)(int32_t layer);
    void (*screen_shader)(rkn_shader shader);
    void (*push_plane)(rkn_plane plane, const rkn_camera *camera);
    void (*push_canvas)(rkn_texture canvas);
    void (*push_transform)(const rkn_draw_transform_desc *desc, size_t size);
    void (*push_clip)(rkn_rect rect);
    void (*push_shader)(rkn_shader shader);
    void (*pop)(void);
    void (*view)(rkn_draw_view *view, size_t size);
    void (*stats)(rkn_draw_stats *stats, size_t size);
} rkn_draw_api;

#define RKN_DRAW_INTERFACE "rkn.draw/1", "draw", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_draw, RKN_DRAW_INTERFACE)

RKN_INLINE void rkn_draw_sprite_with(const rkn_sprite_desc *desc) {
    rkn_draw_table()->sprite(desc, sizeof *desc);
}
#define rkn_draw_sprite(...) RKN_CALL(rkn_draw_sprite_with, rkn_sprite_desc, RKN_SPRITE_DEFAULTS, __VA_ARGS__)

// `count` sprites that lie `stride` bytes apart, so they may be members of larger structs.
RKN_INLINE void rkn_draw_sprites(const rkn_sprite_desc *sprites, size_t count, size_t stride) {
    rkn_draw_table()->sprites(sprites, sizeof *sprites, count, stride);
}

RKN_INLINE void rkn_draw_slices_with(const rkn_slices_desc *desc) {
    rkn_draw_table()->slices(desc, sizeof *desc);
}
#define rkn_draw_slices(...) RKN_CALL(rkn_draw_slices_with, rkn_slices_desc, RKN_SLICES_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_tiled_with(const rkn_tiled_desc *desc) {
    rkn_draw_table()->tiled(desc, sizeof *desc);
}
#define rkn_draw_tiled(...) RKN_CALL(rkn_draw_tiled_with, rkn_tiled_desc, RKN_TILED_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_quads_with(const rkn_quads_desc *desc) {
    rkn_draw_table()->quads(desc, sizeof *desc);
}
#define rkn_draw_quads(...) RKN_CALL(rkn_draw_quads_with, rkn_quads_desc, RKN_QUADS_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_points_with(const rkn_points_desc *desc) {
    rkn_draw_table()->points(desc, sizeof *desc);
}
#define rkn_draw_points(...) RKN_CALL(rkn_draw_points_with, rkn_points_desc, RKN_POINTS_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_rect_with(const rkn_rect_desc *desc) { rkn_draw_table()->rect(desc, sizeof *desc); }
#define rkn_draw_rect(...) RKN_CALL(rkn_draw_rect_with, rkn_rect_desc, RKN_RECT_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_circle_with(const rkn_circle_desc *desc) {
    rkn_draw_table()->circle(desc, sizeof *desc);
}
#define rkn_draw_circle(...) RKN_CALL(rkn_draw_circle_with, rkn_circle_desc, RKN_CIRCLE_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_line_with(const rkn_line_desc *desc) { rkn_draw_table()->line(desc, sizeof *desc); }
#define rkn_draw_line(...) RKN_CALL(rkn_draw_line_with, rkn_line_desc, RKN_LINE_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_draw_polygon_with(const rkn_polygon_desc *desc) {
    rkn_draw_table()->polygon(desc, sizeof *desc);
}
#define rkn_draw_polygon(...) \
    RKN_CALL(rkn_draw_polygon_with, rkn_polygon_desc, RKN_POLYGON_DEFAULTS, __VA_ARGS__)

// The colour behind all that this frame draws on the screen, or on the canvas that is pushed.
RKN_INLINE void rkn_draw_clear(rkn_color color) { rkn_draw_table()->clear(color); }

// For the rest of this frame, what is drawn on this layer of the present plane is ordered by y: that of its
// `pos`, or else its bottom. Quads go together by their `offset`, and points by the first. So put a sprite's
// origin at its feet.
RKN_INLINE void rkn_draw_sort_by_y(int32_t layer) { rkn_draw_table()->sort_by_y(layer); }

// This frame's picture, but for the overlay, goes through `shader` as one sprite.
RKN_INLINE void rkn_draw_screen_shader(rkn_shader shader) { rkn_draw_table()->screen_shader(shader); }

// Each push lasts until its rkn_draw_pop(), or the end of the game's `draw`. These four drop any transform
// and clip.

RKN_INLINE void rkn_draw_push_camera(const rkn_camera *camera) {
    rkn_draw_table()->push_plane(RKN_PLANE_WORLD, camera);
}

// In the screen's units, in front of the world or behind it.
RKN_INLINE void rkn_draw_push_screen(void) { rkn_draw_table()->push_plane(RKN_PLANE_SCREEN, NULL); }
RKN_INLINE void rkn_draw_push_backdrop(void) { rkn_draw_table()->push_plane(RKN_PLANE_BACKDROP, NULL); }

// In the window's real pixels, over everything, untouched by the virtual resolution and the screen shader.
RKN_INLINE void rkn_draw_push_overlay(void) { rkn_draw_table()->push_plane(RKN_PLANE_OVERLAY, NULL); }

// Draws on a canvas, which is then the screen: in its own pixels, until a camera is pushed. Each push
// has its own layers. All are drawn before the screen, in the order of their pops.
RKN_INLINE void rkn_draw_push_canvas(rkn_texture canvas) { rkn_draw_table()->push_canvas(canvas); }

RKN_INLINE void rkn_draw_push_transform_with(const rkn_draw_transform_desc *desc) {
    rkn_draw_table()->push_transform(desc, sizeof *desc);
}
#define rkn_draw_push_transform(...) \
    RKN_CALL(rkn_draw_push_transform_with, rkn_draw_transform_desc, RKN_DRAW_TRANSFORM_DEFAULTS, __VA_ARGS__)

// In present units, and inside the present clip. Under a rotation it is the upright box around `rect`.
RKN_INLINE void rkn_draw_push_clip(rkn_rect rect) { rkn_draw_table()->push_clip(rect); }

// A null shader turns shading off.
RKN_INLINE void rkn_draw_push_shader(rkn_shader shader) { rkn_draw_table()->push_shader(shader); }
RKN_INLINE void rkn_draw_pop(void) { rkn_draw_table()->pop(); }

RKN_INLINE rkn_draw_view rkn_draw_current_view(void) {
    rkn_draw_view view;
    rkn_draw_table()->view(&view, sizeof view);
    return view;
}

// For tools: keep these out of the world.
RKN_INLINE void rkn_draw_read_stats(rkn_draw_stats *stats) { rkn_draw_table()->stats(stats, sizeof *stats); }
