// The arithmetic that sprites, shapes and cameras share.
#pragma once

#include <math.h>
#include <rekindle/render.h>

typedef struct {
    float sin, cos;
} turn;

// Several times as fast as the C library's pair, within 1e-6 of it, and the same on every machine, which
// matters because a step can read it through a camera.
RKN_INLINE turn turn_by(float angle) {
    if (__builtin_expect(!(fabsf(angle) < 4096), 0)) {
        double turns = fabsf(angle) < 1e15F ? (double)angle / 6.283185307179586 : 0;
        angle = (float)((turns - (double)(int64_t)turns) * 6.283185307179586);
    }
    // Adding 1.5 * 2^23 rounds to a whole number of half turns, and leaves its parity in the lowest bit.
    float shifted = angle * 0.318309886F + 12582912.0F, halves = shifted - 12582912.0F;
    uint32_t bits;
    __builtin_memcpy(&bits, &shifted, sizeof bits);
    float sign = (float)(1 - 2 * (int32_t)(bits & 1));
    float x = angle - halves * 3.140625F - halves * 9.67653590e-4F, x2 = x * x, x4 = x2 * x2;
    float sin =
        1 + x2 * (-0.166666567F + x2 * 8.33302514e-3F) + x4 * x2 * (-1.98074187e-4F + x2 * 2.60190307e-6F);
    float cos =
        1 + x2 * (-0.499999323F + x2 * 4.16639895e-2F) + x4 * x2 * (-1.38559272e-3F + x2 * 2.31943865e-5F);
    return (turn){sign * x * sin, sign * cos};
}

RKN_INLINE vec2s turned(turn by, float x, float y) {
    return rkn_vec2(x * by.cos - y * by.sin, x * by.sin + y * by.cos);
}

// A NaN comes out as `low`.
RKN_INLINE float clamped(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

RKN_INLINE bool is_unset(rkn_rect rect) { return rect.w == 0 && rect.h == 0; }

RKN_INLINE vec2s view_apply(const rkn_render_view *view, vec2s point) {
    float dx = point.x - view->from_x, dy = point.y - view->from_y;
    return rkn_vec2(view->xx * dx + view->xy * dy + view->to_x, view->yx * dx + view->yy * dy + view->to_y);
}

// One that squashes everything flat has no inverse: all points then go to where it looks.
RKN_INLINE rkn_render_view view_inverse(const rkn_render_view *view) {
    float determinant = view->xx * view->yy - view->xy * view->yx, k = determinant != 0 ? 1 / determinant : 0;
    return (rkn_render_view){view->to_x,    view->to_y,   view->yy * k, -view->xy * k,
                             -view->yx * k, view->xx * k, view->from_x, view->from_y};
}

RKN_INLINE float view_scale(const rkn_render_view *view) {
    return sqrtf(fabsf(view->xx * view->yy - view->xy * view->yx));
}

// The upright box around what `rect` becomes.
static inline rkn_rect view_bounds(const rkn_render_view *view, rkn_rect rect) {
    vec2s low = view_apply(view, rkn_vec2(rect.x, rect.y)), high = low;
    for (int corner = 1; corner < 4; corner++) {
        vec2s point = view_apply(
            view, rkn_vec2(rect.x + (corner & 1 ? rect.w : 0), rect.y + (corner & 2 ? rect.h : 0)));
        low = rkn_vec2(fminf(low.x, point.x), fminf(low.y, point.y));
        high = rkn_vec2(fmaxf(high.x, point.x), fmaxf(high.y, point.y));
    }
    return rkn_rect_at(low.x, low.y, high.x - low.x, high.y - low.y);
}

RKN_INLINE rkn_rect area_rect(rkn_render_area area) {
    return rkn_rect_at((float)area.x, (float)area.y, (float)area.width, (float)area.height);
}

// The pixels of `within` whose centres are in `rect`: those that filling it would draw.
static inline rkn_render_area area_covered(rkn_rect rect, rkn_render_area within) {
    rkn_rect limit = area_rect(within);
    float left = clamped(ceilf(rect.x - 0.5F), limit.x, limit.x + limit.w);
    float top = clamped(ceilf(rect.y - 0.5F), limit.y, limit.y + limit.h);
    float right = clamped(ceilf(rect.x + rect.w - 0.5F), left, limit.x + limit.w);
    float bottom = clamped(ceilf(rect.y + rect.h - 0.5F), top, limit.y + limit.h);
    return (rkn_render_area){(int32_t)left, (int32_t)top, (int32_t)(right - left), (int32_t)(bottom - top)};
}

// a * b / 255, rounded.
RKN_INLINE uint32_t scale_byte(uint32_t a, uint32_t b) {
    uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

RKN_INLINE rkn_color color_product(rkn_color a, rkn_color b) {
    rkn_color product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= scale_byte(a >> shift & 255, b >> shift & 255) << shift;
    return product;
}

RKN_INLINE uint32_t premultiplied(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
    return a << 24 | scale_byte(r, a) << 16 | scale_byte(g, a) << 8 | scale_byte(b, a);
}
