// Quads that stay on the device from frame to frame.
#include "state.h"

uint32_t buffer_create(const rkn_render_quad *quads, size_t count) {
    uint32_t id = rkn_handles_take(&gl->buffers).index;
    if (!id) return 0;
    quad_buffer *made = &gl->buffers.items[id];
    glGetError(); // So that the check below is of this buffer alone.
    made->store = quad_store_create();
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *quads), quads, GL_STATIC_DRAW);
    if (glGetError() == GL_NO_ERROR) return id;
    buffer_destroy(id);
    return rkn_fail("%s has no room for %zu quads", gl->device, count);
}

void buffer_destroy(uint32_t id) {
    quad_buffer *gone = &gl->buffers.items[id];
    quad_store_destroy(&gone->store);
    rkn_handle handle = {id, gone->slot.generation};
    rkn_handles_release(&gl->buffers, handle);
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

quad_store quad_store_create(void) {
    enum { ATTRIBUTES = 5 };
    quad_store store = {0};
    glGenVertexArrays(1, &store.vertex_array);
    glBindVertexArray(store.vertex_array);
    glGenBuffers(1, &store.quads);
    glBindBuffer(GL_ARRAY_BUFFER, store.quads);
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
    point_at_quad(0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gl->corners);
    return store;
}

void quad_store_destroy(const quad_store *store) {
    glDeleteBuffers(1, &store->quads);
    glDeleteVertexArrays(1, &store->vertex_array);
}

void quad_store_draw(quad_store *store, size_t first, size_t count) {
    glBindVertexArray(store->vertex_array);
    if (store->first != first) {
        glBindBuffer(GL_ARRAY_BUFFER, store->quads);
        point_at_quad(store->first = first);
    }
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, (GLsizei)count);
}
