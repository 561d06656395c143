// Tiled's tilesets: sheets and collections of images, with their tiles' animations and collision shapes.
#include "tiled.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

uint32_t tiled_image(tiled_reader *self, const node *owner, vec2s *size, bool measure) {
    const node *image = node_child(owner, "image");
    if (!image) return 0;
    bool is_xml = image->kind == NODE_ELEMENT;
    const node *holder = is_xml ? image : owner;
    const char *path = is_xml ? node_text(image, "source", "") : image->text;
    if (node_child(image, "data"))
        rkn_log_warn("%s: a picture inside the map is not supported; save it as a file", node_place(image));
    if (!*path) return 0;
    *size = rkn_vec2(
        (float)node_int(self->files, holder, is_xml ? "width" : "imagewidth", 0, 0, RKN_MAX_TEXTURE_SIZE),
        (float)node_int(self->files, holder, is_xml ? "height" : "imageheight", 0, 0, RKN_MAX_TEXTURE_SIZE));
    rkn_color key = node_color(self->files, node_child(holder, is_xml ? "trans" : "transparentcolor"), 0);
    return images_add(self->reader, image, path, key, size, measure);
}

// Collision shapes

static map_shape box_shape(float left, float top, float right, float bottom) {
    return (map_shape){.points = {{{left, top}}, {{right, top}}, {{right, bottom}}, {{left, bottom}}},
                       .count = 4};
}

static map_shape box_around(const vec2s *points, size_t count) {
    vec2s least = points[0], most = points[0];
    for (size_t i = 1; i < count; i++) {
        least = rkn_vec2(fminf(least.x, points[i].x), fminf(least.y, points[i].y));
        most = rkn_vec2(fmaxf(most.x, points[i].x), fmaxf(most.y, points[i].y));
    }
    return box_shape(least.x, least.y, most.x, most.y);
}

// A triangle, or four corners between two upright sides.
static bool is_slope(const map_shape *shape) {
    const vec2s *p = shape->points;
    return shape->count == 3 || (p[0].x == p[1].x && p[2].x == p[3].x) ||
           (p[1].x == p[2].x && p[3].x == p[0].x);
}

static void place_shape(map_shape *shape, vec2s pos, float degrees) {
    // Rounded, so that a quarter turn is exact and every C library agrees.
    float cosine = (float)(round(cos((double)degrees * RADIANS_PER_DEGREE) * 0x1p20) * 0x1p-20);
    float sine = (float)(round(sin((double)degrees * RADIANS_PER_DEGREE) * 0x1p20) * 0x1p-20);
    for (vec2s *p = shape->points; p < shape->points + shape->count; p++)
        *p = rkn_vec2(pos.x + p->x * cosine - p->y * sine, pos.y + p->x * sine + p->y * cosine);
}

// Returns what was wrong with it, if it had to become a box.
static const char *read_outline(tiled_reader *self, const node *object, map_shape *shape) {
    const node *polygon = node_child(object, "polygon"), *polyline = node_child(object, "polyline");
    *shape = box_shape(0, 0, node_float(self->files, object, "width", 0),
                       node_float(self->files, object, "height", 0));
    const char *trouble =
        node_child(object, "ellipse") || node_child(object, "capsule") ? "a round shape" : NULL;
    range points = polygon || polyline ? tiled_points(self, polygon ? polygon : polyline) : (range){0};
    if (points.count > 0) {
        const vec2s *corners = self->map->points.items + points.first;
        *shape = box_around(corners, points.count);
        bool is_small = polygon && (points.count == 3 || points.count == 4);
        if (is_small) memcpy(shape->points, corners, (shape->count = points.count) * sizeof *corners);
        if (!is_small) trouble = polygon ? "a polygon" : "a polyline";
    }
    place_shape(shape,
                rkn_vec2(node_float(self->files, object, "x", 0), node_float(self->files, object, "y", 0)),
                node_float(self->files, object, "rotation", 0));
    if (is_slope(shape)) return trouble;
    *shape = box_around(shape->points, shape->count);
    return polygon ? "a polygon" : "a turned rectangle";
}

