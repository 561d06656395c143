// An .aseprite file as far as it has been read. Each frame is composed as soon as its chunks have been.
#pragma once

#include "sheet.h"

typedef struct {
    uint8_t r, g, b, a;
} rgba;

enum { BLEND_NORMAL = 0, BLEND_MODE_COUNT = 19 };

typedef struct {
    uint32_t tileset;
    uint16_t depth, blend;
    uint8_t opacity; // With its groups', as is `shown`.
    bool shown, is_background;
} ase_layer;

// Pixels in the file's colour depth, or for a tilemap 32-bit tiles.
typedef struct {
    uint8_t *data;
    int32_t width, height;
    uint32_t tile_mask, flip_x_mask, flip_y_mask, flip_diagonal_mask; // A tile mask of zero: pixels.
} ase_image;

typedef struct {
    ase_image image; // A linked cel shares it.
    int32_t x, y;
    uint16_t layer;
    int16_t z_index;
    uint8_t opacity;
    bool is_link;
} ase_cel;

typedef struct {
    uint8_t *pixels; // One tile below the other.
    uint32_t id, count;
    int32_t width, height;
} ase_tileset;

typedef struct {
    sheet *sheet;
    const char *path;
    int32_t width, height;
    uint32_t flags, bytes_per_pixel;
    uint8_t transparent_index;
    bool has_new_palette;
    rgba palette[256];
    rkn_array(ase_layer) layers;
    rkn_array(ase_tileset) tilesets;
    rkn_array(ase_cel) cels;
    rkn_map cel_places; // By frame and layer.
    size_t unpacked_bytes, painted_pixels;
} ase_file;

// Paints the cels from `first_cel` on into one frame of the sheet.
bool aseprite_compose(ase_file *file, size_t frame, size_t first_cel);

// One pixel over another, rounding as Aseprite does.
rgba blend_pixel(rgba back, rgba front, unsigned opacity, unsigned mode);
unsigned blend_scale(unsigned value, unsigned by);
