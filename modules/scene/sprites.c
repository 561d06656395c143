// Draws the sprites that can be seen, and finds the one under a point.
#include "state.h"

#include <rekindle/draw.h>
#include <rekindle/time.h>

#include <math.h>

enum { PICK_RADIUS = 8 };

// Neighbours tend to share a texture.
typedef struct {
    rkn_texture texture;
    vec2s size;
} last_texture;

// From the entity's position, before scale and rotation. It has no size until its texture has loaded.
static rkn_rect local_rect(const rkn_sprite *sprite, last_texture *last) {
    vec2s size = rkn_vec2(sprite->source.w, sprite->source.h);
    if (sprite->texture.id && (size.x == 0 || size.y == 0)) {
        if (last->texture.id != sprite->texture.id)
            *last = (last_texture){sprite->texture, rkn_texture_size(sprite->texture)};
        size = last->size;
    }
    if (sprite->flip_diagonal) size = rkn_vec2(size.y, size.x);
    float middle = sprite->centered ? 0.5F : 0;
    return rkn_rect_at(-sprite->origin.x - size.x * middle, -sprite->origin.y - size.y * middle, size.x,
                       size.y);
}

static bool may_show(rkn_rect local, const rkn_transform *at, rkn_rect visible) {
    vec2s middle = rkn_vec2((local.x + local.w / 2) * at->scale_x, (local.y + local.h / 2) * at->scale_y);
    vec2s reach = rkn_vec2(fabsf(local.w * at->scale_x) / 2, fabsf(local.h * at->scale_y) / 2);
    if (at->rotation != 0) {
        reach.x = reach.y = fabsf(middle.x) + fabsf(middle.y) + reach.x + reach.y;
        middle = rkn_vec2(0, 0);
    }
    return fabsf(at->pos.x + middle.x - visible.x - visible.w / 2) <= reach.x + visible.w / 2 &&
           fabsf(at->pos.y + middle.y - visible.y - visible.h / 2) <= reach.y + visible.h / 2;
}

static void draw_plain(const rkn_sprite *sprite, rkn_rect local, const rkn_transform *at) {
    rkn_draw_push_transform(.pos = at->pos, .scale_x = at->scale_x, .scale_y = at->scale_y,
                            .rotation = at->rotation);
    rkn_draw_rect(.rect = local, .color = sprite->tint, .layer = sprite->layer, .blend = sprite->blend);
    rkn_draw_pop();
}

static void draw_textured(const rkn_sprite *sprite, const rkn_transform *at) {
    rkn_draw_sprite(.texture = sprite->texture, .pos = at->pos, .origin = sprite->origin,
                    .source = sprite->source, .scale_x = at->scale_x, .scale_y = at->scale_y,
                    .rotation = at->rotation, .tint = sprite->tint, .layer = sprite->layer,
                    .flip_x = sprite->flip_x, .flip_y = sprite->flip_y,
                    .flip_diagonal = sprite->flip_diagonal, .centered = sprite->centered,
                    .blend = sprite->blend, .filter = sprite->filter);
}

void sprites_draw(void) {
    scene->sprites_drawn = true;
    rkn_rect visible = rkn_draw_current_view().visible;
    float fraction = rkn_time_fraction();
    last_texture last = {0};
    rkn_each (entity, (const rkn_sprite, sprite), (const rkn_transform, transform)) {
        if (sprite->hidden) continue;
        rkn_transform at = transform_between_ticks(transform, fraction);
        rkn_rect local = local_rect(sprite, &last);
        if (local.w != 0 && !may_show(local, &at, visible)) continue;
        if (sprite->texture.id)
            draw_textured(sprite, &at);
        else if (local.w != 0)
            draw_plain(sprite, local, &at);
    }
}

void sprites_end_frame(void) {
    if (!scene->sprites_drawn) sprites_draw();
    scene->sprites_drawn = false;
}

static bool covers(rkn_rect local, const rkn_transform *at, vec2s point) {
    float dx = point.x - at->pos.x, dy = point.y - at->pos.y;
    float sine = sinf(at->rotation), cosine = cosf(at->rotation);
    float x = (dx * cosine + dy * sine) / at->scale_x, y = (dy * cosine - dx * sine) / at->scale_y;
    return x >= local.x && x < local.x + local.w && y >= local.y && y < local.y + local.h;
}

rkn_entity sprites_pick(vec2s point) {
    rkn_entity picked = {0};
    int32_t top = INT32_MIN;
    last_texture last = {0};
    rkn_each (entity, (const rkn_sprite, sprite), (const rkn_transform, at)) {
        if (sprite->hidden || sprite->layer < top || !covers(local_rect(sprite, &last), at, point)) continue;
        picked = entity;
        top = sprite->layer;
    }
    if (picked.generation) return picked;

    float nearest = PICK_RADIUS * PICK_RADIUS;
    rkn_each (entity, (const rkn_transform, at)) {
        float dx = point.x - at->pos.x, dy = point.y - at->pos.y;
        if (!(dx * dx + dy * dy <= nearest)) continue;
        nearest = dx * dx + dy * dy;
        picked = entity;
    }
    return picked;
}
