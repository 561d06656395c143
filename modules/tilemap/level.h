// A level in play: a map's model, and what the world has changed about it.
#pragma once

#include "model.h"

#include <rekindle/world.h>

// The component of a level's entity. Its texts are interned.
typedef struct {
    rkn_tilemap map;
    const char *name, *solid, *tags;
    int32_t layer;
    uint32_t physics_layer;
    uint32_t built_version; // Of the map, when its collision was made.
} rkn_level;

// The cells of one chunk that the game has set. Layers go by name, so that the file may reorder them.
typedef struct {
    rkn_entity level;
    const char *layer;
    int32_t chunk_x, chunk_y;
    uint16_t is_set[CHUNK_SIDE]; // A bit for each cell.
    rkn_tile cells[CHUNK_CELLS];
} level_patch;

typedef struct {
    rkn_entity level;
    const char *layer_name, *object_id; // One of the two.
    int32_t layer;
    rkn_color tint;
} level_style;

// The next quads of a picture, which all have one image.
typedef struct {
    uint32_t image, count;
} picture_strip;

// The quads of a layer around the view. It serves until the view leaves it, a tile in it turns to its next
// frame, or anything is edited or loaded.
typedef struct {
    const map_layer *layer; // NULL once it is out of date.
    rkn_entity level;
    cell_area cells;
    uint64_t from_milliseconds, until_milliseconds;
    uint64_t version;
    rkn_array(rkn_quad) quads;
    rkn_array(picture_strip) strips;
    bool is_whole;  // Otherwise the layer has tiles that are not quads, and is drawn without it.
    bool was_drawn; // In this frame.
} layer_picture;

typedef struct {
    rkn_block *patches, *styles;
    rkn_map places;        // A cache: where in its block each patch and style is.
    rkn_map checked_types; // By map and type of object: those that were not found, and so checked for a slip.
    rkn_array(layer_picture) pictures;
    uint64_t pictures_made;
} tilemap_state;

extern tilemap_state *tilemaps;

typedef struct {
    rkn_entity entity; // Null for a map that is only drawn.
    const rkn_level *settings;
    const map_model *map;
    const map_level *level;
    vec2s pos;
} level_view;

// edits.c

bool edits_start(void);
void edits_index(void);
void edits_forget(rkn_entity level);
bool edits_set_tile(rkn_entity level, const char *layer, int32_t column, int32_t row, rkn_tile tile);
const level_style *edits_style(rkn_entity level, const char *layer_name, const char *object_id);
bool edits_set_style(level_style style);

// A chunk's cells with the game's changes, perhaps in `spare`; NULL if it is empty. They may be TILE_STACK.
const uint32_t *level_chunk(const level_view *view, const map_layer *layer, int32_t chunk_x, int32_t chunk_y,
                            map_chunk *spare);
uint32_t level_raw_cell(const level_view *view, const map_layer *layer, int32_t column, int32_t row);
rkn_tile level_top_tile(const map_model *map, uint32_t raw_cell);

// collision.c

void collision_build(const level_view *view);
void collision_update_cell(const level_view *view, const map_layer *layer, int32_t column, int32_t row);
void collision_follow(const level_view *view);
void collision_remove(rkn_entity level);

// pictures.c

layer_picture *picture_find(rkn_entity level, const map_layer *layer, cell_area seen, uint64_t milliseconds);
layer_picture *picture_begin(rkn_entity level, const map_layer *layer,
                             cell_area cells); // NULL without memory.
void picture_add(layer_picture *picture, uint32_t image, const rkn_quad *quads, size_t count);
void pictures_outdate(void);
void pictures_end_frame(void);
void pictures_release(void);

// draw.c

void level_draw(const level_view *view, int32_t draw_layer, double seconds, bool with_parallax);
