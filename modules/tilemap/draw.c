// Drawing a level. Only the chunks in view are visited, in the order that the editor paints their cells.
#include "level.h"

#include <math.h>

enum { BATCH_QUADS = 512 };

// A view of many cells is recorded with a margin, and drawn from that picture while it scrolls within it.
enum { MIN_PICTURE_CELLS = 2048, PICTURE_MARGIN = 12 };

#define SIXTH_OF_A_TURN 1.0471976F
#define TIE_BREAK (1.0F / 32)

typedef struct {
    const level_view *view;
    const map_layer *layer;
    uint64_t milliseconds;
    rkn_rect visible; // From the layer's origin,
    vec2s origin;     // which is here.
    rkn_color tint;
    int32_t draw_layer;
    uint32_t pass;
    layer_picture *picture; // Takes the quads, while one is being recorded.

    uint32_t image;
    size_t count;
    rkn_quad quads[BATCH_QUADS];
} painter;

static rkn_texture texture_of(const painter *self, uint32_t image) {
    return self->view->map->images.items[image].texture;
}

static void draw_quads(const painter *self, uint32_t image, const rkn_quad *quads, size_t count,
                       uint64_t version) {
    rkn_draw_quads(.quads = quads, .count = count, .texture = texture_of(self, image), .offset = self->origin,
                   .tint = self->tint, .layer = self->draw_layer, .blend = self->layer->blend,
                   .version = version);
}

static void flush(painter *self) {
    if (self->count == 0) return;
    if (self->picture)
        picture_add(self->picture, self->image, self->quads, self->count);
    else
        draw_quads(self, self->image, self->quads, self->count, 0);
    self->count = 0;
}

static const map_tile *current_frame(const painter *self, const map_tile *tile) {
    if (!tile->cycle_milliseconds) return tile;
    const map_model *map = self->view->map;
    const map_frame *frame = &map->frames.items[tile->frames.first];
    uint64_t time = self->milliseconds % tile->cycle_milliseconds;
    for (; time >= frame->milliseconds; frame++) time -= frame->milliseconds;
    layer_picture *picture = self->picture;
    if (picture) {
        uint64_t from = self->milliseconds - time, until = from + frame->milliseconds;
        if (from > picture->from_milliseconds) picture->from_milliseconds = from;
        if (until < picture->until_milliseconds) picture->until_milliseconds = until;
    }
    return &map->tiles.items[frame->tile < map->tiles.count ? frame->tile : 0];
}

static void draw_turned(painter *self, const map_tile *tile, rkn_rect rect, vec2s pivot,
                        rkn_sprite_desc sprite) {
    if (!tile->image || tile->width == 0 || tile->height == 0 || rect.w == 0 || rect.h == 0) return;
    sprite.texture = texture_of(self, tile->image);
    sprite.source = rkn_rect_at(tile->u, tile->v, tile->width, tile->height);
    sprite.scale_x = rect.w / (sprite.flip_diagonal ? sprite.source.h : sprite.source.w);
    sprite.scale_y = rect.h / (sprite.flip_diagonal ? sprite.source.w : sprite.source.h);
    sprite.pos = rkn_vec2(self->origin.x + pivot.x, self->origin.y + pivot.y);
    sprite.origin = rkn_vec2((pivot.x - rect.x) / sprite.scale_x, (pivot.y - rect.y) / sprite.scale_y);
    sprite.tint = color_multiply(sprite.tint, self->tint);
    sprite.layer = self->draw_layer;
    sprite.blend = self->layer->blend;
    flush(self);
    rkn_draw_sprite_with(&sprite);
}

