// LDtk's tilesets, IntGrid values, and the layers that are made of them.
#include "ldtk.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <stdlib.h>

// A tile's cell and its place in the list, so that sorting keeps stacked tiles in order.
typedef struct {
    int32_t column, row;
    size_t order;
    stacked_tile tile;
} placed_tile;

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
    vec2s picture = ldtk_two(self, tileset, "pxWid", "pxHei");
    int32_t side = node_int(self->files, tileset, "tileGridSize", 0, 1, MAX_CELL_SIZE);
    tile_sheet sheet = {
        .image = images_add(self->reader, tileset, path, 0, &picture, false),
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

range ldtk_tileset(ldtk_reader *self, const node *uid) {
    return tiles_of(self, ldtk_definition(self, "tilesets", uid), read_tileset);
}

// Layers

static int by_cell(const void *a, const void *b) {
    const placed_tile *first = a, *second = b;
    if (first->row != second->row) return first->row < second->row ? -1 : 1;
    if (first->column != second->column) return first->column < second->column ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static placed_tile place_tile(ldtk_reader *self, const node *from, const map_layer *layer, range tiles,
                              vec2s pivot) {
    vec2s pos = ldtk_pair(self, from, "px");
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
         .alpha = (uint8_t)rkn_color_fade(RKN_WHITE, node_float(self->files, from, "a", 1))}};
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

void ldtk_add_tile_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer) {
    range tiles = ldtk_tileset(self, node_child(from, "__tilesetDefUid"));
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
    vec2s pivot = ldtk_two(self, defined, "tilePivotX", "tilePivotY");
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

void ldtk_add_value_layer(ldtk_reader *self, const node *from, const node *defined, map_layer layer) {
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
