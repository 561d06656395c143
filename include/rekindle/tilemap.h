// Maps from Tiled (.tmx, .tmj, .json) and LDtk (.ldtk). Spawn one as a level: it is drawn for you, its tiles
// collide, and saving it in the editor updates the running game. Main thread only.
//
//     static void populate(game *g, const rkn_level_loaded *event) {
//         rkn_each_object (coin, event->level, "coin")
//             add_coin(coin.pos, rkn_property_int(coin.properties, "worth", 1));
//     }
//     rkn_subscribe(rkn_level_loaded, populate);
//     g->level = rkn_level_spawn(.map = rkn_tilemap_load("levels/cave.tmx"), .tags = "hazard, ice");
//
// Texts are interned, so the game may keep them. Properties and points last until the frame ends.
#pragma once

#include <rekindle/entity.h>
#include <rekindle/texture.h>

typedef struct {
    uint32_t id;
} rkn_tilemap;

// Properties, which LDtk calls fields

typedef enum {
    RKN_PROPERTY_TEXT, // Enums too, by name.
    RKN_PROPERTY_BOOL,
    RKN_PROPERTY_NUMBER,
    RKN_PROPERTY_COLOR,
    RKN_PROPERTY_FILE,   // `text` is a path that can be loaded.
    RKN_PROPERTY_OBJECT, // `text` is an object's id.
    RKN_PROPERTY_POINT,  // The middle of a cell, from the level's corner.
    RKN_PROPERTY_CLASS,  // Its members follow, as "name.member".
    RKN_PROPERTY_LIST,   // `number` items follow, as "name[0]".
} rkn_property_kind;

typedef struct {
    const char *name, *text;
    double number;
    vec2s point;
    rkn_color color;
    uint32_t kind; // rkn_property_kind
} rkn_property;

typedef struct {
    const void *items; // Read them with rkn_property_at().
    size_t count;
} rkn_properties;

// Objects, which LDtk calls entities

typedef enum {
    RKN_OBJECT_RECT,
    RKN_OBJECT_POINT,
    RKN_OBJECT_ELLIPSE,
    RKN_OBJECT_POLYGON,
    RKN_OBJECT_POLYLINE,
    RKN_OBJECT_TILE,
    RKN_OBJECT_TEXT, // Not drawn; its words are the property "text".
    RKN_OBJECT_CAPSULE,
} rkn_object_shape;

// In the world's units. It has what its template and its tile give it.
typedef struct {
    const char *id, *name, *type, *layer;
    rkn_properties properties;
    const vec2s *points; // From `pos`.
    size_t point_count;
    vec2s pos;     // As the editor shows it: a corner, or a pivot. It turns about this.
    rkn_rect rect; // What it covers before it is turned.
    float rotation;
    uint32_t shape;      // rkn_object_shape
    rkn_texture texture; // Of its tile, or null.
    rkn_rect source;
    uint32_t cursor; // For rkn_level_next_object().
    bool flip_x, flip_y, flip_diagonal;
    bool visible;
    uint8_t reserved[4];
} rkn_object;

// Tiles

// 0 is an empty cell. In a Tiled map it is the global id; in an LDtk layer, the IntGrid value or the tile's
// id plus one. The top bits mirror it.
typedef uint32_t rkn_tile;

#define RKN_TILE_FLIP_X 0x80000000U
#define RKN_TILE_FLIP_Y 0x40000000U
#define RKN_TILE_FLIP_DIAGONAL 0x20000000U
#define RKN_TILE_NUMBER(tile) ((tile)&0x0fffffffU)

typedef struct {
    const char *type; // Its class, or the IntGrid value's name; never NULL.
    rkn_properties properties;
    rkn_tile tile;
    rkn_texture texture;
    rkn_rect source;
    rkn_rect rect; // The cell, in the world.
    int32_t column, row;
} rkn_cell;

// Levels

typedef struct {
    const char *name; // "" in a Tiled map.
    rkn_properties properties;
    rkn_rect rect;   // Where it lies: for a spawned level in the world, otherwise in the editor's world.
    vec2s cell_size; // Of its lowest layer of tiles.
    int32_t columns, rows;
    rkn_color background; // It is not drawn for you.
    uint32_t ready;       // If not, all is zero and the name is "".
} rkn_level_info;

