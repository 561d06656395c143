// One model of a map, whichever editor made it. It does not change once loaded.
#pragma once

#include "document.h"

#include <rekindle/draw.h>
#include <rekindle/tilemap.h>

enum {
    CHUNK_SHIFT = 4,
    CHUNK_SIDE = 1 << CHUNK_SHIFT,
    CHUNK_CELLS = CHUNK_SIDE * CHUNK_SIDE,
    MAX_CELL_SIZE = 4096,
    MAX_CELL_POSITION = 1 << 20,
    MAX_LAYER_CELLS = 1 << 24,
    MAX_MAP_CELLS = 1 << 27,
    MAX_TILES = 1 << 18,
    MAX_TILESETS = 1024,
    MAX_TILE_SHAPES = 16,
    MAX_ITEMS = 1 << 22, // Of objects, of properties, of points, and so on.
};

#define TILE_TURN_120 0x10000000U // On hexagons, where the diagonal flip is a turn of 60 degrees.
#define TILE_STACK 0x08000000U    // The rest is the index of the first of several tiles in one cell.

typedef struct {
    uint32_t first, count;
} range;

typedef struct {
    int32_t x, y, columns, rows;
} cell_area;

typedef struct {
    rkn_texture texture;
    rkn_image keyed;  // With a transparent colour, until the texture is made of it.
    const char *name; // Of that texture; NULL for one that is the file's own.
} map_image;

// Convex, from the tile's top left corner.
typedef struct {
    vec2s points[4];
    uint32_t count;
    bool one_way, trigger;
} map_shape;

typedef struct {
    uint32_t tile, milliseconds;
} map_frame;

typedef struct {
    vec2s size, offset; // As drawn, from the cell's bottom left corner.
    uint16_t u, v, width, height;
    uint32_t image;  // 0: a plain colour.
    rkn_color color; // Zero where the map has no such tile.
    range frames, shapes, properties;
    uint32_t cycle_milliseconds;
    vec2s anchor; // The point that an object's position means, as a share of its size.
    const char *type;
} map_tile;

typedef struct {
    rkn_tile tile;
    vec2s offset;
    uint8_t alpha, pass;
    bool is_last;
} stacked_tile;

typedef struct {
    rkn_object shown; // But for its properties, points and texture.
    range properties, points;
    uint32_t tile, image;
    rkn_color tint;
} map_object;

typedef enum { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP } layer_kind;

// With all that its groups add.
typedef struct {
    const char *name;
    layer_kind kind;
    vec2s offset, parallax;
    rkn_color tint;
    int32_t draw_layer; // Or RKN_KEEP_LAYER.
    uint8_t blend;      // rkn_blend
    bool visible, repeat_x, repeat_y, has_pictures;
    bool is_namesake; // An earlier layer of tiles has its name, and gets the game's changes.
    range properties, objects;

    vec2s cell_size;
    cell_area cells;
    cell_area chunks;    // Those that are stored.
    uint32_t chunk_grid; // Where their indices begin in `chunk_grids`.
    uint32_t last_pass;  // Tiles that reach over their neighbours are drawn in several.
    uint32_t tile_base;  // Added to a cell's number.

    uint32_t image;
    rkn_rect source;
    vec2s scale;
} map_layer;

typedef enum { ORTHOGONAL, ISOMETRIC, STAGGERED, HEXAGONAL } orientation;

typedef struct {
    const char *name;
    rkn_rect bounds; // From its own origin,
    vec2s world_pos; // which lies here in the editor's world.
    vec2s parallax_origin;
    rkn_color background;
    range layers, objects, properties;

    orientation orientation;
    bool stagger_x, stagger_even, leftwards, upwards;
    float side_length, origin_x;
} map_level;

typedef struct {
    uint32_t cells[CHUNK_CELLS];
} map_chunk;

typedef struct {
    rkn_array(map_level) levels;
    rkn_array(map_layer) layers;
    rkn_array(map_object) objects;
    rkn_array(map_tile) tiles; // Item 0 stands for none, as in the next two.
    rkn_array(map_image) images;
    rkn_array(map_chunk) chunks;
    rkn_array(uint32_t) chunk_grids;
    rkn_array(stacked_tile) stacks;
    rkn_array(map_frame) frames;
    rkn_array(map_shape) shapes;
    rkn_array(rkn_property) properties;
    rkn_array(vec2s) points;
    float overhang; // How far a tile can reach from its cell.
    size_t cell_count;
} map_model;

