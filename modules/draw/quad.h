// Filling in one quad. All of it is inlined into the loops that draw.
#pragma once

#include "state.h"

RKN_INLINE uint16_t quad_flags(const placement *place, uint8_t filter) {
    if (filter == RKN_FILTER_DEFAULT) return place->flags;
    return filter == RKN_FILTER_LINEAR ? RKN_RENDER_LINEAR : 0;
}

RKN_INLINE void quad_set_corners(rkn_render_quad *quad, vec2s top_left, vec2s top_right, vec2s bottom_left) {
    quad->x0 = top_left.x, quad->y0 = top_left.y;
    quad->x1 = top_right.x, quad->y1 = top_right.y;
    quad->x2 = bottom_left.x, quad->y2 = bottom_left.y;
}

RKN_INLINE void quad_set_box(rkn_render_quad *quad, float left, float top, float right, float bottom) {
    quad_set_corners(quad, rkn_vec2(left, top), rkn_vec2(right, top), rkn_vec2(left, bottom));
}

// The box is measured from `pos`, and turned about it.
RKN_INLINE void quad_set_turned_box(rkn_render_quad *quad, vec2s pos, turn by, float left, float top,
                                    float right, float bottom) {
    vec2s a = turned(by, left, top), b = turned(by, right, top), c = turned(by, left, bottom);
    quad_set_corners(quad, rkn_vec2(pos.x + a.x, pos.y + a.y), rkn_vec2(pos.x + b.x, pos.y + b.y),
                     rkn_vec2(pos.x + c.x, pos.y + c.y));
}

RKN_INLINE void quad_flip_diagonally(rkn_render_quad *quad) {
    quad_set_corners(quad, rkn_vec2(quad->x0, quad->y0), rkn_vec2(quad->x2, quad->y2),
                     rkn_vec2(quad->x1, quad->y1));
}

RKN_INLINE void quad_set_whole_source(rkn_render_quad *quad, const placement *place) {
    quad->u = place->u, quad->v = place->v, quad->width = place->width, quad->height = place->height;
    quad->page = place->page;
}

RKN_INLINE bool placement_holds(const placement *place, rkn_render_area part) {
    return part.x >= 0 && part.y >= 0 && part.width > 0 && part.height > 0 &&
           part.width <= place->width - part.x && part.height <= place->height - part.y;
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
