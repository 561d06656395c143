// Textures: pictures from files (PNG, JPEG, TGA, BMP), from pixels, or drawn on as canvases. A handle stands
// for a path or a name, so it stays good across reloads, saves and rewinds. Main thread only.
//
//     g->hero = rkn_texture_load("asset:/hero.png");
//     rkn_texture noise = rkn_texture_create(.name = "noise", .width = 64, .height = 64, .pixels = rgba);
//
// Pixels are bytes in the order R, G, B, A, not premultiplied, rows from the top. They are not part of the
// world: a texture can be made or changed at any time, in `draw` too, and nothing of that is saved or
// rewound. A frame shows the pixels that a texture has at its end.
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_TEXTURE_SIZE 16384

typedef struct {
    uint32_t id;
} rkn_texture;

typedef enum {
    RKN_FILTER_DEFAULT, // A sprite takes its texture's; a texture, the setting draw.filter, which is nearest.
    RKN_FILTER_NEAREST,
    RKN_FILTER_LINEAR,
} rkn_filter;

typedef struct {
    const char *name;   // The same name gives the same handle, and replaces its pixels.
    const void *pixels; // Copied. NULL: transparent.
    size_t stride;      // Bytes from row to row; 0 if they are packed.
    int32_t width, height;
    uint32_t filter; // rkn_filter
    bool shared;     // It lasts until it has been destroyed as often as it was made: for a loader, whose old
                     // and new data have one name during a reload.
    uint8_t reserved[3];
} rkn_texture_desc;

#define RKN_TEXTURE_DEFAULTS .name = NULL

// Pixels on the tagged heap, packed. Free them with rkn_free().
typedef struct {
    uint8_t *pixels;
    int32_t width, height;
} rkn_image;

typedef struct {
    rkn_texture (*load)(const char *path);
    rkn_texture (*create)(const rkn_texture_desc *desc, size_t size);
    rkn_texture (*canvas)(const char *name, int32_t width, int32_t height);
    bool (*update)(rkn_texture texture, rkn_rect area, const void *pixels, size_t stride);
    void (*destroy)(rkn_texture texture);
    bool (*ready)(rkn_texture texture);
    vec2s (*size)(rkn_texture texture);
    void (*set_filter)(rkn_texture texture, rkn_filter filter);
    bool (*read)(rkn_texture texture, rkn_image *image);
    bool (*decode)(const char *name, rkn_bytes file, rkn_image *image);
    bool (*measure)(const char *name, rkn_bytes file, vec2s *size);
    bool (*write_png)(const char *native_path, const rkn_image *image);
} rkn_texture_api;

#define RKN_TEXTURE_INTERFACE "rkn.texture/1", "draw", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_texture, RKN_TEXTURE_INTERFACE)

// Returns at once. A placeholder is drawn until the file has loaded, and if it cannot be.
RKN_INLINE rkn_texture rkn_texture_load(const char *path) { return rkn_texture_table()->load(path); }

RKN_INLINE rkn_texture rkn_texture_create_with(const rkn_texture_desc *desc) {
    return rkn_texture_table()->create(desc, sizeof *desc);
}
#define rkn_texture_create(...) \
    RKN_CALL(rkn_texture_create_with, rkn_texture_desc, RKN_TEXTURE_DEFAULTS, __VA_ARGS__)

// A texture to draw on; see rkn_draw_push_canvas(). It starts transparent and keeps what is drawn. Asking
// again is cheap, and starts it afresh only if the size differs: so ask in `draw`, each frame.
RKN_INLINE rkn_texture rkn_texture_canvas(const char *name, int32_t width, int32_t height) {
    return rkn_texture_table()->canvas(name, width, height);
}

// Replaces `area` of a texture that was made from pixels; a zero area is all of it.
RKN_INLINE bool rkn_texture_update(rkn_texture texture, rkn_rect area, const void *pixels, size_t stride) {
    return rkn_texture_table()->update(texture, area, pixels, stride);
}

// Frees a canvas or a texture made from pixels, once this frame is drawn. asset.h releases those from files.
RKN_INLINE void rkn_texture_destroy(rkn_texture texture) { rkn_texture_table()->destroy(texture); }

// Whether it has pixels, and how many; zero until then. What a step reads of these is recorded.
RKN_INLINE bool rkn_texture_ready(rkn_texture texture) { return rkn_texture_table()->ready(texture); }
RKN_INLINE vec2s rkn_texture_size(rkn_texture texture) { return rkn_texture_table()->size(texture); }

RKN_INLINE void rkn_texture_set_filter(rkn_texture texture, rkn_filter filter) {
    rkn_texture_table()->set_filter(texture, filter);
}

// A copy of its pixels, exactly as they were given. A canvas is read as the last frame left it, and so is the
// screen, for which pass a null texture. Not in a step, since they differ from machine to machine.
RKN_INLINE bool rkn_texture_read(rkn_texture texture, rkn_image *image) {
    return rkn_texture_table()->read(texture, image);
}

// Decodes an image file that is in memory; `name` is for the error. Any thread.
RKN_INLINE bool rkn_image_decode(const char *name, rkn_bytes file, rkn_image *image) {
    return rkn_texture_table()->decode(name, file, image);
}

// Its size, from the header alone: the rest of the file may be left off. Any thread.
RKN_INLINE bool rkn_image_measure(const char *name, rkn_bytes file, vec2s *size) {
    return rkn_texture_table()->measure(name, file, size);
}

// Any thread.
RKN_INLINE bool rkn_image_write_png(const char *native_path, const rkn_image *image) {
    return rkn_texture_table()->write_png(native_path, image);
}
