// One tick: reads the bodies from the scene, moves the kinematic ones and then the dynamic ones, each in the
// order of its entity's index, and writes their places back.
#include "state.h"

#include <rekindle/time.h>

#include <stdlib.h>

static const float fastest = 6e7F; // Pixels a second: a million in a tick.

vec2s bodies_gravity(void) {
    return physics->world->has_gravity ? physics->world->gravity : rkn_vec2(0, RKN_DEFAULT_GRAVITY);
}

static bool is_solid_to(const mover *other, const mover *self) {
    const rkn_body *a = self->body, *b = other->body;
    return !b->trigger && (a->mask & b->layer) && (b->mask & a->layer) && !(a->trigger && is_dynamic(other));
}

bool bodies_can_stop(const mover *other, const mover *self) {
    return other != self && is_solid_to(other, self) && !rkn_entity_equal(self->body->dropped, other->entity);
}

// Finding neighbours

static vector travel_of(const mover *self) {
    return self->body->kind == RKN_BODY_STATIC ? (vector){0, 0}
                                               : scaled(widened(self->body->velocity), (double)RKN_DT);
}

// All that it is likely to cover in this tick. A guess that falls short only costs time.
static bounds likely_bounds(const mover *self, bool has_moved) {
    box covered = box_around(self->start, self->box);
    if (has_moved || self->body->kind == RKN_BODY_STATIC) return bounds_around(covered);
    vector travel = travel_of(self);
    if (self->ground) travel = sum(travel, travel_of(self->ground));
    double on_slopes = is_dynamic(self) ? lesser(fabs(travel.x), 16) : 0;
    return bounds_around(box_grown(box_around(covered, box_moved(self->box, travel)), 1, 1 + on_slopes));
}

static void index_movers(bool have_moved) {
    physics->moving.boxes.count = physics->movers.count;
    physics->escaped.count = 0;
    physics->is_paired = false;
    for (size_t i = 0; i < physics->movers.count; i++) {
        physics->movers.items[i].escaped = physics->movers.items[i].is_clear = false;
        physics->moving.boxes.items[i] = likely_bounds(&physics->movers.items[i], have_moved);
    }
    if (!broad_phase_build(&physics->moving)) physics->out_of_memory = true;
}

void bodies_find_pairs(void) {
    if (!physics->is_paired && !broad_phase_find_pairs(&physics->moving)) physics->out_of_memory = true;
    physics->is_paired = true;
}

// Most bodies are near nothing that could stop them. One search for all says which, and saves several each.
static void find_clear_movers(void) {
    bodies_find_pairs();
    rkn_array_each (each, &physics->movers) each->is_clear = true;
    rkn_array_each (pair, &physics->moving.pairs) {
        mover *a = &physics->movers.items[pair->a], *b = &physics->movers.items[pair->b];
        if (is_solid_to(b, a)) a->is_clear = false;
        if (is_solid_to(a, b)) b->is_clear = false;
    }
}

// Each search goes through all that have escaped, so past a point it is cheaper to start again.
static void reindex_if_worn(void) {
    size_t escaped = physics->escaped.count;
    if (escaped > 16 && escaped * escaped > 4 * physics->movers.count) index_movers(false);
}

static inline bool is_within_bounds(const mover *self, box area) {
    const bounds *known = &physics->moving.boxes.items[self - physics->movers.items];
    return area.left >= (double)known->left && area.top >= (double)known->top &&
           area.right <= (double)known->right && area.bottom <= (double)known->bottom;
}

void bodies_shift(mover *self, vector by) {
    self->box = box_moved(self->box, by);
    if (self->escaped || is_within_bounds(self, self->box)) return;
    self->escaped = true;
    physics->escaped.items[physics->escaped.count++] = self;
}

typedef struct {
    void (*visit)(void *user, mover *near);
    void *user;
} neighbour_search;

static void visit_indexed(void *user, uint32_t id) {
    const neighbour_search *search = user;
    if (!physics->movers.items[id].escaped) search->visit(search->user, &physics->movers.items[id]);
}

static inline void each_escaped_in(box area, void (*visit)(void *user, mover *near), void *user) {
    for (size_t i = 0; i < physics->escaped.count; i++) {
        mover *near = physics->escaped.items[i];
        if (near->box.left <= area.right && near->box.right >= area.left && near->box.top <= area.bottom &&
            near->box.bottom >= area.top)
            visit(user, near);
    }
}

void bodies_each_in(box area, void (*visit)(void *user, mover *near), void *user) {
    broad_phase_each_in(&physics->moving, bounds_around(area), visit_indexed,
                        &(neighbour_search){visit, user});
    each_escaped_in(area, visit, user);
}

// As bodies_each_in(), but it may leave out those that cannot stop `self`.
void bodies_each_blocking(const mover *self, box area, void (*visit)(void *user, mover *near), void *user) {
    double slop = slop_at(area);
    if (self->is_clear && is_within_bounds(self, box_grown(area, slop, slop)))
        each_escaped_in(area, visit, user);
    else
        bodies_each_in(area, visit, user);
}

// Reading the scene

static void complain(rkn_entity entity, const char *problem) {
    // Bodies come in order, so this names each of them once, and not in every tick.
    rkn_entity last = physics->last_complaint;
    if (entity.generation <= last.generation && rkn_entity_alive(last)) return;
    physics->last_complaint = entity;
    rkn_log_warn("the body of entity %u %s", entity.index, problem);
}

