// Runs one tile's commands. Each way of filling is written once, for any blend and tint, and inlined where
// those are constants.
#include "bins.h"
#include "color.h"

// A span's last vector may begin at the tile's last pixel.
enum { TILE_STRIDE = TILE_WIDTH + 8, TILE_VECTORS = TILE_WIDTH / LANES };
_Static_assert(TILE_WIDTH <= 256 && TILE_HEIGHT <= 256, "a place in a tile fits two bytes");

// Spans are cut into runs of one length for every instruction set, so that coordinates round alike.
enum { RUN = 8, MAX_RUNS = (TILE_HEIGHT + 1) * TILE_WIDTH / RUN, RUNS_AT_ONCE = 192 };

// The runs that one shape covers, in columns.
typedef struct {
    uint32_t places[MAX_RUNS];  // In the tile's pixels. While it is being made: x | y << 8 | the span's end
                                // << 16.
    uint32_t lengths[MAX_RUNS]; // Of the rest of the span.
    float u[MAX_RUNS], v[MAX_RUNS]; // At its first pixel.
} run_list;

typedef struct {
    _Alignas(64) uint32_t pixels[TILE_HEIGHT * TILE_STRIDE];
    run_list list;
    rkn_render_area area; // In the target.
} tile;

typedef struct {
    rkn_render_blend mode;
    bool tinted;
    channels tint;
} brush;

RKN_INLINE uint32_t *corner_of(tile *into, const command *piece) {
    return into->pixels + (ptrdiff_t)piece->y * TILE_STRIDE + piece->x;
}

RKN_INLINE pixels shade(brush with, pixels texels) {
    return with.tinted ? narrow(scale(widen(texels), with.tint)) : texels;
}
RKN_INLINE pixels shade_mixed(brush with, channels texels) {
    return narrow(with.tinted ? scale(texels, with.tint) : texels);
}
RKN_INLINE void put(brush with, uint32_t *at, pixels source) {
    store(at, blend(with.mode, source, load(at)));
}

// The same pixels on `rows` rows. Enlarged art is mostly clear or opaque, in runs that the processor
// predicts.
RKN_INLINE void put_column(brush with, uint32_t *at, int32_t rows, pixels source) {
    const uint32_t *end = at + (ptrdiff_t)rows * TILE_STRIDE;
    if (with.mode == RKN_RENDER_ALPHA && all_opaque(source))
        for (; at != end; at += TILE_STRIDE) store(at, source);
    else if (!all_clear(source))
        for (; at != end; at += TILE_STRIDE) put(with, at, source);
}

// Upright rectangles

RKN_INLINE void fill(tile *into, const command *piece, brush with) {
    pixels source = shade(with, splat(*piece->texels));
    for (int32_t x = 0; x < piece->width; x += LANES)
        put_column(with, corner_of(into, piece) + x, piece->height, keep_first(source, piece->width - x));
}

RKN_INLINE void blit(tile *into, const command *piece, brush with) {
    const ptrdiff_t stride = piece->stride, rows = piece->height;
    const uint32_t *column = piece->texels;
    uint32_t *top = corner_of(into, piece);
    for (int32_t left = piece->width; left > 0; left -= LANES, column += LANES, top += LANES) {
        pixels wanted = keep_first(splat(UINT32_MAX), left);
        for (ptrdiff_t y = 0; y < rows; y++)
            put(with, top + y * TILE_STRIDE, shade(with, load(column + y * stride)) & wanted);
    }
}

// Single precision is enough from the tile's own corner.
RKN_INLINE float at_corner(gradient of, const tile *into) {
    return (float)(of.origin + of.per_x * into->area.x + of.per_y * into->area.y);
}

RKN_INLINE floats from_column(int32_t x) { return to_floats(LANE_NUMBERS + x); }

RKN_INLINE floats u_at(const tile *into, const shape *form, int32_t x) {
    return clamp(at_corner(form->u, into) + from_column(x) * (float)form->u.per_x, (float)(form->width - 1));
}

// For each of a command's rows; `v` has room for a vector more.
RKN_INLINE void find_rows(const tile *into, const command *piece, float *v) {
    const shape *form = piece->shape;
    for (int32_t y = 0; y < piece->height; y += LANES) {
        floats found = clamp(at_corner(form->v, into) + from_column(piece->y + y) * (float)form->v.per_y,
                             (float)(form->height - 1));
        store_floats(v + y, found);
    }
}