static bool is_marked(const tiled_reader *self, const map_tile *tile, const node *object, range own,
                      const char *mark) {
    const char *type = tiled_type(object);
    return (type && rkn_equal_nocase(type, mark)) || property_is_true(self->map, own, mark) ||
           tile_is_marked(self->map, tile, mark);
}

static void read_shapes(tiled_reader *self, const node *from, map_tile *tile, int32_t id) {
    size_t first = self->map->shapes.count;
    each_item (object, node_child(from, "objectgroup"), "object", "objects") {
        map_shape shape;
        const char *trouble = read_outline(self, object, &shape);
        if (trouble)
            rkn_log_warn(
                "%s: tile %d collides as %s, which is not supported, so the box around it is used; draw "
                "rectangles and triangles",
                node_place(object), id, trouble);
        range own = tiled_properties(self, object);
        shape.one_way = is_marked(self, tile, object, own, "one_way");
        shape.trigger = is_marked(self, tile, object, own, "trigger");
        if (self->map->shapes.count - first == MAX_TILE_SHAPES)
            node_fail(self->files, object, "tile %d has more than %d collision shapes", id, MAX_TILE_SHAPES);
        (void)model_add(self->reader, object, shapes, shape);
    }
    tile->shapes = range_since(self->map->shapes, first);
}

// Tiles

static void read_animation(tiled_reader *self, const node *from, map_tile *tile, int32_t first_tile) {
    enum { MAX_FRAMES = 4096, MAX_MILLISECONDS = 1000000 };
    size_t first = self->map->frames.count;
    tile->cycle_milliseconds = 0;
    each_item (each, from->kind == NODE_ELEMENT ? node_child(from, "animation") : from, "frame",
               "animation") {
        map_frame frame = {(uint32_t)(first_tile + node_int(self->files, each, "tileid", -1, 0, MAX_TILES)),
                           (uint32_t)node_int(self->files, each, "duration", 0, 0, MAX_MILLISECONDS)};
        if (self->map->frames.count - first == MAX_FRAMES)
            node_fail(self->files, each, "more than %d frames", MAX_FRAMES);
        if (!self->files->failed && model_add(self->reader, each, frames, frame))
            tile->cycle_milliseconds += frame.milliseconds;
    }
    tile->frames = range_since(self->map->frames, first);
}

static void read_own_image(tiled_reader *self, const node *from, map_tile *tile, const map_tile *like) {
    vec2s size = {{0, 0}};
    uint32_t image = tiled_image(self, from, &size, false);
    if (!image) return;
    *tile = *like;
    tile->image = image;
    tile->u = (uint16_t)node_int(self->files, from, "x", 0, 0, RKN_MAX_TEXTURE_SIZE);
    tile->v = (uint16_t)node_int(self->files, from, "y", 0, 0, RKN_MAX_TEXTURE_SIZE);
    tile->width = (uint16_t)node_int(self->files, from, "width", (int32_t)size.x, 0, RKN_MAX_TEXTURE_SIZE);
    tile->height = (uint16_t)node_int(self->files, from, "height", (int32_t)size.y, 0, RKN_MAX_TEXTURE_SIZE);
    tile->size = rkn_vec2(tile->width, tile->height);
}

static vec2s anchor_named(const tiled_reader *self, const char *alignment) {
    if (strcmp(alignment, "unspecified") == 0)
        return rkn_vec2(self->level.orientation == ISOMETRIC ? 0.5F : 0, 1);
    return rkn_vec2(strstr(alignment, "left")    ? 0
                    : strstr(alignment, "right") ? 1
                                                 : 0.5F,
                    strstr(alignment, "top")      ? 0
                    : strstr(alignment, "bottom") ? 1
                                                  : 0.5F);
}

