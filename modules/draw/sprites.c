// Sprites, one at a time and in bulk. These loops are the cost of a frame.
#include "quad.h"

RKN_INLINE void swap_floats(float *a, float *b) {
    float first = *a;
    *a = *b;
    *b = first;
}

// Lays out a picture of `size` texels, of which `shown` exists, and appends it.
RKN_INLINE void finish_sprite(queue_pen *pen, const rkn_sprite_desc *sprite, uint16_t flags, vec2s size,
                              rkn_rect shown) {
    rkn_render_quad *quad = pen->next;
    bool diagonal = sprite->flip_diagonal;
    if (__builtin_expect(diagonal, 0)) {
        size = rkn_vec2(size.y, size.x);
        shown = rkn_rect_at(shown.y, shown.x, shown.h, shown.w);
    }
    float left = shown.x, top = shown.y, right = left + shown.w, bottom = top + shown.h;
    if (sprite->flip_x) left = size.x - left, right = size.x - right;
    if (sprite->flip_y) top = size.y - top, bottom = size.y - bottom;

    vec2s origin = sprite->origin, pos = sprite->pos;
    if (sprite->centered) origin = rkn_vec2(origin.x + size.x / 2, origin.y + size.y / 2);
    left = (left - origin.x) * sprite->scale_x, right = (right - origin.x) * sprite->scale_x;
    top = (top - origin.y) * sprite->scale_y, bottom = (bottom - origin.y) * sprite->scale_y;
    if (sprite->rotation == 0)
        quad_set_box(quad, pos.x + left, pos.y + top, pos.x + right, pos.y + bottom);
    else
        quad_set_turned_box(quad, pos, turn_by(sprite->rotation), left, top, right, bottom);
    if (__builtin_expect(diagonal, 0)) quad_flip_diagonally(quad);

    quad->color = sprite->tint;
    quad->flags = flags;
    if (flags) pen->flags |= flags;
    pen->next = quad + 1;
}

// A source that hangs over its texture's edge keeps its size, and shows the part that exists.
static void add_part(queue_pen *pen, const rkn_sprite_desc *sprite, const placement *place) {
    rkn_rect source = sprite->source;
    rkn_render_area part = source_part(place, source);
    if (part.width == 0 || part.height == 0) return;
    quad_set_source(pen->next, place, part);
    rkn_rect shown = area_rect(part);
    shown.x = source.x < 0 ? -source.x : 0;
    shown.y = source.y < 0 ? -source.y : 0;
    finish_sprite(pen, sprite, quad_flags(place, sprite->filter), rkn_vec2(source.w, source.h), shown);
}

RKN_INLINE void add_sprite(queue_pen *pen, const rkn_sprite_desc *sprite, const placement *place) {
    if (!is_unset(sprite->source)) {
        add_part(pen, sprite, place);
        return;
    }
    quad_set_whole_source(pen->next, place);
    finish_sprite(pen, sprite, quad_flags(place, sprite->filter), place->size,
                  rkn_rect_at(0, 0, place->size.x, place->size.y));
}

static __attribute__((noinline)) void add_sprite_to_new_run(const rkn_sprite_desc *sprite) {
    const placement *place = placement_find(texture_slot(sprite->texture));
    if (queue_open(placement_image(place), sprite->layer, sprite->blend, sprite->pos.y, 1))
        add_sprite(&draw->pen, sprite, place);
}

RKN_INLINE void add_any_sprite(draw_state *state, const rkn_sprite_desc *sprite) {
    queue_pen *pen = &state->pen;
    size_t slot = texture_slot(sprite->texture);
    if (__builtin_expect(
            slot < state->placements.count && state->placements.items[slot].stamp == pen->stamp &&
                sprite->layer == pen->layer && sprite->blend == pen->blend && pen->next != pen->limit,
            1))
        add_sprite(pen, sprite, &state->placements.items[slot]);
    else
        add_sprite_to_new_run(sprite);
}

static __attribute__((noinline, cold)) void add_older_sprite(const rkn_sprite_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_sprite_desc, desc, size, RKN_SPRITE_DEFAULTS);
    add_sprite_to_new_run(desc);
}

