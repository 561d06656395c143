// The drawing front end, inside. A call finds where its texture lies (textures.c, atlas.c) and appends quads
// to the open run (queue.c) under the present context (context.c). At the end of the frame the runs are
// sorted, merged into batches and sent to the back end (submit.c).
#pragma once

#include "geometry.h"

#include <rekindle/draw.h>
#include <rekindle/log.h>
#include <rekindle/world.h>

// Textures

enum { ATLAS_SIDE = 2048, ATLAS_MAX_SIDE = 1024, SHELF_STEP = 8 };

// Stands for the atlas until the frame is sent: its image is replaced whenever it grows.
#define ATLAS_IMAGE UINT32_MAX

// All that a draw call needs of a texture, kept apart from the rest to stay in the cache.
typedef struct {
    uint64_t stamp; // The frame for which this is good, above the image that it lies in.
    uint16_t u, v, width, height;
    uint16_t page, flags;
    vec2s size;
    bool stand_in; // The placeholder, which is stretched over whatever source is asked for.
} placement;

RKN_INLINE uint32_t placement_image(const placement *place) { return (uint32_t)place->stamp; }

typedef enum { TEXTURE_UNKNOWN, TEXTURE_FILE, TEXTURE_PIXELS, TEXTURE_CANVAS, TEXTURE_GONE } texture_kind;

typedef struct {
    // A file's pixels belong to its asset. A canvas has some only to carry it to another back end.
    rkn_image source;
    texture_kind kind;
    rkn_filter filter;
    uint32_t image; // 0 until it is first drawn.
    uint16_t u, v, page;
    rkn_render_area stale; // What the back end has yet to get.
    uint32_t shares;       // Of one that was made as `shared`.
    bool doomed;
} texture_record;

// The data of a texture that is an asset.
typedef struct {
    rkn_image source;
    uint32_t image; // While it is being staged.
    uint32_t back_end;
    int32_t rows_sent;
    uint8_t *room; // See warm_heap().
    size_t warm_bytes;
} loaded_texture;

typedef struct {
    int32_t x, y, page;
    bool open;
} atlas_shelf;

typedef struct {
    atlas_shelf shelves[ATLAS_MAX_SIDE / SHELF_STEP]; // The one that is being filled, for each height.
    int32_t pages, next_y;                            // In use, and the top of the last page's free part.
    uint64_t live_texels, dead_texels;
    uint32_t image;
    int32_t image_pages;
} texture_atlas;

// Two textures are the module's own. Asset ids come after them.
enum { TEXTURE_INK, TEXTURE_PLACEHOLDER, OWN_TEXTURES };

// The ink is one texel wide: white, then a fade out and a fade in for smooth edges.
enum { INK_FADE = 32, INK_FADE_OUT = 1, INK_FADE_IN = 1 + INK_FADE, INK_HEIGHT = 1 + 2 * INK_FADE };

// Shaders

typedef struct {
    uint32_t program;
    uint64_t tried;    // The hash of the last source that was compiled, well or not.
    char *good_source; // Kept for the next back end, since the file may be broken by then.
    rkn_render_uniform uniforms[1 + RKN_MAX_UNIFORMS]; // The first is `time`.
    size_t uniform_count;
} shader_record;

// Kept quads

// All that decides what an array of rkn_quad becomes. Compared as bytes.
typedef struct {
    const rkn_quad *quads;
    size_t count, stride;
    uint64_t version;
    rkn_color tint;
    uint16_t u, v, width, height, page, flags; // As a placement's; the placeholder has no width.
} kept_key;

typedef struct {
    kept_key key;
    uint32_t buffer, count;
    uint32_t frame; // The last that drew it.
} kept_quads;

// The frame

// How a screen of some size in units lies on real pixels.
typedef struct {
    vec2s size;
    float scale;
    rkn_render_area area;
} screen_fit;

// The planes from the back, with two that only the frame's own quads use.
typedef enum {
    RANK_GROUND,
    RANK_BACKDROP,
    RANK_WORLD,
    RANK_SCREEN,
    RANK_SHADED_SCENE,
    RANK_OVERLAY
} plane_rank;

// What a push changes.
typedef struct {
    rkn_render_view view;
    rkn_render_area clip;
    vec2s middle; // Of the camera's view, in real pixels.
    plane_rank rank;
    rkn_shader shader;
    uint32_t pass;
} draw_context;

// A context as the back end will get it. Compared as bytes.
typedef struct {
    rkn_render_view view;
    rkn_render_area clip;
    uint32_t program, first_uniform, uniform_count;
} batch_setup;