// Each texel is fetched and tinted once for all the rows that it covers.
RKN_INLINE void stretch(tile *into, const command *piece, brush with) {
    const shape *form = piece->shape;
    int32_t vectors = (piece->width + LANES - 1) / LANES, first[TILE_VECTORS];
    ints after_first[TILE_VECTORS];
    bool near = true;
    for (int32_t i = 0; i < vectors; i++) {
        ints u = to_ints(u_at(into, form, piece->x + i * LANES));
        first[i] = min_int(u[0], u[LANES - 1]);
        after_first[i] = u - first[i];
        near &= max_int(u[0], u[LANES - 1]) - first[i] < LANES;
    }
    float v[TILE_HEIGHT + LANES];
    find_rows(into, piece, v);
    for (int32_t y = 0, rows = 0; y < piece->height; y += rows) {
        for (rows = 1; y + rows < piece->height && (int32_t)v[y + rows] == (int32_t)v[y];) rows++;
        const uint32_t *texels = form->texels + (ptrdiff_t)v[y] * form->stride;
        uint32_t *at = corner_of(into, piece) + (ptrdiff_t)y * TILE_STRIDE;
        for (int32_t i = 0; i < vectors; i++, at += LANES) {
            pixels source = near ? gather_near(texels + first[i], after_first[i])
                                 : gather(texels + first[i], after_first[i]);
            put_column(with, at, rows, keep_first(shade(with, source), piece->width - i * LANES));
        }
    }
}

// One row of texels, filtered across for a command's columns.
typedef struct {
    channels mixed[TILE_VECTORS];
    int32_t v;
} filtered_row;

// Even and odd rows of the source have a place each, so each is filtered once.
static const channels *filter_row(const tile *into, const command *piece, filtered_row kept[2], int32_t v) {
    const shape *form = piece->shape;
    filtered_row *row = &kept[v % 2];
    const uint32_t *texels = form->texels + (ptrdiff_t)v * form->stride;
    for (int32_t x = 0; row->v != v && x < piece->width; x += LANES) {
        floats u = u_at(into, form, piece->x + x);
        ints left = to_ints(u), right = left - (left < form->width - 1);
        row->mixed[x / LANES] =
            mix(widen(gather(texels, left)), widen(gather(texels, right)), weight_at(u, left));
    }
    row->v = v;
    return row->mixed;
}

RKN_INLINE void stretch_linear(tile *into, const command *piece, brush with) {
    float v[TILE_HEIGHT + LANES];
    find_rows(into, piece, v);
    filtered_row kept[2];
    kept[0].v = kept[1].v = -1;
    uint32_t *row = corner_of(into, piece);
    for (int32_t y = 0; y < piece->height; y++, row += TILE_STRIDE) {
        int32_t top = (int32_t)v[y];
        const channels *above = filter_row(into, piece, kept, top);
        const channels *below = filter_row(into, piece, kept, min_int(top + 1, piece->shape->height - 1));
        words weight = weight_at((floats){0} + v[y], (ints){0} + top);
        for (int32_t x = 0; x < piece->width; x += LANES)
            put(with, row + x,
                keep_first(shade_mixed(with, mix(*above++, *below++, weight)), piece->width - x));
    }
}

// Other shapes, a span of each row

// For each row of the tile, where a descending and an ascending edge cross it.
typedef struct {
    int32_t cut[2][TILE_HEIGHT + LANES];
} crossings;

// An edge may write a few rows past its end. Edges are in order of their tops, so the next one mends that.
RKN_INLINE void find_crossings(const tile *into, const command *piece, crossings *found) {
    // A pixel centre that is exactly on an edge must not be lost to the rounding of its slope.
    const double tie = 0x1p-30;
    int32_t top = into->area.y + piece->y, right = piece->x + piece->width;
    for (uint32_t i = 0; i < piece->shape->edge_count; i++) {
        const edge *side = &piece->shape->edges[i];
        double to_right = into->area.x + right + 0.5 + tie - side->x;
        int32_t end = min_int(side->bottom, top + piece->height);
        for (int32_t y = max_int(side->top, top); y < end; y += LANES) {
            doubles first = HALF_LANE_NUMBERS + (y + 0.5 - side->y), second = first + LANES / 2.0;
            ints distance =
                clamp_to_ints(to_right - first * side->slope, to_right - second * side->slope, piece->width);
            store((uint32_t *)&found->cut[side->is_descending][y - into->area.y], (pixels)(right - distance));
        }
    }
}

