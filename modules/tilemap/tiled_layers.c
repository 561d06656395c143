// A Tiled map's own settings, its layers and its objects.
#include "tiled.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292F

// An object, and the one in its template, which gives whatever it leaves out.
typedef struct {
    const node *own, *template;
} object_source;

static const node *holder_of(object_source from, const char *name) {
    return node_child(from.own, name) ? from.own : from.template;
}

static const node *part(object_source from, const char *name) {
    return node_child(holder_of(from, name), name);
}

static float number(tiled_reader *self, object_source from, const char *name, float otherwise) {
    return node_float(self->files, holder_of(from, name), name, otherwise);
}

// A template counts its tiles from its own tileset.
static rkn_tile object_tile(tiled_reader *self, object_source from) {
    const node *gid = part(from, "gid");
    rkn_tile tile = tiled_tile_number(self, gid);
    if (!tile || gid->parent == from.own) return tiled_known_tile(self, from.own, tile);
    const node *tileset = node_child(from.template ? from.template->parent : NULL, "tileset");
    if (!node_child(tileset, "source"))
        return node_fail(self->files, gid, "the template has a tile but no tileset");
    uint32_t first_there = (uint32_t)node_int(self->files, tileset, "firstgid", 1, 1, MAX_TILES);
    return tiled_known_tile(self, from.own,
                            tile - first_there + (uint32_t)tiled_add_tileset(self, tileset, 0));
}

// On an isometric map, objects are measured along the grid's axes.
static vec2s project(const tiled_reader *self, vec2s point, float origin_x) {
    if (self->level.orientation != ISOMETRIC) return point;
    return rkn_vec2((point.x - point.y) / self->cell_size.y * self->cell_size.x / 2 + origin_x,
                    (point.x + point.y) / 2);
}

static void cover(rkn_rect *rect, vec2s point) {
    float right = fmaxf(rect->x + rect->w, point.x), bottom = fmaxf(rect->y + rect->h, point.y);
    rect->x = fminf(rect->x, point.x), rect->y = fminf(rect->y, point.y);
    rect->w = right - rect->x, rect->h = bottom - rect->y;
}

static rkn_object_shape shape_of(object_source from) {
    static const char *const names[] = {[RKN_OBJECT_POINT] = "point",     [RKN_OBJECT_ELLIPSE] = "ellipse",
                                        [RKN_OBJECT_POLYGON] = "polygon", [RKN_OBJECT_POLYLINE] = "polyline",
                                        [RKN_OBJECT_TEXT] = "text",       [RKN_OBJECT_CAPSULE] = "capsule"};
    for (size_t shape = 0; shape < RKN_COUNT(names); shape++) {
        const node *mark = names[shape] ? part(from, names[shape]) : NULL;
        if (mark && (mark->kind != NODE_BOOL || mark->number != 0)) return (rkn_object_shape)shape;
    }
    return RKN_OBJECT_RECT;
}

static void outline_shape(tiled_reader *self, object_source from, map_object *object) {
    rkn_object *shown = &object->shown;
    shown->shape = shape_of(from);
    if (shown->shape == RKN_OBJECT_POLYGON || shown->shape == RKN_OBJECT_POLYLINE)
        object->points =
            tiled_points(self, part(from, shown->shape == RKN_OBJECT_POLYGON ? "polygon" : "polyline"));
    each_in (point, self->map->points, object->points) *point = project(self, *point, 0);
    vec2s start = object->points.count ? self->map->points.items[object->points.first] : rkn_vec2(0, 0);
    rkn_rect rect = {start.x, start.y, 0, 0};
    each_in (point, self->map->points, object->points) cover(&rect, *point);
    float width = number(self, from, "width", 0), height = number(self, from, "height", 0);
    for (int corner = 1; corner < 4 && !object->points.count; corner++)
        cover(&rect, project(self, rkn_vec2(corner & 1 ? width : 0, corner & 2 ? height : 0), 0));
    shown->rect = rkn_rect_at(shown->pos.x + rect.x, shown->pos.y + rect.y, rect.w, rect.h);
}

