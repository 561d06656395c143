#include "raster.h"

#include "pixel_face.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// Above this size, half a pixel of blur no longer shows.
enum { MAX_FITTED_SIZE = 64, HARD_SHIFTS = 4 };

// An outline in fixed point, `unit` steps to the pixel, with y up.
typedef struct {
    outline shape;
    float unit;
    float min_x, max_x, min_y, max_y; // In pixels.
} scaled_outline;

// Heights in font units, and the whole pixels that they are moved to.
typedef struct {
    float from[2], to[2];
    float scale;
} height_fit;

// Small text is sharp when the tops of its letters lie on the pixel grid, as its baseline does.
static height_fit fit_heights(const typeface *face, float size) {
    height_fit fit = {.scale = size / (float)face->em};
    if (size > MAX_FITTED_SIZE || face->x_height <= 0 || face->cap_height <= face->x_height) return fit;
    float x_height = (float)face->x_height, cap_height = (float)face->cap_height;
    if (x_height * fit.scale < 3) return fit;
    float fitted = floorf(x_height * fit.scale + 0.6F); // Rather too tall than too squat.
    return (height_fit){
        {x_height, cap_height}, {fitted, fmaxf(roundf(cap_height * fit.scale), fitted)}, fit.scale};
}

static float fitted_y(const height_fit *fit, float y) {
    if (y <= 0) return y * fit->scale;
    if (y < fit->from[0]) return y / fit->from[0] * fit->to[0];
    if (y < fit->from[1])
        return fit->to[0] + (y - fit->from[0]) / (fit->from[1] - fit->from[0]) * (fit->to[1] - fit->to[0]);
    return fit->to[1] + (y - fit->from[1]) * fit->scale;
}

static void scale_point(scaled_outline *scaled, const height_fit *fit, int16_t *x, int16_t *y) {
    float pixel_x = (float)*x * fit->scale, pixel_y = fitted_y(fit, (float)*y);
    scaled->min_x = fminf(scaled->min_x, pixel_x);
    scaled->max_x = fmaxf(scaled->max_x, pixel_x);
    scaled->min_y = fminf(scaled->min_y, pixel_y);
    scaled->max_y = fmaxf(scaled->max_y, pixel_y);
    *x = (int16_t)lrintf(fmaxf(INT16_MIN, fminf(INT16_MAX, pixel_x * scaled->unit)));
    *y = (int16_t)lrintf(fmaxf(INT16_MIN, fminf(INT16_MAX, pixel_y * scaled->unit)));
}

static scaled_outline scale_outline(outline shape, const height_fit *fit, float size) {
    scaled_outline scaled = {shape,    size > MAX_FITTED_SIZE ? 8 : 64, INFINITY, -INFINITY, INFINITY,
                             -INFINITY};
    for (stbtt_vertex *each = shape.vertices; each < shape.vertices + shape.count; each++) {
        scale_point(&scaled, fit, &each->x, &each->y);
        if (each->type >= STBTT_vcurve) scale_point(&scaled, fit, &each->cx, &each->cy);
        if (each->type == STBTT_vcubic) scale_point(&scaled, fit, &each->cx1, &each->cy1);
    }
    return scaled;
}

// A hollow box whose sides are whole pixels, in pixels.
static bool box_outline(float size, rkn_arena *arena, outline *shape) {
    int side = (int)fmaxf(1, roundf(size / 16));
    int left = side, right = (int)fmaxf(roundf(size * MISSING_GLYPH_ADVANCE) - (float)side, 4);
    int top = (int)fmaxf(roundf(size * 0.72F), 3);
    const int corners[][2] = {{left, 0},
                              {left, top},
                              {right, top},
                              {right, 0},
                              {left, 0},
                              {left + side, side},
                              {right - side, side},
                              {right - side, top - side},
                              {left + side, top - side},
                              {left + side, side}};
    *shape = (outline){rkn_arena_alloc(arena, RKN_COUNT(corners) * sizeof(stbtt_vertex)), RKN_COUNT(corners)};
    for (int i = 0; shape->vertices && i < shape->count; i++)
        shape->vertices[i] = (stbtt_vertex){.x = (int16_t)corners[i][0],
                                            .y = (int16_t)corners[i][1],
                                            .type = i % 5 ? STBTT_vline : STBTT_vmove};
    return shape->vertices != NULL;
}

