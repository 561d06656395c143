// Works out which pixels each quad covers and the cheapest way to fill them, and files that under their
// tiles.
#include "bins.h"

#include <math.h>

enum { SUBPIXEL_BITS = 6, SUBPIXELS = 1 << SUBPIXEL_BITS, HALF_PIXEL = SUBPIXELS / 2 };

static const uint32_t white_texel = 0xffffffff;

typedef struct {
    int32_t left, top, right, bottom;
} box;

typedef struct {
    const drawing *work;
    chunk *quads;
    rkn_arena *arena;
    const rkn_render_batch *batch;
    image source;
    box clip;
    bin *bins;
    int32_t columns;
} binner;

typedef struct {
    double x, y;
} point;

// Filing

static bool add_block(const binner *into, bin *list) {
    command_block *block = rkn_arena_alloc(into->arena, sizeof *block);
    if (!block) {
        into->quads->ran_out = true;
        return false;
    }
    block->next = NULL;
    if (list->limit)
        ((command_block *)(list->limit - BLOCK_COMMANDS))->next = block;
    else
        list->first = block;
    list->cursor = block->commands;
    list->limit = block->commands + BLOCK_COMMANDS;
    return true;
}

static bool all_opaque(const uint32_t *texels, int32_t stride, box part) {
    for (int32_t y = part.top; y < part.bottom; y++)
        for (int32_t x = part.left; x < part.right; x++)
            if (texels[(ptrdiff_t)y * stride + x] >> 24 != 0xff) return false;
    return true;
}

// The texels that `count` pixels from `first` can sample, filtered or not.
static void sampled_range(double first, double step, int32_t count, int32_t size, int32_t *begin,
                          int32_t *end) {
    double last = first + step * count;
    *begin = (int32_t)fmin(fmax(fmin(first, last) - 1, 0), size - 1);
    *end = (int32_t)fmin(fmax(fmax(first, last) + 2, 1), size);
}

static bool is_opaque(const command *piece, rkn_render_area tile) {
    if (piece->blend != RKN_RENDER_ALPHA || (piece->color & 0xff) != 0xff) return false;
    if (piece->kind == COMMAND_FILL) return *piece->texels >> 24 == 0xff;
    if (piece->kind == COMMAND_BLIT)
        return all_opaque(piece->texels, piece->stride, (box){0, 0, tile.width, tile.height});
    if (piece->kind != COMMAND_STRETCH && piece->kind != COMMAND_STRETCH_LINEAR) return false;
    const shape *form = piece->shape;
    box part;
    sampled_range(form->u.origin + form->u.per_x * tile.x, form->u.per_x, tile.width, form->width, &part.left,
                  &part.right);
    sampled_range(form->v.origin + form->v.per_y * tile.y, form->v.per_y, tile.height, form->height,
                  &part.top, &part.bottom);
    // Checking a picture that is much reduced would cost more than it can save.
    if ((part.right - part.left) * (part.bottom - part.top) > 2 * TILE_WIDTH * TILE_HEIGHT) return false;
    return all_opaque(form->texels, form->stride, part);
}

// Files the part of a command that lies in one tile. Fields are stored one by one, since copying a struct
// that was just written in pieces stalls the processor.
RKN_INLINE command *push(const binner *into, bin *list, const command *whole, box part) {
    if (list->cursor == list->limit && !add_block(into, list)) return NULL;
    command *piece = list->cursor++;
    piece->texels = whole->texels;
    piece->color = whole->color;
    piece->stride = whole->stride;
    piece->kind = whole->kind;
    piece->blend = whole->blend;
    piece->x = (uint16_t)((uint32_t)part.left % TILE_WIDTH);
    piece->y = (uint16_t)((uint32_t)part.top % TILE_HEIGHT);
    piece->width = (uint16_t)(part.right - part.left);
    piece->height = (uint16_t)(part.bottom - part.top);
    return piece;
}

