// Ray casts and box casts.
#include "queries.h"

#include <rekindle/loop.h>

static inline filter filter_of(const rkn_cast_desc *desc) {
    return (filter){desc->ignore, desc->mask, desc->triggers};
}

// Any cast

typedef struct {
    filter wanted;
    box from;
    vector delta;
    double slop;
    impact first;
    rkn_hit hit;
} cast;

static double still_of_interest(const cast *self) { return lesser(greater(self->first.time, 0), 1); }

static double cast_at_body(void *user, uint32_t id) {
    cast *self = user;
    const still_body *body = &physics->still_bodies.items[id];
    hull shape = hull_of(body);
    if (is_wanted(self->wanted, body) &&
        hull_sweep(&shape, &self->from, self->delta, self->slop, &self->first))
        self->hit = (rkn_hit){.entity = body->entity, .hit = true};
    return still_of_interest(self);
}

static double cast_at_tile(void *user, const tile *met) {
    cast *self = user;
    if ((!met->shape->trigger || self->wanted.triggers) &&
        hull_sweep(&met->hull, &self->from, self->delta, self->slop, &self->first))
        self->hit = (rkn_hit){.entity = met->owner->entity,
                              .column = met->column,
                              .row = met->row,
                              .tags = met->shape->tags,
                              .hit = true};
    return still_of_interest(self);
}

// Replaces `hit` with whatever comes before `first`.
__attribute__((noinline)) static void cast_any(const rkn_cast_desc *desc, bool at_bodies, const impact *first,
                                               rkn_hit *hit) {
    vector from = widened(desc->from), half = scaled(widened(desc->size), 0.5);
    box place = box_grown((box){from.x, from.y, from.x, from.y}, half.x, half.y);
    cast self = {filter_of(desc), place,  difference(widened(desc->to), from),
                 slop_for(place), *first, {.hit = false}};
    queries_search_grids(self.wanted, place, self.delta, cast_at_tile, &self);
    if (at_bodies)
        locator_each_along(&physics->still, from, half, self.delta, still_of_interest(&self), cast_at_body,
                           &self);
    if (!self.hit.hit) return;
    double fraction = impact_fraction(&self.first, self.delta);
    *hit = self.hit;
    hit->fraction = (float)fraction;
    hit->pos = narrowed(sum(from, scaled(self.delta, fraction)));
    hit->normal = narrowed(self.first.normal);
}

// Slanted rays against bodies, which games cast by the thousand. The rules are hull_sweep()'s.

typedef struct {
    const rkn_cast_desc *desc;
    duo from, delta;
    const still_body *bodies, *hit;
    double time;
    duo enters; // Between the sides of `hit`, on each axis.
} ray;

static inline double clearance_of(duo enters) { return fabs(enters[0] - enters[1]); }

static inline double ray_at_body(void *user, uint32_t id) {
    ray *self = user;
    const still_body *body = &self->bodies[id];
    duo low = load_duo(&body->pos) + load_duo(&body->box.x), high = low + load_duo(&body->box.w);
    duo at_low = (low - self->from) / self->delta, at_high = (high - self->from) / self->delta;
    duo enters = duo_min(at_low, at_high), leaves = duo_max(at_low, at_high);
    double time = greater(enters[0], enters[1]), last = lesser(leaves[0], leaves[1]);
    if (__builtin_expect(time < 0 || last <= 0 || time > lesser(last, self->time), 0) ||
        (time == self->time && self->hit && clearance_of(enters) <= clearance_of(self->enters)) ||
        (body->one_way && (enters[0] > enters[1] || self->delta[1] < 0)) ||
        !is_wanted(filter_of(self->desc), body))
        return self->time;
    self->hit = body;
    self->enters = enters;
    return self->time = time;
}

// False if it is another kind of cast, or too long to follow from cell to cell.
static inline bool cast_ray(const rkn_cast_desc *desc, lanes ends, impact *first, rkn_hit *hit) {
    lanes from = {ends[0], ends[1], ends[0], ends[1]},
          delta = (lanes){ends[2], ends[3], ends[2], ends[3]} - from;
    if (desc->size.x + desc->size.y > 0 || bits_of(lanes_abs(delta) < 1e-10F)) return false;
    ray self = {desc, load_duo(&desc->from), load_duo(&desc->to) - load_duo(&desc->from),
                physics->still_bodies.items, .time = 1};
    path way = path_of(from, spread(0), delta, 1, ray_at_body, &self);
    if (!locator_follow_ray(&physics->still, &way, self.from, self.delta)) return false;
    if (!self.hit) return true;

    duo pos = self.from + self.delta * self.time, other = {self.enters[1], self.enters[0]};
    duo_flags by_side = {(self.enters > other)[0], ~(self.enters > other)[0]};
    duo normal = duo_where(by_side, duo_with_sign((duo){1, 1}, -self.delta));
    hit->entity = self.hit->entity;
    hit->pos = rkn_vec2((float)pos[0], (float)pos[1]);
    hit->normal = rkn_vec2((float)normal[0], (float)normal[1]);
    hit->fraction = (float)self.time;
    hit->hit = true;
    first->time = self.time;
    first->clearance = clearance_of(self.enters);
    return true;
}

static inline void run_cast(const rkn_cast_desc *desc, rkn_hit *hit) {
    *hit = (rkn_hit){.pos = desc->to, .fraction = 1};
    lanes ends = {desc->from.x, desc->from.y, desc->to.x, desc->to.y};
    lanes half = (lanes){desc->size.x, desc->size.y, desc->size.x, desc->size.y} / 2;
    if (!all_of((half >= 0) & (lanes_abs(ends) + half <= (float)FARTHEST))) { // False for NaN, too.
        (void)rkn_refuse(
            "rkn_cast(): a size is negative, or a point is not a number or over 16 million pixels away");
        return;
    }
    if (!be_current()) return;
    impact first = NO_IMPACT;
    bool bodies_done = cast_ray(desc, ends, &first, hit);
    if (!bodies_done || physics->still_grids.count) cast_any(desc, !bodies_done, &first, hit);
}

void casts_run(const rkn_cast_desc *desc, size_t size, rkn_hit *hit, size_t hit_size) {
    RKN_READ_DESC(rkn_cast_desc, desc, size, RKN_CAST_DEFAULTS);
    rkn_hit whole, *found = hit_size < sizeof whole ? &whole : hit;
    run_cast(desc, found);
    if (found != hit) memcpy(hit, found, hit_size);
    if (physics->cast_count < LOGGED_CASTS && rkn_loop_in_step())
        physics->casts[physics->cast_count++] = (logged_cast){*desc, *found};
}
