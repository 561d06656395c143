// Nine-slices and tiled fills. Both are grids: each axis is cut into spans, and each pair of spans is a quad.
#include "quad.h"

enum { MAX_TILES = 1 << 20 };

// Along one axis: `texels` of the texture, from `texel` on, fill `from` to `to`.
typedef struct {
    float from, to;
    int32_t texel, texels;
    float scale;  // 0 stretches them. Otherwise they repeat, each this long,
    float anchor; // and one repeat begins here.
} axis_strip;

typedef struct {
    placement place;
    rkn_color tint;
    uint16_t flags;
    rkn_rect visible;
} fill_brush;

// Walks a strip. A quad's source is whole texels, so a texel that the strip's end cuts is a span of its own.
typedef struct {
    const axis_strip *strip;
    double at, end; // In texels from the anchor.
    float from, to;
    int32_t texel, texels;
} strip_span;

static strip_span spans_of(const axis_strip *strip, float visible_from, float visible_size) {
    strip_span first = {
        .strip = strip, .end = strip->to > strip->from && strip->texels > 0, .to = strip->from};
    if (strip->scale == 0 || first.end == 0) return first;
    double scale = (double)strip->scale, anchor = (double)strip->anchor, period = strip->texels;
    first.at = ((double)strip->from - anchor) / scale;
    first.end = ((double)strip->to - anchor) / scale;
    double seen_from = floor(((double)visible_from - anchor) / scale / period) * period;
    double seen_to = ceil(((double)(visible_from + visible_size) - anchor) / scale / period) * period;
    if (seen_from > first.at) {
        first.at = seen_from;
        first.to = (float)(anchor + seen_from * scale);
    }
    first.end = fmin(first.end, seen_to);
    if (!(fabs(first.at) < 1e15)) first.at = first.end = 0; // So far out that adding 1 would not advance.
    return first;
}

static double most_spans(const strip_span *first) {
    if (!(first->at < first->end)) return 0;
    return first->strip->scale == 0 ? 1 : (first->end - first->at) / first->strip->texels + 5;
}

static bool span_next(strip_span *span) {
    const axis_strip *strip = span->strip;
    if (!(span->at < span->end)) return false;
    span->from = span->to;
    if (strip->scale == 0) {
        span->at = span->end;
        span->to = strip->to, span->texel = strip->texel, span->texels = strip->texels;
        return true;
    }
    double whole = floor(span->at), inside = whole - floor(whole / strip->texels) * strip->texels;
    double taken = whole < span->at ? 1 : fmax(1, fmin(strip->texels - inside, floor(span->end) - whole));
    span->at = whole + taken;
    span->to = fminf((float)((double)strip->anchor + span->at * (double)strip->scale), strip->to);
    span->texel = strip->texel + (int32_t)inside, span->texels = (int32_t)taken;
    return true;
}

// Writes the quads of one cell from `quad` on, and returns their end.
static rkn_render_quad *fill_cell(rkn_render_quad *quad, const fill_brush *brush, strip_span first_column,
                                  strip_span row) {
    if (most_spans(&first_column) == 0) return quad;
    while (span_next(&row)) {
        for (strip_span column = first_column; span_next(&column); quad++) {
            quad_set_box(quad, (edges){column.from, row.from, column.to, row.to});
            quad_set_source(quad, &brush->place,
                            (rkn_render_area){column.texel, row.texel, column.texels, row.texels});
            quad->color = brush->tint;
            quad->flags = brush->flags;
        }
    }
    return quad;
}

static void fill_grid(const fill_brush *brush, const axis_strip *across, const axis_strip *down,
                      size_t strips, int32_t layer, uint8_t blend) {
    strip_span columns[3], rows[3];
    double column_count = 0, row_count = 0;
    for (size_t i = 0; i < strips; i++) {
        columns[i] = spans_of(&across[i], brush->visible.x, brush->visible.w);
        rows[i] = spans_of(&down[i], brush->visible.y, brush->visible.h);
        column_count += most_spans(&columns[i]);
        row_count += most_spans(&rows[i]);
    }
    if (column_count == 0 || row_count == 0) return;
    if (!(column_count * row_count <= MAX_TILES)) {
        (void)refuse("a tiled fill would take more than %d tiles; use a larger texture or scale", MAX_TILES);
        return;
    }
    size_t count = (size_t)(column_count * row_count);
    if (!queue_open(placement_image(&brush->place), layer, blend, down[strips - 1].to, count)) return;
    draw->pen.flags |= brush->flags;
    for (size_t y = 0; y < strips; y++)
        for (size_t x = 0; x < strips; x++)
            draw->pen.next = fill_cell(draw->pen.next, brush, columns[x], rows[y]);
}

static fill_brush brush_of(rkn_texture texture, rkn_color tint, uint8_t filter) {
    const placement *place = placement_find(texture_slot(texture));
    return (fill_brush){*place, tint, quad_flags(place, filter), context_visible()};
}

void draw_tiled(const rkn_tiled_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_tiled_desc, desc, size, RKN_TILED_DEFAULTS);
    if (!may_draw() || !(desc->scale_x > 0 && desc->scale_y > 0)) return;
    fill_brush brush = brush_of(desc->texture, desc->tint, desc->filter);
    rkn_render_area part = source_part(&brush.place, desc->source);
    rkn_rect rect = desc->rect;
    axis_strip across = {rect.x, rect.x + rect.w, part.x, part.width, desc->scale_x, rect.x + desc->offset.x};
    axis_strip down = {rect.y, rect.y + rect.h, part.y, part.height, desc->scale_y, rect.y + desc->offset.y};
    fill_grid(&brush, &across, &down, 1, desc->layer, desc->blend);
}

// Cuts `whole` in three. Borders that don't fit shrink together.
static void slice(axis_strip whole, float first_border, float last_border, bool tile, axis_strip slices[3]) {
    int32_t first = (int32_t)clamped(first_border + 0.5F, 0, (float)whole.texels);
    int32_t last = (int32_t)clamped(last_border + 0.5F, 0, (float)(whole.texels - first));
    float scale = first + last > 0 ? fminf(whole.scale, (whole.to - whole.from) / (float)(first + last)) : 0;
    float inner_from = whole.from + (float)first * scale;
    float inner_to = fmaxf(inner_from, whole.to - (float)last * scale);
    slices[0] = (axis_strip){whole.from, inner_from, whole.texel, first, 0, 0};
    slices[1] = (axis_strip){
        inner_from, inner_to, whole.texel + first, whole.texels - first - last, tile ? whole.scale : 0,
        inner_from};
    slices[2] = (axis_strip){inner_to, whole.to, whole.texel + whole.texels - last, last, 0, 0};
}

void draw_slices(const rkn_slices_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_slices_desc, desc, size, RKN_SLICES_DEFAULTS);
    rkn_rect rect = desc->rect;
    if (!may_draw() || !(desc->scale > 0 && rect.w > 0 && rect.h > 0)) return;
    fill_brush brush = brush_of(desc->texture, desc->tint, desc->filter);
    rkn_render_area part = source_part(&brush.place, desc->source);
    axis_strip across[3], down[3];
    slice((axis_strip){rect.x, rect.x + rect.w, part.x, part.width, desc->scale, 0}, desc->left, desc->right,
          desc->tile, across);
    slice((axis_strip){rect.y, rect.y + rect.h, part.y, part.height, desc->scale, 0}, desc->top, desc->bottom,
          desc->tile, down);
    fill_grid(&brush, across, down, 3, desc->layer, desc->blend);
}
