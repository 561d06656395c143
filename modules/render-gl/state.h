// The OpenGL 3.3 back end. Everything is drawn into textures with the top row first, the screen too, so that
// one set of rules holds in a window and without one. Presenting turns the picture over.
#pragma once

#include <glad.h>
#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/render.h>

enum { MAX_SIDE = 32768, MAX_PAGES = 256 };

typedef struct {
    rkn_slot slot;
    GLuint texture, framebuffer;
    int32_t width, height;
} image;

typedef struct {
    rkn_slot slot;
    GLuint name;
    GLint view_points, view_matrix, texel_size, target_size;
} program;

// Quads on the device, and a vertex array that reads them.
typedef struct {
    GLuint vertex_array, quads;
    size_t first; // The quad that its attributes point at.
} quad_store;

typedef struct {
    rkn_slot slot;
    quad_store store;
} quad_buffer;

typedef struct {
    rkn_array(image) images;
    rkn_array(quad_buffer) buffers;
    rkn_array(program) programs;
    uint32_t screen;                   // An image.
    uint32_t nearest_only, any_filter; // Programs.
    quad_store stream;                 // The quads of one pass.
    GLuint corners;                    // Of a quad's two triangles.
    GLuint nearest_sampler;            // Images are linear without it.
    const char *device;
    int32_t max_size;
    bool has_context;
} gl_state;

extern __attribute__((visibility("hidden"))) gl_state *gl;

// images.c

uint32_t image_create(const rkn_render_image_desc *desc, size_t size);
void image_write(uint32_t id, int32_t page, rkn_render_area area, const uint32_t *pixels, size_t stride);
bool image_read(uint32_t id, rkn_render_area area, uint32_t *pixels, size_t stride);
void image_destroy(uint32_t id);

// A target, or for 0 the screen at the surface's present size. NULL if that cannot be had.
const image *image_target(uint32_t id);

// buffers.c

uint32_t buffer_create(const rkn_render_quad *quads, size_t count);
void buffer_destroy(uint32_t id);
quad_store quad_store_create(void); // Leaves it bound.
void quad_store_destroy(const quad_store *store);
void quad_store_draw(quad_store *store, size_t first, size_t count);

// programs.c

bool programs_start(void);
uint32_t program_create_custom(const char *name, const char *source);
void program_destroy(uint32_t id);
void program_use(const rkn_render_batch *batch, const image *target);

// passes.c

void passes_start(void);
void pass_draw(const rkn_render_pass *pass, size_t size);
void present(void);
