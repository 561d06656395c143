// LDtk projects. An IntGrid layer becomes a layer of its values; its auto tiles follow as "NAME tiles".
#include "model.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    map_reader *reader;
    documents *files;
    map_model *map;
    const node *definitions;
    rkn_map tile_ranges; // By the definition of a tileset or an IntGrid layer.
} ldtk_reader;

// A tile's cell and its place in the list, so that sorting keeps stacked tiles in order.
typedef struct {
    int32_t column, row;
    size_t order;
    stacked_tile tile;
} placed_tile;

static float pair_item(ldtk_reader *self, const node *parent, const char *name, int index) {
    const node *item = node_first_item(parent, "", name);
    if (item && index) item = item->next;
    return (float)fmin(fmax(node_value(self->files, item, 0), -1e9), 1e9);
}

static vec2s pair(ldtk_reader *self, const node *parent, const char *name) {
    return rkn_vec2(pair_item(self, parent, name, 0), pair_item(self, parent, name, 1));
}

static vec2s two(ldtk_reader *self, const node *parent, const char *x, const char *y) {
    return rkn_vec2(node_float(self->files, parent, x, 0), node_float(self->files, parent, y, 0));
}

static const node *definition(ldtk_reader *self, const char *list, const node *uid) {
    each_item (each, uid ? self->definitions : NULL, "", list)
        if (node_value(self->files, node_child(each, "uid"), -1) == node_value(self->files, uid, -2))
            return each;
    return NULL;
}

// Tilesets and IntGrid values

static void read_tile_notes(ldtk_reader *self, const node *tileset, const tile_sheet *sheet) {
    each_item (note, tileset, "", "customData") {
        map_tile *tile =
            &self->map->tiles
                 .items[sheet->first + node_int(self->files, note, "tileId", -1, 0, sheet->count - 1)];
        tile->properties = (range){(uint32_t)self->map->properties.count, 0};
        tile->properties.count =
            model_add(self->reader, note, properties,
                      (rkn_property){.name = "data", .text = rkn_intern(node_text(note, "data", ""))});
    }
    // An enum value that tags a tile becomes a bool property, and the first one its type.
    each_item (tag, tileset, "", "enumTags") {
        rkn_property flag = {rkn_intern(node_text(tag, "enumValueId", "")), "true", 1,
                             .kind = RKN_PROPERTY_BOOL};
        each_item (id, tag, "", "tileIds") {
            double index = node_value(self->files, id, 0);
            if (index < 0 || index >= sheet->count || self->files->failed) continue;
            map_tile *tile = &self->map->tiles.items[sheet->first + (int32_t)index];
            size_t first = model_copy_properties(self->reader, id, tile->properties);
            (void)model_add(self->reader, id, properties, flag);
            tile->properties = range_since(self->map->properties, first);
            if (!*tile->type) tile->type = flag.name;
        }
    }
}

static void read_tileset(ldtk_reader *self, const node *tileset) {
    const char *path = node_text(tileset, "relPath", "");
    if (node_child(tileset, "embedAtlas") || !*path) return;
    vec2s picture = two(self, tileset, "pxWid", "pxHei");
    int32_t side = node_int(self->files, tileset, "tileGridSize", 0, 1, MAX_CELL_SIZE);
    tile_sheet sheet = {
        .image = model_add_image(self->reader, tileset, path, 0, &picture),
        .first = (int32_t)self->map->tiles.count,
        .columns = node_int(self->files, tileset, "__cWid", -1, 0, RKN_MAX_TEXTURE_SIZE),
        .width = side,
        .height = side,
        .margin = node_int(self->files, tileset, "padding", 0, 0, MAX_CELL_SIZE),
        .spacing = node_int(self->files, tileset, "spacing", 0, 0, MAX_CELL_SIZE),
        .like = {.size = rkn_vec2((float)side, (float)side), .color = RKN_WHITE, .type = ""},
    };
    sheet.count = sheet.columns * node_int(self->files, tileset, "__cHei", -1, 0, RKN_MAX_TEXTURE_SIZE);
    if (sheet.count > 0 && model_cut_sheet(self->reader, tileset, &sheet))
        read_tile_notes(self, tileset, &sheet);
}

static void read_values(ldtk_reader *self, const node *layer) {
    int64_t base = (int64_t)self->map->tiles.count - 1;
    float side = node_float(self->files, layer, "gridSize", 16);
    each_item (each, layer, "", "intGridValues") {
        map_tile *tile =
            model_tile(self->reader, each, base + node_int(self->files, each, "value", 0, 1, MAX_TILES));
        if (tile)
            *tile = (map_tile){.size = rkn_vec2(side, side),
                               .type = rkn_intern(node_text(each, "identifier", "")),
                               .color = node_color(self->files, node_child(each, "color"), RKN_WHITE)};
    }
}

