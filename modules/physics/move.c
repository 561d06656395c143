// Moves one dynamic body: sweep to the first obstacle, turn along it, and go on with what is left.
#include "state.h"

#include <rekindle/time.h>

enum { MAX_SLIDES = 8, MAX_HOPS = 256 };

// Ground faces up at least this much, which takes in a slope of two in one.
static const double least_ground_facing = 0.44, steepest_ground = 2.05;

static bool is_ground(vector normal) { return normal.y <= -least_ground_facing; }

// Sweeping

typedef struct {
    const mover *self;
    vector delta;
    double slop;
    bool fixed_only, drops;
    obstacle first;
} sweep;

static void sweep_body(void *user, mover *near) {
    sweep *way = user;
    if (!bodies_can_stop(near, way->self) || (way->fixed_only && is_dynamic(near)) ||
        (way->drops && near->body->one_way))
        return;
    hull shape = hull_of_mover(near);
    if (hull_sweep(&shape, &way->self->box, way->delta, way->slop, &way->first.impact))
        way->first = (obstacle){way->first.impact, near, near->entity, near->body->layer, 0, shape.one_way};
}

static double sweep_tile(void *user, const tile *met) {
    sweep *way = user;
    if (!met->shape->trigger && !(way->drops && met->shape->one_way) &&
        hull_sweep(&met->hull, &way->self->box, way->delta, way->slop, &way->first.impact))
        way->first = (obstacle){way->first.impact,  NULL,
                                met->owner->entity, met->owner->grid->layer,
                                met->shape->tags,   met->shape->one_way};
    return lesser(greater(way->first.impact.time, 0), 1);
}

RKN_INLINE obstacle run_sweep(sweep *way) {
    box from = way->self->box;
    way->slop = slop_at(from);
    way->first = (obstacle){.impact = NO_IMPACT};
    rkn_array_each (grid, &physics->grids)
        if (grid->grid->layer & way->self->body->mask)
            grid_each_along(grid, from, way->delta, sweep_tile, way);
    vector reached = scaled(way->delta, lesser(greater(way->first.impact.time, 0), 1));
    bodies_each_blocking(way->self, box_around(from, box_moved(from, reached)), sweep_body, way);
    return way->first;
}

obstacle move_first_obstacle(const mover *self, vector delta, bool fixed_only) {
    return run_sweep(&(sweep){.self = self, .delta = delta, .fixed_only = fixed_only});
}

// Goes up to the obstacle, backing out of it if rounding had left the body a hair inside. Returns the rest.
static vector advance(mover *self, const obstacle *met, vector delta) {
    if (!met->entity.generation) {
        bodies_shift(self, delta);
        return (vector){0, 0};
    }
    double fraction = impact_fraction(&met->impact, delta);
    bodies_shift(self,
                 sum(scaled(delta, fraction), scaled(met->impact.normal, greater(-met->impact.gap, 0))));
    return scaled(delta, 1 - fraction);
}

// Answering an impact

static double mass_of(const rkn_body *body) { return body->mass > 0 ? lesser((double)body->mass, 1e30) : 1; }

// The share of an impact that the other body takes. One that stands on something bears any weight.
static double share_of_other(const mover *self, const obstacle *met) {
    if (!met->body || !is_dynamic(met->body)) return 0;
    if (met->body->body->on_ground && met->impact.normal.y < 0) return 0;
    return mass_of(self->body) / (mass_of(self->body) + mass_of(met->body->body));
}

static void add_velocity(rkn_body *body, vector change) {
    body->velocity = narrowed(sum(widened(body->velocity), change));
}

// A walker keeps its speed across the screen on any ground, so the ground pushes it straight up. Returns the
// bounce that took effect.
static double absorb(mover *self, const obstacle *met, vector normal) {
    rkn_body *body = self->body, *other = met->body ? met->body->body : NULL;
    vector relative = widened(body->velocity);
    double share = share_of_other(self, met);
    if (other && other->kind == RKN_BODY_DYNAMIC)
        relative = difference(relative,
                              (vector){(double)other->velocity.x, share > 0 ? (double)other->velocity.y : 0});

    // A bounce that gravity would undo in two ticks is rest.
    double speed = greater(-dot(relative, met->impact.normal), 0);
    double bounce = lesser(greater(greater((double)body->bounce, other ? (double)other->bounce : 0), 0), 1);
    double pull =
        fabs(dot(widened(bodies_gravity()), met->impact.normal) * (double)(body->gravity_scale * RKN_DT));
    if (!(bounce * speed > 2 * pull)) bounce = 0;
    if (bounce > 0) normal = met->impact.normal;
    contacts_note(self, met, speed);

    double closing = greater(-dot(relative, normal), 0);
    vector along = {-normal.y, normal.x};
    double grip = closing * greater(greater((double)body->friction, other ? (double)other->friction : 0), 0);
    double braking = greater(lesser(-dot(relative, along), grip), -grip);
    vector change = sum(scaled(normal, closing * (1 + bounce)), scaled(along, braking));
    add_velocity(body, scaled(change, 1 - share));
    if (other && share > 0) add_velocity(other, scaled(change, -share));
    return bounce;
}

