// An LDtk project's levels, layers, entities and fields.
#include "ldtk.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <string.h>

static float pair_item(ldtk_reader *self, const node *parent, const char *name, int index) {
    const node *item = node_first_item(parent, "", name);
    if (item && index) item = item->next;
    return (float)fmin(fmax(node_value(self->files, item, 0), -1e9), 1e9);
}

vec2s ldtk_pair(ldtk_reader *self, const node *parent, const char *name) {
    return rkn_vec2(pair_item(self, parent, name, 0), pair_item(self, parent, name, 1));
}

vec2s ldtk_two(ldtk_reader *self, const node *parent, const char *x, const char *y) {
    return rkn_vec2(node_float(self->files, parent, x, 0), node_float(self->files, parent, y, 0));
}

const node *ldtk_definition(ldtk_reader *self, const char *list, const node *uid) {
    each_item (each, uid ? self->definitions : NULL, "", list)
        if (node_value(self->files, node_child(each, "uid"), -1) == node_value(self->files, uid, -2))
            return each;
    return NULL;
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
        vec2s cell = ldtk_two(self, value, "cx", "cy");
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
    vec2s pos = ldtk_pair(self, from, "px"), pivot = ldtk_pair(self, from, "__pivot"),
          size = ldtk_two(self, from, "width", "height");
    pos = rkn_vec2(pos.x + layer->offset.x, pos.y + layer->offset.y);
    map_object object = {
        .shown = {.id = rkn_intern(node_text(from, "iid", "")),
                  .type = rkn_intern(node_text(from, "__identifier", "")),
                  .layer = layer->name,
                  .pos = pos,
                  .rect = {pos.x - pivot.x * size.x, pos.y - pivot.y * size.y, size.x, size.y},
                  .visible = true}};
    const node *picture = node_child(from, "__tile");
    range tiles = ldtk_tileset(self, node_child(picture, "tilesetUid"));
    if (tiles.count) {
        vec2s corner = ldtk_two(self, picture, "x", "y"), extent = ldtk_two(self, picture, "w", "h");
        object.image = self->map->tiles.items[tiles.first].image;
        object.shown.source = rkn_rect_at(corner.x, corner.y, extent.x, extent.y);
    }
    object.properties = read_fields(self, from, layer->cell_size.x);
    const rkn_property *name = property_find(model_properties(self->map, object.properties), "name");
    object.shown.name = name ? name->text : "";
    (void)model_add(self->reader, from, objects, object);
}

static void read_layer(ldtk_reader *self, const node *from) {
    const node *defined = ldtk_definition(self, "layers", node_child(from, "layerDefUid"));
    float grid = (float)node_int(self->files, from, "__gridSize", 0, 1, MAX_CELL_SIZE);
    vec2s lag = ldtk_two(self, defined, "parallaxFactorX", "parallaxFactorY");
    map_layer layer = {.name = rkn_intern(node_text(from, "__identifier", "")),
                       .offset = ldtk_two(self, from, "__pxTotalOffsetX", "__pxTotalOffsetY"),
                       .parallax = rkn_vec2(1 - lag.x, 1 - lag.y),
                       .tint = rkn_color_fade(RKN_WHITE, node_float(self->files, from, "__opacity", 1)),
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
        ldtk_add_value_layer(self, from, defined, values);
        layer.name = rkn_intern_printf("%s tiles", layer.name);
        if (has_tileset) ldtk_add_tile_layer(self, from, defined, layer);
    } else {
        ldtk_add_tile_layer(self, from, defined, layer);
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
                       .offset = ldtk_pair(self, place, "topLeftPx"),
                       .parallax = {{1, 1}},
                       .tint = RKN_WHITE,
                       .draw_layer = RKN_KEEP_LAYER,
                       .visible = true,
                       .source = {roundf(box[0]), roundf(box[1]), ceilf(box[2]), ceilf(box[3])},
                       .scale = ldtk_pair(self, place, "scale")};
    // Whole texels, stretched over the same area.
    layer.scale = rkn_vec2(layer.scale.x * box[2] / fmaxf(layer.source.w, 1),
                           layer.scale.y * box[3] / fmaxf(layer.source.h, 1));
    layer.image = images_add(self->reader, from, path, 0, &(vec2s){{1, 1}}, false);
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
    map_level level = {
        .name = rkn_intern(node_text(from, "identifier", "")),
        .bounds = {0, 0, size.x, size.y},
        .world_pos = strncmp(layout, "Linear", 6) == 0 ? *next_pos : ldtk_two(self, from, "worldX", "worldY"),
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
