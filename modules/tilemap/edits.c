// What the game has changed about its levels. Only the changes are world state; the rest is the map's.
#include "level.h"

#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/str.h>

#include <string.h>

// Interned texts are equal if their addresses are, and the cache is never saved.
static uint64_t key_of(rkn_entity level, const char *name, int32_t x, int32_t y) {
    const uint64_t parts[] = {level.index, (uintptr_t)name, (uint32_t)x, (uint32_t)y};
    return rkn_hash(parts, sizeof parts) | 1;
}

static uint64_t style_key(const level_style *style) {
    return key_of(style->level, style->layer_name ? style->layer_name : style->object_id, INT32_MIN,
                  !style->layer_name);
}

static void *find(const rkn_block *block, uint64_t key) {
    const uint64_t *index = rkn_map_find(&tilemaps->places, key);
    return index ? (uint8_t *)block->items + *index * block->stride : NULL;
}

static void *find_to_change(rkn_block *block, uint64_t key) {
    if (rkn_loop_phase() == RKN_PHASE_DRAW) {
        (void)rkn_fail("a level cannot be changed from draw, which changes nothing: do it in tick");
        rkn_log_error("%s", rkn_error());
        return NULL;
    }
    void *found = find(block, key);
    if (found || !rkn_block_resize(block, block->count + 1)) return found;
    if (!rkn_map_put(&tilemaps->places, key, block->count - 1)) rkn_block_resize(block, block->count - 1);
    return find(block, key);
}

bool edits_start(void) {
    tilemaps->patches = rkn_world_block(.name = "tilemap.patches", .type = RKN_TYPE(level_patch));
    tilemaps->styles = rkn_world_block(.name = "tilemap.styles", .type = RKN_TYPE(level_style));
    if (!tilemaps->patches || !tilemaps->styles) return false;
    edits_index();
    return true;
}

static const char *interned(const char *text) { return text ? rkn_intern(text) : NULL; }

void edits_index(void) {
    pictures_outdate();
    rkn_map_free(&tilemaps->places);
    bool whole = true;
    for (size_t i = 0; i < tilemaps->patches->count; i++) {
        const level_patch *patch = (const level_patch *)tilemaps->patches->items + i;
        whole &= rkn_map_put(&tilemaps->places,
                             key_of(patch->level, interned(patch->layer), patch->chunk_x, patch->chunk_y), i);
    }
    for (size_t i = 0; i < tilemaps->styles->count; i++) {
        level_style style = ((const level_style *)tilemaps->styles->items)[i];
        style.layer_name = interned(style.layer_name), style.object_id = interned(style.object_id);
        whole &= rkn_map_put(&tilemaps->places, style_key(&style), i);
    }
    if (!whole) rkn_log_error("some changes to levels will not show: %s", rkn_error());
}

// Both kinds of item begin with their level.
static bool drop_items(rkn_block *block, rkn_entity level) {
    uint8_t *items = block->items;
    size_t count = block->count, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (memcmp(items + i * block->stride, &level, sizeof level) != 0)
            memmove(items + kept++ * block->stride, items + i * block->stride, block->stride);
    return kept < count && rkn_block_resize(block, kept);
}

void edits_forget(rkn_entity level) {
    bool had_patches = drop_items(tilemaps->patches, level), had_styles = drop_items(tilemaps->styles, level);
    if (had_patches || had_styles) edits_index();
}

static const level_patch *find_patch(const level_view *view, const map_layer *layer, int32_t chunk_x,
                                     int32_t chunk_y) {
    if (tilemaps->patches->count == 0 || layer->is_namesake) return NULL;
    return find(tilemaps->patches, key_of(view->entity, layer->name, chunk_x, chunk_y));
}

bool edits_set_tile(rkn_entity level, const char *layer, int32_t column, int32_t row, rkn_tile tile) {
    level_patch *patch =
        find_to_change(tilemaps->patches, key_of(level, layer, chunk_of(column), chunk_of(row)));
    if (!patch) return false;
    pictures_outdate();
    patch->level = level;
    patch->layer = layer;
    patch->chunk_x = chunk_of(column), patch->chunk_y = chunk_of(row);
    patch->is_set[row & (CHUNK_SIDE - 1)] |= (uint16_t)(1U << (column & (CHUNK_SIDE - 1)));
    patch->cells[place_in_chunk(column, row)] = tile;
    return true;
}

const level_style *edits_style(rkn_entity level, const char *layer_name, const char *object_id) {
    if (tilemaps->styles->count == 0) return NULL;
    return find(tilemaps->styles,
                style_key(&(level_style){.level = level, .layer_name = layer_name, .object_id = object_id}));
}

bool edits_set_style(level_style style) {
    level_style *kept = find_to_change(tilemaps->styles, style_key(&style));
    if (kept) *kept = style;
    return kept != NULL;
}

static uint32_t patched(const level_patch *patch, const uint32_t *stored, size_t place) {
    if (patch && patch->is_set[place / CHUNK_SIDE] >> place % CHUNK_SIDE & 1)
        return patch->cells[place] & ~TILE_STACK;
    return stored ? stored[place] : 0;
}

const uint32_t *level_chunk(const level_view *view, const map_layer *layer, int32_t chunk_x, int32_t chunk_y,
                            map_chunk *spare) {
    const uint32_t *stored = model_chunk(view->map, layer, chunk_x, chunk_y);
    const level_patch *patch = find_patch(view, layer, chunk_x, chunk_y);
    for (size_t place = 0; patch && place < CHUNK_CELLS; place++)
        spare->cells[place] = patched(patch, stored, place);
    return patch ? spare->cells : stored;
}

uint32_t level_raw_cell(const level_view *view, const map_layer *layer, int32_t column, int32_t row) {
    if (!area_holds(layer->cells, column, row)) return 0;
    int32_t x = chunk_of(column), y = chunk_of(row);
    return patched(find_patch(view, layer, x, y), model_chunk(view->map, layer, x, y),
                   place_in_chunk(column, row));
}

rkn_tile level_top_tile(const map_model *map, uint32_t raw_cell) {
    if (!(raw_cell & TILE_STACK)) return raw_cell;
    const stacked_tile *tile = &map->stacks.items[raw_cell & ~TILE_STACK];
    while (!tile->is_last) tile++;
    return tile->tile;
}
