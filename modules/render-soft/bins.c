// Works out which pixels each quad covers and the cheapest way to fill them, and files that under their
// tiles.
#include "bins.h"

#include <math.h>

enum { SUBPIXELS = 256, HALF_PIXEL = SUBPIXELS / 2 };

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

RKN_INLINE void push(const binner *into, bin *list, command piece) {
    if (list->cursor != list->limit || add_block(into, list)) *list->cursor++ = piece;
}

static void file_pieces(const binner *into, command whole, box area) {
    for (int32_t row = area.top / TILE_HEIGHT; row * TILE_HEIGHT < area.bottom; row++) {
        for (int32_t column = area.left / TILE_WIDTH; column * TILE_WIDTH < area.right; column++) {
            rkn_render_area tile = tile_area(into->work, column, row);
            int32_t left = max_int(area.left, tile.x), top = max_int(area.top, tile.y);
            command piece = whole;
            piece.x = (uint16_t)(left - tile.x);
            piece.y = (uint16_t)(top - tile.y);
            piece.width = (uint16_t)(min_int(area.right, tile.x + TILE_WIDTH) - left);
            piece.height = (uint16_t)(min_int(area.bottom, tile.y + TILE_HEIGHT) - top);
            if (piece.kind == COMMAND_BLIT)
                piece.texels += (ptrdiff_t)(top - area.top) * piece.stride + (left - area.left);

            bin *list = &into->quads->bins[row * into->work->columns + column];
            bool covers_something = list->first || into->quads->first || !into->work->clear;
            if (piece.width == tile.width && piece.height == tile.height && covers_something &&
                is_opaque(&piece, tile))
                *list = (bin){.hides_earlier = true};
            push(into, list, piece);
        }
    }
}

// `area` is inside the clip, and not empty.
RKN_INLINE void file(const binner *into, command whole, box area) {
    uint32_t x = (uint32_t)area.left % TILE_WIDTH, y = (uint32_t)area.top % TILE_HEIGHT;
    uint32_t width = (uint32_t)(area.right - area.left), height = (uint32_t)(area.bottom - area.top);
    if (x + width >= TILE_WIDTH || y + height > TILE_HEIGHT) {
        file_pieces(into, whole, area);
        return;
    }
    whole.x = (uint16_t)x;
    whole.y = (uint16_t)y;
    whole.width = (uint16_t)width;
    whole.height = (uint16_t)height;
    uint32_t tile =
        (uint32_t)area.top / TILE_HEIGHT * (uint32_t)into->work->columns + (uint32_t)area.left / TILE_WIDTH;
    push(into, &into->quads->bins[tile], whole);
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
        form->edges[form->edge_count++] = (edge){
            upper->x, upper->y, (lower->x - upper->x) / (lower->y - upper->y), top, bottom, is_descending};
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
    if (signed_area == 0 || !isfinite(signed_area + last.x + last.y)) return;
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
    file(into, whole, area);
}

// The commonest quad: upright, under an upright view, with a texel for each pixel. False if it is another.
RKN_INLINE bool bin_blit(const binner *into, const rkn_render_view *view, const rkn_render_quad *quad) {
    if (quad->y0 != quad->y1 || quad->x0 != quad->x2 || quad->flags & ~RKN_RENDER_LINEAR) return false;
    long x = lrintf((view->xx * (quad->x0 - view->from_x) + view->to_x) * SUBPIXELS);
    long y = lrintf((view->yy * (quad->y0 - view->from_y) + view->to_y) * SUBPIXELS);
    long right = lrintf((view->xx * (quad->x1 - view->from_x) + view->to_x) * SUBPIXELS);
    long bottom = lrintf((view->yy * (quad->y2 - view->from_y) + view->to_y) * SUBPIXELS);
    enum { FAR = 1 << 30 };
    if (x < -FAR || x > FAR || y < -FAR || y > FAR) return false;
    if (right != x + (long)quad->width * SUBPIXELS || bottom != y + (long)quad->height * SUBPIXELS)
        return false;

    // Where in the first texel the first pixel's centre falls.
    long phase_x = (HALF_PIXEL - x) & (SUBPIXELS - 1), phase_y = (HALF_PIXEL - y) & (SUBPIXELS - 1);
    const long last_phase = SUBPIXELS - 1 - (long)(RKN_RENDER_BIAS * SUBPIXELS);
    if (quad->flags ? phase_x != HALF_PIXEL || phase_y != HALF_PIXEL
                    : phase_x > last_phase || phase_y > last_phase)
        return false;

    int32_t left = (int32_t)((x + HALF_PIXEL - 1) >> 8), top = (int32_t)((y + HALF_PIXEL - 1) >> 8);
    box area = {max_int(left, into->clip.left), max_int(top, into->clip.top),
                min_int(left + quad->width, into->clip.right),
                min_int(top + quad->height, into->clip.bottom)};
    if (area.left >= area.right || area.top >= area.bottom) return true;
    const uint32_t *texels =
        image_at(&into->source, quad->page, quad->u + area.left - left, quad->v + area.top - top);
    file(into,
         (command){.texels = texels,
                   .color = quad->color,
                   .stride = (uint16_t)into->source.stride,
                   .kind = COMMAND_BLIT,
                   .blend = (uint8_t)into->batch->blend},
         area);
    return true;
}

static void bin_run(const binner *into, const rkn_render_quad *quad, const rkn_render_quad *end) {
    const rkn_render_view view = into->batch->view;
    bool upright_view = view.xy == 0 && view.yx == 0;
    for (; quad < end; quad++)
        if (quad->color & 0xff && !(upright_view && bin_blit(into, &view, quad))) bin_any(into, quad);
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
        bin_run(&(binner){work, quads, arena, batch, *source, clip},
                work->pass->quads + (batch->first > quads->first ? batch->first : quads->first),
                work->pass->quads + (batch_end < end ? batch_end : end));
    }
}
