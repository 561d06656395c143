// Flattens the layers of one frame.
#include "aseprite.h"

#include <rekindle/log.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_PAINTED_PIXELS = 1 << 29 };

static rgba color_at(const ase_file *file, const ase_layer *layer, const uint8_t *pixels, size_t index) {
    const uint8_t *pixel = pixels + index * file->bytes_per_pixel;
    if (file->bytes_per_pixel == 4) return (rgba){pixel[0], pixel[1], pixel[2], pixel[3]};
    if (file->bytes_per_pixel == 2) return (rgba){pixel[0], pixel[0], pixel[0], pixel[1]};
    return *pixel == file->transparent_index && !layer->is_background ? (rgba){0} : file->palette[*pixel];
}

static rgba tile_color(const ase_file *file, const ase_cel *cel, const ase_tileset *tileset, int32_t x,
                       int32_t y) {
    const ase_image *map = &cel->image;
    uint32_t tile;
    memcpy(&tile,
           map->data +
               4 * ((size_t)(y / tileset->height) * (size_t)map->width + (size_t)(x / tileset->width)),
           4);
    x %= tileset->width, y %= tileset->height;
    if (tile & map->flip_x_mask) x = tileset->width - 1 - x;
    if (tile & map->flip_y_mask) y = tileset->height - 1 - y;
    int32_t u = tile & map->flip_diagonal_mask ? y : x, v = tile & map->flip_diagonal_mask ? x : y;
    size_t number = tile & map->tile_mask;
    if (number >= tileset->count || u >= tileset->width || v >= tileset->height) return (rgba){0};
    size_t index = (number * (size_t)tileset->height + (size_t)v) * (size_t)tileset->width + (size_t)u;
    return color_at(file, &file->layers.items[cel->layer], tileset->pixels, index);
}

static const ase_tileset *tileset_of(const ase_file *file, const ase_layer *layer) {
    rkn_array_each (tileset, &file->tilesets)
        if (tileset->id == layer->tileset && tileset->pixels) return tileset;
    return NULL;
}

static int32_t within(int64_t value, int32_t most) {
    return (int32_t)(value < 0 ? 0 : value > most ? most : value);
}

static bool paint_cel(ase_file *file, size_t frame, const ase_cel *cel) {
    const ase_layer *layer = &file->layers.items[cel->layer];
    const ase_tileset *tileset = cel->image.tile_mask ? tileset_of(file, layer) : NULL;
    if (!layer->shown || (cel->image.tile_mask && !tileset)) return true;
    int32_t left = within(cel->x, file->width), top = within(cel->y, file->height);
    int32_t right = within(cel->x + (int64_t)cel->image.width * (tileset ? tileset->width : 1), file->width);
    int32_t bottom =
        within(cel->y + (int64_t)cel->image.height * (tileset ? tileset->height : 1), file->height);
    if ((file->painted_pixels += (size_t)(right - left) * (size_t)(bottom - top)) > MAX_PAINTED_PIXELS)
        return rkn_fail("its layers cover more than %d pixels, which is the limit", MAX_PAINTED_PIXELS);

    unsigned opacity = blend_scale(cel->opacity, layer->opacity);
    for (int32_t y = top; y < bottom; y++) {
        rgba *out = (rgba *)sheet_pixel(file->sheet, frame, left, y);
        for (int32_t x = left; x < right; x++, out++) {
            int32_t u = x - cel->x, v = y - cel->y;
            rgba color = tileset ? tile_color(file, cel, tileset, u, v)
                                 : color_at(file, layer, cel->image.data,
                                            (size_t)v * (size_t)cel->image.width + (size_t)u);
            *out = blend_pixel(*out, color, opacity, layer->blend);
        }
    }
    return true;
}

// A cel's z-index moves it up or down among the layers.
static int from_the_back(const void *a, const void *b) {
    const ase_cel *first = a, *second = b;
    int order = first->layer + first->z_index - second->layer - second->z_index;
    return order ? order : first->z_index - second->z_index;
}

bool aseprite_compose(ase_file *file, size_t frame, size_t first_cel) {
    size_t count = file->cels.count - first_cel;
    if (count == 0) return true;
    rkn_scratch scratch = rkn_scratch_begin();
    ase_cel *sorted = rkn_arena_alloc(scratch.arena, count * sizeof *sorted);
    bool good = sorted != NULL;
    if (good)
        qsort(memcpy(sorted, file->cels.items + first_cel, count * sizeof *sorted), count, sizeof *sorted,
              from_the_back);
    for (size_t i = 0; good && i < count; i++) good = paint_cel(file, frame, &sorted[i]);
    rkn_scratch_end(scratch);
    return good;
}