static bool fill(const scaled_outline *scaled, float shift, glyph_mask *mask, rkn_arena *arena) {
    stbtt__bitmap bitmap = {mask->width, mask->height, mask->width, mask->coverage};
    memset(mask->coverage, 0, (size_t)mask->width * (size_t)mask->height);
    vec2s origin = rkn_vec2(shift - (float)mask->left, (float)-mask->top);
    return outline_fill(scaled->shape, 1 / scaled->unit, origin, &bitmap, arena);
}

// Hard edges

// Rounding can push a glyph up against the next one. If it has a clear column on its left, it moves there.
static void keep_gap(glyph_mask *mask, int advance) {
    int first = INT_MAX, last = INT_MIN;
    for (int at = 0; at < mask->width * mask->height; at++) {
        int x = mask->left + at % mask->width;
        if (mask->coverage[at] && x < first) first = x;
        if (mask->coverage[at] && x > last) last = x;
    }
    if (first > 0 && last == advance - 1) mask->left--;
}

// Of a few shifts, takes the one that leaves the fewest pixels in doubt, so that stems come out even.
static bool fill_hard(const scaled_outline *scaled, int advance, glyph_mask *mask, rkn_arena *arena) {
    static const float shifts[HARD_SHIFTS] = {0, 0.25F, -0.25F, 0.5F};
    size_t count = (size_t)mask->width * (size_t)mask->height;
    uint64_t least_doubt = UINT64_MAX;
    float best = 0;
    for (int i = 0; i < HARD_SHIFTS && least_doubt; i++) {
        if (!fill(scaled, shifts[i], mask, arena)) return false;
        uint64_t doubt = 0;
        for (size_t at = 0; at < count; at++) doubt += mask->coverage[at] * (255U - mask->coverage[at]);
        if (doubt >= least_doubt) continue;
        least_doubt = doubt;
        best = shifts[i];
    }
    if (!fill(scaled, best, mask, arena)) return false;
    enum { THRESHOLD = 112 }; // A little under half, which keeps thin strokes whole.
    for (size_t at = 0; at < count; at++) mask->coverage[at] = mask->coverage[at] >= THRESHOLD ? 255 : 0;
    if (least_doubt) keep_gap(mask, advance); // A pixel font at its own size is left as it was drawn.
    return true;
}

static void spread_hard(glyph_mask *mask, int radius) {
    enum { GROWN = 254 }; // Told apart from the shape until the end.
    size_t count = (size_t)mask->width * (size_t)mask->height;
    for (size_t at = 0; at < count; at++) {
        if (mask->coverage[at] != 255) continue;
        int x = (int)(at % (size_t)mask->width), y = (int)(at / (size_t)mask->width);
        for (int dy = -radius; dy <= radius; dy++) {
            int reach = (int)sqrtf((float)(radius * radius + radius - dy * dy));
            if (y + dy < 0 || y + dy >= mask->height) continue;
            uint8_t *row = mask->coverage + (size_t)(y + dy) * (size_t)mask->width;
            for (int column = x > reach ? x - reach : 0; column <= x + reach && column < mask->width;
                 column++)
                if (!row[column]) row[column] = GROWN;
        }
    }
    for (size_t at = 0; at < count; at++) mask->coverage[at] = mask->coverage[at] ? 255 : 0;
}

// Smooth outlines: all that lies within `radius` of the shape's edge.