static void outline_tile(tiled_reader *self, object_source from, map_object *object, rkn_tile used) {
    const map_tile *tile = &self->map->tiles.items[object->tile];
    rkn_object *shown = &object->shown;
    vec2s size = rkn_vec2(number(self, from, "width", 0), number(self, from, "height", 0));
    if (size.x <= 0 || size.y <= 0) size = rkn_vec2(tile->width, tile->height);
    vec2s scale = rkn_vec2(size.x / fmaxf(tile->size.x, 1), size.y / fmaxf(tile->size.y, 1));
    shown->shape = RKN_OBJECT_TILE;
    shown->rect =
        rkn_rect_at(shown->pos.x - tile->anchor.x * size.x + tile->offset.x * scale.x,
                    shown->pos.y - tile->anchor.y * size.y + tile->offset.y * scale.y, size.x, size.y);
    shown->source = rkn_rect_at(tile->u, tile->v, tile->width, tile->height);
    shown->flip_x = used & RKN_TILE_FLIP_X;
    shown->flip_y = used & RKN_TILE_FLIP_Y;
    shown->flip_diagonal = used & RKN_TILE_FLIP_DIAGONAL;
    if (shown->flip_diagonal) // As in a cell, the bottom left corner stays.
        shown->rect = rkn_rect_at(shown->rect.x, shown->rect.y + size.y - size.x, size.y, size.x);
    object->image = tile->image;
}

static range gather_properties(tiled_reader *self, object_source from, range of_tile) {
    size_t first = model_copy_properties(self->reader, from.own, of_tile);
    const node *text = part(from, "text");
    if (text)
        (void)model_add(
            self->reader, text, properties,
            (rkn_property){.name = "text", .text = rkn_intern(node_text(text, "text", text->text))});
    tiled_add_properties(self, from.template);
    tiled_add_properties(self, from.own);
    return range_since(self->map->properties, first);
}

static void read_object(tiled_reader *self, const node *own, const map_layer *layer) {
    const char *template = node_text(own, "template", NULL);
    object_source from = {own,
                          template ? node_child(document_open(self->files, own, template), "object") : NULL};
    if (template && !from.template) node_fail(self->files, own, "%s is no template of an object", template);
    rkn_tile used = object_tile(self, from);
    if (self->files->failed) return;

    map_object object = {.tile = RKN_TILE_NUMBER(used)};
    const map_tile *tile = &self->map->tiles.items[object.tile];
    vec2s pos =
        project(self, rkn_vec2(node_float(self->files, own, "x", 0), node_float(self->files, own, "y", 0)),
                self->level.origin_x);
    object.shown = (rkn_object){
        .id = rkn_intern_printf(
            "%d", node_int(self->files, own, "id", (int32_t)self->map->objects.count + 1, 0, INT32_MAX)),
        .name = rkn_intern(node_text(holder_of(from, "name"), "name", "")),
        .type = tiled_type(own)             ? tiled_type(own)
                : tiled_type(from.template) ? tiled_type(from.template)
                                            : tile->type,
        .layer = layer->name,
        .pos = rkn_vec2(pos.x + layer->offset.x, pos.y + layer->offset.y),
        .rotation = number(self, from, "rotation", 0) * RADIANS_PER_DEGREE,
        .visible = node_bool(self->files, holder_of(from, "visible"), "visible", true),
    };
    object.tint = rkn_color_fade(RKN_WHITE, number(self, from, "opacity", 1));
    if (used)
        outline_tile(self, from, &object, used);
    else
        outline_shape(self, from, &object);
    object.properties = gather_properties(self, from, tile->properties);
    object.shown.cursor = (uint32_t)self->map->objects.count;
    (void)model_add(self->reader, own, objects, object);
}

static int from_top_down(const void *a, const void *b) {
    const rkn_object *first = &((const map_object *)a)->shown, *second = &((const map_object *)b)->shown;
    if (first->pos.y != second->pos.y) return first->pos.y < second->pos.y ? -1 : 1;
    return first->cursor < second->cursor ? -1 : 1;
}