// Each row writes `most` runs, and the next overwrites those that were too many.
RKN_INLINE uint32_t *spread_rows(uint32_t *next, const uint32_t *starts, const uint32_t *counts, int32_t rows,
                                 int32_t most) {
    for (int32_t y = 0; y < rows; next += counts[y++])
        for (int32_t run = 0; run < most; run += LANES)
            store(next + run, (pixels)((LANE_NUMBERS + run) * RUN) + starts[y]);
    return next;
}

// Lists the runs that the spans take. One loop over that list has no branch to mispredict, where a loop
// for each row would have one in every few runs.
static size_t list_runs(tile *into, const command *piece) {
    crossings rows;
    find_crossings(into, piece, &rows);
    run_list *list = &into->list;
    uint32_t starts[TILE_HEIGHT + LANES], counts[TILE_HEIGHT + LANES];
    const int32_t top = piece->y, height = piece->height;
    for (int32_t y = 0; y < height; y += LANES) {
        pixels a = load((uint32_t *)&rows.cut[0][top + y]), b = load((uint32_t *)&rows.cut[1][top + y]);
        pixels swap = (a ^ b) & (pixels)((ints)a > (ints)b), left = a ^ swap, right = b ^ swap;
        store(starts + y, left | (pixels)(LANE_NUMBERS + top + y) << 8 | right << 16);
        store(counts + y, (right - left + RUN - 1) / RUN);
    }
    uint32_t *next = piece->width <= LANES * RUN
                         ? spread_rows(list->places, starts, counts, height, LANES)
                         : spread_rows(list->places, starts, counts, height, TILE_WIDTH / RUN);
    store(next, splat(0));

    const size_t count = (size_t)(next - list->places);
    const gradient u = piece->shape->u, v = piece->shape->v;
    const float u_corner = at_corner(u, into), v_corner = at_corner(v, into);
    for (size_t i = 0; i < count; i += LANES) {
        ints place = (ints)load(list->places + i), x = place & 0xff, y = place >> 8 & 0xff;
        store(list->places + i, (pixels)(y * TILE_STRIDE + x));
        store(list->lengths + i, (pixels)((place >> 16) - x));
        store_floats(list->u + i, u_corner + to_floats(y) * (float)u.per_y + to_floats(x) * (float)u.per_x);
        store_floats(list->v + i, v_corner + to_floats(y) * (float)v.per_y + to_floats(x) * (float)v.per_x);
    }
    return count;
}

RKN_INLINE channels sample_linear(const shape *form, floats u, floats v) {
    ints left = to_ints(u), top = to_ints(v), at = top * form->stride + left;
    ints right = -(left < form->width - 1), down = (top < form->height - 1) & form->stride;
    words across = weight_at(u, left);
    channels above = mix(widen(gather(form->texels, at)), widen(gather(form->texels, at + right)), across);
    channels below =
        mix(widen(gather(form->texels, at + down)), widen(gather(form->texels, at + down + right)), across);
    return mix(above, below, weight_at(v, top));
}

typedef struct {
    floats u, v;
} coordinates;

// Of one vector of a run, which begins `part` pixels in.
RKN_INLINE coordinates run_coordinates(const run_list *list, const shape *form, size_t run, int32_t part) {
    return (coordinates){
        clamp(list->u[run] + from_column(part) * (float)form->u.per_x, (float)(form->width - 1)),
        clamp(list->v[run] + from_column(part) * (float)form->v.per_x, (float)(form->height - 1))};
}

// Two short loops over a few runs. In one, the wait from a coordinate to its pixel would be longer than
// the processor can look ahead.
RKN_INLINE void nearest_runs(tile *into, const shape *form, brush with, size_t first, size_t count,
                             int32_t part) {
    const run_list *list = &into->list;
    _Alignas(64) uint32_t found[RUNS_AT_ONCE][LANES];
    for (size_t i = 0; i < count; i++) {
        coordinates at = run_coordinates(list, form, first + i, part);
        store(found[i], (pixels)(to_ints(at.v) * form->stride + to_ints(at.u)));
    }
    for (size_t i = 0; i < count; i++)
        put(with, into->pixels + list->places[first + i] + part,
            keep_first(shade(with, gather_listed(form->texels, found[i])),
                       (int32_t)list->lengths[first + i] - part));
}

