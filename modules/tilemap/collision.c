// From a level's tiles to physics: one entity with a grid for each layer that collides.
#include "level.h"

#include <rekindle/log.h>
#include <rekindle/physics.h>
#include <rekindle/str.h>

#include <math.h>

enum { MAX_TAGS = 32, MAX_SLICES = 3 * MAX_TILE_SHAPES };

typedef struct {
    const level_view *view;
    const map_layer *layer;
    rkn_entity grid; // Made when the first cell needs it.
    bool all_solid;
    const char *tags[MAX_TAGS];
    size_t tag_count;
} collider;

typedef struct {
    rkn_shape items[MAX_SLICES];
    size_t count;
} cell_shapes;

// A component: names need not be unique.
typedef struct {
    uint32_t layer_index;
} rkn_level_grid;

static uint32_t layer_index(const level_view *view, const map_layer *layer) {
    return (uint32_t)(layer - view->map->layers.items) - view->level->layers.first;
}

static collider collider_for(const level_view *view, const map_layer *layer) {
    collider self = {view, layer, .all_solid = property_is_true(view->map, layer->properties, "solid")};
    rkn_bytes item;
    for (const char *list = view->settings->solid; rkn_next_item(&list, &item);)
        self.all_solid |= rkn_equal_nocase(rkn_intern_bytes(item.data, item.size), layer->name);
    for (const char *list = view->settings->tags; self.tag_count < MAX_TAGS && rkn_next_item(&list, &item);)
        self.tags[self.tag_count++] = rkn_intern_bytes(item.data, item.size);
    return self;
}

static bool may_collide(const level_view *view, const map_layer *layer) {
    const rkn_property *solid = property_find(model_properties(view->map, layer->properties), "solid");
    return layer->kind == LAYER_TILES && (!solid || solid->number != 0) && layer->parallax.x == 1 &&
           layer->parallax.y == 1;
}

// From the tile's picture to its cell, through the same flips as the picture.
static vec2s place_point(const collider *self, const map_tile *tile, rkn_tile flips, vec2s point) {
    vec2s size = tile->size;
    point = rkn_vec2(point.x * size.x / fmaxf(tile->width, 1), point.y * size.y / fmaxf(tile->height, 1));
    if (flips & RKN_TILE_FLIP_DIAGONAL) point = rkn_vec2(point.y, point.x), size = rkn_vec2(size.y, size.x);
    if (flips & RKN_TILE_FLIP_X) point.x = size.x - point.x;
    if (flips & RKN_TILE_FLIP_Y) point.y = size.y - point.y;
    return rkn_vec2(point.x + tile->offset.x, point.y + tile->offset.y + self->layer->cell_size.y - size.y);
}

// The top (x) and bottom (y) of a convex outline, where an upright line crosses it.
static vec2s cross_section(const map_shape *outline, float x) {
    vec2s span = rkn_vec2(INFINITY, -INFINITY);
    for (uint32_t i = 0; i < outline->count; i++) {
        vec2s a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        if (a.x != x && (a.x < x) == (b.x < x)) continue;
        float y = a.x == x ? a.y : a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
        span = rkn_vec2(fminf(span.x, y), fmaxf(span.y, y));
    }
    return span;
}

static float next_corner_x(const map_shape *outline, float after) {
    float next = INFINITY;
    for (uint32_t i = 0; i < outline->count; i++)
        if (outline->points[i].x > after) next = fminf(next, outline->points[i].x);
    return next;
}

// Physics knows boxes with sloping tops and bottoms: cut the outline into those, at its corners.
static void add_slices(cell_shapes *shapes, const map_shape *outline, uint32_t tags) {
    float left = next_corner_x(outline, -INFINITY), right;
    for (; (right = next_corner_x(outline, left)) < INFINITY && shapes->count < MAX_SLICES; left = right) {
        vec2s from = cross_section(outline, left), to = cross_section(outline, right);
        float top = fminf(from.x, to.x), bottom = fmaxf(from.y, to.y);
        if (bottom > top)
            shapes->items[shapes->count++] = (rkn_shape){.box = {left, top, right - left, bottom - top},
                                                         .top_left = from.x - top,
                                                         .top_right = to.x - top,
                                                         .bottom_left = bottom - from.y,
                                                         .bottom_right = bottom - to.y,
                                                         .tags = tags,
                                                         .one_way = outline->one_way,
                                                         .trigger = outline->trigger};
    }
}

static void add_tile(const collider *self, rkn_tile used, cell_shapes *shapes) {
    const map_model *map = self->view->map;
    const map_tile *tile = model_tile_in(map, self->layer, used);
    if (!tile->color) return;
    uint32_t tags = 0;
    for (size_t bit = 0; bit < self->tag_count; bit++)
        tags |= (uint32_t)tile_is_marked(map, tile, self->tags[bit]) << bit;
    each_in (shape, map->shapes, tile->shapes) {
        map_shape outline = *shape;
        for (uint32_t i = 0; i < outline.count; i++)
            outline.points[i] = place_point(self, tile, used, outline.points[i]);
        add_slices(shapes, &outline, tags);
    }
    if (tile->shapes.count || shapes->count) return;
    bool one_way = tile_is_marked(map, tile, "one_way");
    bool solid = one_way || tile_is_marked(map, tile, "solid") || (self->all_solid && !tags);
    if (solid || tags)
        shapes->items[shapes->count++] =
            (rkn_shape){.box = {0, 0, self->layer->cell_size.x, self->layer->cell_size.y},
                        .tags = tags,
                        .one_way = one_way,
                        .trigger = !solid};
}