typedef struct {
    uint32_t target; // 0: the screen. NO_TARGET: a canvas that could not be had.
    uint32_t order;
    screen_fit screen;
    bool clear;
    rkn_color clear_color;
} target_pass;

#define NO_TARGET (UINT32_MAX - 1)
#define SCREEN_ORDER (1U << 28) // After every canvas.

typedef struct {
    uint32_t first, count;
    uint32_t buffer; // If its quads are kept; `first` is then only where the next run's begin.
    uint32_t pass, setup, image;
    int32_t layer;
    uint32_t depth; // Its y in a sorted layer, as an unsigned key; otherwise 0.
    uint8_t rank, blend, flags;
} quad_run;

typedef struct {
    uint64_t major; // Pass, plane and layer.
    uint32_t depth, run;
} sort_key;

typedef struct {
    uint32_t pass;
    plane_rank rank;
    int32_t layer;
} sorted_layer;

// The open run. A call that matches it appends at `next` and does nothing else.
typedef struct {
    rkn_render_quad *next, *limit;
    uint64_t stamp; // As a placement's; CLOSED matches none.
    int32_t layer;
    uint32_t blend, flags;
} queue_pen;

#define CLOSED UINT64_MAX

// Cameras

typedef struct {
    vec2s pos;
    float zoom, rotation;
} camera_pose;

typedef struct {
    rkn_camera camera;
    camera_pose previous;
    vec2s target, shake_offset;
    float shake_strength, shake_seconds, shake_left;
    bool used, following, cut;
} camera_rig;

typedef struct {
    int32_t width, height;
    rkn_scaling scaling;
    bool follows_setting; // Otherwise the game has set it.
} screen_resolution;

typedef struct {
    queue_pen pen;
    rkn_array(placement) placements; // By texture slot, as is `textures`.
    rkn_array(texture_record) textures;
    rkn_array(uint32_t) drawn_slots, doomed_slots, dead_images;
    uint32_t back_end; // Goes up whenever its images are gone.
    texture_atlas atlas;
    rkn_filter default_filter;

    rkn_array(shader_record) shaders;
    rkn_map shader_index; // By asset id.
    bool told_of_no_shaders;

    uint32_t frame; // 0 only before the first.
    bool drawing;
    draw_context stack[RKN_MAX_DRAW_DEPTH + 1];
    uint32_t depth, excess_depth;
    bool setup_is_current, run_is_open;
    uint32_t canvases_done;
    rkn_shader screen_shader;
    rkn_array(rkn_render_quad) quads, sorted_quads;
    rkn_array(kept_quads) kept;
    rkn_array(quad_run) runs;
    rkn_array(batch_setup) setups;
    rkn_array(target_pass) passes;
    rkn_array(rkn_render_uniform) uniforms;
    rkn_array(sorted_layer) sorted_layers;
    rkn_array(sort_key) keys;
    rkn_array(rkn_render_batch) batches;
    rkn_array(vec2s) outlines;
    rkn_array(uint16_t) corners;

    rkn_render_area window;
    screen_fit screen;
    uint32_t scene_image; // What the screen shader reads.
    rkn_render_area scene_area;

    rkn_block *cameras, *resolution;
    screen_resolution configured;               // Until the game sets one.
    camera_rig unused_cameras[RKN_MAX_CAMERAS]; // Lent outside a step, so that asking changes no world.

    rkn_render_info renderer;
    rkn_draw_stats stats, counting;
    rkn_map complaints;
} draw_state;

extern __attribute__((visibility("hidden"))) draw_state *draw;

RKN_INLINE draw_context *context_top(void) { return &draw->stack[draw->depth]; }

// module.c

// Logs rkn_error() unless it has done so before, since a mistake in `draw` comes again every frame.
bool complain(void);
#define refuse(...) ((void)rkn_fail(__VA_ARGS__), complain(), rkn_false_())

// Whether a frame is being drawn; a complaint if not.
bool may_draw(void);

// image.c

RKN_INLINE rkn_render_area image_area(const rkn_image *image) {
    return (rkn_render_area){0, 0, image->width, image->height};
}

RKN_INLINE size_t image_bytes(const rkn_image *image) {
    return (size_t)image->width * (size_t)image->height * 4;
}

bool image_measure(const char *name, rkn_bytes file, vec2s *size);
bool image_decode(const char *name, rkn_bytes file, rkn_image *image);
bool image_write_png(const char *native_path, const rkn_image *image);
bool image_allocate(rkn_image *image, int32_t width, int32_t height);
bool image_upload(const texture_record *texture, uint32_t image);
bool image_download(uint32_t target, int32_t width, int32_t height, rkn_image *image);
void image_straighten(rkn_image *image);