// A model in the making.
typedef struct {
    documents files;
    map_model *map;
} map_reader;

// Appends to one of the model's arrays, or fails the load.
#define model_add(reader, at, array, ...)                                                \
    (((reader)->map->array.count < MAX_ITEMS ||                                          \
      node_fail(&(reader)->files, at, "the map has more than %d " #array, MAX_ITEMS)) && \
     (rkn_array_push(&(reader)->map->array, __VA_ARGS__) ||                              \
      node_fail(&(reader)->files, at, "%s", rkn_error())))

#define range_since(array, start) ((range){(uint32_t)(start), (uint32_t)((array).count - (start))})

#define each_in(item, array, span)                                                              \
    for (__typeof__(*(array).items) *item = (span).count ? (array).items + (span).first : NULL; \
         (item) && (item) < (array).items + (span).first + (span).count; (item)++)

// model.c

void *model_decode(rkn_load *load, const char *path);
void model_free(map_model *map);

map_tile *model_tile(map_reader *reader, const node *at, int64_t index); // Makes room for it.

typedef struct {
    uint32_t image;
    int32_t first, count, columns;
    int32_t width, height, margin, spacing;
    map_tile like; // For all but its place in the picture.
} tile_sheet;

bool model_cut_sheet(map_reader *reader, const node *at, const tile_sheet *sheet);
size_t model_copy_properties(map_reader *reader, const node *at, range properties); // Where the copies begin.
bool model_store_cells(map_reader *reader, const node *at, map_layer *layer, cell_area area);
uint32_t *model_cell(map_reader *reader, const node *at, const map_layer *layer, int32_t column, int32_t row);

const uint32_t *model_chunk(const map_model *map, const map_layer *layer, int32_t chunk_x, int32_t chunk_y);
rkn_properties model_properties(const map_model *map, range properties);
const rkn_property *property_find(rkn_properties properties, const char *name);
bool property_is_true(const map_model *map, range properties, const char *name);
bool tile_is_marked(const map_model *map, const map_tile *tile, const char *mark); // By type or property.
const char *property_number_text(const rkn_property *property);
rkn_color color_multiply(rkn_color a, rkn_color b);

// Never NULL.
static inline const map_tile *model_tile_in(const map_model *map, const map_layer *layer, rkn_tile tile) {
    size_t index = RKN_TILE_NUMBER(tile) ? (size_t)layer->tile_base + RKN_TILE_NUMBER(tile) : 0;
    return &map->tiles.items[index < map->tiles.count ? index : 0];
}

static inline int32_t chunk_of(int32_t cell) { return cell >> CHUNK_SHIFT; }

static inline size_t place_in_chunk(int32_t column, int32_t row) {
    return (size_t)(row & (CHUNK_SIDE - 1)) * CHUNK_SIDE + (size_t)(column & (CHUNK_SIDE - 1));
}

static inline bool area_holds(cell_area area, int32_t x, int32_t y) {
    return x >= area.x && y >= area.y && x < area.x + area.columns && y < area.y + area.rows;
}

// images.c

// `size` is taken from the picture if it is zero, or with `measure`. A `key` other than zero is the colour
// that means transparent.
uint32_t images_add(map_reader *reader, const node *at, const char *path, rkn_color key, vec2s *size,
                    bool measure);
rkn_finish images_finish(rkn_asset asset, void *map);
void images_release(map_model *map);

// grid.c: where cells lie, from the layer's origin.

vec2s grid_corner(const map_level *level, vec2s cell_size, int32_t column, int32_t row);
void grid_cell_at(const map_level *level, vec2s cell_size, vec2s point, int32_t *column, int32_t *row);
rkn_rect grid_bounds(const map_level *level, vec2s cell_size, cell_area area);
bool grid_is_shifted(const map_level *level, int32_t index);
cell_area area_union(cell_area a, cell_area b);

// The two readers.

void tiled_read(map_reader *reader, const node *top);
void ldtk_read(map_reader *reader, const node *top);