// The last command filed covers the whole tile. If it is opaque, nothing before it need be drawn.
static void drop_hidden(const binner *into, bin *list, rkn_render_area tile) {
    command last = list->cursor[-1];
    bool is_first = list->cursor - 1 == list->first->commands && into->quads->first == 0;
    if (is_first || !is_opaque(&last, tile)) return;
    command *room = list->first->commands;
    list->first->next = NULL;
    *room = last;
    *list = (bin){room + 1, room + BLOCK_COMMANDS, list->first, true};
}

static void file_pieces(const binner *into, const command *whole, const box *area) {
    for (int32_t row = area->top / TILE_HEIGHT; row * TILE_HEIGHT < area->bottom; row++) {
        for (int32_t column = area->left / TILE_WIDTH; column * TILE_WIDTH < area->right; column++) {
            rkn_render_area tile = tile_area(into->work, column, row);
            box part = {max_int(area->left, tile.x), max_int(area->top, tile.y),
                        min_int(area->right, tile.x + TILE_WIDTH),
                        min_int(area->bottom, tile.y + TILE_HEIGHT)};
            bin *list = &into->bins[row * into->columns + column];
            command *piece = push(into, list, whole, part);
            if (!piece) return;
            if (whole->kind == COMMAND_BLIT)
                piece->texels += (ptrdiff_t)(part.top - area->top) * whole->stride + (part.left - area->left);
            if (part.right - part.left == tile.width && part.bottom - part.top == tile.height)
                drop_hidden(into, list, tile);
        }
    }
}

// Any quad

static bool is_solid(const rkn_render_quad *quad) {
    return quad->flags & RKN_RENDER_SOLID || (quad->width == 1 && quad->height == 1);
}

static const uint32_t *texels_of(const binner *into, const rkn_render_quad *quad) {
    return quad->flags & RKN_RENDER_SOLID ? &white_texel
                                          : image_at(&into->source, quad->page, quad->u, quad->v);
}

// Adding and removing 1.5 * 2^52 rounds a double to a whole number, without a call.
static double to_subpixels(float coordinate) {
    return ((double)coordinate * SUBPIXELS + 0x1.8p52 - 0x1.8p52) / SUBPIXELS;
}

static point place(const rkn_render_view *view, float x, float y) {
    float dx = x - view->from_x, dy = y - view->from_y;
    return (point){to_subpixels(view->xx * dx + view->xy * dy + view->to_x),
                   to_subpixels(view->yx * dx + view->yy * dy + view->to_y)};
}

// The first pixel whose centre is at or after `coordinate`, kept between `low` and `high`.
static int32_t first_pixel(double coordinate, int32_t low, int32_t high) {
    double distance = high - (coordinate - 0.5);
    distance = distance > 0 ? distance : 0;
    return high - (int32_t)(distance < high - low ? distance : high - low);
}

static box bound(const point *corners, size_t count, box clip) {
    point low = corners[0], high = corners[0];
    for (size_t i = 1; i < count; i++) {
        low =
            (point){corners[i].x < low.x ? corners[i].x : low.x, corners[i].y < low.y ? corners[i].y : low.y};
        high = (point){corners[i].x > high.x ? corners[i].x : high.x,
                       corners[i].y > high.y ? corners[i].y : high.y};
    }
    return (box){first_pixel(low.x, clip.left, clip.right), first_pixel(low.y, clip.top, clip.bottom),
                 first_pixel(high.x, clip.left, clip.right), first_pixel(high.y, clip.top, clip.bottom)};
}

// An edge is described from its upper end, so the two shapes that share it cut each row at the same pixel.
static void add_edges(shape *form, const point *corners, size_t count, box area) {
    for (size_t i = 0; i < count; i++) {
        const point *from = &corners[i], *to = &corners[i + 1 == count ? 0 : i + 1];
        bool is_descending = from->y < to->y;
        const point *upper = is_descending ? from : to, *lower = is_descending ? to : from;
        int32_t top = first_pixel(upper->y, area.top, area.bottom),
                bottom = first_pixel(lower->y, area.top, area.bottom);
        if (top == bottom) continue;
        edge *place = &form->edges[form->edge_count++];
        for (; place != form->edges && place[-1].top > top; place--) *place = place[-1];
        *place = (edge){upper->x, upper->y, (lower->x - upper->x) / (lower->y - upper->y),
                        top,      bottom,   is_descending};
    }
}

