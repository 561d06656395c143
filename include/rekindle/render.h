// What a render back end does: it keeps images, and fills quads from one image into another or the screen.
// Games use draw.h, which does the sorting, batching, atlas and cameras, and keeps what is needed to fill a
// new back end. This page is the whole contract; tests/unit/draw/conformance.c checks it. Main thread only.
//
// Pixels are 0xAARRGGBB, premultiplied, rows from the top. Pixel (x, y) has its centre at (x + 0.5, y + 0.5).
//
// Corners.  A quad gives three; the fourth is (x1 + (x2 - x0), y2 + (y1 - y0)), in floats. Each goes through
//   its batch's view and is rounded to 1/64 pixel, ties to even, so that equal corners meet without a seam.
//   Either winding is drawn. Corners may lie far outside the target. A quad without area, or with a corner
//   that is not finite, draws nothing.
// Coverage. A pixel is drawn if its centre is inside, or on a top or left edge. Nothing is antialiased.
// Sampling. Corners 0, 1 and 2 are the source's top left, top right and bottom left; between them the map
//   is affine. Nearest takes the texel under the pixel's centre moved right and down by RKN_RENDER_BIAS,
//   which settles ties. Linear mixes the four texels around the centre itself. Either way each texel's
//   coordinates are clamped to the source rectangle: nothing outside it is ever read.
// Colour.   s = texel * (r * a, g * a, b * a, a) of the quad's colour, all from 0 to 1. Then it is blended,
//   and rounded to 8 bits. Back ends agree within 2/255.
#pragma once

#include <rekindle/base.h>

#define RKN_RENDER_BIAS (1.0F / 128) // Half a corner's step, so that it moves only ties to another texel.

typedef enum {
    RKN_RENDER_ALPHA,    // d = s + d * (1 - s.a)
    RKN_RENDER_ADD,      // d.rgb = min(1, s.rgb + d.rgb); d.a stays.
    RKN_RENDER_MULTIPLY, // d.rgb = s.rgb * d.rgb + d.rgb * (1 - s.a); d.a stays.
} rkn_render_blend;

typedef enum {
    RKN_RENDER_LINEAR = 1,   // Otherwise nearest.
    RKN_RENDER_TRIANGLE = 2, // Only the half that has corners 0, 1 and 2.
    RKN_RENDER_SOLID = 4,    // A hint: every texel of the source is opaque white.
} rkn_render_flag;

// These 40 bytes never change within this major version.
typedef struct {
    float x0, y0, x1, y1, x2, y2;
    uint16_t u, v, width, height; // The source, in texels: inside the image, and at least 1x1.
    rkn_color color;              // 0xRRGGBBAA, not premultiplied.
    uint16_t page;
    uint16_t flags; // rkn_render_flag
} rkn_render_quad;

// From a corner to the target's pixels. With dx = x - from_x and dy = y - from_y, in floats:
// (xx * dx + xy * dy + to_x, yx * dx + yy * dy + to_y).
typedef struct {
    float from_x, from_y;
    float xx, xy, yx, yy;
    float to_x, to_y;
} rkn_render_view;

typedef struct {
    int32_t x, y, width, height;
} rkn_render_area;

typedef struct {
    const char *name; // Interned. One that the shader lacks is ignored.
    float value[4];   // As many as its type takes.
} rkn_render_uniform;

// A run of quads that share their state.
typedef struct {
    uint32_t first, count; // In the pass's quads, each batch beginning where the last ended; or in `buffer`.
    uint32_t image;        // Never 0, and never the pass's target.
    uint32_t blend;        // rkn_render_blend
    uint32_t flags;        // No quad in it has a flag that is not here.
    uint32_t shader;       // 0: none. Always 0 without RKN_RENDER_CAN_SHADE.
    rkn_render_view view;
    rkn_render_area clip; // Inside the target, and not empty.
    const rkn_render_uniform *uniforms;
    size_t uniform_count;
    uint32_t buffer; // 0: the pass has its quads. Always 0 without RKN_RENDER_CAN_KEEP.
    uint32_t reserved;
} rkn_render_batch;

// All that goes to one target, in order. A target keeps its pixels from pass to pass, the screen included,
// until its size changes. As a rule a frame is one pass for each canvas, then one for the screen.
typedef struct {
    const rkn_render_quad *quads;
    size_t quad_count;
    const rkn_render_batch *batches;
    size_t batch_count, batch_stride;
    uint32_t target;      // An image made as a target; or 0, the screen, whose size is rkn_surface_size().
    uint32_t clear;       // If set, every pixel first becomes `clear_pixel`.
    uint32_t clear_pixel; // 0xAARRGGBB, premultiplied.
    uint32_t reserved;
} rkn_render_pass;

