// A pass is one upload, and one instanced draw for each batch.
#include "state.h"

#include <rekindle/surface.h>

enum { ATTRIBUTES = 5 };

void passes_start(void) {
    glGenVertexArrays(1, &gl->vertex_array);
    glBindVertexArray(gl->vertex_array);
    glGenBuffers(1, &gl->quad_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, gl->quad_buffer);
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
    glGenSamplers(1, &gl->nearest_sampler);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(gl->nearest_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glEnable(GL_BLEND);
    glDisable(GL_DITHER);
}

// GL 3.3 has no base instance, so the attributes move instead.
static void point_at_quad(size_t index) {
// NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
#define FIELD(name) \
    sizeof(rkn_render_quad), (const void *)(index * sizeof(rkn_render_quad) + offsetof(rkn_render_quad, name))
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, FIELD(x0));
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, FIELD(x2));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_SHORT, GL_FALSE, FIELD(u));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, FIELD(color));
    glVertexAttribIPointer(4, 2, GL_UNSIGNED_SHORT, FIELD(page));
#undef FIELD
}

// A long batch goes in pieces, so that the device is at work on one while the driver prepares the next.
static void draw_quads(size_t first, size_t count) {
    enum { PIECE = 8192 };
    for (; count > PIECE; first += PIECE, count -= PIECE) {
        point_at_quad(first);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, PIECE);
        glFlush();
    }
    point_at_quad(first);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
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
    if (pass->quad_count == 0) return;

    // A fresh store each time, so that the upload never waits for the last pass to be drawn.
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pass->quad_count * sizeof *pass->quads), pass->quads,
                 GL_STREAM_DRAW);
    glEnable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < pass->batch_count; i++) {
        const rkn_render_batch *batch = rkn_render_batch_at(pass, i);
        glScissor(batch->clip.x, batch->clip.y, batch->clip.width, batch->clip.height);
        glBindTexture(GL_TEXTURE_2D_ARRAY, gl->images.items[batch->image].texture);
        glBindSampler(0, batch->flags & RKN_RENDER_LINEAR ? 0 : gl->nearest_sampler);
        set_blend(batch->blend);
        program_use(batch, target);
        draw_quads(batch->first, batch->count);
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
