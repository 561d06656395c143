// Packs small textures into the pages of one image, on shelves, so that they all batch. Sampling never leaves
// a source rectangle, so they need no gaps. Freed room is won back by starting afresh once most of it is
// free.
#include "state.h"

enum {
    PAGE_TEXELS = ATLAS_SIDE * ATLAS_SIDE,
    MAX_TEXELS = ATLAS_MAX_SIDE * ATLAS_MAX_SIDE / 2,
    MAX_PAGES = 32
};

static uint64_t texels_of(const texture_record *texture) {
    return (uint64_t)texture->source.width * (uint64_t)texture->source.height;
}

static int32_t page_limit(void) {
    return draw->renderer.max_pages < MAX_PAGES ? draw->renderer.max_pages : MAX_PAGES;
}

static bool open_shelf(atlas_shelf *into, int32_t height, int32_t most_pages) {
    texture_atlas *atlas = &draw->atlas;
    if (atlas->pages == 0 || atlas->next_y + height > ATLAS_SIDE) {
        if (atlas->pages == most_pages) return false;
        atlas->pages++;
        atlas->next_y = 0;
    }
    *into = (atlas_shelf){0, atlas->next_y, atlas->pages - 1, true};
    atlas->next_y += height;
    return true;
}

bool atlas_takes(const rkn_image *image) {
    return image->width <= ATLAS_MAX_SIDE && image->height <= ATLAS_MAX_SIDE &&
           image->width * image->height <= MAX_TEXELS;
}

bool atlas_place(texture_record *texture, bool may_grow) {
    int32_t width = texture->source.width, height = texture->source.height;
    int32_t most_pages = may_grow ? page_limit() : draw->atlas.image_pages;
    if (!atlas_takes(&texture->source) || draw->atlas.pages > most_pages) return false;
    int32_t steps = (height + SHELF_STEP - 1) / SHELF_STEP;
    atlas_shelf *shelf = &draw->atlas.shelves[steps - 1];
    if ((!shelf->open || shelf->x + width > ATLAS_SIDE) && !open_shelf(shelf, steps * SHELF_STEP, most_pages))
        return false;
    texture->image = ATLAS_IMAGE;
    texture->u = (uint16_t)shelf->x, texture->v = (uint16_t)shelf->y, texture->page = (uint16_t)shelf->page;
    shelf->x += width;
    draw->atlas.live_texels += texels_of(texture);
    return true;
}

void atlas_remove(const texture_record *texture) {
    draw->atlas.live_texels -= texels_of(texture);
    draw->atlas.dead_texels += texels_of(texture);
}

// Between frames. Each texture finds a new place when it is next drawn.
void atlas_compact(void) {
    if (draw->atlas.dead_texels < draw->atlas.live_texels || draw->atlas.dead_texels < PAGE_TEXELS / 4)
        return;
    rkn_array_each (each, &draw->textures)
        if (each->image == ATLAS_IMAGE) each->image = 0;
    if (draw->atlas.image) rkn_render_image_destroy(draw->atlas.image);
    draw->atlas = (texture_atlas){0};
}

// Gives the image as many pages as are in use. What the old one held is sent again as it is drawn.
void atlas_grow(void) {
    texture_atlas *atlas = &draw->atlas;
    if (atlas->pages <= atlas->image_pages) return;
    int32_t pages = atlas->pages > 2 * atlas->image_pages ? atlas->pages : 2 * atlas->image_pages;
    if (pages > page_limit()) pages = page_limit();
    if (atlas->image) rkn_render_image_destroy(atlas->image);
    atlas->image = rkn_render_image_create(&(rkn_render_image_desc){ATLAS_SIDE, ATLAS_SIDE, pages, false});
    atlas->image_pages = atlas->image ? pages : 0;
    if (!atlas->image) complain();
    rkn_array_each (each, &draw->textures)
        if (each->image == ATLAS_IMAGE) each->stale = image_area(&each->source);
}
