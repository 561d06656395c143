// Shows shapes, contacts and casts to a tool.
#include "state.h"

static double visit_tile(void *user, const tile *met) {
    const rkn_physics_visitor *visitor = user;
    rkn_shape shape = *met->shape;
    shape.box.x = (float)met->hull.box.left;
    shape.box.y = (float)met->hull.box.top;
    visitor->shape(visitor->user, met->owner->entity, &shape, NULL);
    return 1;
}

static void visit_shapes(rkn_physics_visitor visitor) {
    box area = box_at((vector){0, 0}, visitor.area);
    rkn_each (entity, (const rkn_grid, grid), (const rkn_transform, transform)) {
        placed_grid placed = grid_placed(entity, grid, transform->pos);
        grid_each_along(&placed, area, (vector){0, 0}, visit_tile, &visitor);
    }

    rkn_each (entity, (const rkn_body, body), (const rkn_transform, transform)) {
        box place = box_at(widened(transform->pos), body->box);
        if (!(place.left <= area.right && place.right >= area.left && place.top <= area.bottom &&
              place.bottom >= area.top))
            continue;
        rkn_shape shape = {.box = {(float)place.left, (float)place.top, body->box.w, body->box.h},
                           .one_way = body->one_way,
                           .trigger = body->trigger};
        visitor.shape(visitor.user, entity, &shape, body);
    }
}

void visit_all(const rkn_physics_visitor *visitor, size_t size) {
    RKN_READ_DESC(rkn_physics_visitor, visitor, size, .shape = NULL);
    if (visitor->shape) visit_shapes(*visitor);
    if (visitor->contact)
        rkn_array_each (each, &physics->touches)
            visitor->contact(visitor->user, (rkn_pair){each->contact.a, each->contact.b}, each->point,
                             each->normal);
    for (uint32_t i = 0; visitor->cast && i < physics->cast_count; i++)
        visitor->cast(visitor->user, &physics->casts[i].cast, &physics->casts[i].hit);
}
