// Filling in one quad. All of it is inlined into the loops that draw.
#pragma once

#include "state.h"

// A box's four edges, and a source's four numbers, each in one register.
typedef float edges __attribute__((vector_size(16)));
typedef uint16_t texels __attribute__((vector_size(8)));
enum { LEFT, TOP, RIGHT, BOTTOM };

RKN_INLINE edges edges_of_pair(float x, float y) { return (edges){x, y, x, y}; }
RKN_INLINE edges edges_of_rect(rkn_rect rect) {
    return edges_of_pair(rect.x, rect.y) + (edges){0, 0, rect.w, rect.h};
}

RKN_INLINE texels texels_load(const rkn_quad *piece) {
    texels source;
    __builtin_memcpy(&source, (const char *)piece + offsetof(rkn_quad, u), sizeof source);
    return source;
}

RKN_INLINE void texels_store(rkn_render_quad *quad, texels source) {
    __builtin_memcpy((char *)quad + offsetof(rkn_render_quad, u), &source, sizeof source);
}

// Cheaper than comparing floats. It says no to -0, for which the general way does as well.
RKN_INLINE bool is_zero(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits == 0;
}

RKN_INLINE uint16_t quad_flags(const placement *place, uint8_t filter) {
    if (filter == RKN_FILTER_DEFAULT) return place->flags;
    return filter == RKN_FILTER_LINEAR ? RKN_RENDER_LINEAR : 0;
}

RKN_INLINE void quad_set_corners(rkn_render_quad *quad, vec2s top_left, vec2s top_right, vec2s bottom_left) {
    quad->x0 = top_left.x, quad->y0 = top_left.y;
    quad->x1 = top_right.x, quad->y1 = top_right.y;
    quad->x2 = bottom_left.x, quad->y2 = bottom_left.y;
}

RKN_INLINE void quad_set_box(rkn_render_quad *quad, edges box) {
    edges top_corners = {box[LEFT], box[TOP], box[RIGHT], box[TOP]};
    __builtin_memcpy(quad, &top_corners, sizeof top_corners);
    quad->x2 = box[LEFT], quad->y2 = box[BOTTOM];
}

// The box is measured from `pos`, and turned about it.
RKN_INLINE void quad_set_turned_box(rkn_render_quad *quad, vec2s pos, turn by, edges box) {
    edges across = {box[LEFT], box[RIGHT], box[LEFT], 0}, down = {box[TOP], box[TOP], box[BOTTOM], 0};
    edges x = across * by.cos - down * by.sin + pos.x, y = across * by.sin + down * by.cos + pos.y;
    quad_set_corners(quad, rkn_vec2(x[0], y[0]), rkn_vec2(x[1], y[1]), rkn_vec2(x[2], y[2]));
}

RKN_INLINE void quad_flip_diagonally(rkn_render_quad *quad) {
    quad_set_corners(quad, rkn_vec2(quad->x0, quad->y0), rkn_vec2(quad->x2, quad->y2),
                     rkn_vec2(quad->x1, quad->y1));
}

RKN_INLINE void quad_set_whole_source(rkn_render_quad *quad, const placement *place) {
    quad->u = place->u, quad->v = place->v, quad->width = place->width, quad->height = place->height;
    quad->page = place->page;
}

// `part` is one that the texture holds, unless the placeholder stands in for it.
RKN_INLINE void quad_set_source(rkn_render_quad *quad, const placement *place, rkn_render_area part) {
    if (place->stand_in) part = (rkn_render_area){0, 0, place->width, place->height};
    quad->u = (uint16_t)(place->u + part.x), quad->v = (uint16_t)(place->v + part.y);
    quad->width = (uint16_t)part.width, quad->height = (uint16_t)part.height;
    quad->page = place->page;
}

// The whole texels that a descriptor's `source` stands for, cut to the texture. It may be empty.
RKN_INLINE rkn_render_area source_part(const placement *place, rkn_rect source) {
    if (is_unset(source)) return (rkn_render_area){0, 0, place->width, place->height};
    vec2s limit = place->stand_in ? rkn_vec2(RKN_MAX_TEXTURE_SIZE, RKN_MAX_TEXTURE_SIZE) : place->size;
    float left = clamped(source.x, 0, limit.x), right = clamped(source.x + source.w, left, limit.x);
    float top = clamped(source.y, 0, limit.y), bottom = clamped(source.y + source.h, top, limit.y);
    int32_t x = (int32_t)(left + 0.5F), y = (int32_t)(top + 0.5F);
    return (rkn_render_area){x, y, (int32_t)(right + 0.5F) - x, (int32_t)(bottom + 0.5F) - y};
}