// Reads the definition's tiles when they are first used. Zero tiles if it has none.
static range tiles_of(ldtk_reader *self, const node *defined,
                      void (*read)(ldtk_reader *self, const node *defined)) {
    if (!defined) return (range){0};
    const uint64_t *known = rkn_map_find(&self->tile_ranges, (uintptr_t)defined);
    if (known) return (range){(uint32_t)(*known >> 32), (uint32_t)*known};
    size_t first = self->map->tiles.count;
    read(self, defined);
    range tiles = range_since(self->map->tiles, first);
    if (!rkn_map_put(&self->tile_ranges, (uintptr_t)defined, (uint64_t)tiles.first << 32 | tiles.count))
        node_fail(self->files, defined, "%s", rkn_error());
    return tiles;
}

// Fields

static void add_field(ldtk_reader *self, const node *value, const char *name, const char *type, float grid) {
    rkn_property property = {.name = name, .text = rkn_intern(value->text)};
    if (value->kind == NODE_ARRAY) {
        property.kind = RKN_PROPERTY_LIST;
        for (const node *item = value->first; item; item = item->next) property.number = item->place + 1;
    } else if (value->kind == NODE_NUMBER || value->kind == NODE_BOOL) {
        property = (rkn_property){name, "", value->number,
                                  .kind = value->kind == NODE_BOOL ? RKN_PROPERTY_BOOL : RKN_PROPERTY_NUMBER};
        property.text = property_number_text(&property);
    } else if (node_child(value, "cx")) {
        vec2s cell = two(self, value, "cx", "cy");
        property = (rkn_property){name, "", .point = {{(cell.x + 0.5F) * grid, (cell.y + 0.5F) * grid}},
                                  .kind = RKN_PROPERTY_POINT};
    } else if (node_child(value, "entityIid")) {
        property =
            (rkn_property){name, rkn_intern(node_text(value, "entityIid", "")), .kind = RKN_PROPERTY_OBJECT};
    } else if (value->kind == NODE_OBJECT) {
        property.kind = RKN_PROPERTY_CLASS;
    } else if (strcmp(type, "Color") == 0 || strcmp(type, "Array<Color>") == 0) {
        property.kind = RKN_PROPERTY_COLOR;
        property.color = node_color(self->files, value, RKN_CLEAR);
    } else if (strcmp(type, "FilePath") == 0 || strcmp(type, "Array<FilePath>") == 0) {
        property = (rkn_property){name, document_file_value(value), .kind = RKN_PROPERTY_FILE};
    }
    if (!model_add(self->reader, value, properties, property)) return;
    for (const node *item = value->first; item && property.kind >= RKN_PROPERTY_CLASS; item = item->next)
        add_field(self, item,
                  *item->name ? rkn_intern_printf("%.900s.%.99s", name, item->name)
                              : rkn_intern_printf("%.900s[%u]", name, item->place),
                  type, grid);
}

static range read_fields(ldtk_reader *self, const node *owner, float grid) {
    size_t first = self->map->properties.count;
    each_item (field, owner, "", "fieldInstances") {
        const node *value = node_child(field, "__value");
        if (value)
            add_field(self, value, rkn_intern(node_text(field, "__identifier", "")),
                      node_text(field, "__type", ""), grid);
    }
    return range_since(self->map->properties, first);
}

// Layers

static void read_entity(ldtk_reader *self, const node *from, const map_layer *layer) {
    vec2s pos = pair(self, from, "px"), pivot = pair(self, from, "__pivot"),
          size = two(self, from, "width", "height");
    pos = rkn_vec2(pos.x + layer->offset.x, pos.y + layer->offset.y);
    map_object object = {
        .shown = {.id = rkn_intern(node_text(from, "iid", "")),
                  .type = rkn_intern(node_text(from, "__identifier", "")),
                  .layer = layer->name,
                  .pos = pos,
                  .rect = {pos.x - pivot.x * size.x, pos.y - pivot.y * size.y, size.x, size.y},
                  .visible = true}};
    const node *picture = node_child(from, "__tile");
    range tiles =
        tiles_of(self, definition(self, "tilesets", node_child(picture, "tilesetUid")), read_tileset);
    if (tiles.count) {
        vec2s corner = two(self, picture, "x", "y"), extent = two(self, picture, "w", "h");
        object.image = self->map->tiles.items[tiles.first].image;
        object.shown.source = rkn_rect_at(corner.x, corner.y, extent.x, extent.y);
    }
    object.properties = read_fields(self, from, layer->cell_size.x);
    const rkn_property *name = property_find(model_properties(self->map, object.properties), "name");
    object.shown.name = name ? name->text : "";
    (void)model_add(self->reader, from, objects, object);
}