static void read_objects(tiled_reader *self, const node *from, map_layer *layer) {
    size_t first = self->map->objects.count;
    each_item (each, from, "object", "objects") read_object(self, each, layer);
    layer->objects = range_since(self->map->objects, first);
    each_in (object, self->map->objects, layer->objects) layer->has_pictures |= object->tile != 0;
    if (layer->has_pictures && strcmp(node_text(from, "draworder", "topdown"), "topdown") == 0)
        qsort(self->map->objects.items + first, layer->objects.count, sizeof(map_object), from_top_down);
}

static void read_image_layer(tiled_reader *self, const node *from, map_layer *layer) {
    vec2s size = {{0, 0}};
    layer->image = tiled_image(self, from, &size, false);
    layer->scale = rkn_vec2(1, 1);
    layer->repeat_x = node_bool(self->files, from, "repeatx", false);
    layer->repeat_y = node_bool(self->files, from, "repeaty", false);
    if (node_child(from, "offsetx") || node_child(from, "offsety")) return;
    layer->offset.x += node_float(self->files, from, "x", 0); // As Tiled wrote it before 0.15.
    layer->offset.y += node_float(self->files, from, "y", 0);
}

static map_layer inherit(tiled_reader *self, const node *from, const map_layer *group, layer_kind kind) {
    documents *files = self->files;
    // Like Tiled, take no notice of a tint that lacks its '#'.
    const node *tint = *node_text(from, "tintcolor", "") == '#' ? node_child(from, "tintcolor") : NULL;
    rkn_color own_tint = color_multiply(node_color(files, tint, RKN_WHITE),
                                        rkn_color_fade(RKN_WHITE, node_float(files, from, "opacity", 1)));
    map_layer layer = {
        .name = rkn_intern(node_text(from, "name", "")),
        .kind = kind,
        .offset = rkn_vec2(group->offset.x + node_float(files, from, "offsetx", 0),
                           group->offset.y + node_float(files, from, "offsety", 0)),
        .parallax = rkn_vec2(group->parallax.x * node_float(files, from, "parallaxx", 1),
                             group->parallax.y * node_float(files, from, "parallaxy", 1)),
        .tint = color_multiply(group->tint, own_tint),
        .blend = group->blend,
        .visible = group->visible && node_bool(files, from, "visible", true),
        .properties = tiled_properties(self, from),
        .cell_size = self->cell_size,
    };
    const rkn_property *depth = property_find(model_properties(self->map, layer.properties), "layer");
    layer.draw_layer = depth && fabs(depth->number) < 1e9 ? (int32_t)depth->number : group->draw_layer;
    const char *mode = node_text(from, "mode", "normal");
    if (strcmp(mode, "add") == 0 || strcmp(mode, "multiply") == 0)
        layer.blend = *mode == 'a' ? RKN_BLEND_ADD : RKN_BLEND_MULTIPLY;
    else if (strcmp(mode, "normal") != 0)
        rkn_log_warn("%s: the blend mode \"%.20s\" is not supported, only add and multiply", node_place(from),
                     mode);
    return layer;
}

static void read_layers(tiled_reader *self, const node *parent, const map_layer *group) {
    static const char *const xml_names[] = {"layer", "objectgroup", "imagelayer",
                                            "group"}; // As in layer_kind.
    bool is_xml = parent->kind == NODE_ELEMENT;
    for (const node *each = is_xml ? parent->first : node_first_item(parent, "", "layers"); each;
         each = each->next) {
        const char *type = is_xml ? each->name : node_text(each, "type", "");
        size_t kind = 0;
        while (kind < RKN_COUNT(xml_names) &&
               strcmp(type, kind == 0 && !is_xml ? "tilelayer" : xml_names[kind]) != 0)
            kind++;
        if (kind == RKN_COUNT(xml_names) && !is_xml)
            rkn_log_warn("%s: layers of the type \"%.20s\" are not supported", node_place(each), type);
        if (kind == RKN_COUNT(xml_names) || self->files->failed) continue;

        map_layer layer = inherit(self, each, group, (layer_kind)kind);
        if (kind == LAYER_TILES) tiled_read_cells(self, each, &layer);
        if (kind == LAYER_OBJECTS) read_objects(self, each, &layer);
        if (kind == LAYER_IMAGE) read_image_layer(self, each, &layer);
        if (model_add(self->reader, each, layers, layer) && kind == LAYER_GROUP)
            read_layers(self, each, &layer);
    }
}