// A turned hexagon, or a plain colour.
static void draw_odd_tile(painter *self, const map_tile *tile, rkn_tile used, vec2s foot) {
    if (self->picture) {
        self->picture->is_whole = false;
        return;
    }
    rkn_rect rect = {foot.x + tile->offset.x, foot.y + tile->offset.y - tile->size.y, tile->size.x,
                     tile->size.y};
    float sixths = (used & RKN_TILE_FLIP_DIAGONAL ? 1.0F : 0) + (used & TILE_TURN_120 ? 2.0F : 0);
    draw_turned(self, tile, rect, rkn_vec2(rect.x + rect.w / 2, rect.y + rect.h / 2),
                (rkn_sprite_desc){.rotation = sixths * SIXTH_OF_A_TURN,
                                  .tint = RKN_WHITE,
                                  .flip_x = used & RKN_TILE_FLIP_X,
                                  .flip_y = used & RKN_TILE_FLIP_Y});
    if (!tile->image && tile->color)
        rkn_draw_rect(.rect = {self->origin.x + rect.x, self->origin.y + rect.y, rect.w, rect.h},
                      .color = color_multiply(tile->color, self->tint), .layer = self->draw_layer);
}

// `foot` is the bottom left corner of its cell.
static inline void draw_tile(painter *self, rkn_tile used, vec2s foot, rkn_color color) {
    const map_tile *tile = current_frame(self, model_tile_in(self->view->map, self->layer, used));
    bool diagonal = used & RKN_TILE_FLIP_DIAGONAL;
    if (!tile->image ||
        (used & (RKN_TILE_FLIP_DIAGONAL | TILE_TURN_120) && self->view->level->orientation == HEXAGONAL)) {
        draw_odd_tile(self, tile, used, foot);
        return;
    }
    if (tile->image != self->image || self->count == BATCH_QUADS) flush(self);
    self->image = tile->image;
    float width = diagonal ? tile->size.y : tile->size.x, height = diagonal ? tile->size.x : tile->size.y;
    self->quads[self->count++] =
        (rkn_quad){{foot.x + tile->offset.x, foot.y + tile->offset.y - height, width, height},
                   tile->u,
                   tile->v,
                   tile->width,
                   tile->height,
                   color,
                   (used & RKN_TILE_FLIP_X ? RKN_FLIP_X : 0U) | (used & RKN_TILE_FLIP_Y ? RKN_FLIP_Y : 0U) |
                       (diagonal ? RKN_FLIP_DIAGONAL : 0U)};
}

static void draw_stack(painter *self, uint32_t cell, vec2s foot) {
    const stacked_tile *each = &self->view->map->stacks.items[cell & ~TILE_STACK];
    do {
        if (each->pass == self->pass)
            draw_tile(self, each->tile, rkn_vec2(foot.x + each->offset.x, foot.y + each->offset.y),
                      0xffffff00U | each->alpha);
    } while (!(each++)->is_last);
}

static inline void draw_cell(painter *self, uint32_t cell, vec2s foot) {
    if (cell & TILE_STACK)
        draw_stack(self, cell, foot);
    else if (cell && self->pass == 0)
        draw_tile(self, cell, foot, RKN_WHITE);
}

static int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

static cell_area cells_within(const map_layer *layer, cell_area area) {
    cell_area all = layer->cells, both = {larger(area.x, all.x), larger(area.y, all.y), 0, 0};
    both.columns = smaller(area.x + area.columns, all.x + all.columns) - both.x;
    both.rows = smaller(area.y + area.rows, all.y + all.rows) - both.y;
    return both;
}

static cell_area cells_in_view(const painter *self) {
    const map_layer *layer = self->layer;
    const map_level *level = self->view->level;
    // Tiles may be larger than their cells, and on the other grids the cells themselves interlock.
    float overhang = self->view->map->overhang;
    float margin = level->orientation == ORTHOGONAL
                       ? fmaxf(overhang - fminf(layer->cell_size.x, layer->cell_size.y), 0)
                       : overhang + fmaxf(layer->cell_size.x, layer->cell_size.y);
    rkn_rect seen = self->visible;
    cell_area around = {0};
    for (int corner = 0; corner < 4; corner++) {
        cell_area cell = {.columns = 1, .rows = 1};
        vec2s point = rkn_vec2(corner & 1 ? seen.x + seen.w + margin : seen.x - margin,
                               corner & 2 ? seen.y + seen.h + margin : seen.y - margin);
        grid_cell_at(level, layer->cell_size, point, &cell.x, &cell.y);
        around = area_union(around, cell);
    }
    return cells_within(layer, around);
}