// Nearest truncates the result. Linear takes the texel before it and the next, so it starts half a texel
// back.
static gradient make_gradient(point corner, double per_x, double per_y, bool linear) {
    double centre = linear ? 0.5 : 0.5 + (double)RKN_RENDER_BIAS;
    return (gradient){(centre - corner.x) * per_x + (centre - corner.y) * per_y - (linear ? 0.5 : 0), per_x,
                      per_y};
}

static void bin_any(const binner *into, const rkn_render_quad *quad) {
    const rkn_render_view *view = &into->batch->view;
    // In order around the shape.
    const point corners[] = {place(view, quad->x2, quad->y2), place(view, quad->x0, quad->y0),
                             place(view, quad->x1, quad->y1),
                             place(view, quad->x1 + (quad->x2 - quad->x0), quad->y2 + (quad->y1 - quad->y0))};
    size_t count = quad->flags & RKN_RENDER_TRIANGLE ? 3 : 4;
    point origin = corners[1], last = corners[count - 1];
    point across = {corners[2].x - origin.x, corners[2].y - origin.y},
          down = {corners[0].x - origin.x, corners[0].y - origin.y};
    double signed_area = across.x * down.y - across.y * down.x;
    if (!(quad->color & 0xff) || signed_area == 0 || !isfinite(signed_area + last.x + last.y)) return;
    box area = bound(corners, count, into->clip);
    if (area.left == area.right || area.top == area.bottom) return;

    bool upright =
        count == 4 && across.y == 0 && down.x == 0 && last.x == corners[2].x && last.y == corners[0].y;
    bool linear = quad->flags & RKN_RENDER_LINEAR;
    command whole = {.texels = texels_of(into, quad),
                     .color = quad->color,
                     .kind = COMMAND_FILL,
                     .blend = (uint8_t)into->batch->blend};
    if (!upright || !is_solid(quad)) {
        shape *form = rkn_arena_alloc(into->arena, sizeof *form + (upright ? 0 : count * sizeof(edge)));
        if (!form) {
            into->quads->ran_out = true;
            return;
        }
        double u_scale = quad->width / signed_area, v_scale = quad->height / signed_area;
        *form = (shape){whole.texels,
                        into->source.stride,
                        quad->width,
                        quad->height,
                        0,
                        make_gradient(origin, down.y * u_scale, -down.x * u_scale, linear),
                        make_gradient(origin, -across.y * v_scale, across.x * v_scale, linear)};
        if (!upright) add_edges(form, corners, count, area);
        whole.shape = form;
        if (upright)
            whole.kind = linear ? COMMAND_STRETCH_LINEAR : COMMAND_STRETCH;
        else if (is_solid(quad))
            whole.kind = COMMAND_SPANS_FILL;
        else
            whole.kind = linear ? COMMAND_SPANS_LINEAR : COMMAND_SPANS;
    }
    file_pieces(into, &whole, &area);
}

// Blits: upright, with a texel for each pixel. Most quads are, so their left, top, right and bottom are
// worked out together, as the four lanes of a vector.

typedef float float_sides __attribute__((vector_size(16)));
typedef int32_t sides __attribute__((vector_size(16)));
typedef uint32_t side_bits __attribute__((vector_size(16)));

typedef struct {
    float_sides from, scale, to;
} upright_view;

RKN_INLINE bool any_side(sides flags) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    return ((halves)flags)[0] | ((halves)flags)[1];
}

// False if it is not a blit; otherwise the pixels that it covers.
RKN_INLINE bool find_blit(const upright_view *view, const rkn_render_quad *quad, sides *covered) {
    if (quad->flags & ~RKN_RENDER_LINEAR) return false;
    float_sides corners = {quad->x0, quad->y0, quad->x1, quad->y2},
                others = {quad->x2, quad->y1, quad->x1, quad->y2};
    // Within 2^22 of 1.5 * 2^23, a float is a whole number, which its low 23 bits hold.
    const float_sides rounder = (float_sides){0} + 0x1.8p23F;
    side_bits rounded = (side_bits)((view->scale * (corners - view->from) + view->to) * SUBPIXELS + rounder);
    sides at = (sides)(rounded & 0x7fffff) - (1 << 22);
    sides misfit = (corners != others) | (sides)((rounded ^ (side_bits)rounder) >> 23);
    misfit |= (sides){at[0], at[1], at[0], at[1]} + (sides){0, 0, quad->width, quad->height} * SUBPIXELS - at;
    if (quad->flags) misfit |= at & (SUBPIXELS - 1); // Between pixels, a filter mixes texels.
    *covered = (at + HALF_PIXEL - 1) >> SUBPIXEL_BITS;
    return !any_side(misfit);
}