static int by_cell(const void *a, const void *b) {
    const placed_tile *first = a, *second = b;
    if (first->row != second->row) return first->row < second->row ? -1 : 1;
    if (first->column != second->column) return first->column < second->column ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static placed_tile place_tile(ldtk_reader *self, const node *from, const map_layer *layer, range tiles,
                              vec2s pivot) {
    vec2s pos = pair(self, from, "px");
    float grid = layer->cell_size.x, extra = self->map->tiles.items[tiles.first].size.x - grid;
    float column = fminf(fmaxf(floorf(pos.x / grid), 0), (float)layer->cells.columns - 1);
    float row = fminf(fmaxf(floorf(pos.y / grid), 0), (float)layer->cells.rows - 1);
    int32_t flips = node_int(self->files, from, "f", 0, 0, 3);
    rkn_tile tile = (rkn_tile)node_int(self->files, from, "t", -1, 0, (int32_t)tiles.count - 1) + 1;
    return (placed_tile){
        (int32_t)column,
        (int32_t)row,
        from->place,
        {.tile = tile | (flips & 1 ? RKN_TILE_FLIP_X : 0) | (flips & 2 ? RKN_TILE_FLIP_Y : 0),
         .offset =
             rkn_vec2(pos.x - column * grid - pivot.x * extra, pos.y - row * grid + (1 - pivot.y) * extra),
         .alpha = (uint8_t)color_of_opacity(node_float(self->files, from, "a", 1))}};
}

// LDtk paints tiles in the order listed, and we paint cell by cell. So a tile that reaches out of its cell
// goes in a later pass than those under it, and those over it in a later one still.
static bool assign_pass(rkn_map *next_pass, placed_tile *placed, float grid, float side) {
    enum { MAX_PASS = 31, MAX_REACH = 8 };
    vec2s from = rkn_vec2(placed->tile.offset.x, placed->tile.offset.y + grid - side);
    bool reaches_out = from.x != 0 || from.y != 0 || side > grid;
    int32_t left = placed->column + (int32_t)fmaxf(fminf(floorf(from.x / grid), MAX_REACH), -MAX_REACH);
    int32_t top = placed->row + (int32_t)fmaxf(fminf(floorf(from.y / grid), MAX_REACH), -MAX_REACH);
    int32_t span = reaches_out ? (int32_t)fminf(ceilf(side / grid) + 1, MAX_REACH) : 1;
    uint64_t pass = 0;
    for (int marking = 0; marking <= reaches_out; marking++) {
        for (int32_t i = 0; i < span * span; i++) {
            uint64_t key = (uint64_t)(top + i / span + MAX_REACH + 1) << 32 | (uint32_t)(left + i % span);
            const uint64_t *under = rkn_map_find(next_pass, key);
            if (!marking && under && *under > pass) pass = *under;
            if (marking && !rkn_map_put(next_pass, key, pass + 2)) return false;
        }
    }
    placed->tile.pass = (uint8_t)(pass + reaches_out < MAX_PASS ? pass + reaches_out : MAX_PASS);
    return true;
}

// A cell with one plain tile holds it; any other points to a stack.
static void store_tiles(ldtk_reader *self, const node *from, const map_layer *layer, placed_tile *placed,
                        size_t count) {
    if (count) qsort(placed, count, sizeof *placed, by_cell);
    for (placed_tile *each = placed; count && each < placed + count; each++) {
        uint32_t *cell = model_cell(self->reader, from, layer, each->column, each->row);
        if (!cell) return;
        stacked_tile *tile = &each->tile;
        tile->is_last =
            each + 1 == placed + count || each[1].column != each->column || each[1].row != each->row;
        bool is_plain = !*cell && tile->is_last && tile->pass == 0 && tile->alpha == 255 &&
                        tile->offset.x == 0 && tile->offset.y == 0;
        uint32_t value = is_plain ? tile->tile : TILE_STACK | (uint32_t)self->map->stacks.count;
        if (!is_plain && !model_add(self->reader, from, stacks, *tile)) return;
        if (!*cell) *cell = value;
    }
}

static void add_tile_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer) {
    const node *tileset = definition(self, "tilesets", node_child(from, "__tilesetDefUid"));
    range tiles = tiles_of(self, tileset, read_tileset);
    const node *first = node_first_item(from, "", "gridTiles");
    if (!first) first = node_first_item(from, "", "autoLayerTiles");
    if (first && !tiles.count)
        rkn_log_warn(
            "%s: the layer \"%s\" uses LDtk's built-in icons or a tileset without a picture, which is not "
            "supported",
            node_place(from), layer.name);
    if (!model_store_cells(self->reader, from, &layer, layer.cells)) return;
    layer.tile_base = tiles.count ? tiles.first - 1 : MAX_TILES;
    rkn_array(placed_tile) placed = {0};
    vec2s pivot = two(self, defined, "tilePivotX", "tilePivotY");
    for (const node *each = tiles.count ? first : NULL; each && !self->files->failed; each = each->next)
        if (!rkn_array_push(&placed, place_tile(self, each, &layer, tiles, pivot)))
            node_fail(self->files, each, "%s", rkn_error());
    rkn_map next_pass = {0};
    rkn_array_each (each, &placed) {
        if (!assign_pass(&next_pass, each, layer.cell_size.x, self->map->tiles.items[tiles.first].size.x))
            node_fail(self->files, from, "%s", rkn_error());
        if (each->tile.pass > layer.last_pass) layer.last_pass = each->tile.pass;
    }
    rkn_map_free(&next_pass);
    store_tiles(self, from, &layer, placed.items, placed.count);
    rkn_array_free(&placed);
    (void)model_add(self->reader, from, layers, layer);
}