static void stroke_segment(glyph_mask *mask, vec2s from, vec2s to, float radius) {
    float dx = to.x - from.x, dy = to.y - from.y, length_squared = fmaxf(dx * dx + dy * dy, 1e-6F);
    int left = (int)fmaxf(fminf(from.x, to.x) - radius - 1, 0),
        top = (int)fmaxf(fminf(from.y, to.y) - radius - 1, 0);
    int right = (int)fminf(fmaxf(from.x, to.x) + radius + 2, (float)mask->width);
    int bottom = (int)fminf(fmaxf(from.y, to.y) + radius + 2, (float)mask->height);
    for (int y = top; y < bottom; y++) {
        uint8_t *row = mask->coverage + (size_t)y * (size_t)mask->width;
        for (int x = left; x < right; x++) {
            if (row[x] == 255) continue;
            float px = (float)x + 0.5F - from.x, py = (float)y + 0.5F - from.y;
            float along = fminf(fmaxf((px * dx + py * dy) / length_squared, 0), 1);
            float away_x = px - along * dx, away_y = py - along * dy;
            float covered = fminf(radius + 0.5F - sqrtf(away_x * away_x + away_y * away_y), 1) * 255 + 0.5F;
            if (covered > (float)row[x]) row[x] = (uint8_t)covered;
        }
    }
}

static float bezier(const stbtt_vertex *vertex, float from, float first, float second, float to, float t) {
    float s = 1 - t;
    if (vertex->type == STBTT_vcurve) return s * s * from + 2 * s * t * first + t * t * to;
    return vertex->type == STBTT_vcubic
               ? s * s * s * from + 3 * s * t * (s * first + t * second) + t * t * t * to
               : to;
}

static void spread_smooth(const scaled_outline *scaled, const raster_request *request, glyph_mask *mask) {
    int curve_steps = 2 + (int)sqrtf(request->size) / 2;
    vec2s pen = rkn_vec2(0, 0);
    for (int i = 0; i < scaled->shape.count; i++) {
        const stbtt_vertex *to = &scaled->shape.vertices[i], *from = i ? to - 1 : to;
        int steps = to->type >= STBTT_vcurve ? curve_steps : 1;
        for (int step = 1; step <= steps; step++) {
            float t = (float)step / (float)steps;
            float x = bezier(to, from->x, to->cx, to->cx1, to->x, t),
                  y = bezier(to, from->y, to->cy, to->cy1, to->y, t);
            vec2s next = rkn_vec2(x / scaled->unit + request->shift - (float)mask->left,
                                  -y / scaled->unit - (float)mask->top);
            if (to->type != STBTT_vmove) stroke_segment(mask, pen, next, request->spread);
            pen = next;
        }
    }
}

static bool read_shape(const raster_request *request, rkn_arena *arena, outline *shape) {
    if (request->glyph == MISSING_GLYPH) return box_outline(request->size, arena, shape);
    if (request->face->outlines == OUTLINES_PIXELS) return pixel_face_outline(request->glyph, arena, shape);
    return outline_read(request->face, request->glyph, arena, shape);
}

bool raster_glyph(const raster_request *request, rkn_arena *arena, glyph_mask *mask) {
    *mask = (glyph_mask){0};
    outline shape;
    if (!read_shape(request, arena, &shape)) return false;
    if (!shape.count) return true;
    height_fit fit = request->glyph == MISSING_GLYPH ? (height_fit){.scale = 1}
                                                     : fit_heights(request->face, request->size);
    scaled_outline scaled = scale_outline(shape, &fit, request->size);

    float slack = request->hard ? 0.5F : 0;
    float left = floorf(scaled.min_x + request->shift - request->spread - slack),
          top = floorf(-scaled.max_y - request->spread);
    float width = ceilf(scaled.max_x + request->shift + request->spread + slack) - left;
    float height = ceilf(-scaled.min_y + request->spread) - top;
    if (width < 1 || height < 1 || fmaxf(width, height) > RASTER_MAX_SIDE ||
        fmaxf(fabsf(left), fabsf(top)) > RASTER_MAX_SIDE)
        return true;
    *mask = (glyph_mask){rkn_arena_alloc(arena, (size_t)(width * height)), (int)left, (int)top, (int)width,
                         (int)height};
    if (!mask->coverage) return false;

    int advance = (int)roundf((float)typeface_advance(request->face, request->glyph) * fit.scale);
    if (!(request->hard ? fill_hard(&scaled, advance, mask, arena)
                        : fill(&scaled, request->shift, mask, arena)))
        return false;
    if (request->spread > 0 && request->hard) spread_hard(mask, (int)request->spread);
    if (request->spread > 0 && !request->hard) spread_smooth(&scaled, request, mask);
    return true;
}
