// The back end that draws nothing: for servers, tests and replays, and the smallest example of render.h.
#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/render.h>
#include <rekindle/surface.h>

typedef struct {
    rkn_slot slot;
    int32_t width, height;
    uint32_t cleared_to;
} image;

typedef struct {
    rkn_array(image) images;
    image screen;
} null_state;

RKN_STATE(null_state, null);

static image *image_at(uint32_t id) {
    if (id != 0) return &null->images.items[id];
    rkn_surface_size(&null->screen.width, &null->screen.height);
    return &null->screen;
}

static void info(rkn_render_info *out, size_t size) {
    const rkn_render_info own = {.name = "null", .device = "none", .max_size = 32768, .max_pages = 256};
    RKN_WRITE_OUT(out, size, own);
}

static uint32_t image_create(const rkn_render_image_desc *desc, size_t size) {
    (void)size;
    uint32_t id = rkn_handles_take(&null->images).index;
    if (id) image_at(id)->width = desc->width, image_at(id)->height = desc->height;
    return id;
}

static void image_write(uint32_t id, int32_t page, rkn_render_area area, const uint32_t *pixels,
                        size_t stride) {
    (void)id, (void)page, (void)area, (void)pixels, (void)stride;
}

static bool image_read(uint32_t id, rkn_render_area area, uint32_t *pixels, size_t stride) {
    const image *from = image_at(id);
    if (!rkn_render_area_inside(area, from->width, from->height))
        return rkn_fail("cannot read outside an image");
    for (int32_t y = 0; y < area.height; y++, pixels += stride)
        for (int32_t x = 0; x < area.width; x++) pixels[x] = from->cleared_to;
    return true;
}

static void image_destroy(uint32_t id) {
    rkn_handle handle = {id, image_at(id)->slot.generation};
    rkn_handles_release(&null->images, handle);
}

static uint32_t shader_create(const char *name, const char *source) {
    (void)source;
    return rkn_fail("%s: the null renderer has no shaders", name);
}

static uint32_t buffer_create(const rkn_render_quad *quads, size_t count) {
    (void)quads, (void)count;
    return rkn_fail("the null renderer keeps no quads");
}

static void destroy_nothing(uint32_t id) { (void)id; }

static void draw(const rkn_render_pass *pass, size_t size) {
    (void)size;
    if (pass->clear) image_at(pass->target)->cleared_to = pass->clear_pixel;
}

static void present(void) {}

static void release(void) { rkn_array_free(&null->images); }

static const rkn_render_api table = {
    .info = info,
    .image_create = image_create,
    .image_write = image_write,
    .image_read = image_read,
    .image_destroy = image_destroy,
    .shader_create = shader_create,
    .shader_destroy = destroy_nothing,
    .buffer_create = buffer_create,
    .buffer_destroy = destroy_nothing,
    .draw = draw,
    .present = present,
};

RKN_MODULE("null", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_RENDER_INTERFACE, table)),
           .release = release);
