// The reader of Tiled's maps, in XML and JSON.
#pragma once

#include "model.h"

typedef struct {
    const char *path; // NULL if it lies in the map.
    int32_t first;
} tileset_record;

typedef struct {
    map_reader *reader;
    documents *files;
    map_model *map;
    map_level level;
    vec2s cell_size;
    rkn_array(tileset_record) tilesets;
    bool infinite, warned_of_missing_tile;
} tiled_reader;

// tiled_properties.c

void tiled_add_properties(tiled_reader *self, const node *owner);
range tiled_properties(tiled_reader *self, const node *owner);
const char *tiled_type(const node *owner); // Or NULL.
range tiled_points(tiled_reader *self, const node *polygon);

// tiled_tilesets.c

// Returns its first tile. With a `first` of 0 it is found by its file, or else goes after all the others.
int32_t tiled_add_tileset(tiled_reader *self, const node *reference, int32_t first);
uint32_t tiled_image(tiled_reader *self, const node *owner, vec2s *size, bool measure);

// tiled_cells.c

void tiled_read_cells(tiled_reader *self, const node *from, map_layer *layer);
rkn_tile tiled_tile_number(tiled_reader *self, const node *at);
rkn_tile tiled_known_tile(tiled_reader *self, const node *at, rkn_tile tile); // Or 0, with a warning.
