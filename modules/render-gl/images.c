// Images are array textures; a target has a framebuffer as well.
#include "state.h"

#include <rekindle/surface.h>

// How 0xAARRGGBB reads to GL, in either byte order.
#define PIXEL_LAYOUT GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV

// Nothing samples the screen, so it can have the one form in which Mesa's software driver fills an upright
// quad as a rectangle, and not as two triangles: a plain texture, in the driver's choice of format.
static void store_screen(const rkn_render_image_desc *desc, GLuint texture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, desc->width, desc->height, 0, PIXEL_LAYOUT, NULL);
}

static void store_pages(const rkn_render_image_desc *desc, GLuint texture) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, desc->width, desc->height, desc->pages, 0, PIXEL_LAYOUT,
                 NULL);
}

static bool attach_framebuffer(image *target, bool is_screen) {
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (is_screen)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->texture, 0, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return false;
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    return true;
}

static uint32_t create(const rkn_render_image_desc *desc, bool is_screen) {
    uint32_t id = rkn_handles_take(&gl->images).index;
    if (!id) return 0;
    image *made = &gl->images.items[id];
    made->width = desc->width, made->height = desc->height;
    glGetError(); // So that the check below is of this image alone.
    glGenTextures(1, &made->texture);
    (is_screen ? store_screen : store_pages)(desc, made->texture);
    if (glGetError() == GL_NO_ERROR && (!desc->is_target || attach_framebuffer(made, is_screen))) return id;
    image_destroy(id);
    return rkn_fail("%s has no room for an image of %dx%dx%d", gl->device, desc->width, desc->height,
                    desc->pages);
}

uint32_t image_create(const rkn_render_image_desc *desc, size_t size) {
    (void)size;
    return create(desc, false);
}

void image_destroy(uint32_t id) {
    image *gone = &gl->images.items[id];
    glDeleteFramebuffers(1, &gone->framebuffer);
    glDeleteTextures(1, &gone->texture);
    rkn_handle handle = {id, gone->slot.generation};
    rkn_handles_release(&gl->images, handle);
}

void image_write(uint32_t id, int32_t page, rkn_render_area area, const uint32_t *pixels, size_t stride) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, gl->images.items[id].texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)stride);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, area.x, area.y, page, area.width, area.height, 1, PIXEL_LAYOUT,
                    pixels);
}

const image *image_target(uint32_t id) {
    if (id != 0) return &gl->images.items[id];
    rkn_render_image_desc desc = {.pages = 1, .is_target = true};
    rkn_surface_size(&desc.width, &desc.height);
    if (gl->screen) {
        const image *screen = &gl->images.items[gl->screen];
        if (screen->width == desc.width && screen->height == desc.height) return screen;
        image_destroy(gl->screen);
    }
    gl->screen = create(&desc, true);
    return gl->screen ? &gl->images.items[gl->screen] : NULL;
}

bool image_read(uint32_t id, rkn_render_area area, uint32_t *pixels, size_t stride) {
    const image *from = image_target(id);
    if (!from) return false;
    if (!from->framebuffer || !rkn_render_area_inside(area, from->width, from->height))
        return rkn_fail("cannot read outside a target");
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)stride);
    glReadPixels(area.x, area.y, area.width, area.height, PIXEL_LAYOUT, pixels);
    return true;
}