static void raise_flags(mover *self, const obstacle *met) {
    rkn_body *body = self->body;
    vector normal = met->impact.normal;
    body->tags |= met->tags;
    if (is_ground(normal)) {
        body->on_ground = true;
        body->on_one_way = met->one_way;
        body->ground = met->entity;
        body->ground_normal = narrowed(normal);
    } else if (normal.y >= least_ground_facing) {
        body->on_ceiling = true;
    } else {
        body->on_wall = normal.x > 0 ? -1 : 1;
    }
}

// Sliding

static bool is_walker(const mover *self) { return bodies_gravity().y * self->body->gravity_scale > 0; }

// The direction in which a surface pushes: ground lifts a walker, and what is too steep holds it back like a
// wall rather than let it climb.
static vector push_of(vector normal, vector rest, bool walker) {
    if (!walker || normal.y >= 0) return normal;
    if (is_ground(normal)) return (vector){0, -1};
    bool would_climb = rest.y - normal.y * dot(rest, normal) < lesser(rest.y, 0);
    return would_climb ? (vector){normal.x > 0 ? 1 : -1, 0} : normal;
}

// Returns whether it went along sloping ground.
static bool slide(mover *self, vector delta, bool by_own_velocity) {
    bool walker = is_walker(self), on_slope = false, follows_ground = false;
    vector rest = delta;
    for (int i = 0; i < MAX_SLIDES && fabs(rest.x) + fabs(rest.y) > 1e-9; i++) {
        obstacle met = move_first_obstacle(self, rest, false);
        rest = advance(self, &met, rest);
        if (!met.entity.generation) break;

        vector normal = met.impact.normal, push = push_of(normal, rest, walker);
        if (by_own_velocity) raise_flags(self, &met);
        double bounce = by_own_velocity ? absorb(self, &met, push) : 0;
        if (bounce > 0) {
            delta = rest = difference(rest, scaled(normal, dot(rest, normal) * (1 + bounce)));
            follows_ground = false;
            continue;
        }
        if (follows_ground && !is_ground(normal)) break;
        follows_ground = walker && is_ground(normal);
        on_slope |= follows_ground && normal.x != 0;
        rest = difference(rest, scaled(push, dot(rest, normal) / dot(push, normal)));
        if (push.y == 0 && normal.y != 0) rest.x = 0;
        if (!follows_ground && dot(rest, delta) <= 0) break; // A corner has turned it round.
    }
    return on_slope;
}

void move_passively(mover *self, vector delta) { slide(self, delta, false); }

static void leave_ground(rkn_body *body) {
    body->on_ground = body->on_one_way = false;
    body->ground = (rkn_entity){0};
    body->ground_normal = rkn_vec2(0, 0);
}

// Keeps a walker on a slope that falls away under it, and finds out if it has gone over an edge.
static void settle(mover *self, double travelled, bool came_by_slope) {
    double touching = 4 * slop_at(self->box);
    vector down = {0, touching + travelled * steepest_ground};
    obstacle met = move_first_obstacle(self, down, false);
    vector normal = met.impact.normal;
    leave_ground(self->body);
    if (!met.entity.generation || !is_ground(normal)) return;
    if (met.impact.gap > touching && normal.x == 0 && !came_by_slope) return;
    advance(self, &met, down);
    raise_flags(self, &met);
    absorb(self, &met, (vector){0, -1});
}

// Sinks just under one-way ground, which then no longer holds it.
static bool drop_through(mover *self) {
    vector down = {0, 0.5 + 8 * slop_at(self->box)};
    if (run_sweep(&(sweep){.self = self, .delta = down, .drops = true}).entity.generation) return false;
    bodies_shift(self, down);
    if (self->ground && self->ground->body->one_way) self->body->dropped = self->ground->entity;
    return true;
}