static void add_value_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer) {
    range values = tiles_of(self, defined, read_values);
    if (!model_store_cells(self->reader, from, &layer, layer.cells)) return;
    layer.tile_base = values.count ? values.first - 1 : MAX_TILES;
    int64_t count = 0, wanted = (int64_t)layer.cells.columns * layer.cells.rows;
    each_item (each, from, "", "intGridCsv") {
        double value = node_value(self->files, each, 0);
        uint32_t *cell = value >= 1 && value <= values.count && count < wanted
                             ? model_cell(self->reader, each, &layer, (int32_t)(count % layer.cells.columns),
                                          (int32_t)(count / layer.cells.columns))
                             : NULL;
        if (cell) *cell = (uint32_t)value;
        count++;
    }
    if (count != wanted)
        node_fail(self->files, from, "the layer \"%s\" has %lld cells, but %dx%d makes %lld", layer.name,
                  (long long)count, layer.cells.columns, layer.cells.rows, (long long)wanted);
    (void)model_add(self->reader, from, layers, layer);
}

static void read_layer(ldtk_reader *self, const node *from) {
    const node *defined = definition(self, "layers", node_child(from, "layerDefUid"));
    float grid = (float)node_int(self->files, from, "__gridSize", 0, 1, MAX_CELL_SIZE);
    vec2s lag = two(self, defined, "parallaxFactorX", "parallaxFactorY");
    map_layer layer = {.name = rkn_intern(node_text(from, "__identifier", "")),
                       .offset = two(self, from, "__pxTotalOffsetX", "__pxTotalOffsetY"),
                       .parallax = rkn_vec2(1 - lag.x, 1 - lag.y),
                       .tint = color_of_opacity(node_float(self->files, from, "__opacity", 1)),
                       .draw_layer = RKN_KEEP_LAYER,
                       .visible = node_bool(self->files, from, "visible", true),
                       .cell_size = rkn_vec2(grid, grid),
                       .cells = {0, 0, node_int(self->files, from, "__cWid", -1, 1, MAX_CELL_POSITION),
                                 node_int(self->files, from, "__cHei", -1, 1, MAX_CELL_POSITION)}};
    if ((lag.x != 0 || lag.y != 0) && node_bool(self->files, defined, "parallaxScaling", false))
        rkn_log_warn("%s: parallax scaling is not supported; \"%s\" keeps its size", node_place(from),
                     layer.name);
    const char *type = node_text(from, "__type", "");
    bool has_tileset = node_child(from, "__tilesetDefUid");
    if (strcmp(type, "Entities") == 0) {
        size_t first = self->map->objects.count;
        each_item (each, from, "", "entityInstances") read_entity(self, each, &layer);
        layer.kind = LAYER_OBJECTS;
        layer.objects = range_since(self->map->objects, first);
        (void)model_add(self->reader, from, layers, layer);
    } else if (strcmp(type, "IntGrid") == 0) {
        map_layer values = layer;
        values.visible = layer.visible && !has_tileset;
        add_value_layer(self, from, defined, values);
        layer.name = rkn_intern_printf("%s tiles", layer.name);
        if (has_tileset) add_tile_layer(self, from, defined, layer);
    } else {
        add_tile_layer(self, from, defined, layer);
    }
}

