// The reader of LDtk projects. An IntGrid layer becomes a layer of its values; its auto tiles follow as "NAME
// tiles".
#pragma once

#include "model.h"

typedef struct {
    map_reader *reader;
    documents *files;
    map_model *map;
    const node *definitions;
    rkn_map tile_ranges; // By the definition of a tileset or an IntGrid layer.
} ldtk_reader;

// ldtk.c

vec2s ldtk_pair(ldtk_reader *self, const node *parent, const char *name); // An array of two numbers.
vec2s ldtk_two(ldtk_reader *self, const node *parent, const char *x, const char *y);
const node *ldtk_definition(ldtk_reader *self, const char *list, const node *uid);

// ldtk_tiles.c

range ldtk_tileset(ldtk_reader *self, const node *uid);
void ldtk_add_tile_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer);
void ldtk_add_value_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer);
