// A pass is one upload, and one instanced draw for each batch.
#include "state.h"

#include <rekindle/surface.h>
#include <string.h>

void passes_start(void) {
    static const GLushort corners[] = {0, 1, 2, 2, 1, 3};
    glGenBuffers(1, &gl->corners);
    gl->stream = quad_store_create();
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glGenSamplers(1, &gl->nearest_sampler);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glEnable(GL_BLEND);
    glDisable(GL_DITHER);
}

// A long batch goes in pieces, so that the device is at work on one while the driver prepares the next.
static void draw_quads(const rkn_render_batch *batch) {
    enum { PIECE = 8192 };
    quad_store *store = batch->buffer ? &gl->buffers.items[batch->buffer].store : &gl->stream;
    size_t first = batch->first, count = batch->count;
    for (; count > PIECE; first += PIECE, count -= PIECE) {
        quad_store_draw(store, first, PIECE);
        glFlush();
    }
    quad_store_draw(store, first, count);
}

static void set_blend(uint32_t blend) {
    switch (blend) {
    case RKN_RENDER_ADD: glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE); break;
    case RKN_RENDER_MULTIPLY:
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        break;
    default: glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
}

static void set_state(const rkn_render_batch *batch, const image *target) {
    glScissor(batch->clip.x, batch->clip.y, batch->clip.width, batch->clip.height);
    glBindTexture(GL_TEXTURE_2D_ARRAY, gl->images.items[batch->image].texture);
    glBindSampler(0, batch->flags & RKN_RENDER_LINEAR ? 0 : gl->nearest_sampler);
    set_blend(batch->blend);
    program_use(batch, target);
}

// As the layers of a map have, which differ only in their buffers.
static bool same_state(const rkn_render_batch *a, const rkn_render_batch *b) {
    size_t begin = offsetof(rkn_render_batch, image), end = offsetof(rkn_render_batch, buffer);
    return memcmp((const char *)a + begin, (const char *)b + begin, end - begin) == 0;
}

static float channel(uint32_t pixel, int shift) { return (float)(pixel >> shift & 255) / 255; }

void pass_draw(const rkn_render_pass *pass, size_t size) {
    (void)size;
    const image *target = image_target(pass->target);
    if (!target) return;
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    if (pass->clear) {
        uint32_t pixel = pass->clear_pixel;
        glDisable(GL_SCISSOR_TEST);
        glClearColor(channel(pixel, 16), channel(pixel, 8), channel(pixel, 0), channel(pixel, 24));
        glClear(GL_COLOR_BUFFER_BIT);
    }
    if (pass->quad_count > 0) {
        // A fresh store each time, so that the upload never waits for the last pass to be drawn.
        glBindBuffer(GL_ARRAY_BUFFER, gl->stream.quads);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pass->quad_count * sizeof *pass->quads), pass->quads,
                     GL_STREAM_DRAW);
    }
    glEnable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < pass->batch_count; i++) {
        const rkn_render_batch *batch = rkn_render_batch_at(pass, i);
        if (i == 0 || !same_state(batch, rkn_render_batch_at(pass, i - 1))) set_state(batch, target);
        draw_quads(batch);
    }
}

void present(void) {
    const image *screen = image_target(0);
    if (screen && rkn_surface_gl_has_window()) {
        glDisable(GL_SCISSOR_TEST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, screen->framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, screen->width, screen->height, 0, screen->height, screen->width, 0,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    rkn_surface_gl_present();
}