static void forget_drop_if_over(mover *self) {
    rkn_body *body = self->body;
    if (!body->dropped.generation) return;
    const rkn_body *above = rkn_get(body->dropped, rkn_body);
    const rkn_transform *at = rkn_get(body->dropped, rkn_transform);
    if (body->on_ground || body->velocity.y < 0 || !above || !at ||
        self->box.top >= box_at(widened(at->pos), above->box).bottom)
        body->dropped = (rkn_entity){0};
}

// A lift would catch up with a jump, or outrun a drop, that did not take its speed along.
static void inherit_lift_speed(mover *self, bool dropped) {
    if (!self->ground || self->body->on_ground) return;
    float lift = (float)(self->ground->box.top - self->ground->start.top) / RKN_DT;
    bool kinematic = self->ground->body->kind == RKN_BODY_KINEMATIC;
    if (kinematic && (lift < 0 ? self->body->velocity.y < 0 : dropped)) self->body->velocity.y += lift;
}

void move_by_velocity(mover *self) {
    rkn_body *body = self->body;
    bool dropped = body->drop && body->on_ground && drop_through(self);
    bool was_on_ground = body->on_ground && !dropped, was_on_slope = body->ground_normal.x != 0;
    leave_ground(body);
    body->drop = body->on_ceiling = false;
    body->on_wall = 0;

    double from = self->box.left;
    bool on_slope = slide(self, scaled(widened(body->velocity), (double)RKN_DT), true);
    double travelled = fabs(self->box.left - from);
    bool known_to_stand = body->on_ground && travelled == 0;
    if ((was_on_ground || body->on_ground) && !known_to_stand && body->velocity.y >= 0 && is_walker(self))
        settle(self, travelled, on_slope || was_on_slope);
    inherit_lift_speed(self, dropped);
    forget_drop_if_over(self);
}

// Getting out of what the game has put it in

typedef struct {
    const mover *self;
    box place;
    vector direction;
    double distance; // To be clear of all that is fixed at this place.
    mover *crowding; // A dynamic body there.
    bool is_deep;
} escape;

static void measure_hull(escape *way, const hull *solid) {
    double slop = slop_at(way->place);
    if (solid->one_way || !hull_overlaps(solid, way->place, slop / 2)) return;
    way->distance = greater(way->distance, hull_distance_out(solid, way->place, way->direction));
    way->is_deep |= hull_overlaps(solid, way->place, 2 * slop);
}

static double measure_tile(void *user, const tile *met) {
    if (!met->shape->trigger) measure_hull(user, &met->hull);
    return 1;
}

static void measure_body(void *user, mover *near) {
    escape *way = user;
    if (!bodies_can_stop(near, way->self)) return;
    hull solid = hull_of_mover(near);
    if (!is_dynamic(near))
        measure_hull(way, &solid);
    else if (!solid.one_way && !way->self->body->one_way &&
             hull_overlaps(&solid, way->place, slop_at(way->place)))
        way->crowding = near;
}

static escape measure_place(const mover *self, box place, vector direction) {
    escape way = {self, place, direction, 0, NULL, false};
    rkn_array_each (grid, &physics->grids)
        if (grid->grid->layer & self->body->mask)
            grid_each_along(grid, place, (vector){0, 0}, measure_tile, &way);
    bodies_each_blocking(self, place, measure_body, &way);
    return way;
}

// To the first free place in that direction; infinite if there is none within `limit`.
static double distance_to_freedom(const mover *self, vector direction, double limit) {
    double distance = 0;
    for (int hop = 0; hop < MAX_HOPS && distance < limit; hop++) {
        double further =
            measure_place(self, box_moved(self->box, scaled(direction, distance)), direction).distance;
        if (further == 0) return distance;
        distance += further;
    }
    return HUGE_VAL;
}

void move_out_of_solids(mover *self) {
    static const vector directions[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    escape here = measure_place(self, self->box, directions[0]);
    if (here.distance == 0) {
        if (here.crowding) move_passively(self, box_way_out(here.crowding->box, self->box));
        return;
    }
    // A body that is wedged, and only a rounding error deep, must not jump out to somewhere else.
    double shortest = here.is_deep ? HUGE_VAL : 8 * slop_at(self->box);
    vector way_out = {0, 0};
    for (size_t i = 0; i < RKN_COUNT(directions); i++) {
        double distance = distance_to_freedom(self, directions[i], shortest);
        if (distance >= shortest) continue;
        shortest = distance;
        way_out = scaled(directions[i], distance);
    }
    bodies_shift(self, way_out);
}