static float within(float value, float limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

static void accelerate(rkn_entity entity, rkn_body *body, vec2s gravity) {
    vec2s *velocity = &body->velocity;
    if (body->kind == RKN_BODY_DYNAMIC) {
        float fall = velocity->y + gravity.y * body->gravity_scale * RKN_DT;
        if (body->max_fall > 0 && fall > body->max_fall)
            fall = fminf(fall, fmaxf(velocity->y, body->max_fall));
        float kept = body->drag > 0 ? 1 / (1 + body->drag * RKN_DT) : 1;
        *velocity = rkn_vec2((velocity->x + gravity.x * body->gravity_scale * RKN_DT) * kept, fall * kept);
    }
    if (isnan(velocity->x) || isnan(velocity->y)) {
        complain(entity, "has a velocity that is not a number, and was stopped");
        *velocity = rkn_vec2(0, 0);
    }
    *velocity = rkn_vec2(within(velocity->x, fastest), within(velocity->y, fastest));
}

static void read_body(rkn_entity entity, rkn_body *body, rkn_transform *transform, vec2s gravity) {
    box place = box_at(widened(transform->pos), body->box);
    if (!box_is_valid(place)) {
        complain(entity, "is left out: its box is inside out, not a number, or over 16 million pixels away");
        return;
    }
    if (body->kind != RKN_BODY_STATIC) {
        if (body->box.w == 0 || body->box.h == 0) complain(entity, "has no size: give it a .box");
        double least = 4 * slop_at(place);
        place.right = greater(place.right, place.left + least);
        place.bottom = greater(place.bottom, place.top + least);
        accelerate(entity, body, gravity);
        body->crushed = false;
        body->tags = 0;
    }
    if (!rkn_array_push(
            &physics->movers,
            (mover){.entity = entity, .body = body, .transform = transform, .box = place, .start = place}))
        physics->out_of_memory = true;
}

// The game may have moved either of them since it landed.
static bool stands_on(const mover *rider, const mover *ground) {
    return fabs(rider->box.bottom - ground->box.top) <= 4 * slop_at(rider->box) &&
           rider->box.left < ground->box.right && rider->box.right > ground->box.left;
}

static void seat_riders(void) {
    uint32_t sought = 0; // Most stand on the same thing as the one before.
    mover *ground = NULL;
    rkn_array_each (rider, &physics->movers) {
        const rkn_body *body = rider->body;
        if (!is_dynamic(rider) || !body->on_ground) continue;
        if (body->ground.index != sought)
            ground = bsearch(&body->ground, physics->movers.items, physics->movers.count, sizeof *ground,
                             compare_entities);
        sought = body->ground.index;
        if (!ground || !stands_on(rider, ground) || !bodies_can_stop(ground, rider)) continue;
        rider->ground = ground;
        rider->next_rider = ground->first_rider;
        ground->first_rider = rider;
    }
}

static void complain_of_missing_transforms(void) {
    rkn_each (entity, (const rkn_body, body))
        if (!rkn_has(entity, rkn_transform))
            complain(entity, "is left out: it has no transform; make it with rkn_spawn()");
}

static bool read_scene(void) {
    vec2s gravity = bodies_gravity();
    physics->out_of_memory = false;
    physics->movers.count = physics->grids.count = physics->touches.count = 0;
    physics->pushes = 0;
    rkn_each (entity, (rkn_body, body), (rkn_transform, transform))
        read_body(entity, body, transform, gravity);
    if (physics->movers.count < rkn_count(rkn_body)) complain_of_missing_transforms();
    rkn_each (entity, (const rkn_grid, grid), (const rkn_transform, transform))
        if (!rkn_array_push(&physics->grids, grid_placed(entity, grid, transform->pos))) return false;
    size_t count = physics->movers.count;
    if (!rkn_array_reserve(&physics->moving.boxes, count) || !rkn_array_reserve(&physics->escaped, count))
        return false;
    seat_riders();
    index_movers(false);
    find_clear_movers();
    return !physics->out_of_memory;
}

static void write_back(const mover *self) {
    vec2s *pos = &self->transform->pos;
    *pos = narrowed(sum(widened(*pos), difference(corner_of(self->box), corner_of(self->start))));
}

static void move_all(void) {
    rkn_array_each (each, &physics->movers) {
        if (each->body->kind != RKN_BODY_KINEMATIC) continue;
        carry_move(each, travel_of(each));
        reindex_if_worn();
    }
    rkn_array_each (each, &physics->movers) {
        if (!is_dynamic(each)) continue;
        move_out_of_solids(each);
        move_by_velocity(each);
        reindex_if_worn();
    }
    if (physics->escaped.count) index_movers(true);
    rkn_array_each (each, &physics->movers)
        if (each->body->kind != RKN_BODY_STATIC) write_back(each);
}

void bodies_tick(void) {
    if (read_scene()) {
        move_all();
        contacts_find_overlaps();
        contacts_publish();
    } else {
        physics->out_of_memory = true;
    }
    if (physics->out_of_memory) rkn_log_error("a tick of physics was cut short: %s", rkn_error());
    physics->movers.count = physics->grids.count = 0;
    queries_forget();
}
