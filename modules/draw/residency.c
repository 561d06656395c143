// Which textures the back end holds, and where. Unless it was staged, one goes there when it is first drawn,
// and its pixels follow when the frame ends; so a new back end fills itself.
#include "state.h"

#include <rekindle/asset.h>

static bool make_image(texture_record *texture, bool is_target) {
    rkn_render_image_desc desc = {texture->source.width, texture->source.height, 1, is_target};
    if (desc.width > draw->renderer.max_size || desc.height > draw->renderer.max_size)
        return refuse("a texture of %dx%d is too large for the %s renderer, which takes %d pixels a side",
                      desc.width, desc.height, draw->renderer.name, draw->renderer.max_size);
    texture->image = rkn_render_image_create(&desc);
    texture->u = texture->v = texture->page = 0;
    return texture->image || complain();
}

static void drop_saved_pixels(texture_record *canvas) {
    rkn_free(canvas->source.pixels);
    canvas->source.pixels = NULL;
}

uint32_t canvas_image(texture_record *canvas) {
    if (canvas->image || !make_image(canvas, true) || !canvas->source.pixels) return canvas->image;
    rkn_render_image_write(canvas->image, 0, image_area(&canvas->source),
                           (const uint32_t *)(void *)canvas->source.pixels, (size_t)canvas->source.width);
    if (draw->renderer.abilities & RKN_RENDER_CAN_DRAW) drop_saved_pixels(canvas);
    return canvas->image;
}

static bool make_resident(texture_record *texture) {
    if (texture->kind == TEXTURE_CANVAS) return canvas_image(texture) != 0;
    if (!texture->source.pixels) return false;
    if (texture->image) return true;
    texture->stale = image_area(&texture->source);
    return atlas_place(texture, true) || make_image(texture, false);
}

static bool place(size_t slot, texture_record *texture) {
    if (!make_resident(texture)) return false;
    if (!rkn_array_push(&draw->drawn_slots, (uint32_t)slot)) return complain();
    rkn_filter filter = texture->filter ? texture->filter : draw->default_filter;
    draw->placements.items[slot] =
        (placement){.stamp = (uint64_t)draw->frame << 32 | texture->image,
                    .u = texture->u,
                    .v = texture->v,
                    .width = (uint16_t)texture->source.width,
                    .height = (uint16_t)texture->source.height,
                    .page = texture->page,
                    .flags = filter == RKN_FILTER_LINEAR ? RKN_RENDER_LINEAR : 0,
                    .size = rkn_vec2((float)texture->source.width, (float)texture->source.height),
                    .stand_in = slot == TEXTURE_PLACEHOLDER};
    return true;
}

static const placement nowhere = {0};

static const placement *current(size_t slot) {
    bool is_current =
        slot < draw->placements.count && draw->placements.items[slot].stamp >> 32 == draw->frame;
    return is_current ? &draw->placements.items[slot] : NULL;
}

static const placement *own_placement(size_t slot) {
    return current(slot) || place(slot, &draw->textures.items[slot]) ? &draw->placements.items[slot]
                                                                     : &nowhere;
}

const placement *placement_find(size_t slot) {
    if (!may_draw()) return &nowhere;
    if (slot < OWN_TEXTURES) return own_placement(slot);
    if (current(slot)) return current(slot);

    rkn_texture handle = {(uint32_t)(slot - OWN_TEXTURES)};
    texture_record *texture = texture_refresh(handle);
    if (!texture) return own_placement(TEXTURE_PLACEHOLDER);
    if (texture->kind == TEXTURE_GONE)
        (void)refuse("%s has no pixels: it was destroyed, or comes from a save. Make it again when "
                     "rkn_texture_ready() is false",
                     rkn_asset_path(handle));
    if (!place(slot, texture)) draw->placements.items[slot] = *own_placement(TEXTURE_PLACEHOLDER);
    return &draw->placements.items[slot];
}

// Quads of this frame may still name its image, so that lasts until the frame has been sent.
void texture_evict(size_t slot) {
    texture_record *texture = &draw->textures.items[slot];
    if (texture->image == ATLAS_IMAGE)
        atlas_remove(texture);
    else if (texture->image && !rkn_array_push(&draw->dead_images, texture->image))
        complain();
    texture->image = 0;
    draw->placements.items[slot].stamp = 0;
}

void residency_upload(void) {
    atlas_grow();
    rkn_array_each (slot, &draw->drawn_slots) {
        texture_record *texture = &draw->textures.items[*slot];
        uint32_t image = texture->image == ATLAS_IMAGE ? draw->atlas.image : texture->image;
        if (!image || texture->kind == TEXTURE_CANVAS || texture->stale.width == 0) continue;
        if (image_upload(texture, image) || complain()) texture->stale = (rkn_render_area){0};
    }
    draw->counting.textures = draw->drawn_slots.count;
    draw->counting.atlas_pages = (uint64_t)draw->atlas.image_pages;
}

void residency_end_frame(void) {
    rkn_array_each (image, &draw->dead_images) rkn_render_image_destroy(*image);
    draw->dead_images.count = draw->drawn_slots.count = 0;
    atlas_compact();
}

// Before any swap, since what a canvas holds exists nowhere else.
void residency_save_canvases(void) {
    if (!(draw->renderer.abilities & RKN_RENDER_CAN_DRAW)) return;
    rkn_array_each (each, &draw->textures) {
        if (each->kind != TEXTURE_CANVAS || !each->image) continue;
        drop_saved_pixels(each);
        if (!image_download(each->image, each->source.width, each->source.height, &each->source)) complain();
    }
}

// Forgets all that the back end holds: destroying it, or because that back end is gone.
void residency_drop(bool destroy) {
    for (size_t slot = 0; slot < draw->textures.count; slot++) texture_evict(slot);
    if (destroy) {
        residency_end_frame();
        if (draw->atlas.image) rkn_render_image_destroy(draw->atlas.image);
        if (draw->scene_image) rkn_render_image_destroy(draw->scene_image);
    }
    draw->dead_images.count = draw->drawn_slots.count = 0;
    draw->atlas = (texture_atlas){0};
    draw->scene_image = 0;
    draw->back_end++;
}
