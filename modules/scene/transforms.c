// Where entities are, and where they show between two ticks.
#include "state.h"

#include <rekindle/time.h>

#include <math.h>

rkn_entity transforms_spawn(vec2s pos) {
    rkn_entity entity = rkn_entity_create();
    if (!entity.generation || rkn_add(entity, rkn_transform, .pos = pos)) return entity;
    rkn_entity_destroy(entity);
    return (rkn_entity){0};
}

bool transforms_teleport(rkn_entity entity, vec2s pos) {
    rkn_transform *transform = rkn_get(entity, rkn_transform);
    if (!transform) return rkn_refuse("cannot teleport an entity that is dead or has no rkn_transform");
    transform->pos = pos;
    transform->has_previous = false;
    column_of(RKN_COMPONENT(rkn_transform))->open.version++;
    return true;
}

void transforms_remember(void) {
    rkn_each (entity, (rkn_transform, transform)) {
        transform->previous_pos = transform->pos;
        transform->previous_scale_x = transform->scale_x;
        transform->previous_scale_y = transform->scale_y;
        transform->previous_rotation = transform->rotation;
        transform->has_previous = true;
    }
}

static float between(float from, float to, float fraction) { return from + (to - from) * fraction; }

// A change of sign is a mirror image, not a squash through nothing.
static float scale_between(float from, float to, float fraction) {
    return from * to < 0 ? to : between(from, to, fraction);
}

rkn_transform transform_between_ticks(const rkn_transform *transform, float fraction) {
    rkn_transform shown = *transform;
    if (!shown.has_previous || fraction >= 1) return shown;
    shown.pos.x = between(shown.previous_pos.x, shown.pos.x, fraction);
    shown.pos.y = between(shown.previous_pos.y, shown.pos.y, fraction);
    shown.scale_x = scale_between(shown.previous_scale_x, shown.scale_x, fraction);
    shown.scale_y = scale_between(shown.previous_scale_y, shown.scale_y, fraction);
    if (shown.rotation != shown.previous_rotation)
        shown.rotation -= remainderf(shown.rotation - shown.previous_rotation, 6.2831853F) * (1 - fraction);
    return shown;
}

vec2s transforms_drawn_pos(rkn_entity entity) {
    const rkn_transform *transform = rkn_get(entity, rkn_transform);
    return transform ? transform_between_ticks(transform, rkn_time_fraction()).pos : rkn_vec2(0, 0);
}