// An image is a stack of pages of one size. A target starts transparent; another holds anything until it is
// written, and may be large and mostly unused: the atlas has pages of 2048x2048.
typedef struct {
    int32_t width, height, pages;
    uint32_t is_target; // Then it has one page.
} rkn_render_image_desc;

typedef enum {
    RKN_RENDER_CAN_DRAW = 1, // Without it, reading gives only what a target was last cleared to.
    RKN_RENDER_CAN_SHADE = 2,
    RKN_RENDER_CAN_KEEP = 4,  // It has buffers, which are worth having only where sending quads is dear.
    RKN_RENDER_USES_HEAP = 8, // A hint: making an image takes that much from malloc(), and clears it.
} rkn_render_ability;

typedef struct {
    const char *name;   // "gl"
    const char *device; // For people: the driver or the instruction set.
    uint32_t abilities; // rkn_render_ability
    int32_t max_size;   // Of an image's side: from 2048 to 32768.
    int32_t max_pages;
    uint32_t reserved;
} rkn_render_info;

// Images, shaders and buffers are numbers that are not 0. Nothing that a call points to is used after it
// returns. What is still alive when the back end stops, it frees.
typedef struct {
    void (*info)(rkn_render_info *info, size_t size);
    uint32_t (*image_create)(const rkn_render_image_desc *desc, size_t size);
    void (*image_write)(uint32_t image, int32_t page, rkn_render_area area, const uint32_t *pixels,
                        size_t stride);
    bool (*image_read)(uint32_t image, rkn_render_area area, uint32_t *pixels, size_t stride);
    void (*image_destroy)(uint32_t image);
    uint32_t (*shader_create)(const char *name, const char *source);
    void (*shader_destroy)(uint32_t shader);
    uint32_t (*buffer_create)(const rkn_render_quad *quads, size_t count);
    void (*buffer_destroy)(uint32_t buffer);
    void (*draw)(const rkn_render_pass *pass, size_t size);
    void (*present)(void);
} rkn_render_api;

#define RKN_RENDER_INTERFACE "rkn.render/1", "render", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_render, RKN_RENDER_INTERFACE)

RKN_INLINE void rkn_render_read_info(rkn_render_info *info) { rkn_render_table()->info(info, sizeof *info); }

// 0 on failure, with rkn_fail().
RKN_INLINE uint32_t rkn_render_image_create(const rkn_render_image_desc *desc) {
    return rkn_render_table()->image_create(desc, sizeof *desc);
}

// `area` is inside the image and not empty; rows are `stride` pixels apart. Targets can be written too.
RKN_INLINE void rkn_render_image_write(uint32_t image, int32_t page, rkn_render_area area,
                                       const uint32_t *pixels, size_t stride) {
    rkn_render_table()->image_write(image, page, area, pixels, stride);
}

// Reads a target, or with 0 the screen, once all drawing has finished; before or after it is presented.
// False if `area` is not inside it.
RKN_INLINE bool rkn_render_image_read(uint32_t image, rkn_render_area area, uint32_t *pixels, size_t stride) {
    return rkn_render_table()->image_read(image, area, pixels, stride);
}

RKN_INLINE void rkn_render_image_destroy(uint32_t image) { rkn_render_table()->image_destroy(image); }

// `source` is as shader.h describes. 0 on failure, with an error that begins "NAME:LINE: " if it has a line.
RKN_INLINE uint32_t rkn_render_shader_create(const char *name, const char *source) {
    return rkn_render_table()->shader_create(name, source);
}

RKN_INLINE void rkn_render_shader_destroy(uint32_t shader) { rkn_render_table()->shader_destroy(shader); }

// A copy of one or more quads, which never changes. 0 on failure, with rkn_fail().
RKN_INLINE uint32_t rkn_render_buffer_create(const rkn_render_quad *quads, size_t count) {
    return rkn_render_table()->buffer_create(quads, count);
}

RKN_INLINE void rkn_render_buffer_destroy(uint32_t buffer) { rkn_render_table()->buffer_destroy(buffer); }
RKN_INLINE void rkn_render_draw(const rkn_render_pass *pass) { rkn_render_table()->draw(pass, sizeof *pass); }

// Shows the screen in the window, ignoring its alpha.
RKN_INLINE void rkn_render_present(void) { rkn_render_table()->present(); }

RKN_INLINE const rkn_render_batch *rkn_render_batch_at(const rkn_render_pass *pass, size_t index) {
    return (const rkn_render_batch *)(const void *)((const char *)pass->batches + index * pass->batch_stride);
}

RKN_INLINE bool rkn_render_area_inside(rkn_render_area area, int32_t width, int32_t height) {
    return area.x >= 0 && area.y >= 0 && area.width >= 0 && area.height >= 0 &&
           area.width <= width - area.x && area.height <= height - area.y;
}