// atlas.c

bool atlas_takes(const rkn_image *image);
bool atlas_place(texture_record *texture, bool may_grow);
void atlas_remove(const texture_record *texture);
void atlas_compact(void);
void atlas_grow(void);

// textures.c

extern const rkn_texture_api texture_api;
bool textures_start(void);
void textures_register(void);
void textures_release(void);
void textures_unregister(void);
void textures_end_frame(void);
bool texture_read(rkn_texture handle, rkn_image *image);
RKN_INLINE size_t texture_slot(rkn_texture handle) { return (size_t)handle.id + OWN_TEXTURES; }

// Brings a texture's kind and source up to date, and starts its load. NULL for a handle that never was.
texture_record *texture_refresh(rkn_texture handle);

// staging.c
bool staging_advance(loaded_texture *loaded); // True while there is more to do.
void staging_hand_over(loaded_texture *loaded, texture_record *texture);
void staging_discard(loaded_texture *loaded);

// residency.c

// Never NULL, and good until the next texture is looked up. One that is not ready gets the placeholder's.
const placement *placement_find(size_t slot);
uint32_t canvas_image(texture_record *canvas);
void texture_evict(size_t slot);
void residency_upload(void);
void residency_end_frame(void);
void residency_save_canvases(void);
void residency_drop(bool destroy);

// kept.c

bool kept_takes(const rkn_quads_desc *desc);
kept_quads *kept_find(const kept_key *key);
kept_quads *kept_add(const kept_key *key, const rkn_render_quad *quads, size_t count); // NULL if it cannot.
void kept_doubt(void);
void kept_end_frame(void);
void kept_drop(bool destroy);

// shaders.c

extern const rkn_shader_api shader_api;
void shaders_register(void);
void shaders_unregister(void);
void shaders_drop(bool destroy);
void shaders_release(void);

// Compiles it if need be, and copies its uniforms as they are now.
void shader_fill_setup(rkn_shader handle, batch_setup *setup);

// camera.c

extern const rkn_camera_api camera_api;
bool cameras_start(void);
void cameras_remember(void);
void cameras_move(void);
void camera_aim(const rkn_camera *camera, const screen_fit *screen, draw_context *context);

// screen.c

bool screen_start(void);
void screen_set_resolution(int32_t width, int32_t height, rkn_scaling scaling);
void screen_post_news(void);
void screen_read_news(void);
vec2s screen_size(void);
screen_fit screen_of_window(void);

// context.c

void context_begin_frame(void);
void context_unwind(void);
void context_enter_plane(draw_context *context, rkn_plane plane, const rkn_camera *camera);
void draw_push_plane(rkn_plane plane, const rkn_camera *camera);
void draw_push_canvas(rkn_texture canvas);
void draw_push_transform(const rkn_draw_transform_desc *desc, size_t size);
void draw_push_clip(rkn_rect rect);
void draw_push_shader(rkn_shader shader);
void draw_pop(void);
void draw_clear(rkn_color color);
void draw_view(rkn_draw_view *view, size_t size);
rkn_rect context_visible(void);

// queue.c

// Makes room for `count` quads at draw->pen.next, in a run of this state; false if they are not to be drawn.
// The caller advances the pen and adds its quads' flags. `y` is their place in a sorted layer.
bool queue_open(uint32_t image, int32_t layer, uint32_t blend, float y, size_t count);
void queue_add_kept(const kept_quads *kept, uint32_t image, const rkn_quads_desc *desc);
void queue_close(void);
void queue_context_changed(void);
void queue_reset(void);
void draw_sort_by_y(int32_t layer);

// submit.c

void submit_frame(void);

// sprites.c, fills.c, shapes.c

void draw_sprite(const rkn_sprite_desc *desc, size_t size);
void draw_sprites(const rkn_sprite_desc *descs, size_t size, size_t count, size_t stride);
void draw_quads(const rkn_quads_desc *desc, size_t size);
void draw_points(const rkn_points_desc *desc, size_t size);
void draw_slices(const rkn_slices_desc *desc, size_t size);
void draw_tiled(const rkn_tiled_desc *desc, size_t size);
void draw_rect(const rkn_rect_desc *desc, size_t size);
void draw_circle(const rkn_circle_desc *desc, size_t size);
void draw_line(const rkn_line_desc *desc, size_t size);
void draw_polygon(const rkn_polygon_desc *desc, size_t size);
