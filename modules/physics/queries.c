// Casts, overlaps and pairs. The first query that needs it copies the bodies into a broad phase of its own.
#include "state.h"

#include <rekindle/loop.h>

#include <stdlib.h>
#include <string.h>

void queries_forget(void) { physics->still_is_current = false; }

void queries_note_removal(rkn_entity entity, void *body) {
    (void)entity, (void)body;
    physics->any_removed = true;
}

__attribute__((noinline)) static bool index_bodies(void) {
    physics->any_removed = false;
    broad_phase *index = &physics->still;
    index->boxes.count = physics->unsorted_bodies.count = physics->still_grids.count = 0;
    rkn_each (entity, (const rkn_body, body), (const rkn_transform, transform)) {
        box place = box_at(widened(transform->pos), body->box);
        still_body copy = {entity, transform->pos, body->box, body->layer, body->trigger, body->one_way};
        if (box_is_valid(place) && !(rkn_array_push(&index->boxes, bounds_around(place)) &&
                                     rkn_array_push(&physics->unsorted_bodies, copy)))
            return false;
    }
    rkn_each (entity, (const rkn_grid, grid))
        if (!rkn_array_push(&physics->still_grids, entity)) return false;
    if (!broad_phase_build(index) || !rkn_array_reserve(&physics->still_bodies, index->boxes.count))
        return false;

    physics->still_bodies.count = index->boxes.count;
    for (size_t place = 0; place < index->boxes.count; place++)
        physics->still_bodies.items[place] = physics->unsorted_bodies.items[index->ids.items[place]];
    broad_phase_renumber(index, physics->still_bodies.items, sizeof(still_body));
    return true;
}

static inline bool be_current(void) {
    uint64_t version = rkn_component_version(rkn_body) + rkn_component_version(rkn_transform) +
                       rkn_component_version(rkn_grid);
    if (physics->still_is_current && physics->still_version == version) return true;
    physics->still_version = version;
    physics->still_is_current = index_bodies();
    return physics->still_is_current || refuse("a physics query finds nothing: %s", rkn_error());
}

typedef struct {
    rkn_entity ignore;
    uint32_t mask;
    bool triggers;
} filter;

static inline bool is_wanted(filter wanted, const still_body *body) {
    return (body->layer & wanted.mask) && (!body->trigger || wanted.triggers) &&
           !rkn_entity_equal(body->entity, wanted.ignore) &&
           (!physics->any_removed || rkn_has(body->entity, rkn_body));
}

static inline hull hull_of(const still_body *body) {
    return (hull){.box = box_at(widened(body->pos), body->box), .one_way = body->one_way};
}

__attribute__((noinline)) static void search_grids(filter wanted, box place, vector delta,
                                                   double (*visit)(void *user, const tile *met), void *user) {
    rkn_array_each (entity, &physics->still_grids) {
        const rkn_grid *grid = rkn_get(*entity, rkn_grid);
        const rkn_transform *transform = rkn_get(*entity, rkn_transform);
        if (!grid || !transform || !(grid->layer & wanted.mask) || rkn_entity_equal(*entity, wanted.ignore))
            continue;
        placed_grid placed = grid_placed(*entity, grid, transform->pos);
        grid_each_along(&placed, place, delta, visit, user);
    }
}

// Casts

typedef struct {
    filter wanted;
    box from;
    vector delta;
    double slop;
    impact first;
    rkn_hit *hit;
} cast;

static double still_of_interest(const cast *self) { return lesser(greater(self->first.time, 0), 1); }

static double cast_at_body(void *user, uint32_t id) {
    cast *self = user;
    const still_body *body = &physics->still_bodies.items[id];
    hull shape = hull_of(body);
    if (is_wanted(self->wanted, body) &&
        hull_sweep(&shape, &self->from, self->delta, self->slop, &self->first))
        *self->hit = (rkn_hit){.entity = body->entity, .hit = true};
    return still_of_interest(self);
}

static double cast_at_tile(void *user, const tile *met) {
    cast *self = user;
    if ((!met->shape->trigger || self->wanted.triggers) &&
        hull_sweep(&met->hull, &self->from, self->delta, self->slop, &self->first))
        *self->hit = (rkn_hit){.entity = met->owner->entity,
                               .column = met->column,
                               .row = met->row,
                               .tags = met->shape->tags,
                               .hit = true};
    return still_of_interest(self);
}

// False for NaN, too.
static inline bool stays_in_range(vector from, vector to, vector half) {
    vector room = {FARTHEST - half.x, FARTHEST - half.y};
    return half.x >= 0 && half.y >= 0 && fabs(from.x) <= room.x && fabs(from.y) <= room.y &&
           fabs(to.x) <= room.x && fabs(to.y) <= room.y;
}

static void run_cast(const rkn_cast_desc *desc, rkn_hit *hit) {
    vector from = widened(desc->from), half = scaled(widened(desc->size), 0.5);
    *hit = (rkn_hit){.pos = desc->to, .fraction = 1};
    if (!stays_in_range(from, widened(desc->to), half)) {
        (void)refuse(
            "rkn_cast(): a size is negative, or a point is not a number or over 16 million pixels away");
        return;
    }
    if (!be_current()) return;

    box place = box_grown((box){from.x, from.y, from.x, from.y}, half.x, half.y);
    cast self = {.wanted = {desc->ignore, desc->mask, desc->triggers},
                 .from = place,
                 .delta = difference(widened(desc->to), from),
                 .slop = half.x == 0 ? 0 : slop_for(place),
                 .first = NO_IMPACT,
                 .hit = hit};
    double limit = 1;
    if (physics->still_grids.count) {
        search_grids(self.wanted, self.from, self.delta, cast_at_tile, &self);
        limit = still_of_interest(&self);
    }
    broad_phase_each_along(&physics->still, &self.from, self.delta, limit, cast_at_body, &self);
    if (!hit->hit) return;
    double fraction = impact_fraction(&self.first, self.delta);
    hit->fraction = (float)fraction;
    hit->pos = narrowed(sum(from, scaled(self.delta, fraction)));
    hit->normal = narrowed(self.first.normal);
}

