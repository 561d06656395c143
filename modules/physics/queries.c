// The copy of the bodies that queries search; overlaps and pairs.
#include "queries.h"

#include <stdlib.h>

void queries_forget(void) { physics->still_is_current = false; }

void queries_note_removal(rkn_entity entity, void *body) {
    (void)body;
    if (!physics->still_is_current || physics->still_bodies.count == 0) return;
    still_body *copy = bsearch(&entity, physics->still_bodies.items, physics->still_bodies.count,
                               sizeof *copy, compare_entities);
    if (copy) copy->layer = 0;
}

static bool index_bodies(void) {
    physics->overlaps = 0;
    locator *index = &physics->still;
    index->boxes.count = physics->still_bodies.count = physics->still_grids.count = 0;
    rkn_each (entity, (const rkn_body, body), (const rkn_transform, transform)) {
        box place = box_at(widened(transform->pos), body->box);
        still_body copy = {entity, transform->pos, body->box, body->layer, body->trigger, body->one_way, 0};
        if (box_is_valid(place) && !(rkn_array_push(&index->boxes, bounds_around(place)) &&
                                     rkn_array_push(&physics->still_bodies, copy)))
            return false;
    }
    rkn_each (entity, (const rkn_grid, grid))
        if (!rkn_array_push(&physics->still_grids, entity)) return false;
    return locator_build(index);
}

bool queries_index_bodies(uint64_t version) {
    physics->still_version = version;
    physics->still_is_current = index_bodies();
    return physics->still_is_current || rkn_refuse("a physics query finds nothing: %s", rkn_error());
}

void queries_search_grids(filter wanted, box place, vector delta,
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

static double overlap_body(void *user, uint32_t id) {
    const overlap *self = user;
    still_body *body = &physics->still_bodies.items[id];
    hull shape = hull_of(body);
    if (body->last_overlap != physics->overlaps && is_wanted(self->wanted, body) &&
        hull_overlaps(&shape, self->area, self->slop))
        note_found(body->entity);
    body->last_overlap = physics->overlaps;
    return 1;
}

static double overlap_tile(void *user, const tile *met) {
    const overlap *self = user;
    rkn_entity grid = met->owner->entity;
    if (!was_last_found(grid) && (!met->shape->trigger || self->wanted.triggers) &&
        hull_overlaps(&met->hull, self->area, self->slop))
        note_found(grid);
    return was_last_found(grid) ? -1 : 1;
}

size_t queries_overlap(const rkn_overlap_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_overlap_desc, desc, size, RKN_OVERLAP_DEFAULTS);
    overlap self = {{desc->ignore, desc->mask, desc->triggers}, box_at((vector){0, 0}, desc->box), 0};
    if (!box_is_valid(self.area))
        return rkn_refuse(
            "rkn_overlap(): the box is inside out, not a number, or over 16 million pixels away");
    if (!be_current()) return 0;
    if (!rkn_array_reserve(&physics->found, physics->still_bodies.count + physics->still_grids.count))
        return rkn_refuse("a physics query finds nothing: %s", rkn_error());

    self.slop = slop_for(self.area);
    physics->found.count = 0;
    queries_search_grids(self.wanted, self.area, (vector){0, 0}, overlap_tile, &self);
    vector half = {(double)desc->box.w / 2, (double)desc->box.h / 2};
    physics->overlaps++;
    locator_each_along(&physics->still, sum(corner_of(self.area), half), half, (vector){0, 0}, 1,
                       overlap_body, &self);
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
    lanes placed = load(&rect) + (lanes){pos.x, pos.y, 0, 0}, sizes = lanes_abs(placed);
    sizes += (lanes){sizes[2], sizes[3], sizes[0], sizes[1]};
    lanes distance = sizes + (lanes){sizes[1], sizes[0], sizes[3], sizes[2]};
    lanes shrunk = lanes_max(spread(0), placed - (0x1p-10F + 0x1p-22F * distance)); // It keeps a NaN.
    lanes sides = (lanes){placed[0], placed[1], placed[0], placed[1]} +
                  (lanes)((lane_flags)shrunk & (lane_flags){0, 0, -1, -1});
    store(inner, sides);
    return all_of((lanes_abs(sides) <= (float)FARTHEST) & (placed >= (lanes){-INFINITY, -INFINITY, 0, 0}));
}

static bool find_pairs(uint32_t mask) {
    broad_phase *index = &physics->pairing;
    size_t count = 0, most = rkn_count(rkn_body);
    if (!rkn_array_reserve(&index->boxes, most) || !rkn_array_reserve(&physics->pair_entities, most))
        return false;
    bounds *boxes = index->boxes.items;
    rkn_entity *entities = physics->pair_entities.items;
    rkn_each (entity, (const rkn_body, body), (const rkn_transform, transform)) {
        __builtin_prefetch(body + 32); // The processor's own foresight ends with each page.
        if ((body->layer & mask) && read_inner_bounds(transform->pos, body->box, &boxes[count]))
            entities[count++] = entity;
    }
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
    if (!find_pairs(mask)) (void)rkn_refuse("a physics query finds nothing: %s", rkn_error());
    *count = physics->pairs.count;
    return physics->pairs.items;
}