static void read_grid(tiled_reader *self, const node *top) {
    static const char *const names[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    const char *name = node_text(top, "orientation", names[0]), *order = node_text(top, "renderorder", "");
    map_level *level = &self->level;
    for (size_t i = 0; i < RKN_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) level->orientation = (orientation)i;
    if (strcmp(name, names[level->orientation]) != 0)
        rkn_log_warn("%s: the orientation \"%.20s\" is not supported; it is drawn as orthogonal",
                     node_place(top), name);
    self->cell_size = rkn_vec2((float)node_int(self->files, top, "tilewidth", 0, 1, MAX_CELL_SIZE),
                               (float)node_int(self->files, top, "tileheight", 0, 1, MAX_CELL_SIZE));
    self->infinite = node_bool(self->files, top, "infinite", false);
    level->stagger_x = strcmp(node_text(top, "staggeraxis", "y"), "x") == 0;
    level->stagger_even = strcmp(node_text(top, "staggerindex", "odd"), "even") == 0;
    level->leftwards = level->orientation == ORTHOGONAL && strstr(order, "left");
    level->upwards = level->orientation == ORTHOGONAL && strstr(order, "up");
    if (level->orientation == HEXAGONAL)
        level->side_length = (float)node_int(self->files, top, "hexsidelength", 0, 0, MAX_CELL_SIZE);
    level->origin_x =
        (float)node_int(self->files, top, "height", -1, 0, MAX_CELL_POSITION) * self->cell_size.x / 2;
}

// As Tiled exports it: the grid, and as much again as any layer is moved.
static void measure(tiled_reader *self, const node *top) {
    cell_area cells = {0, 0, node_int(self->files, top, "width", -1, 0, MAX_CELL_POSITION),
                       node_int(self->files, top, "height", -1, 0, MAX_CELL_POSITION)};
    cell_area painted = {0};
    rkn_rect moved = {0};
    rkn_array_each (layer, &self->map->layers) {
        painted = area_union(painted, layer->cells);
        if (layer->kind != LAYER_GROUP) cover(&moved, layer->offset);
    }
    if (self->infinite && painted.columns > 0) cells = painted;
    if (self->infinite && (int64_t)cells.columns * cells.rows > MAX_LAYER_CELLS)
        node_fail(self->files, top, "the map spans %dx%d cells, and the limit is %d", cells.columns,
                  cells.rows, MAX_LAYER_CELLS);
    rkn_array_each (layer, &self->map->layers)
        if (self->infinite && layer->kind == LAYER_TILES) layer->cells = cells;
    rkn_rect grid = grid_bounds(&self->level, self->cell_size, cells);
    self->level.bounds = rkn_rect_at(grid.x + floorf(moved.x), grid.y + floorf(moved.y),
                                     grid.w + ceilf(moved.w), grid.h + ceilf(moved.h));
}

void tiled_read(map_reader *reader, const node *top) {
    tiled_reader self = {reader, &reader->files, reader->map, .level = {.name = ""}};
    read_grid(&self, top);
    self.level.background = node_color(self.files, node_child(top, "backgroundcolor"), RKN_CLEAR);
    self.level.parallax_origin = rkn_vec2(node_float(self.files, top, "parallaxoriginx", 0),
                                          node_float(self.files, top, "parallaxoriginy", 0));
    self.level.properties = tiled_properties(&self, top);
    each_item (each, top, "tileset", "tilesets")
        tiled_add_tileset(&self, each, node_int(self.files, each, "firstgid", 0, 1, MAX_TILES));
    read_layers(
        &self, top,
        &(map_layer){.parallax = {{1, 1}}, .tint = RKN_WHITE, .draw_layer = RKN_KEEP_LAYER, .visible = true});
    measure(&self, top);
    self.level.layers = range_since(self.map->layers, 0);
    self.level.objects = range_since(self.map->objects, 0);
    (void)model_add(reader, top, levels, self.level);
    rkn_array_free(&self.tilesets);
}
