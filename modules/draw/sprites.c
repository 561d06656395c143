// Sprites, one at a time and in bulk. These loops are the cost of a frame.
#include "quad.h"

// `box` is where the picture's edges lie, in texels from the origin.
RKN_INLINE void finish_sprite(queue_pen *pen, const rkn_sprite_desc *sprite, uint16_t flags, edges box) {
    rkn_render_quad *quad = pen->next;
    vec2s pos = sprite->pos;
    box *= edges_of_pair(sprite->scale_x, sprite->scale_y);
    if (is_zero(sprite->rotation))
        quad_set_box(quad, box + edges_of_pair(pos.x, pos.y));
    else
        quad_set_turned_box(quad, pos, turn_by(sprite->rotation), box);
    quad->color = sprite->tint;
    quad->flags = flags;
    if (flags) pen->flags |= flags;
    pen->next = quad + 1;
}

RKN_INLINE edges from_origin(const rkn_sprite_desc *sprite, edges box, vec2s size) {
    edges origin = edges_of_pair(sprite->origin.x, sprite->origin.y);
    return box - (sprite->centered ? origin + edges_of_pair(size.x, size.y) / 2 : origin);
}

// A source that hangs over its texture's edge keeps its size, and shows the part that exists.
static __attribute__((noinline)) void add_part(queue_pen *pen, const rkn_sprite_desc *sprite,
                                               const placement *place) {
    rkn_rect source =
        is_unset(sprite->source) ? rkn_rect_at(0, 0, place->size.x, place->size.y) : sprite->source;
    rkn_render_area part = source_part(place, source);
    if (part.width == 0 || part.height == 0) return;
    rkn_render_quad *quad = pen->next;
    quad_set_source(quad, place, part);

    vec2s size = rkn_vec2(source.w, source.h);
    float left = source.x < 0 ? -source.x : 0, top = source.y < 0 ? -source.y : 0;
    edges box = {left, top, left + (float)part.width, top + (float)part.height};
    if (sprite->flip_diagonal) {
        size = rkn_vec2(size.y, size.x);
        box = (edges){box[TOP], box[LEFT], box[BOTTOM], box[RIGHT]};
    }
    if (sprite->flip_x) box = (edges){size.x - box[LEFT], box[TOP], size.x - box[RIGHT], box[BOTTOM]};
    if (sprite->flip_y) box = (edges){box[LEFT], size.y - box[TOP], box[RIGHT], size.y - box[BOTTOM]};
    finish_sprite(pen, sprite, quad_flags(place, sprite->filter), from_origin(sprite, box, size));
    if (sprite->flip_diagonal) quad_flip_diagonally(quad);
}

RKN_INLINE void add_sprite(queue_pen *pen, const rkn_sprite_desc *sprite, const placement *place) {
    if (!is_zero(sprite->source.w) || !is_zero(sprite->source.h) || sprite->flip_x || sprite->flip_y ||
        sprite->flip_diagonal) {
        add_part(pen, sprite, place);
        return;
    }
    quad_set_whole_source(pen->next, place);
    edges box = {0, 0, place->size.x, place->size.y};
    finish_sprite(pen, sprite, quad_flags(place, sprite->filter), from_origin(sprite, box, place->size));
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

// The offset comes last, so that pieces that touch still do.
RKN_INLINE void place_piece(rkn_render_quad *quad, const rkn_quad *piece, edges offset) {
    edges box = edges_of_rect(piece->rect) + offset;
    uint32_t flips = piece->flips;
    if (__builtin_expect(flips == 0, 1)) {
        quad_set_box(quad, box);
        return;
    }
    if (flips & RKN_FLIP_X) box = (edges){box[RIGHT], box[TOP], box[LEFT], box[BOTTOM]};
    if (flips & RKN_FLIP_Y) box = (edges){box[LEFT], box[BOTTOM], box[RIGHT], box[TOP]};
    quad_set_box(quad, box);
    if (flips & RKN_FLIP_DIAGONAL) quad_flip_diagonally(quad);
}

// Returns the end of those that it wrote. Its arguments are copies, which the stores cannot alias.
static rkn_render_quad *write_pieces(rkn_render_quad *quad, rkn_quads_desc all, placement place, vec2s by) {
    const uint16_t flags = quad_flags(&place, all.filter);
    const edges offset = edges_of_pair(by.x, by.y);
    const texels corner = {place.u, place.v, 0, 0};
    const uint32_t width = place.stand_in ? 0 : place.width, height = place.height;
    const char *at = (const char *)all.quads;
    for (size_t left = all.count; left > 0; left--, at += all.stride) {
        const rkn_quad *piece = (const void *)at;
        if (__builtin_expect(piece->width && piece->height && (uint32_t)piece->u + piece->width <= width &&
                                 (uint32_t)piece->v + piece->height <= height,
                             1))
            texels_store(quad, texels_load(piece) + corner);
        else if (width == 0)
            quad_set_whole_source(quad, &place);
        else
            continue;
        place_piece(quad, piece, offset);
        quad->color =
            __builtin_expect(all.tint == RKN_WHITE, 1) ? piece->color : color_product(piece->color, all.tint);
        quad->page = place.page, quad->flags = flags;
        quad++;
    }
    return quad;
}

static bool draw_kept(const rkn_quads_desc *desc, const placement *place) {
    const kept_key key = {desc->quads,
                          desc->count,
                          desc->stride,
                          desc->version,
                          desc->tint,
                          place->u,
                          place->v,
                          place->stand_in ? 0 : place->width,
                          place->height,
                          place->page,
                          quad_flags(place, desc->filter)};
    const kept_quads *kept = kept_find(&key);
    if (!kept && queue_open(placement_image(place), desc->layer, desc->blend, 0, desc->count)) {
        rkn_render_quad *room = draw->pen.next; // Only borrowed: the pen stays where it is.
        kept = kept_add(&key, room, (size_t)(write_pieces(room, *desc, *place, rkn_vec2(0, 0)) - room));
    }
    if (kept) queue_add_kept(kept, placement_image(place), desc);
    return kept != NULL;
}

void draw_quads(const rkn_quads_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_quads_desc, desc, size, RKN_QUADS_DEFAULTS);
    if (desc->count == 0) return;
    const placement *place = placement_find(texture_slot(desc->texture));
    if (kept_takes(desc) && draw_kept(desc, place)) return;
    if (!queue_open(placement_image(place), desc->layer, desc->blend, desc->offset.y, desc->count)) return;
    draw->pen.flags |= quad_flags(place, desc->filter);
    draw->pen.next = write_pieces(draw->pen.next, *desc, *place, desc->offset);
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
    float natural = (float)part.width, down = (float)part.height / natural / 2;
    const edges unit = {-0.5F, -down, 0.5F, down};
    const texels source = {model.u, model.v, model.width, model.height};
    rkn_render_quad *quad = draw->pen.next;
    for (size_t i = 0; i < all.count; i++, quad++) {
        edges box = all.size ? unit * all.size[i] : unit * natural;
        if (all.rotation)
            quad_set_turned_box(quad, rkn_vec2(all.x[i], all.y[i]), turn_by(all.rotation[i]), box);
        else
            quad_set_box(quad, box + edges_of_pair(all.x[i], all.y[i]));
        texels_store(quad, source);
        quad->color = all.color ? all.color[i] : RKN_WHITE;
        quad->page = model.page, quad->flags = model.flags;
    }
    draw->pen.next = quad;
}