static void draw_square_row(painter *self, int32_t row, int32_t first, int32_t end) {
    vec2s size = self->layer->cell_size;
    float foot_y = (float)(row + 1) * size.y;
    for (int32_t column = first, stop; column < end; column = stop) {
        stop = smaller((chunk_of(column) + 1) * CHUNK_SIDE, end);
        map_chunk spare;
        const uint32_t *cells = level_chunk(self->view, self->layer, chunk_of(column), chunk_of(row), &spare);
        for (; cells && column < stop; column++)
            draw_cell(self, cells[place_in_chunk(column, row)], rkn_vec2((float)column * size.x, foot_y));
    }
}

static void draw_any_cell(painter *self, int32_t column, int32_t row) {
    uint32_t cell = level_raw_cell(self->view, self->layer, column, row);
    if (!cell) return;
    vec2s corner = grid_corner(self->view->level, self->layer->cell_size, column, row);
    draw_cell(self, cell, rkn_vec2(corner.x, corner.y + self->layer->cell_size.y));
}

static void draw_row(painter *self, int32_t row, int32_t first, int32_t end) {
    const map_level *level = self->view->level;
    if (level->orientation == ORTHOGONAL && !level->leftwards) {
        draw_square_row(self, row, first, end);
    } else if (level->orientation != ORTHOGONAL && level->stagger_x) {
        for (int lowered = 0; lowered < 2; lowered++)
            for (int32_t column = first; column < end; column++)
                if (grid_is_shifted(level, column) == lowered) draw_any_cell(self, column, row);
    } else {
        for (int32_t i = 0; i < end - first; i++)
            draw_any_cell(self, level->leftwards ? end - 1 - i : first + i, row);
    }
}

static void draw_pass(painter *self, cell_area area) {
    const map_level *level = self->view->level;
    if (level->orientation == ISOMETRIC) {
        for (int32_t diagonal = 0; diagonal < area.columns + area.rows - 1; diagonal++)
            for (int32_t x = larger(0, diagonal - area.rows + 1); x <= smaller(diagonal, area.columns - 1);
                 x++)
                draw_any_cell(self, area.x + x, area.y + diagonal - x);
    } else {
        for (int32_t i = 0; i < area.rows; i++)
            draw_row(self, area.y + (level->upwards ? area.rows - 1 - i : i), area.x, area.x + area.columns);
    }
    flush(self);
}

static void draw_cells(painter *self, cell_area area) {
    for (self->pass = 0; self->pass <= self->layer->last_pass; self->pass++) draw_pass(self, area);
}

static const layer_picture *picture_of(painter *self, cell_area seen) {
    layer_picture *picture = picture_find(self->view->entity, self->layer, seen, self->milliseconds);
    if (picture) return picture;
    cell_area around = {seen.x - PICTURE_MARGIN, seen.y - PICTURE_MARGIN, seen.columns + 2 * PICTURE_MARGIN,
                        seen.rows + 2 * PICTURE_MARGIN};
    self->picture = picture =
        picture_begin(self->view->entity, self->layer, cells_within(self->layer, around));
    if (picture) draw_cells(self, picture->cells);
    self->picture = NULL;
    return picture;
}

static void draw_tiles(painter *self) {
    cell_area seen = cells_in_view(self);
    if (seen.columns <= 0 || seen.rows <= 0) return;
    const layer_picture *picture =
        (int64_t)seen.columns * seen.rows >= MIN_PICTURE_CELLS ? picture_of(self, seen) : NULL;
    if (!picture || !picture->is_whole) {
        draw_cells(self, seen);
        return;
    }
    const rkn_quad *quads = picture->quads.items;
    rkn_array_each (strip, &picture->strips) {
        draw_quads(self, strip->image, quads, strip->count, picture->version);
        quads += strip->count;
    }
}