RKN_INLINE command blit_of(const binner *into, const rkn_render_quad *quad) {
    return (command){.texels = image_at(&into->source, quad->page, quad->u, quad->v),
                     .color = quad->color,
                     .stride = (uint16_t)into->source.stride,
                     .kind = COMMAND_BLIT,
                     .blend = (uint8_t)into->batch->blend};
}

static void bin_cut_blit(const binner *into, const rkn_render_quad *quad, sides covered) {
    box area = {max_int(covered[0], into->clip.left), max_int(covered[1], into->clip.top),
                min_int(covered[2], into->clip.right), min_int(covered[3], into->clip.bottom)};
    if (area.left >= area.right || area.top >= area.bottom) return;
    command whole = blit_of(into, quad);
    whole.texels += (ptrdiff_t)(area.top - covered[1]) * whole.stride + (area.left - covered[0]);
    file_pieces(into, &whole, &area);
}

static void bin_run(const binner *into, const rkn_render_quad *quad, const rkn_render_quad *end) {
    const rkn_render_view *view = &into->batch->view;
    const upright_view upright = {{view->from_x, view->from_y, view->from_x, view->from_y},
                                  {view->xx, view->yy, view->xx, view->yy},
                                  {view->to_x, view->to_y, view->to_x, view->to_y}};
    const bool is_upright = view->xy == 0 && view->yx == 0;
    const sides clip_low = {into->clip.left, into->clip.top, INT32_MIN, INT32_MIN};
    const sides clip_high = {INT32_MAX, INT32_MAX, into->clip.right, into->clip.bottom};
    for (sides covered; quad < end; quad++) {
        if (!is_upright || !find_blit(&upright, quad, &covered)) {
            bin_any(into, quad);
            continue;
        }
        sides first = {covered[0], covered[1], covered[0], covered[1]};
        sides other_tile = ((covered - 1) ^ first) & (sides){0, 0, -TILE_WIDTH, -TILE_HEIGHT};
        if (any_side((covered < clip_low) | (covered > clip_high) | other_tile)) {
            bin_cut_blit(into, quad, covered);
            continue;
        }
        command whole = blit_of(into, quad);
        uint32_t tile =
            (uint32_t)covered[1] / TILE_HEIGHT * (uint32_t)into->columns + (uint32_t)covered[0] / TILE_WIDTH;
        push(into, &into->bins[tile], &whole, (box){covered[0], covered[1], covered[2], covered[3]});
    }
}

void bin_chunk(const drawing *work, chunk *quads, rkn_arena *arena) {
    size_t end = quads->first + quads->count;
    for (size_t i = 0; i < work->pass->batch_count; i++) {
        const rkn_render_batch *batch = rkn_render_batch_at(work->pass, i);
        size_t batch_end = (size_t)batch->first + batch->count;
        const image *source = image_find(work->images, batch->image);
        if (batch_end <= quads->first || batch->first >= end || !source) continue;
        box clip = {max_int(batch->clip.x, 0), max_int(batch->clip.y, 0),
                    min_int(batch->clip.x + batch->clip.width, work->target.width),
                    min_int(batch->clip.y + batch->clip.height, work->target.height)};
        if (clip.left >= clip.right || clip.top >= clip.bottom) continue;
        bin_run(&(binner){work, quads, arena, batch, *source, clip, quads->bins, work->columns},
                work->pass->quads + (batch->first > quads->first ? batch->first : quads->first),
                work->pass->quads + (batch_end < end ? batch_end : end));
    }
}
