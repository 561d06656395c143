// Collects what touches in this tick, and publishes how that differs from the last.
#include "state.h"

#include <rekindle/events.h>

#include <string.h>

static vec2s point_of(box self, vector normal) {
    return narrowed((vector){(self.left + self.right - normal.x * (self.right - self.left)) / 2,
                             (self.top + self.bottom - normal.y * (self.bottom - self.top)) / 2});
}

// Two things may touch several times in a tick. The hardest impact stands for them all.
static bool merge_touch(touch *kept, const touch *later) {
    if (!rkn_entity_equal(kept->contact.a, later->contact.a) ||
        !rkn_entity_equal(kept->contact.b, later->contact.b))
        return false;
    if (later->speed > kept->speed) *kept = *later;
    return true;
}

void contacts_note(const mover *self, const obstacle *other, double speed) {
    bool detects = self->body->detects & other->layer;
    bool detected = other->body && (other->body->body->detects & self->body->layer);
    vector normal = other->impact.normal;
    touch noted = {{self->entity, other->entity, detects, detected},
                   narrowed(normal),
                   point_of(self->box, normal),
                   (float)speed};
    if (other->entity.index < self->entity.index) {
        noted.contact = (contact){other->entity, self->entity, detected, detects};
        noted.normal = narrowed(difference((vector){0, 0}, normal));
    }
    if (physics->touches.count && merge_touch(&physics->touches.items[physics->touches.count - 1], &noted))
        return;
    if (!rkn_array_push(&physics->touches, noted)) physics->out_of_memory = true;
}

// Overlaps

static vector travelled_by(const mover *self) {
    return difference(corner_of(self->box), corner_of(self->start));
}

// Something fast may have gone right through in one tick.
static bool crossed(const hull *at_start, box from, vector delta) {
    impact met = NO_IMPACT;
    return fabs(delta.x) + fabs(delta.y) > 1 && hull_sweep(at_start, &from, delta, slop_at(from), &met);
}

static void sense_pair(const mover *a, mover *b) {
    if (a->body->kind == RKN_BODY_STATIC && b->body->kind == RKN_BODY_STATIC) return;
    if (!(a->body->detects & b->body->layer) && !(b->body->detects & a->body->layer)) return;
    // Those that stop each other go round, not through.
    bool solid = (is_dynamic(a) && bodies_can_stop(b, a)) || (is_dynamic(b) && bodies_can_stop(a, b));
    if (hull_overlaps(&(hull){.box = b->box}, a->box, slop_at(a->box)) ||
        (!solid && crossed(&(hull){.box = b->start}, a->start, difference(travelled_by(a), travelled_by(b)))))
        contacts_note(a, &(obstacle){.body = b, .entity = b->entity, .layer = b->body->layer}, 0);
}

static double sense_tile(void *user, const tile *met) {
    mover *self = user;
    bool solid = !met->shape->trigger && !met->shape->one_way;
    bool stops_it = is_dynamic(self) && (met->owner->grid->layer & self->body->mask);
    if ((solid && stops_it) || (!solid && !met->shape->tags)) return 1;
    if (!hull_overlaps(&met->hull, self->box, slop_at(self->box)) &&
        !crossed(&met->hull, self->start, travelled_by(self)))
        return 1;
    self->body->tags |= met->shape->tags;
    if (solid)
        contacts_note(self, &(obstacle){.entity = met->owner->entity, .layer = met->owner->grid->layer}, 0);
    return 1;
}

void contacts_find_overlaps(void) {
    mover *movers = physics->movers.items;
    bodies_find_pairs();
    rkn_array_each (pair, &physics->moving.pairs) sense_pair(&movers[pair->a], &movers[pair->b]);

    rkn_array_each (grid, &physics->grids)
        rkn_array_each (each, &physics->movers)
            if (each->body->kind != RKN_BODY_STATIC &&
                (grid->grid->layer & (each->body->mask | each->body->detects)))
                grid_each_along(grid, each->start, travelled_by(each), sense_tile, each);
}

// Events

static int compare_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static inline int compare_contacts(const contact *x, const contact *y) {
    int by_index =
        compare_numbers((uint64_t)x->a.index << 32 | x->b.index, (uint64_t)y->a.index << 32 | y->b.index);
    return by_index ? by_index
                    : compare_numbers((uint64_t)x->a.generation << 32 | x->b.generation,
                                      (uint64_t)y->a.generation << 32 | y->b.generation);
}

// A merge sort, which keeps equals in their order, and has little to do since most touches come in order.
static void sort_touches(touch *all, size_t count, touch *spare) {
    size_t in_order = 1, half = count / 2;
    while (in_order < count && compare_contacts(&all[in_order - 1].contact, &all[in_order].contact) <= 0)
        in_order++;
    if (in_order >= count) return;
    if (in_order < half) sort_touches(all, half, spare);
    sort_touches(all + half, count - half, spare);
    memcpy(spare, all, half * sizeof *all);
    for (size_t first = 0, second = half; first < half;) {
        bool second_leads =
            second < count && compare_contacts(&all[second].contact, &spare[first].contact) < 0;
        touch *place = &all[first + second - half];
        *place = second_leads ? all[second++] : spare[first++];
    }
}

static void keep_one_touch_of_each(void) {
    touch *touches = physics->touches.items;
    size_t kept = 0;
    if (rkn_array_reserve(&physics->spare_touches, physics->touches.count / 2)) {
        sort_touches(touches, physics->touches.count, physics->spare_touches.items);
    } else {
        physics->out_of_memory = true;
        physics->touches.count = 0;
    }
    rkn_array_each (each, &physics->touches)
        if (kept == 0 || !merge_touch(&touches[kept - 1], each)) touches[kept++] = *each;
    physics->touches.count = kept;
}

static void publish_exits(contact before, contact now) {
    if (before.a_detects && !now.a_detects) rkn_publish(rkn_contact_exit, before.a, before.b);
    if (before.b_detects && !now.b_detects) rkn_publish(rkn_contact_exit, before.b, before.a);
}

static void publish_enters(contact before, const touch *met) {
    contact now = met->contact;
    if (now.a_detects && !before.a_detects)
        rkn_publish(rkn_contact_enter, now.a, now.b, met->normal, met->speed);
    if (now.b_detects && !before.b_detects)
        rkn_publish(rkn_contact_enter, now.b, now.a, rkn_vec2(0 - met->normal.x, 0 - met->normal.y),
                    met->speed);
}

void contacts_publish(void) {
    static const contact none;
    rkn_block *block = physics->contacts;
    const contact *before = block->items, *before_end = before + block->count;
    keep_one_touch_of_each();

    // A new scene hears nothing of the old one's dead.
    bool same_scene = physics->world->scene == rkn_scene_switches();
    const touch *now = physics->touches.items;
    for (size_t at = 0; at < physics->touches.count || before < before_end;) {
        int order = before == before_end           ? 1
                    : at == physics->touches.count ? -1
                                                   : compare_contacts(before, &now[at].contact);
        if (order <= 0 && same_scene) publish_exits(*before, order == 0 ? now[at].contact : none);
        if (order >= 0) publish_enters(order == 0 ? *before : none, &now[at++]);
        if (order <= 0) before++;
    }

    if (!rkn_block_resize(block, physics->touches.count)) physics->out_of_memory = true;
    for (size_t i = 0; i < block->count; i++) ((contact *)block->items)[i] = now[i].contact;
    physics->world->scene = block->count ? rkn_scene_switches() : 0;
}