RKN_INLINE void spans(tile *into, const command *piece, brush with, command_kind kind) {
    const size_t count = list_runs(into, piece);
    const run_list *list = &into->list;
    const shape form = *piece->shape;
    const pixels solid = shade(with, splat(*form.texels));
    for (int32_t part = 0; part < RUN; part += LANES) {
        for (size_t i = 0; kind == COMMAND_SPANS && i < count; i += RUNS_AT_ONCE)
            nearest_runs(into, &form, with, i, count - i < RUNS_AT_ONCE ? count - i : RUNS_AT_ONCE, part);
        for (size_t i = 0; kind != COMMAND_SPANS && i < count; i++) {
            coordinates at = run_coordinates(list, &form, i, part);
            pixels source =
                kind == COMMAND_SPANS_FILL ? solid : shade_mixed(with, sample_linear(&form, at.u, at.v));
            put(with, into->pixels + list->places[i] + part,
                keep_first(source, (int32_t)list->lengths[i] - part));
        }
    }
}

// Tiles

RKN_INLINE void run_with(tile *into, const command *piece, brush with) {
    switch ((command_kind)piece->kind) {
    case COMMAND_FILL: fill(into, piece, with); break;
    case COMMAND_BLIT: blit(into, piece, with); break;
    case COMMAND_STRETCH: stretch(into, piece, with); break;
    case COMMAND_STRETCH_LINEAR: stretch_linear(into, piece, with); break;
    case COMMAND_SPANS_FILL: spans(into, piece, with, COMMAND_SPANS_FILL); break;
    case COMMAND_SPANS: spans(into, piece, with, COMMAND_SPANS); break;
    case COMMAND_SPANS_LINEAR: spans(into, piece, with, COMMAND_SPANS_LINEAR); break;
    }
}

RKN_INLINE void prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)memory + at);
}

// The shapes of one tile lie far apart in memory, so the `next` is asked for early.
__attribute__((noinline)) static void run_any(tile *into, const command *piece, const command *next) {
    if (next->kind >= COMMAND_STRETCH) prefetch(next->shape, sizeof(shape) + 5 * sizeof(edge));
    channels tint = tint_factors(piece->color);
    if (piece->blend == RKN_RENDER_ADD)
        run_with(into, piece, (brush){RKN_RENDER_ADD, true, tint});
    else if (piece->blend == RKN_RENDER_MULTIPLY)
        run_with(into, piece, (brush){RKN_RENDER_MULTIPLY, true, tint});
    else if (piece->color != RKN_WHITE)
        run_with(into, piece, (brush){RKN_RENDER_ALPHA, true, tint});
    else
        run_with(into, piece, (brush){.mode = RKN_RENDER_ALPHA});
}

static void run_bin(tile *into, const bin *list) {
    for (const command_block *block = list->first; block; block = block->next) {
        const command *end = block->next ? block->commands + BLOCK_COMMANDS : list->cursor;
        if (block->next) prefetch(block->next, sizeof *block);
        for (const command *piece = block->commands; piece != end; piece++) {
            // Small sprites and glyphs come in great numbers, so they skip the dispatch.
            if (piece->kind != COMMAND_BLIT || piece->blend != RKN_RENDER_ALPHA)
                run_any(into, piece, piece + 1 == end ? piece : piece + 1);
            else if (piece->color == RKN_WHITE)
                blit(into, piece, (brush){.mode = RKN_RENDER_ALPHA});
            else
                blit(into, piece, (brush){RKN_RENDER_ALPHA, true, tint_factors(piece->color)});
        }
    }
}

#ifdef SOFT_AVX2
#define paint_tile paint_tile_avx2
#else
#define paint_tile paint_tile_portable
#endif

void paint_tile(const drawing *work, size_t index) {
    size_t first_chunk = 0;
    bool has_commands = false;
    for (size_t i = 0; i < work->chunk_count; i++) {
        if (work->chunks[i].bins[index].hides_earlier) first_chunk = i;
        has_commands |= work->chunks[i].bins[index].first != NULL;
    }
    if (!has_commands && !work->clear) return;

    tile buffer;
    buffer.area = tile_area(work, (int32_t)index % work->columns, (int32_t)index / work->columns);
    uint32_t *home = image_at(&work->target, 0, buffer.area.x, buffer.area.y);
    if (work->clear) {
        pixels background = splat(work->pass->clear_pixel);
        for (size_t at = 0; at < RKN_COUNT(buffer.pixels); at += LANES) store(buffer.pixels + at, background);
    } else {
        copy_rows(buffer.pixels, TILE_STRIDE, home, (size_t)work->target.stride, buffer.area);
    }
    for (size_t i = first_chunk; i < work->chunk_count; i++) run_bin(&buffer, &work->chunks[i].bins[index]);
    copy_rows(home, (size_t)work->target.stride, buffer.pixels, TILE_STRIDE, buffer.area);
}
