// The frame's quads in the order given, cut into runs wherever their state changes.
#include "state.h"

enum { MAX_QUADS = 1 << 25 }; // 1.3 GB: a runaway loop, not a picture.

void queue_close(void) {
    queue_pen *pen = &draw->pen;
    pen->stamp = CLOSED;
    if (!draw->run_is_open) return;
    draw->run_is_open = false;
    quad_run *last = &draw->runs.items[draw->runs.count - 1];
    draw->quads.count = (size_t)(pen->next - draw->quads.items);
    last->count = (uint32_t)draw->quads.count - last->first;
    last->flags = (uint8_t)pen->flags;
    if (last->count == 0) draw->runs.count--;
}

void queue_context_changed(void) {
    queue_close();
    draw->setup_is_current = false;
}

void queue_reset(void) {
    queue_context_changed();
    draw->quads.count = draw->runs.count = draw->setups.count = draw->passes.count = 0;
    draw->uniforms.count = draw->sorted_layers.count = 0;
}

static bool is_sorted(int32_t layer) {
    const draw_context *now = context_top();
    rkn_array_each (each, &draw->sorted_layers)
        if (each->layer == layer && each->rank == now->rank && each->pass == now->pass) return true;
    return false;
}

void draw_sort_by_y(int32_t layer) {
    if (!may_draw() || is_sorted(layer)) return;
    queue_close();
    sorted_layer sorted = {context_top()->pass, context_top()->rank, layer};
    if (!rkn_array_push(&draw->sorted_layers, sorted)) complain();
}

// Unsigned numbers in the order of the floats.
static uint32_t depth_of(float y) {
    y += 0.0F; // Makes -0 equal to 0.
    uint32_t bits;
    __builtin_memcpy(&bits, &y, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static bool add_setup(const draw_context *now) {
    batch_setup next = {.view = now->view, .clip = now->clip};
    shader_fill_setup(now->shader, &next);
    draw->setup_is_current = rkn_array_push(&draw->setups, next);
    return draw->setup_is_current;
}

static bool add_run(uint32_t image, int32_t layer, uint32_t blend, uint32_t depth, size_t count) {
    const draw_context *now = context_top();
    if (count > MAX_QUADS - draw->quads.count)
        return rkn_fail("more than %d sprites in one frame; the rest are not drawn", MAX_QUADS);
    if (blend > RKN_BLEND_MULTIPLY) return rkn_fail("%u is not an rkn_blend", blend);
    if (image == draw->passes.items[now->pass].target)
        return rkn_fail("a canvas cannot be drawn on itself; draw it on a second canvas");
    if (!draw->setup_is_current && !add_setup(now)) return false;
    quad_run next = {.first = (uint32_t)draw->quads.count,
                     .pass = now->pass,
                     .setup = (uint32_t)draw->setups.count - 1,
                     .image = image,
                     .layer = layer,
                     .depth = depth,
                     .rank = (uint8_t)now->rank,
                     .blend = (uint8_t)blend};
    return rkn_array_reserve(&draw->quads, draw->quads.count + count) && rkn_array_push(&draw->runs, next);
}

bool queue_open(uint32_t image, int32_t layer, uint32_t blend, float y, size_t count) {
    queue_pen *pen = &draw->pen;
    uint64_t stamp = (uint64_t)draw->frame << 32 | image;
    if (pen->stamp == stamp && pen->layer == layer && pen->blend == blend &&
        count <= (size_t)(pen->limit - pen->next))
        return true;

    if (!may_draw()) return false;
    queue_close();
    const draw_context *now = context_top();
    if (!image || count == 0 || now->clip.width == 0 || now->clip.height == 0) return false;
    bool sorted = is_sorted(layer);
    if (!add_run(image, layer, blend, sorted ? depth_of(y) : 0, count)) return complain();

    draw->run_is_open = true;
    pen->next = draw->quads.items + draw->quads.count;
    pen->limit = draw->quads.items + (draw->quads.capacity < MAX_QUADS ? draw->quads.capacity : MAX_QUADS);
    pen->stamp = sorted ? CLOSED : stamp; // In a sorted layer each call is a run of its own.
    pen->layer = layer;
    pen->blend = blend;
    pen->flags = 0;
    return true;
}

// The buffer cannot move, so the view does.
void queue_add_kept(const kept_quads *kept, uint32_t image, const rkn_quads_desc *desc) {
    rkn_render_view *view = &context_top()->view, unmoved = *view;
    view->from_x -= desc->offset.x, view->from_y -= desc->offset.y;
    queue_context_changed();
    if (queue_open(image, desc->layer, desc->blend, desc->offset.y, 1)) {
        quad_run *run = &draw->runs.items[draw->runs.count - 1];
        run->buffer = kept->buffer, run->count = kept->count, run->flags = (uint8_t)kept->key.flags;
        draw->run_is_open = false;
    }
    *view = unmoved;
    queue_context_changed();
}