typedef struct {
    rkn_tilemap map;
    int32_t layer;     // The drawing layer of all its layers, unless one has an int property `layer`.
    const char *name;  // Which level of an LDtk project; NULL for the first.
    const char *solid; // Comma-separated layers in which every tile without a collision shape is solid.
    const char *tags;  // Comma-separated bool properties or types of tiles, which become bits 0, 1 ... of
                       // rkn_body.tags. Such a tile is solid only by a shape of its own.
    vec2s pos;
    uint32_t physics_layer;
    uint32_t reserved;
} rkn_level_desc;

#define RKN_LEVEL_DEFAULTS .layer = -100, .physics_layer = 1

// Published (events.h) when a level can be asked for its objects, and again each time its file is saved.
typedef struct {
    rkn_entity level;
    uint32_t again;
} rkn_level_loaded;

// A component of the entities that hold a level's collision: these are what casts and contacts name.
typedef struct {
    rkn_entity level;
    const char *layer;
} rkn_level_part;

typedef struct {
    const char *name; // Of a layer in the map.
    int32_t layer;    // Its drawing layer, or RKN_KEEP_LAYER.
    rkn_color tint;   // RKN_CLEAR hides it.
} rkn_layer_style;

#define RKN_KEEP_LAYER INT32_MIN
#define RKN_LAYER_STYLE_DEFAULTS .layer = RKN_KEEP_LAYER, .tint = RKN_WHITE

typedef struct {
    rkn_tilemap map;
    int32_t layer;
    const char *name;
    vec2s pos;
    float seconds; // For animated tiles.
    bool parallax;
    uint8_t reserved[3];
} rkn_tilemap_draw_desc;

#define RKN_TILEMAP_DRAW_DEFAULTS .parallax = true

typedef struct {
    rkn_tilemap (*load)(const char *path);
    bool (*level_at)(rkn_tilemap map, size_t index, rkn_level_info *info, size_t size);
    void (*draw)(const rkn_tilemap_draw_desc *desc, size_t size);
    rkn_entity (*spawn)(const rkn_level_desc *desc, size_t size);
    void (*describe)(rkn_entity level, rkn_level_info *info, size_t size);
    bool (*next_object)(rkn_entity level, const char *type, rkn_object *object, size_t size);
    bool (*find_object)(rkn_entity level, const char *name_or_id, rkn_object *object, size_t size);
    bool (*hide_object)(rkn_entity level, const char *id);
    void (*cell)(rkn_entity level, const char *layer, int32_t column, int32_t row, rkn_cell *cell,
                 size_t size);
    void (*cell_at)(rkn_entity level, const char *layer, vec2s point, rkn_cell *cell, size_t size);
    bool (*set_tile)(rkn_entity level, const char *layer, int32_t column, int32_t row, rkn_tile tile);
    bool (*style)(rkn_entity level, const rkn_layer_style *style, size_t size);
    rkn_properties (*layer_properties)(rkn_entity level, const char *layer);
    const rkn_property *(*property_at)(rkn_properties properties, size_t index);
    const rkn_property *(*property)(rkn_properties properties, const char *name);
} rkn_tilemap_api;

#define RKN_TILEMAP_INTERFACE "rkn.tilemap/1", "tilemap", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_tilemap, RKN_TILEMAP_INTERFACE)

// Maps

// Returns at once; see asset.h. Its tilesets and pictures load with it.
RKN_INLINE rkn_tilemap rkn_tilemap_load(const char *path) { return rkn_tilemap_table()->load(path); }

// A Tiled map has one level. False past the last, and until the map is ready.
RKN_INLINE bool rkn_tilemap_level_at(rkn_tilemap map, size_t index, rkn_level_info *info) {
    return rkn_tilemap_table()->level_at(map, index, info, sizeof *info);
}

// From `draw`: a level as its file has it, without spawning it.
RKN_INLINE void rkn_tilemap_draw_with(const rkn_tilemap_draw_desc *desc) {
    rkn_tilemap_table()->draw(desc, sizeof *desc);
}
#define rkn_tilemap_draw(...) \
    RKN_CALL(rkn_tilemap_draw_with, rkn_tilemap_draw_desc, RKN_TILEMAP_DRAW_DEFAULTS, __VA_ARGS__)

// Levels. Names of layers, types and properties ignore the case of ASCII letters.

// An entity: destroy it, or leave the scene, to be rid of the level. Until the map is ready it is empty.
RKN_INLINE rkn_entity rkn_level_spawn_with(const rkn_level_desc *desc) {
    return rkn_tilemap_table()->spawn(desc, sizeof *desc);
}
#define rkn_level_spawn(...) RKN_CALL(rkn_level_spawn_with, rkn_level_desc, RKN_LEVEL_DEFAULTS, __VA_ARGS__)