static void draw_objects(painter *self) {
    const map_model *map = self->view->map;
    // Objects have their layer's offset in them already. One that is half a pixel in goes to the next, as in
    // Tiled.
    self->origin = rkn_vec2(self->origin.x - self->layer->offset.x + TIE_BREAK,
                            self->origin.y - self->layer->offset.y + TIE_BREAK);
    each_in (object, map->objects, self->layer->objects) {
        const rkn_object *shown = &object->shown;
        if (!object->tile || !shown->visible || edits_style(self->view->entity, NULL, shown->id)) continue;
        draw_turned(self, current_frame(self, &map->tiles.items[object->tile]), shown->rect, shown->pos,
                    (rkn_sprite_desc){.rotation = shown->rotation,
                                      .tint = object->tint,
                                      .flip_x = shown->flip_x,
                                      .flip_y = shown->flip_y,
                                      .flip_diagonal = shown->flip_diagonal});
    }
}

static void draw_image(const painter *self) {
    const map_layer *layer = self->layer;
    rkn_texture texture = texture_of(self, layer->image);
    vec2s size = layer->source.w > 0 ? rkn_vec2(layer->source.w, layer->source.h) : rkn_texture_size(texture);
    rkn_rect area = {0, 0, size.x * layer->scale.x, size.y * layer->scale.y};
    if (area.w <= 0 || area.h <= 0) return;
    if (layer->repeat_x) area.x = floorf(self->visible.x / area.w) * area.w, area.w += self->visible.w;
    if (layer->repeat_y) area.y = floorf(self->visible.y / area.h) * area.h, area.h += self->visible.h;
    rkn_draw_tiled(.texture = texture,
                   .rect = {self->origin.x + area.x, self->origin.y + area.y, area.w, area.h},
                   .source = layer->source, .scale_x = layer->scale.x, .scale_y = layer->scale.y,
                   .tint = self->tint, .layer = self->draw_layer, .blend = layer->blend);
}

void level_draw(const level_view *view, int32_t draw_layer, double seconds, bool with_parallax) {
    rkn_draw_view camera = rkn_draw_current_view();
    vec2s travel = rkn_vec2(camera.center.x - view->pos.x - view->level->parallax_origin.x,
                            camera.center.y - view->pos.y - view->level->parallax_origin.y);
    if (!with_parallax) travel = rkn_vec2(0, 0);
    painter self;
    self.view = view;
    self.milliseconds = seconds > 0 && seconds < 1e15 ? (uint64_t)(seconds * 1000 + 0.01) : 0;
    self.picture = NULL;
    self.image = 0;
    self.count = 0;
    each_in (layer, view->map->layers, view->level->layers) {
        const level_style *style = edits_style(view->entity, layer->name, NULL);
        self.layer = layer;
        self.tint = style ? color_multiply(layer->tint, style->tint) : layer->tint;
        self.draw_layer = style && style->layer != RKN_KEEP_LAYER ? style->layer
                          : layer->draw_layer != RKN_KEEP_LAYER   ? layer->draw_layer
                                                                  : draw_layer;
        self.origin = rkn_vec2(view->pos.x + layer->offset.x + travel.x * (1 - layer->parallax.x),
                               view->pos.y + layer->offset.y + travel.y * (1 - layer->parallax.y));
        self.visible = camera.visible;
        self.visible.x -= self.origin.x, self.visible.y -= self.origin.y;
        // A style shows even a layer that the editor hides.
        if ((!layer->visible && !style) || (self.tint & 0xff) == 0) continue;
        if (layer->kind == LAYER_TILES) draw_tiles(&self);
        if (layer->kind == LAYER_OBJECTS && layer->has_pictures) draw_objects(&self);
        if (layer->kind == LAYER_IMAGE && layer->image) draw_image(&self);
    }
}