// With "tilerendersize" a tile takes the size of the map's cells.
static void fit_to_grid(const tiled_reader *self, const node *tileset, map_tile *tile) {
    if (strcmp(node_text(tileset, "tilerendersize", ""), "grid") != 0 || tile->size.x <= 0 ||
        tile->size.y <= 0)
        return;
    vec2s scale = rkn_vec2(self->cell_size.x / tile->size.x, self->cell_size.y / tile->size.y);
    if (strcmp(node_text(tileset, "fillmode", ""), "preserve-aspect-fit") == 0)
        scale.x = scale.y = fminf(scale.x, scale.y);
    tile->size = rkn_vec2(tile->size.x * scale.x, tile->size.y * scale.y);
    tile->offset = rkn_vec2(tile->offset.x * scale.x + (self->cell_size.x - tile->size.x) / 2,
                            tile->offset.y * scale.y - (self->cell_size.y - tile->size.y) / 2);
}

static void read_sheet(tiled_reader *self, const node *tileset, int32_t first, map_tile like) {
    vec2s picture = {{0, 0}};
    // Tiled cuts the picture as it is now, whatever size the file remembers.
    tile_sheet sheet = {.image = tiled_image(self, tileset, &picture, true), .first = first, .like = like};
    if (!sheet.image) return;
    sheet.width = node_int(self->files, tileset, "tilewidth", 0, 1, MAX_CELL_SIZE);
    sheet.height = node_int(self->files, tileset, "tileheight", 0, 1, MAX_CELL_SIZE);
    sheet.margin = node_int(self->files, tileset, "margin", 0, 0, MAX_CELL_SIZE);
    sheet.spacing = node_int(self->files, tileset, "spacing", 0, 0, MAX_CELL_SIZE);
    sheet.columns = ((int32_t)picture.x - sheet.margin + sheet.spacing) / (sheet.width + sheet.spacing);
    sheet.count = sheet.columns *
                  (((int32_t)picture.y - sheet.margin + sheet.spacing) / (sheet.height + sheet.spacing));
    sheet.like.size = rkn_vec2((float)sheet.width, (float)sheet.height);
    fit_to_grid(self, tileset, &sheet.like);
    model_cut_sheet(self->reader, tileset, &sheet);
}

static void read_tileset(tiled_reader *self, const node *tileset, int32_t first) {
    const node *offset = node_child(tileset, "tileoffset");
    map_tile like = {
        .color = RKN_WHITE,
        .type = "",
        .offset = rkn_vec2(node_float(self->files, offset, "x", 0), node_float(self->files, offset, "y", 0)),
        .anchor = anchor_named(self, node_text(tileset, "objectalignment", "unspecified"))};
    read_sheet(self, tileset, first, like);
    const node *old_style = node_child(tileset, "tiles");
    if (old_style && old_style->kind == NODE_OBJECT)
        rkn_log_warn("%s: tiles as Tiled wrote them before 1.2 are not supported; save the tileset again",
                     node_place(old_style));
    each_item (each, tileset, "tile", "tiles") {
        int32_t id = node_int(self->files, each, "id", -1, 0, MAX_TILES);
        map_tile *tile = model_tile(self->reader, each, (int64_t)first + id);
        if (!tile) return;
        read_own_image(self, each, tile, &like);
        if (node_child(each, "image")) fit_to_grid(self, tileset, tile);
        tile->type = tiled_type(each) ? tiled_type(each) : "";
        tile->properties = tiled_properties(self, each);
        read_animation(self, each, tile, first);
        read_shapes(self, each, tile, id);
    }
}

int32_t tiled_add_tileset(tiled_reader *self, const node *reference, int32_t first) {
    const char *source = node_text(reference, "source", NULL);
    tileset_record record = {source ? document_resolve(self->files, reference, source) : NULL,
                             first ? first : (int32_t)self->map->tiles.count};
    rkn_array_each (known, &self->tilesets)
        if (!first && source && rkn_equal_nocase(known->path ? known->path : "", record.path))
            return known->first;
    const node *tileset = source ? document_open(self->files, reference, source) : reference;
    if (self->tilesets.count == MAX_TILESETS)
        node_fail(self->files, reference, "more than %d tilesets", MAX_TILESETS);
    if (!tileset || self->files->failed) return 0;
    if (!node_child(tileset, "tilewidth")) node_fail(self->files, tileset, "this is no tileset");
    if (!rkn_array_push(&self->tilesets, record)) node_fail(self->files, reference, "%s", rkn_error());
    read_tileset(self, tileset, record.first);
    return record.first;
}
