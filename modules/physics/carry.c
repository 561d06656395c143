// Moves a kinematic body. It pushes the dynamic bodies in its way, which push those in theirs, and it stops
// where they cannot give way, so that nothing ends up inside anything. Then its riders follow.
#include "state.h"

enum { LONGEST_CHAIN = 64 };

typedef struct {
    mover *pusher;
    vector delta; // Along one axis.
    double reach; // The share of it that the pusher can go.
    int depth;
} push;

static void shove(mover *self, vector delta, int depth);

// Seen from the other body, the pusher stands still and may be one-way.
static bool is_in_the_way(const push *self, const mover *other, impact *met) {
    if (!is_dynamic(other) || !bodies_can_stop(self->pusher, other)) return false;
    hull pusher = hull_of_mover(self->pusher);
    *met = NO_IMPACT;
    return hull_sweep(&pusher, &other->box, scaled(self->delta, -1), slop_at(other->box), met);
}

static void push_ahead(void *user, mover *other) {
    const push *self = user;
    impact met;
    if (other->stuck_in == physics->pushes || !is_in_the_way(self, other, &met)) return;
    double distance = dot(self->delta, met.normal), needed = distance * self->reach - met.gap;
    if (needed <= 0) return;

    contacts_note(
        other, &(obstacle){met, self->pusher, self->pusher->entity, self->pusher->body->layer, 0, false}, 0);
    vector from = corner_of(other->box);
    shove(other, scaled(met.normal, needed), self->depth + 1);
    if (dot(difference(corner_of(other->box), from), met.normal) < needed - slop_at(other->box))
        other->stuck_in = physics->pushes;
}

static void each_ahead(push *self, void (*visit)(void *user, mover *other)) {
    box from = self->pusher->box;
    bodies_each_in(box_around(from, box_moved(from, self->delta)), visit, self);
}

static void shove(mover *self, vector delta, int depth) {
    if (depth < LONGEST_CHAIN) {
        // What lies behind a wall is not pushed.
        obstacle wall = move_first_obstacle(self, delta, true);
        bool ends_there = wall.entity.generation && wall.impact.normal.x * wall.impact.normal.y == 0;
        each_ahead(&(push){self, delta, ends_there ? impact_fraction(&wall.impact, delta) : 1, depth},
                   push_ahead);
    }
    move_passively(self, delta);
}

static void stop_at(void *user, mover *other) {
    push *self = user;
    impact met;
    if (!is_in_the_way(self, other, &met)) return;
    self->reach = lesser(self->reach, impact_fraction(&met, scaled(self->delta, -1)));
    other->body->crushed = self->pusher->body->crushed = true;
}

static void move_along_axis(mover *self, vector delta) {
    if (delta.x == 0 && delta.y == 0) return;
    push way = {self, delta, 1, 0};
    if (!self->body->trigger) {
        physics->pushes++;
        each_ahead(&way, push_ahead);
        if (!self->body->one_way) each_ahead(&way, stop_at);
    }
    bodies_shift(self, scaled(delta, way.reach));
}

static void note_riders(const mover *ground, int depth) {
    for (mover *rider = ground->first_rider; rider && depth < LONGEST_CHAIN; rider = rider->next_rider) {
        rider->ride_from = corner_of(rider->box);
        note_riders(rider, depth + 1);
    }
}

// A rider may have been pushed part of the way already, or by another rider.
static void bring_riders(const mover *ground, vector travelled, int depth) {
    for (mover *rider = ground->first_rider; rider && depth < LONGEST_CHAIN; rider = rider->next_rider) {
        vector owed = difference(sum(rider->ride_from, travelled), corner_of(rider->box));
        physics->pushes++;
        if (fabs(owed.x) > 1e-9) shove(rider, (vector){owed.x, 0}, 0);
        if (fabs(owed.y) > 1e-9) move_passively(rider, (vector){0, owed.y});
        bring_riders(rider, difference(corner_of(rider->box), rider->ride_from), depth + 1);
    }
}

void carry_move(mover *self, vector delta) {
    vector from = corner_of(self->box);
    note_riders(self, 0);
    move_along_axis(self, (vector){0, delta.y});
    move_along_axis(self, (vector){delta.x, 0});
    bring_riders(self, difference(corner_of(self->box), from), 0);
}