void queries_cast(const rkn_cast_desc *desc, size_t size, rkn_hit *hit, size_t hit_size) {
    RKN_READ_DESC(rkn_cast_desc, desc, size, RKN_CAST_DEFAULTS);
    rkn_hit whole, *found = hit_size < sizeof whole ? &whole : hit;
    run_cast(desc, found);
    if (found != hit) memcpy(hit, found, hit_size);
    if (physics->cast_count < LOGGED_CASTS && rkn_loop_in_step())
        physics->casts[physics->cast_count++] = (logged_cast){*desc, *found};
}

// Overlaps

typedef struct {
    filter wanted;
    box area;
    double slop;
} overlap;

// There is room for every body and grid.
static void note_found(rkn_entity entity) { physics->found.items[physics->found.count++] = entity; }

static bool was_last_found(rkn_entity entity) {
    return physics->found.count && rkn_entity_equal(physics->found.items[physics->found.count - 1], entity);
}

static void overlap_body(void *user, uint32_t id) {
    const overlap *self = user;
    const still_body *body = &physics->still_bodies.items[id];
    hull shape = hull_of(body);
    if (is_wanted(self->wanted, body) && hull_overlaps(&shape, self->area, self->slop))
        note_found(body->entity);
}

static double overlap_tile(void *user, const tile *met) {
    const overlap *self = user;
    rkn_entity grid = met->owner->entity;
    if (!was_last_found(grid) && (!met->shape->trigger || self->wanted.triggers) &&
        hull_overlaps(&met->hull, self->area, self->slop))
        note_found(grid);
    return was_last_found(grid) ? -1 : 1;
}

static int compare_entities(const void *first, const void *second) {
    uint32_t a = ((const rkn_entity *)first)->index, b = ((const rkn_entity *)second)->index;
    return (a > b) - (a < b);
}

size_t queries_overlap(const rkn_overlap_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_overlap_desc, desc, size, RKN_OVERLAP_DEFAULTS);
    overlap self = {{desc->ignore, desc->mask, desc->triggers}, box_at((vector){0, 0}, desc->box), 0};
    if (!box_is_valid(self.area))
        return refuse("rkn_overlap(): the box is inside out, not a number, or over 16 million pixels away");
    if (!be_current()) return 0;
    if (!rkn_array_reserve(&physics->found, physics->still_bodies.count + physics->still_grids.count))
        return refuse("a physics query finds nothing: %s", rkn_error());

    self.slop = slop_for(self.area);
    physics->found.count = 0;
    search_grids(self.wanted, self.area, (vector){0, 0}, overlap_tile, &self);
    broad_phase_each_in(&physics->still, bounds_around(self.area), overlap_body, &self);
    size_t count = physics->found.count, given = count < desc->capacity ? count : desc->capacity;
    if (desc->found && given) {
        qsort(physics->found.items, count, sizeof(rkn_entity), compare_entities);
        memcpy(desc->found, physics->found.items, given * sizeof(rkn_entity));
    }
    return count;
}

// Pairs

// A little smaller than the box, so that bodies at rest against each other are no pair.
static inline bool read_inner_bounds(vec2s pos, rkn_rect rect, bounds *inner) {
    float left = pos.x + rect.x, top = pos.y + rect.y;
    float distance = fabsf(left) + fabsf(top) + rect.w + rect.h, inset = 0x1p-10F + 0x1p-22F * distance;
    *inner = (bounds){left, top, left + (rect.w > inset ? rect.w - inset : 0),
                      top + (rect.h > inset ? rect.h - inset : 0)};
    return distance <= 2 * (float)FARTHEST && rect.w >= 0 && rect.h >= 0;
}

static bool find_pairs(uint32_t mask) {
    broad_phase *index = &physics->pairing;
    size_t count = 0, most = rkn_count(rkn_body);
    if (!rkn_array_reserve(&index->boxes, most) || !rkn_array_reserve(&physics->pair_entities, most))
        return false;
    bounds *boxes = index->boxes.items;
    rkn_entity *entities = physics->pair_entities.items;
    rkn_each (entity, (const rkn_body, body), (const rkn_transform, transform))
        if ((body->layer & mask) && read_inner_bounds(transform->pos, body->box, &boxes[count]))
            entities[count++] = entity;
    index->boxes.count = count;

    if (!broad_phase_build(index) || !broad_phase_find_pairs(index) ||
        !rkn_array_reserve(&physics->pairs, index->pairs.count))
        return false;
    for (size_t i = 0; i < index->pairs.count; i++)
        physics->pairs.items[i] =
            (rkn_pair){entities[index->pairs.items[i].a], entities[index->pairs.items[i].b]};
    physics->pairs.count = index->pairs.count;
    return true;
}

const rkn_pair *queries_pairs(uint32_t mask, size_t *count) {
    physics->pairs.count = 0;
    if (!find_pairs(mask)) (void)refuse("a physics query finds nothing: %s", rkn_error());
    *count = physics->pairs.count;
    return physics->pairs.items;
}