RKN_INLINE rkn_level_info rkn_level_describe(rkn_entity level) {
    rkn_level_info info;
    rkn_tilemap_table()->describe(level, &info, sizeof info);
    return info;
}

// The next object of a type, or with NULL of any. Start from a zeroed one.
RKN_INLINE bool rkn_level_next_object(rkn_entity level, const char *type, rkn_object *object) {
    return rkn_tilemap_table()->next_object(level, type, object, sizeof *object);
}
#define rkn_each_object(object, level, type) \
    for (rkn_object object = {0}; rkn_level_next_object(level, type, &(object));)

RKN_INLINE bool rkn_level_find_object(rkn_entity level, const char *name_or_id, rkn_object *object) {
    return rkn_tilemap_table()->find_object(level, name_or_id, object, sizeof *object);
}

// A level draws its tile objects. Hide one that has become an entity.
RKN_INLINE bool rkn_level_hide_object(rkn_entity level, const char *id) {
    return rkn_tilemap_table()->hide_object(level, id);
}

// Outside the layer a cell is empty.
RKN_INLINE rkn_cell rkn_level_cell(rkn_entity level, const char *layer, int32_t column, int32_t row) {
    rkn_cell cell;
    rkn_tilemap_table()->cell(level, layer, column, row, &cell, sizeof cell);
    return cell;
}

RKN_INLINE rkn_cell rkn_level_cell_at(rkn_entity level, const char *layer, vec2s point) {
    rkn_cell cell;
    rkn_tilemap_table()->cell_at(level, layer, point, &cell, sizeof cell);
    return cell;
}

// Changes the picture and the collision. The change is world state, and outlasts a reload of the map.
RKN_INLINE bool rkn_level_set_tile(rkn_entity level, const char *layer, int32_t column, int32_t row,
                                   rkn_tile tile) {
    return rkn_tilemap_table()->set_tile(level, layer, column, row, tile);
}

// rkn_level_style(level, .name = "Roofs", .layer = 10) puts that layer in front of the sprites.
RKN_INLINE bool rkn_level_style_with(rkn_entity level, const rkn_layer_style *style) {
    return rkn_tilemap_table()->style(level, style, sizeof *style);
}
#define rkn_level_style(level, ...)                                               \
    __extension__({                                                               \
        RKN_NAMED_(__VA_ARGS__);                                                  \
        RKN_DECLARE_DESC_(rkn_layer_style, RKN_LAYER_STYLE_DEFAULTS, __VA_ARGS__) \
        rkn_level_style_with(level, &rkn_desc);                                   \
    })

RKN_INLINE rkn_properties rkn_level_layer_properties(rkn_entity level, const char *layer) {
    return rkn_tilemap_table()->layer_properties(level, layer);
}

// Properties. NULL past the last, or if there is none of that name.

RKN_INLINE const rkn_property *rkn_property_at(rkn_properties properties, size_t index) {
    return rkn_tilemap_table()->property_at(properties, index);
}

RKN_INLINE const rkn_property *rkn_property_find(rkn_properties properties, const char *name) {
    return rkn_tilemap_table()->property(properties, name);
}

RKN_INLINE const char *rkn_property_text(rkn_properties properties, const char *name, const char *otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found ? found->text : otherwise;
}

RKN_INLINE float rkn_property_float(rkn_properties properties, const char *name, float otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found ? (float)found->number : otherwise;
}

RKN_INLINE int32_t rkn_property_int(rkn_properties properties, const char *name, int32_t otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found && found->number >= INT32_MIN && found->number <= INT32_MAX ? (int32_t)found->number
                                                                             : otherwise;
}

RKN_INLINE bool rkn_property_bool(rkn_properties properties, const char *name, bool otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found ? found->number != 0 : otherwise;
}

// From the level's corner: add the level's position if it was spawned anywhere but at (0, 0).
RKN_INLINE vec2s rkn_property_point(rkn_properties properties, const char *name, vec2s otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found && found->kind == RKN_PROPERTY_POINT ? found->point : otherwise;
}

RKN_INLINE rkn_color rkn_property_color(rkn_properties properties, const char *name, rkn_color otherwise) {
    const rkn_property *found = rkn_property_find(properties, name);
    return found && found->kind == RKN_PROPERTY_COLOR ? found->color : otherwise;
}
