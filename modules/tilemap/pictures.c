// The pictures that layers were last drawn as. They are a cache, and no part of the world.
#include "level.h"

static bool is_of(const layer_picture *picture, rkn_entity level, const map_layer *layer) {
    return picture->layer == layer && picture->level.index == level.index;
}

layer_picture *picture_find(rkn_entity level, const map_layer *layer, cell_area seen, uint64_t milliseconds) {
    rkn_array_each (each, &tilemaps->pictures) {
        if (is_of(each, level, layer) && area_holds(each->cells, seen.x, seen.y) &&
            area_holds(each->cells, seen.x + seen.columns - 1, seen.y + seen.rows - 1) &&
            milliseconds >= each->from_milliseconds && milliseconds < each->until_milliseconds) {
            each->was_drawn = true;
            return each;
        }
    }
    return NULL;
}

// One that is out of date, so that its memory serves again. Two cameras on one layer have one each.
static layer_picture *spare_picture(rkn_entity level, const map_layer *layer) {
    rkn_array_each (each, &tilemaps->pictures)
        if (!each->was_drawn && (!each->layer || is_of(each, level, layer))) return each;
    if (!rkn_array_push(&tilemaps->pictures, (layer_picture){0})) return NULL;
    return &tilemaps->pictures.items[tilemaps->pictures.count - 1];
}

layer_picture *picture_begin(rkn_entity level, const map_layer *layer, cell_area cells) {
    layer_picture *picture = spare_picture(level, layer);
    if (!picture) return NULL;
    picture->layer = layer;
    picture->level = level;
    picture->cells = cells;
    picture->from_milliseconds = 0, picture->until_milliseconds = UINT64_MAX;
    picture->version = ++tilemaps->pictures_made;
    picture->quads.count = picture->strips.count = 0;
    picture->is_whole = picture->was_drawn = true;
    return picture;
}

void picture_add(layer_picture *picture, uint32_t image, const rkn_quad *quads, size_t count) {
    bool continues = picture->strips.count && picture->strips.items[picture->strips.count - 1].image == image;
    picture->is_whole = picture->is_whole &&
                        rkn_array_reserve(&picture->quads, picture->quads.count + count) &&
                        (continues || rkn_array_push(&picture->strips, (picture_strip){image, 0}));
    if (!picture->is_whole) return;
    __builtin_memcpy(picture->quads.items + picture->quads.count, quads, count * sizeof *quads);
    picture->quads.count += count;
    picture->strips.items[picture->strips.count - 1].count += (uint32_t)count;
}

void pictures_outdate(void) {
    rkn_array_each (each, &tilemaps->pictures) each->layer = NULL;
}

static void picture_free(layer_picture *picture) {
    rkn_array_free(&picture->quads);
    rkn_array_free(&picture->strips);
    picture->layer = NULL;
}

void pictures_end_frame(void) {
    rkn_array_each (each, &tilemaps->pictures) {
        if (!each->was_drawn) picture_free(each);
        each->was_drawn = false;
    }
}

void pictures_release(void) {
    rkn_array_each (each, &tilemaps->pictures) picture_free(each);
    rkn_array_free(&tilemaps->pictures);
}
