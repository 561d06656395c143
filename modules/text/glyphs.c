#include "raster.h"
#include "state.h"

#include <math.h>
#include <rekindle/log.h>
#include <rekindle/str.h>
#include <string.h>

enum { PAGE_SIDE = 512, BORDER = 1 };

glyph_style glyph_style_make(float size, float spread, bool hard) {
    // Steps of a quarter pixel, then of 1/128 or less; hard glyphs have whole sizes however large.
    float step = 0.25F;
    while (size > step * 256 && !(hard && step == 1)) step *= 2;
    uint32_t size_quarters = (uint32_t)(fmaxf(roundf(size / step), 1) * step * 4);
    if (!(spread > 0))
        spread = 0;
    else if (hard)
        spread = fmaxf(roundf(spread), 1);
    uint32_t spread_quarters = (uint32_t)ceilf(fminf(spread, GLYPH_MAX_SPREAD) * 4);
    return (glyph_style){(float)size_quarters / 4, (float)spread_quarters / 4, hard,
                         size_quarters << 16 | spread_quarters << 3 | (uint32_t)hard << 2};
}

// Pages

static size_t bytes_of(const glyph_page *page) { return (size_t)page->width * (size_t)page->height * 4; }

static glyph_page *add_page(int width, int height) {
    glyph_cache *cache = &state->glyphs;
    size_t slot = 0;
    while (slot < cache->pages.count && cache->pages.items[slot].texture.id) slot++;
    if (slot == cache->pages.count && !rkn_array_push(&cache->pages, (glyph_page){0})) return NULL;
    glyph_page *page = &cache->pages.items[slot];
    *page = (glyph_page){.width = width, .height = height};
    page->texture = rkn_texture_create(.name = rkn_intern_printf("rekindle/glyphs-%zu", slot), .width = width,
                                       .height = height);
    if (!page->texture.id) return NULL;
    cache->bytes += bytes_of(page);
    return page;
}

static void drop_page(glyph_page *page) {
    rkn_array_each (picture, &page->pictures)
        if (picture->key) rkn_map_remove(&state->glyphs.places, picture->key);
    rkn_array_free(&page->pictures);
    rkn_texture_destroy(page->texture);
    state->glyphs.bytes -= bytes_of(page);
    *page = (glyph_page){0};
}

// Glyphs go left to right, in rows as high as their tallest. On success the room is at (next_x, row_top).
static bool make_room(glyph_page *page, int width, int height) {
    if (!page->texture.id) return false;
    if (page->next_x + width <= page->width && page->row_top + height <= page->height) return true;
    if (width > page->width || page->row_bottom + height > page->height) return false;
    page->next_x = 0;
    page->row_top = page->row_bottom;
    return true;
}

static glyph_page *page_with_room(int width, int height) {
    if (width > PAGE_SIDE / 2 || height > PAGE_SIDE / 2) return add_page(width, height);
    rkn_array_each (page, &state->glyphs.pages)
        if (make_room(page, width, height)) return page;
    return add_page(PAGE_SIDE, PAGE_SIDE);
}

static bool upload(const glyph_mask *mask, rkn_texture texture, rkn_rect area, rkn_arena *arena) {
    size_t width = (size_t)area.w, count = width * (size_t)area.h;
    uint8_t *pixels = rkn_arena_alloc(arena, count * 4);
    if (!pixels) return false;
    for (size_t i = 0; i < count; i++) memcpy(pixels + i * 4, (const uint8_t[]){255, 255, 255, 0}, 4);
    const uint8_t *coverage = mask->coverage;
    for (size_t y = BORDER; y < BORDER + (size_t)mask->height; y++)
        for (size_t x = BORDER; x < BORDER + (size_t)mask->width; x++)
            pixels[(y * width + x) * 4 + 3] = *coverage++;
    return rkn_texture_update(texture, area, pixels, 0);
}

static bool add_picture(const raster_request *request, uint64_t key, rkn_arena *arena) {
    glyph_mask mask;
    if (!raster_glyph(request, arena, &mask)) return false;
    int width = mask.width + 2 * BORDER, height = mask.height + 2 * BORDER;
    glyph_page *page = page_with_room(width, height);
    if (!page || !rkn_array_reserve(&page->pictures, page->pictures.count + 1)) return false;
    rkn_rect area = {(float)page->next_x, (float)page->row_top, (float)width, (float)height};
    uint64_t place = (uint64_t)(page - state->glyphs.pages.items) << 32 | page->pictures.count;
    if (!upload(&mask, page->texture, area, arena) || !rkn_map_put(&state->glyphs.places, key, place))
        return false;

    page->pictures.items[page->pictures.count++] =
        (glyph_picture){.place = {(float)mask.left, (float)mask.top, (float)mask.width, (float)mask.height},
                        .source = {(int16_t)(page->next_x + BORDER), (int16_t)(page->row_top + BORDER),
                                   (int16_t)mask.width, (int16_t)mask.height},
                        .key = key,
                        .texture = mask.width ? page->texture : (rkn_texture){0}};
    page->next_x += width;
    if (page->row_top + height > page->row_bottom) page->row_bottom = page->row_top + height;
    return true;
}

static const uint64_t *render(const raster_request *request, uint64_t key) {
    rkn_scratch scratch = rkn_scratch_begin();
    bool added = add_picture(request, key, scratch.arena);
    rkn_scratch_end(scratch);
    if (!added && !state->glyphs.has_failed) rkn_log_error("some text is not drawn: %s", rkn_error());
    state->glyphs.has_failed |= !added;
    return rkn_map_find(&state->glyphs.places, key);
}

void glyphs_fetch(const font *from, const glyph_style *style, uint64_t key, glyph_picture *copy) {
    glyph_cache *cache = &state->glyphs;
    const uint64_t *place = rkn_map_find(&cache->places, key);
    float shift = (float)(key % GLYPH_SHIFTS) / GLYPH_SHIFTS;
    if (!place)
        place = render(&(raster_request){&from->face, (uint16_t)(key >> 32), style->size, shift,
                                         style->spread, style->hard},
                       key);
    cache->has_recent = true;
    *copy = (glyph_picture){.key = key};
    if (!place) return;
    glyph_page *page = &cache->pages.items[*place >> 32];
    page->last_used = cache->frame;
    *copy = page->pictures.items[(uint32_t)*place];
}

void glyphs_forget(uint16_t font_serial) {
    rkn_array_each (page, &state->glyphs.pages) {
        rkn_array_each (picture, &page->pictures) {
            if (!picture->key || picture->key >> KEY_SERIAL_SHIFT != font_serial) continue;
            rkn_map_remove(&state->glyphs.places, picture->key);
            picture->key = 0;
        }
    }
}

void glyphs_trim(void) {
    glyph_cache *cache = &state->glyphs;
    while (cache->bytes > cache->budget) {
        glyph_page *idlest = NULL;
        rkn_array_each (page, &cache->pages)
            if (page->texture.id && page->last_used < (idlest ? idlest->last_used : cache->frame))
                idlest = page;
        if (!idlest) break;
        drop_page(idlest);
    }
    if (cache->has_recent) memset(cache->recent, 0, sizeof cache->recent);
    cache->has_recent = false;
    cache->frame++;
}

void glyphs_stop(void) {
    rkn_array_each (page, &state->glyphs.pages)
        if (page->texture.id) drop_page(page);
    rkn_array_free(&state->glyphs.pages);
    rkn_map_free(&state->glyphs.places);
}
