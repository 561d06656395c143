// Taking the context, and giving it back clean: the host keeps it for whoever comes next.
#define GLAD_GL_IMPLEMENTATION
#include "state.h"

#include <rekindle/module.h>
#include <rekindle/str.h>
#include <rekindle/surface.h>

RKN_STATE(gl_state, gl);

static void info(rkn_render_info *out, size_t size) {
    bool is_software = strstr(gl->device, "llvmpipe") || strstr(gl->device, "softpipe");
    const rkn_render_info own = {.name = rkn_intern("gl"),
                                 .device = gl->device,
                                 .abilities = RKN_RENDER_CAN_DRAW | RKN_RENDER_CAN_SHADE |
                                              RKN_RENDER_CAN_KEEP | (is_software ? RKN_RENDER_USES_HEAP : 0),
                                 .max_size = gl->max_size,
                                 .max_pages = MAX_PAGES};
    RKN_WRITE_OUT(out, size, own);
}

static GLADapiproc find_function(const char *name) { return rkn_surface_gl_find(name); }

// glad keeps its pointers in globals, which each new build of this module has afresh.
static void load_functions(void) { gladLoadGL(find_function); }

static bool start(void) {
    if (!rkn_surface_gl_begin()) return false;
    load_functions();
    if (!GLAD_GL_VERSION_3_3) {
        rkn_surface_gl_end();
        return rkn_fail("the graphics driver lacks OpenGL 3.3");
    }
    gl->has_context = true;
    const char *device = (const char *)glGetString(GL_RENDERER);
    gl->device = rkn_intern(device ? device : "OpenGL");
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_size);
    if (gl->max_size > MAX_SIDE) gl->max_size = MAX_SIDE;
    passes_start();
    return programs_start() && image_target(0);
}

static void release(void) {
    if (!gl->has_context) return;
    glUseProgram(0);
    for (uint32_t id = 1; id < gl->programs.count; id++)
        if (rkn_slot_in_use(&gl->programs.items[id].slot)) program_destroy(id);
    for (uint32_t id = 1; id < gl->images.count; id++)
        if (rkn_slot_in_use(&gl->images.items[id].slot)) image_destroy(id);
    for (uint32_t id = 1; id < gl->buffers.count; id++)
        if (rkn_slot_in_use(&gl->buffers.items[id].slot)) buffer_destroy(id);
    glDeleteSamplers(1, &gl->nearest_sampler);
    glDeleteBuffers(1, &gl->corners);
    quad_store_destroy(&gl->stream);
    rkn_array_free(&gl->buffers);
    rkn_array_free(&gl->programs);
    rkn_array_free(&gl->images);
    rkn_surface_gl_end();
}

static const rkn_render_api table = {
    .info = info,
    .image_create = image_create,
    .image_write = image_write,
    .image_read = image_read,
    .image_destroy = image_destroy,
    .shader_create = program_create_custom,
    .shader_destroy = program_destroy,
    .buffer_create = buffer_create,
    .buffer_destroy = buffer_destroy,
    .draw = pass_draw,
    .present = present,
};

RKN_MODULE("gl", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_RENDER_INTERFACE, table)), .start = start,
           .resume = load_functions, .release = release);
