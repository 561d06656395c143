// What casts and overlaps share. The first of them that needs it copies the bodies into a locator.
#pragma once

#include "paths.h"
#include "state.h"

bool queries_index_bodies(uint64_t version);

static inline bool be_current(void) {
    uint64_t version = rkn_component_version(rkn_body) + rkn_component_version(rkn_transform) +
                       rkn_component_version(rkn_grid);
    return (physics->still_is_current && physics->still_version == version) || queries_index_bodies(version);
}

typedef struct {
    rkn_entity ignore;
    uint32_t mask;
    bool triggers;
} filter;

static inline bool is_wanted(filter wanted, const still_body *body) {
    return (body->layer & wanted.mask) && (!body->trigger || wanted.triggers) &&
           !rkn_entity_equal(body->entity, wanted.ignore);
}

static inline hull hull_of(const still_body *body) {
    return (hull){.box = box_at(widened(body->pos), body->box), .one_way = body->one_way};
}

void queries_search_grids(filter wanted, box place, vector delta,
                          double (*visit)(void *user, const tile *met), void *user);
