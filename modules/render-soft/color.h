// The arithmetic of tinting, filtering and blending, on vectors of premultiplied pixels.
#pragma once

#include "lanes.h"

#include <rekindle/render.h>

// Sixteen bits for each channel: blue and red, then green and alpha.
typedef struct {
    words even, odd;
} channels;

// Each channel times 256.
RKN_INLINE channels widen(pixels value) { return (channels){(words)value << 8, (words)value & 0xff00}; }

RKN_INLINE pixels narrow(channels value) {
    return (pixels)((value.even + 128) >> 8 | ((value.odd + 128) & 0xff00));
}

// In `factors`, 65535 stands for one.
RKN_INLINE channels scale(channels value, channels factors) {
    return (channels){multiply_high(value.even, factors.even), multiply_high(value.odd, factors.odd)};
}

RKN_INLINE channels tint_factors(rkn_color color) {
    uint32_t alpha = (color & 0xff) * 257;
    uint32_t red = (color >> 24) * alpha / 255, green = (color >> 16 & 0xff) * alpha / 255,
             blue = (color >> 8 & 0xff) * alpha / 255;
    return (channels){(words)splat(red << 16 | blue), (words)splat(alpha << 16 | green)};
}

// The weight of the second of two texels, from a coordinate and its whole part.
RKN_INLINE words weight_at(floats coordinate, ints whole) {
    pixels weight = (pixels)to_ints((coordinate - to_floats(whole)) * 65535.0F);
    return (words)(weight | weight << 16);
}

// Equal colours mix to exactly that colour.
RKN_INLINE channels mix(channels first, channels second, words weight) {
    channels less = scale(first, (channels){weight, weight}),
             more = scale(second, (channels){weight, weight});
    return (channels){first.even - less.even + more.even, first.odd - less.odd + more.odd};
}

RKN_INLINE pixels blend(rkn_render_blend mode, pixels source, pixels target) {
    if (mode == RKN_RENDER_ADD) return add_saturated(source & 0xffffff, target);
    pixels showing = spread_alpha(~source);
    pixels behind = narrow(scale(widen(target), (channels){(words)showing, (words)showing}));
    if (mode == RKN_RENDER_ALPHA) return add_saturated(source, behind);
    channels factors = widen(source);
    factors = (channels){factors.even | factors.even >> 8, factors.odd | factors.odd >> 8};
    return (add_saturated(narrow(scale(widen(target), factors)), behind) & 0xffffff) | (target & 0xff000000);
}
