// What the physics keeps. Little of it is in the world, since bodies are the scene's components; the rest is
// working memory, which each tick or query fills again.
#pragma once

#include "broad_phase.h"
#include "grid.h"
#include "locator.h"

#include <rekindle/log.h>
#include <rekindle/world.h>

enum { LOGGED_CASTS = 256 };

// In the world

typedef struct {
    vec2s gravity;
    bool has_gravity;
    uint64_t scene; // rkn_scene_switches() when the contacts were made.
} physics_world;

typedef struct {
    rkn_entity a, b; // `a` has the lower index.
    bool a_detects, b_detects;
} contact;

// During a tick

// A body while it moves. Its place is written back at the end.
typedef struct mover {
    rkn_entity entity;
    rkn_body *body;
    rkn_transform *transform;
    box box, start;
    struct mover *ground, *first_rider, *next_rider;
    vector ride_from;  // Where it was when its ground began to move.
    uint32_t stuck_in; // The last push that could not move it.
    bool escaped;      // From its bounds in the broad phase.
    bool is_clear;     // No bounds there that meet its own belong to a body that could stop it.
} mover;

// What a body ran into: another one, or a tile.
typedef struct {
    impact impact;
    mover *body;
    rkn_entity entity;
    uint32_t layer, tags;
    bool one_way;
} obstacle;

typedef struct {
    contact contact;
    vec2s normal; // From b to a.
    vec2s point;
    float speed;
} touch;

// What a query needs of a body, close together.
typedef struct {
    rkn_entity entity;
    vec2s pos;
    rkn_rect box;
    uint32_t layer;
    bool trigger, one_way;
    uint32_t last_overlap; // The number of the last that came across it.
} still_body;

typedef struct {
    rkn_cast_desc cast;
    rkn_hit hit;
} logged_cast;

typedef struct {
    physics_world *world;
    rkn_block *contacts; // Sorted.

    rkn_array(mover) movers; // By entity index.
    rkn_array(mover *) escaped;
    rkn_array(placed_grid) grids;
    rkn_array(touch) touches, spare_touches;
    broad_phase moving;
    uint32_t pushes;
    bool is_paired; // `moving` has its pairs.
    bool out_of_memory;

    // For queries.
    locator still;
    rkn_array(still_body) still_bodies; // By entity index.
    rkn_array(rkn_entity) still_grids;
    uint64_t still_version;
    bool still_is_current;
    uint32_t overlaps;
    rkn_array(rkn_entity) found;
    rkn_array(rkn_entity) pair_entities;
    rkn_array(rkn_pair) pairs;
    broad_phase pairing;

    logged_cast casts[LOGGED_CASTS];
    uint32_t cast_count;
    rkn_entity last_complaint;
} physics_state;

extern physics_state *physics;

// For qsort() and bsearch(), of anything that begins with an entity.
static inline int compare_entities(const void *first, const void *second) {
    uint32_t a = ((const rkn_entity *)first)->index, b = ((const rkn_entity *)second)->index;
    return (a > b) - (a < b);
}

static inline vector corner_of(box b) { return (vector){b.left, b.top}; }
static inline hull hull_of_mover(const mover *self) {
    return (hull){.box = self->box, .one_way = self->body->one_way};
}
static inline bool is_dynamic(const mover *self) { return self->body->kind == RKN_BODY_DYNAMIC; }

// bodies.c: the tick, and finding what is near a moving body.
vec2s bodies_gravity(void);
void bodies_tick(void);
bool bodies_can_stop(const mover *other, const mover *self);
void bodies_shift(mover *self, vector by);
void bodies_each_in(box area, void (*visit)(void *user, mover *near), void *user);
void bodies_each_blocking(const mover *self, box area, void (*visit)(void *user, mover *near), void *user);
void bodies_find_pairs(void);

// move.c: a dynamic body.
void move_out_of_solids(mover *self);
void move_by_velocity(mover *self);
void move_passively(mover *self, vector delta);
obstacle move_first_obstacle(const mover *self, vector delta, bool fixed_only);

// carry.c: a kinematic body, with all that it pushes and carries.
void carry_move(mover *self, vector delta);

// contacts.c
void contacts_note(const mover *self, const obstacle *other, double speed);
void contacts_find_overlaps(void);
void contacts_publish(void);

// queries.c
void queries_forget(void);
void queries_note_removal(rkn_entity entity, void *body);
size_t queries_overlap(const rkn_overlap_desc *desc, size_t size);
const rkn_pair *queries_pairs(uint32_t mask, size_t *count);

// casts.c
void casts_run(const rkn_cast_desc *desc, size_t size, rkn_hit *hit, size_t hit_size);

// visit.c
void visit_all(const rkn_physics_visitor *visitor, size_t size);
