// The end of a frame: sorts its runs, merges them into batches, and sends them pass by pass.
#include "quad.h"

#include <string.h>

enum { LAYER_BITS = 32, RANK_BITS = 3, KEY_BYTES = 12 };

// Sorting

static uint64_t major_key(uint32_t order, uint32_t rank, int32_t layer) {
    return ((uint64_t)order << RANK_BITS | rank) << LAYER_BITS | ((uint32_t)layer ^ 1U << 31);
}

static uint32_t key_byte(const sort_key *key, int index) {
    return (index < 4 ? key->depth >> 8 * index : (uint32_t)(key->major >> 8 * (index - 4))) & 255;
}

// A radix sort, which is stable, over only the bytes in which keys differ. `spare` is as long as `keys`.
static sort_key *sort_keys(sort_key *keys, sort_key *spare, size_t count) {
    sort_key differing = {0};
    for (size_t i = 1; i < count; i++) {
        differing.major |= keys[i].major ^ keys[0].major;
        differing.depth |= keys[i].depth ^ keys[0].depth;
    }
    for (int byte = 0; byte < KEY_BYTES; byte++) {
        if (!key_byte(&differing, byte)) continue;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[key_byte(&keys[i], byte) + 1]++;
        for (size_t value = 1; value < 256; value++) starts[value] += starts[value - 1];
        for (size_t i = 0; i < count; i++) spare[starts[key_byte(&keys[i], byte)]++] = keys[i];
        sort_key *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static const sort_key *sort_runs(void) {
    size_t count = draw->runs.count;
    if (!rkn_array_reserve(&draw->keys, 2 * count + 1)) return NULL;
    for (size_t i = 0; i < count; i++) {
        const quad_run *each = &draw->runs.items[i];
        uint32_t order = draw->passes.items[each->pass].order;
        draw->keys.items[i] = (sort_key){major_key(order, each->rank, each->layer), each->depth, (uint32_t)i};
    }
    return sort_keys(draw->keys.items, draw->keys.items + count, count);
}

// Batching

static bool same_setup(const batch_setup *a, const batch_setup *b) {
    if (a == b) return true;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what lets a batch be shared.
    return memcmp(a, b, sizeof *a) == 0;
}

static rkn_render_batch batch_of(const quad_run *run, const batch_setup *setup, uint32_t first) {
    return (rkn_render_batch){.first = run->buffer ? 0 : first,
                              .buffer = run->buffer,
                              .image = run->image == ATLAS_IMAGE ? draw->atlas.image : run->image,
                              .blend = run->blend,
                              .shader = setup->program,
                              .view = setup->view,
                              .clip = setup->clip,
                              .uniforms = setup->program ? draw->uniforms.items + setup->first_uniform : NULL,
                              .uniform_count = setup->uniform_count};
}

static bool lie_in_order(const sort_key *keys, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (keys[i].run != keys[i - 1].run + 1) return false;
    return true;
}

// Gives `pass` the quads and batches of these runs. Quads that already lie in order are not copied.
static bool fill_pass(rkn_render_pass *pass, const sort_key *keys, size_t count) {
    draw->batches.count = 0;
    if (count == 0) return true;
    bool gather = !lie_in_order(keys, count);
    if (gather && !rkn_array_reserve(&draw->sorted_quads, draw->quads.count)) return false;
    uint32_t total = 0;
    const quad_run *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const quad_run *each = &draw->runs.items[keys[i].run];
        const batch_setup *its_setup = &draw->setups.items[each->setup];
        if (!last || each->buffer || last->buffer || each->image != last->image ||
            each->blend != last->blend || !same_setup(its_setup, &draw->setups.items[last->setup])) {
            if (!rkn_array_push(&draw->batches, batch_of(each, its_setup, total))) return false;
            draw->counting.overlay_draw_calls += each->rank == RANK_OVERLAY;
        }
        if (each->rank == RANK_OVERLAY) draw->counting.overlay_quads += each->count;
        rkn_render_batch *batch = &draw->batches.items[draw->batches.count - 1];
        if (!batch->image) return rkn_fail("nothing is drawn, since the atlas could not be made");
        batch->count += each->count;
        batch->flags |= each->flags;
        draw->counting.quads += each->count;
        last = each;
        if (each->buffer) continue;
        if (gather)
            memcpy(draw->sorted_quads.items + total, draw->quads.items + each->first,
                   each->count * sizeof(rkn_render_quad));
        total += each->count;
    }
    pass->quads = gather ? draw->sorted_quads.items : draw->quads.items + draw->runs.items[keys[0].run].first;
    pass->quad_count = total;
    pass->batches = draw->batches.items;
    pass->batch_count = draw->batches.count;
    return true;
}

static void send(uint32_t target, const rkn_color *clear, const sort_key *keys, size_t count) {
    if (target == NO_TARGET || (!clear && count == 0)) return;
    rkn_render_pass pass = {
        .batch_stride = sizeof(rkn_render_batch), .target = target, .clear = clear != NULL};
    if (clear)
        pass.clear_pixel = premultiplied(*clear >> 24, *clear >> 16 & 255, *clear >> 8 & 255, *clear & 255);
    if (!fill_pass(&pass, keys, count)) complain();
    rkn_render_draw(&pass);
    draw->counting.passes++;
    draw->counting.draw_calls += pass.batch_count;
    draw->counting.quad_bytes += pass.quad_count * sizeof(rkn_render_quad);
}

// The frame's own quads

static void cover_picture(plane_rank rank, rkn_shader shader, const placement *place, rkn_render_area part,
                          rkn_color color) {
    queue_context_changed();
    draw_context *own = context_top();
    context_enter_plane(own, RKN_PLANE_OVERLAY, NULL);
    own->rank = rank;
    own->shader = shader;
    if (!queue_open(placement_image(place), 0, RKN_BLEND_ALPHA, 0, 1)) return;
    rkn_render_quad *quad = draw->pen.next++;
    quad_set_box(quad, edges_of_rect(area_rect(draw->passes.items[0].screen.area)));
    quad_set_source(quad, place, part);
    quad->color = color;
    draw->pen.flags = quad->flags = place->flags;
}

// Whether the picture goes through a shader, and so first into draw->scene_image.
static bool prepare_screen_shader(void) {
    batch_setup probe = {0};
    shader_fill_setup(draw->screen_shader, &probe);
    if (!probe.program) return false;
    rkn_render_area window = draw->window;
    if (draw->scene_image && memcmp(&draw->scene_area, &window, sizeof window) != 0) {
        rkn_render_image_destroy(draw->scene_image);
        draw->scene_image = 0;
    }
    if (!draw->scene_image) {
        draw->scene_area = window;
        draw->scene_image =
            rkn_render_image_create(&(rkn_render_image_desc){window.width, window.height, 1, true});
        if (!draw->scene_image) return complain();
    }
    return true;
}

// Sending

// How many of the keys come before `major`.
static size_t count_before(const sort_key *keys, size_t count, uint64_t major) {
    size_t before = 0;
    while (before < count && keys[before].major < major) before++;
    return before;
}

static size_t send_canvases(const sort_key *keys, size_t count) {
    size_t sent = 0;
    for (uint32_t order = 0; order < draw->canvases_done; order++) {
        // Passes lie in the order of their pushes, which differs from that of the pops by their nesting.
        const target_pass *canvas =
            &draw->passes.items[order + 1 > RKN_MAX_DRAW_DEPTH ? order + 1 - RKN_MAX_DRAW_DEPTH : 1];
        while (canvas->order != order) canvas++;
        size_t own = count_before(keys + sent, count - sent, major_key(order + 1, 0, INT32_MIN));
        send(canvas->target, canvas->clear ? &canvas->clear_color : NULL, keys + sent, own);
        sent += own;
    }
    return sent;
}

static void send_screen(bool shaded, rkn_color clear, const sort_key *keys, size_t count) {
    if (shaded) {
        size_t scene = count_before(keys, count, major_key(SCREEN_ORDER, RANK_SHADED_SCENE, INT32_MIN));
        send(draw->scene_image, &clear, keys, scene);
        keys += scene, count -= scene;
        clear = RKN_BLACK;
    }
    send(0, &clear, keys, count);
}

void submit_frame(void) {
    rkn_render_area picture = draw->passes.items[0].screen.area;
    // The screen is opaque: a colour that is not lies over black.
    rkn_color clear = draw->passes.items[0].clear_color;
    clear = color_product(clear, RKN_RGBA(clear, clear, clear, 0)) | RKN_BLACK;
    if (clear != RKN_BLACK &&
        (picture.width != draw->window.width || picture.height != draw->window.height)) {
        placement ink = *placement_find(TEXTURE_INK);
        ink.flags = RKN_RENDER_SOLID;
        cover_picture(RANK_GROUND, (rkn_shader){0}, &ink, (rkn_render_area){0, 0, 1, 1}, clear);
        clear = RKN_BLACK;
    }
    bool shaded = prepare_screen_shader();
    if (shaded) {
        placement scene = {.stamp = draw->scene_image, .flags = RKN_RENDER_LINEAR};
        cover_picture(RANK_SHADED_SCENE, draw->screen_shader, &scene, picture, RKN_WHITE);
    }
    queue_close();
    residency_upload();

    const sort_key *keys = sort_runs();
    if (!keys) {
        complain();
        return;
    }
    size_t sent = send_canvases(keys, draw->runs.count);
    send_screen(shaded, clear, keys + sent, draw->runs.count - sent);
}
