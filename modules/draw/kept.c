// Arrays of quads that a game has promised are unchanged. Each stays in a buffer of the back end for as long
// as every frame draws it.
#include "state.h"

#include <string.h>

// With fewer, a draw call of their own costs more than sending them again.
enum { MIN_KEPT_QUADS = 1024 };

bool kept_takes(const rkn_quads_desc *desc) {
    return desc->version && desc->count >= MIN_KEPT_QUADS && draw->renderer.abilities & RKN_RENDER_CAN_KEEP;
}

kept_quads *kept_find(const kept_key *key) {
    rkn_array_each (each, &draw->kept) {
        if (memcmp(&each->key, key, sizeof *key) != 0) continue;
        each->frame = draw->frame;
        return each;
    }
    return NULL;
}

kept_quads *kept_add(const kept_key *key, const rkn_render_quad *quads, size_t count) {
    if (count == 0 || !rkn_array_reserve(&draw->kept, draw->kept.count + 1)) return NULL;
    uint32_t buffer = rkn_render_buffer_create(quads, count);
    if (!buffer) return NULL;
    draw->counting.quad_bytes += count * sizeof *quads;
    kept_quads *made = &draw->kept.items[draw->kept.count++];
    *made = (kept_quads){*key, buffer, (uint32_t)count, draw->frame};
    return made;
}

// After a rewind or a reload, a version may come to stand for other quads.
void kept_doubt(void) {
    rkn_array_each (each, &draw->kept) each->key.version = 0;
}

void kept_end_frame(void) {
    size_t left = 0;
    rkn_array_each (each, &draw->kept) {
        if (each->frame == draw->frame)
            draw->kept.items[left++] = *each;
        else
            rkn_render_buffer_destroy(each->buffer);
    }
    draw->kept.count = left;
}

void kept_drop(bool destroy) {
    for (size_t i = 0; destroy && i < draw->kept.count; i++)
        rkn_render_buffer_destroy(draw->kept.items[i].buffer);
    draw->kept.count = 0;
}