// Levels

static void read_background(ldtk_reader *self, const node *from) {
    const node *place = node_child(from, "__bgPos"), *crop = node_first_item(place, "", "cropRect");
    const char *path = node_text(from, "bgRelPath", "");
    if (!place || !*path) return;
    float box[4] = {0};
    for (size_t i = 0; i < RKN_COUNT(box) && crop; i++, crop = crop->next)
        box[i] = (float)fmin(fmax(node_value(self->files, crop, 0), 0), RKN_MAX_TEXTURE_SIZE);
    map_layer layer = {.name = "background",
                       .kind = LAYER_IMAGE,
                       .offset = pair(self, place, "topLeftPx"),
                       .parallax = {{1, 1}},
                       .tint = RKN_WHITE,
                       .draw_layer = RKN_KEEP_LAYER,
                       .visible = true,
                       .source = {roundf(box[0]), roundf(box[1]), ceilf(box[2]), ceilf(box[3])},
                       .scale = pair(self, place, "scale")};
    // Whole texels, stretched over the same area.
    layer.scale = rkn_vec2(layer.scale.x * box[2] / fmaxf(layer.source.w, 1),
                           layer.scale.y * box[3] / fmaxf(layer.source.h, 1));
    layer.image = model_add_image(self->reader, from, path, 0, &(vec2s){{1, 1}});
    (void)model_add(self->reader, from, layers, layer);
}

static bool read_layers_from_the_back(ldtk_reader *self, const node *layer) {
    enum { MAX_LAYERS = 256 };
    if (layer && layer->place >= MAX_LAYERS)
        return node_fail(self->files, layer, "more than %d layers", MAX_LAYERS);
    if (layer && read_layers_from_the_back(self, layer->next)) read_layer(self, layer);
    return !self->files->failed;
}

static void read_level(ldtk_reader *self, const node *listed, const char *layout, vec2s *next_pos) {
    const char *file = node_text(listed, "externalRelPath", NULL);
    const node *from = file ? document_open(self->files, listed, file) : listed;
    if (!from) return;
    vec2s size = rkn_vec2((float)node_int(self->files, from, "pxWid", 0, 1, INT32_MAX / 2),
                          (float)node_int(self->files, from, "pxHei", 0, 1, INT32_MAX / 2));
    map_level level = {.name = rkn_intern(node_text(from, "identifier", "")),
                       .bounds = {0, 0, size.x, size.y},
                       .world_pos = strncmp(layout, "Linear", 6) == 0 ? *next_pos
                                                                      : two(self, from, "worldX", "worldY"),
                       .parallax_origin = rkn_vec2(size.x / 2, size.y / 2),
                       .background = node_color(self->files, node_child(from, "__bgColor"), RKN_CLEAR)};
    if (strcmp(layout, "LinearVertical") == 0) next_pos->y += size.y;
    if (strcmp(layout, "LinearHorizontal") == 0) next_pos->x += size.x;
    size_t first_layer = self->map->layers.count, first_object = self->map->objects.count;
    read_background(self, listed);
    read_layers_from_the_back(self, node_first_item(from, "", "layerInstances"));
    level.layers = range_since(self->map->layers, first_layer);
    level.objects = range_since(self->map->objects, first_object);
    level.properties =
        read_fields(self, listed, node_float(self->files, self->definitions->parent, "defaultGridSize", 16));
    (void)model_add(self->reader, listed, levels, level);
}

static void read_world(ldtk_reader *self, const node *world) {
    vec2s next_pos = {{0, 0}};
    each_item (level, world, "", "levels")
        read_level(self, level, node_text(world, "worldLayout", ""), &next_pos);
}

void ldtk_read(map_reader *reader, const node *top) {
    ldtk_reader self = {reader, &reader->files, reader->map, .definitions = node_child(top, "defs")};
    if (!self.definitions) {
        node_fail(self.files, top, "it has no definitions; load the .ldtk project, not one of its levels");
        return;
    }
    read_world(&self, top);
    each_item (world, top, "", "worlds") read_world(&self, world);
    rkn_map_free(&self.tile_ranges);
}
