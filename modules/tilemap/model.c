// What both readers share in building the model, and the simplest questions to it.
#include "model.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <string.h>

map_tile *model_tile(map_reader *reader, const node *at, int64_t index) {
    if (index <= 0 || index >= MAX_TILES)
        node_fail(&reader->files, at, "the map has more than %d tiles", MAX_TILES);
    while (!reader->files.failed && reader->map->tiles.count <= (size_t)index)
        (void)model_add(reader, at, tiles, (map_tile){.type = ""});
    return reader->files.failed ? NULL : &reader->map->tiles.items[index];
}

bool model_cut_sheet(map_reader *reader, const node *at, const tile_sheet *sheet) {
    if (sheet->count <= 0 || sheet->columns <= 0) return true;
    if (!model_tile(reader, at, (int64_t)sheet->first + sheet->count - 1)) return false;
    for (int32_t i = 0; i < sheet->count; i++) {
        int64_t u = sheet->margin + (int64_t)(i % sheet->columns) * (sheet->width + sheet->spacing);
        int64_t v = sheet->margin + (int64_t)(i / sheet->columns) * (sheet->height + sheet->spacing);
        if (u + sheet->width > RKN_MAX_TEXTURE_SIZE || v + sheet->height > RKN_MAX_TEXTURE_SIZE)
            return node_fail(&reader->files, at, "its picture would be more than %d pixels a side",
                             RKN_MAX_TEXTURE_SIZE);
        map_tile *tile = &reader->map->tiles.items[sheet->first + i];
        *tile = sheet->like;
        tile->image = sheet->image;
        tile->u = (uint16_t)u, tile->v = (uint16_t)v;
        tile->width = (uint16_t)sheet->width, tile->height = (uint16_t)sheet->height;
    }
    return true;
}

size_t model_copy_properties(map_reader *reader, const node *at, range properties) {
    size_t first = reader->map->properties.count;
    for (uint32_t i = 0; i < properties.count; i++) {
        rkn_property copy = reader->map->properties.items[properties.first + i];
        if (!model_add(reader, at, properties, copy)) break;
    }
    return first;
}

bool model_store_cells(map_reader *reader, const node *at, map_layer *layer, cell_area area) {
    map_model *map = reader->map;
    layer->cells = area;
    if (area.columns <= 0 || area.rows <= 0) return true;
    cell_area chunks = {chunk_of(area.x), chunk_of(area.y), 0, 0};
    chunks.columns = chunk_of(area.x + area.columns - 1) - chunks.x + 1;
    chunks.rows = chunk_of(area.y + area.rows - 1) - chunks.y + 1;
    size_t count = (size_t)chunks.columns * (size_t)chunks.rows;
    map->cell_count += count * CHUNK_CELLS;
    if ((int64_t)area.columns * area.rows > MAX_LAYER_CELLS || map->cell_count > MAX_MAP_CELLS)
        return node_fail(&reader->files, at,
                         "the layer spans %dx%d cells; the limit is %d in a layer and %d in a map",
                         area.columns, area.rows, MAX_LAYER_CELLS, MAX_MAP_CELLS);
    if (!rkn_array_reserve(&map->chunk_grids, map->chunk_grids.count + count))
        return node_fail(&reader->files, at, "%s", rkn_error());
    layer->chunks = chunks;
    layer->chunk_grid = (uint32_t)map->chunk_grids.count;
    memset(map->chunk_grids.items + map->chunk_grids.count, 0, count * sizeof(uint32_t));
    map->chunk_grids.count += count;
    return true;
}

static uint32_t *chunk_index(const map_model *map, const map_layer *layer, int32_t x, int32_t y) {
    cell_area area = layer->chunks;
    if (!area_holds(area, x, y)) return NULL;
    return &map->chunk_grids.items[layer->chunk_grid + (uint32_t)((y - area.y) * area.columns + x - area.x)];
}

uint32_t *model_cell(map_reader *reader, const node *at, const map_layer *layer, int32_t column,
                     int32_t row) {
    map_model *map = reader->map;
    uint32_t *index = chunk_index(map, layer, chunk_of(column), chunk_of(row));
    if (index && *index == 0 && model_add(reader, at, chunks, (map_chunk){{0}}))
        *index = (uint32_t)map->chunks.count - 1;
    return index && *index ? &map->chunks.items[*index].cells[place_in_chunk(column, row)] : NULL;
}

const uint32_t *model_chunk(const map_model *map, const map_layer *layer, int32_t chunk_x, int32_t chunk_y) {
    const uint32_t *index = chunk_index(map, layer, chunk_x, chunk_y);
    return index && *index ? map->chunks.items[*index].cells : NULL;
}