void draw_sprite(const rkn_sprite_desc *desc, size_t size) {
    if (size >= sizeof *desc)
        add_any_sprite(draw, desc);
    else
        add_older_sprite(desc, size);
}

void draw_sprites(const rkn_sprite_desc *descs, size_t size, size_t count, size_t stride) {
    draw_state *state = draw;
    for (const char *at = (const char *)descs; count > 0; count--, at += stride) {
        const rkn_sprite_desc *sprite = (const void *)at;
        if (size >= sizeof *sprite)
            add_any_sprite(state, sprite);
        else
            add_older_sprite(sprite, size);
    }
}

void draw_quads(const rkn_quads_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_quads_desc, desc, size, RKN_QUADS_DEFAULTS);
    if (desc->count == 0) return;
    const rkn_quads_desc all = *desc; // Copies, which the stores below cannot alias.
    const placement place = *placement_find(texture_slot(all.texture));
    float bottom_of_first = all.quads->rect.y + all.quads->rect.h + all.offset.y;
    if (!queue_open(placement_image(&place), all.layer, all.blend, bottom_of_first, all.count)) return;

    uint16_t flags = quad_flags(&place, all.filter);
    draw->pen.flags |= flags;
    rkn_render_quad *quad = draw->pen.next;
    const char *at = (const char *)all.quads;
    for (size_t i = 0; i < all.count; i++, at += all.stride) {
        const rkn_quad *piece = (const void *)at;
        rkn_render_area part = {piece->u, piece->v, piece->width, piece->height};
        if (!placement_holds(&place, part) && !place.stand_in) continue;
        // The offset comes last, so that pieces that touch still do.
        float left = piece->rect.x + all.offset.x, right = piece->rect.x + piece->rect.w + all.offset.x;
        float top = piece->rect.y + all.offset.y, bottom = piece->rect.y + piece->rect.h + all.offset.y;
        uint32_t flips = piece->flips;
        if (flips & RKN_FLIP_X) swap_floats(&left, &right);
        if (flips & RKN_FLIP_Y) swap_floats(&top, &bottom);
        quad_set_box(quad, left, top, right, bottom);
        if (flips & RKN_FLIP_DIAGONAL) quad_flip_diagonally(quad);
        quad_set_source(quad, &place, part);
        quad->color = all.tint == RKN_WHITE ? piece->color : color_product(piece->color, all.tint);
        quad->flags = flags;
        quad++;
    }
    draw->pen.next = quad;
}

void draw_points(const rkn_points_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_points_desc, desc, size, RKN_POINTS_DEFAULTS);
    if (desc->count == 0) return;
    const rkn_points_desc all = *desc;
    bool plain = all.texture.id == 0;
    const placement *place = placement_find(plain ? TEXTURE_INK : texture_slot(all.texture));
    rkn_render_area part = plain ? (rkn_render_area){0, 0, 1, 1} : source_part(place, all.source);
    if (part.width == 0 || part.height == 0) return;
    if (!queue_open(placement_image(place), all.layer, all.blend, all.y[0], all.count)) return;

    rkn_render_quad model = {.flags = plain ? RKN_RENDER_SOLID : quad_flags(place, all.filter)};
    quad_set_source(&model, place, part);
    draw->pen.flags |= model.flags;
    float natural = (float)part.width, proportion = (float)part.height / natural;
    rkn_render_quad *quad = draw->pen.next;
    for (size_t i = 0; i < all.count; i++, quad++) {
        float x = all.x[i], y = all.y[i];
        float across = (all.size ? all.size[i] : natural) / 2, down = across * proportion;
        if (all.rotation)
            quad_set_turned_box(quad, rkn_vec2(x, y), turn_by(all.rotation[i]), -across, -down, across, down);
        else
            quad_set_box(quad, x - across, y - down, x + across, y + down);
        quad->u = model.u, quad->v = model.v, quad->width = model.width, quad->height = model.height;
        quad->color = all.color ? all.color[i] : RKN_WHITE;
        quad->page = model.page, quad->flags = model.flags;
    }
    draw->pen.next = quad;
}