static void shapes_of(const collider *self, uint32_t raw_cell, cell_shapes *shapes) {
    shapes->count = 0;
    if (!(raw_cell & TILE_STACK)) {
        add_tile(self, raw_cell, shapes);
        return;
    }
    const stacked_tile *each = &self->view->map->stacks.items[raw_cell & ~TILE_STACK];
    do add_tile(self, each->tile, shapes);
    while (!(each++)->is_last);
}

static vec2s grid_origin(const level_view *view, const map_layer *layer) {
    return rkn_vec2(view->pos.x + layer->offset.x + (float)layer->cells.x * layer->cell_size.x,
                    view->pos.y + layer->offset.y + (float)layer->cells.y * layer->cell_size.y);
}

static bool make_grid(collider *self) {
    const map_layer *layer = self->layer;
    if (self->view->level->orientation != ORTHOGONAL) {
        rkn_log_warn("%s: the layer \"%s\" does not collide: only orthogonal maps do",
                     rkn_asset_path(self->view->settings->map), layer->name);
        return false;
    }
    self->grid = rkn_spawn(grid_origin(self->view, layer));
    // It goes with its level, which may outlast the scene.
    return rkn_add(self->grid, rkn_persistent, .reserved = 0) &&
           rkn_add(self->grid, rkn_level_part, .level = self->view->entity, .layer = layer->name) &&
           rkn_add(self->grid, rkn_level_grid, .layer_index = layer_index(self->view, layer)) &&
           rkn_grid_create(.entity = self->grid, .columns = layer->cells.columns, .rows = layer->cells.rows,
                           .cell_size = layer->cell_size, .layer = self->view->settings->physics_layer);
}

static bool set_cell(collider *self, int32_t column, int32_t row, const cell_shapes *shapes) {
    if (!self->grid.generation && shapes->count == 0) return true;
    cell_area area = self->layer->cells;
    return (self->grid.generation || make_grid(self)) &&
           rkn_grid_set(self->grid, column - area.x, row - area.y, shapes->items, shapes->count);
}

static void build_layer(collider self) {
    cell_area area = self.layer->cells;
    cell_shapes shapes = {.count = 0};
    uint32_t shaped = 0; // The cell that `shapes` is for: neighbours are often alike.
    for (int32_t row = area.y; row < area.y + area.rows; row++) {
        for (int32_t column = area.x; column < area.x + area.columns; column++) {
            uint32_t cell = level_raw_cell(self.view, self.layer, column, row);
            if (cell && cell != shaped) shapes_of(&self, shaped = cell, &shapes);
            if (cell && shapes.count && !set_cell(&self, column, row, &shapes)) return;
        }
    }
}

void collision_remove(rkn_entity level) {
    rkn_each (entity, (rkn_level_part, part))
        if (rkn_entity_equal(part->level, level)) rkn_entity_destroy(entity);
}

// One list of tags may serve many maps, so a tag that a map lacks is a slip only if it has one much like it.
static void check_tag(const level_view *view, const char *tag) {
    rkn_nearest nearest = {.word = tag};
    rkn_array_each (tile, &view->map->tiles) {
        if (!tile->color) continue;
        if (rkn_equal_nocase(tile->type, tag)) return;
        if (tile->type[0]) rkn_nearest_consider(&nearest, tile->type);
        each_in (property, view->map->properties, tile->properties) {
            if (rkn_equal_nocase(property->name, tag)) return;
            if (property->kind == RKN_PROPERTY_BOOL) rkn_nearest_consider(&nearest, property->name);
        }
    }
    if (nearest.best)
        rkn_log_warn("%s has no tile that is tagged \"%s\"; did you mean \"%s\"?",
                     rkn_asset_path(view->settings->map), tag, nearest.best);
}

void collision_build(const level_view *view) {
    rkn_bytes tag;
    for (const char *list = view->settings->tags; rkn_next_item(&list, &tag);)
        check_tag(view, rkn_intern_bytes(tag.data, tag.size));
    collision_remove(view->entity);
    each_in (layer, view->map->layers, view->level->layers)
        if (may_collide(view, layer)) build_layer(collider_for(view, layer));
}

void collision_update_cell(const level_view *view, const map_layer *layer, int32_t column, int32_t row) {
    if (!may_collide(view, layer)) return;
    collider self = collider_for(view, layer);
    rkn_each (entity, (rkn_level_part, part), (rkn_level_grid, grid))
        if (rkn_entity_equal(part->level, view->entity) && grid->layer_index == layer_index(view, layer))
            self.grid = entity;
    cell_shapes shapes;
    shapes_of(&self, level_raw_cell(view, layer, column, row), &shapes);
    set_cell(&self, column, row, &shapes);
}

void collision_follow(const level_view *view) {
    rkn_each (entity, (rkn_level_part, part), (rkn_level_grid, grid), (rkn_transform, at)) {
        if (!rkn_entity_equal(part->level, view->entity) || grid->layer_index >= view->level->layers.count)
            continue;
        vec2s pos =
            grid_origin(view, &view->map->layers.items[view->level->layers.first + grid->layer_index]);
        if (pos.x != at->pos.x || pos.y != at->pos.y) rkn_teleport(entity, pos);
    }
}