rkn_properties model_properties(const map_model *map, range properties) {
    return (rkn_properties){properties.count ? map->properties.items + properties.first : NULL,
                            properties.count};
}

// From the end: an object's own come after those that it inherits.
const rkn_property *property_find(rkn_properties properties, const char *name) {
    const rkn_property *items = properties.items;
    for (size_t i = properties.count; i-- > 0;)
        if (rkn_equal_nocase(items[i].name, name)) return &items[i];
    return NULL;
}

bool property_is_true(const map_model *map, range properties, const char *name) {
    const rkn_property *found = property_find(model_properties(map, properties), name);
    return found && found->number != 0;
}

bool tile_is_marked(const map_model *map, const map_tile *tile, const char *mark) {
    return rkn_equal_nocase(tile->type, mark) || property_is_true(map, tile->properties, mark);
}

const char *property_number_text(const rkn_property *property) {
    if (property->kind == RKN_PROPERTY_BOOL) return property->number != 0 ? "true" : "false";
    return rkn_intern_printf("%.15g", property->number);
}

rkn_color color_multiply(rkn_color a, rkn_color b) {
    rkn_color product = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        product |= (((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255) << shift;
    return product;
}

static void measure_overhang(map_model *map) {
    float stacked = 0;
    rkn_array_each (each, &map->stacks)
        stacked = fmaxf(stacked, fmaxf(fabsf(each->offset.x), fabsf(each->offset.y)));
    rkn_array_each (tile, &map->tiles)
        map->overhang = fmaxf(map->overhang, fmaxf(tile->size.x, tile->size.y) + stacked +
                                                 fmaxf(fabsf(tile->offset.x), fabsf(tile->offset.y)));
}

static void mark_namesakes(map_model *map) {
    rkn_array_each (level, &map->levels) {
        rkn_map names = {0};
        each_in (layer, map->layers, level->layers) {
            if (layer->kind != LAYER_TILES) continue;
            layer->is_namesake = rkn_map_find(&names, (uintptr_t)layer->name);
            rkn_map_put(&names, (uintptr_t)layer->name, true);
        }
        rkn_map_free(&names);
    }
}

static void describe(rkn_load *load, const map_model *map) {
    size_t bytes = map->chunks.count * sizeof(map_chunk) + map->tiles.count * sizeof(map_tile) +
                   map->objects.count * sizeof(map_object) + map->properties.count * sizeof(rkn_property) +
                   map->stacks.count * sizeof(stacked_tile);
    rkn_rect first = map->levels.items[0].bounds;
    rkn_asset_facts facts = {.width = (uint32_t)fminf(first.w, 1e9F),
                             .height = (uint32_t)fminf(first.h, 1e9F),
                             .count = (uint32_t)map->levels.count};
    rkn_load_describe(load, bytes, &facts);
}

static void read_any(map_reader *reader, const node *top) {
    if (!model_add(reader, top, tiles, (map_tile){.type = ""}) ||
        !model_add(reader, top, images, (map_image){0}) || !model_add(reader, top, chunks, (map_chunk){{0}}))
        return;
    if (node_child(top, "jsonVersion") || node_child(top, "defs"))
        ldtk_read(reader, top);
    else if (top->kind == NODE_ELEMENT ? strcmp(top->name, "map") == 0 : node_child(top, "layers") != NULL)
        tiled_read(reader, top);
    else
        node_fail(&reader->files, top, "this is neither a Tiled map nor an LDtk project");
    if (reader->map->levels.count == 0) node_fail(&reader->files, top, "it has no level");
}

void *model_decode(rkn_load *load, const char *path) {
    map_reader reader = {.files = {.load = load}, .map = rkn_alloc(sizeof *reader.map)};
    if (!reader.map) return NULL;
    const node *top = document_open(&reader.files, NULL, path);
    if (top) read_any(&reader, top);
    documents_close(&reader.files);
    if (!top || reader.files.failed) {
        model_free(reader.map);
        return NULL;
    }
    measure_overhang(reader.map);
    mark_namesakes(reader.map);
    describe(load, reader.map);
    return reader.map;
}

void model_free(map_model *map) {
    images_release(map);
    void *arrays[] = {map->levels.items, map->layers.items, map->objects.items,     map->tiles.items,
                      map->images.items, map->chunks.items, map->chunk_grids.items, map->stacks.items,
                      map->frames.items, map->shapes.items, map->properties.items,  map->points.items};
    for (size_t i = 0; i < RKN_COUNT(arrays); i++) rkn_free(arrays[i]);
    rkn_free(map);
}
