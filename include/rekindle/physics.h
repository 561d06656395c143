// Physics: upright boxes that are swept, so nothing tunnels at any speed. Give an entity a transform and a
// body, set the body's velocity in `tick`, and it moves and slides just after. Main thread only.
//
//     rkn_add(g->hero, rkn_body, .box = {-5, -14, 10, 14});
//
//     rkn_body *body = rkn_get(g->hero, rkn_body);
//     body->velocity.x = rkn_stick("move").x * 100;
//     if (body->on_ground && rkn_pressed("jump")) body->velocity.y = -310;
#pragma once

#include <rekindle/scene.h>

#define RKN_ALL_LAYERS 0xffffffffU
#define RKN_DEFAULT_GRAVITY 900

// Bodies

typedef enum {
    RKN_BODY_DYNAMIC,   // Falls, slides, and is stopped by whatever is solid.
    RKN_BODY_KINEMATIC, // Follows its velocity through walls. It carries and pushes dynamic bodies.
    RKN_BODY_STATIC,    // Stays.
} rkn_body_kind;

// Two bodies collide if each one's `mask` has a layer of the other.
typedef struct {
    rkn_rect box;     // From the transform's `pos`.
    uint32_t layer;   // Bits: what it is.
    uint32_t mask;    // The layers that it collides with.
    uint32_t detects; // The layers that it gets rkn_contact_enter and rkn_contact_exit for.
    uint8_t kind;     // rkn_body_kind
    bool trigger;     // It stops nothing. A dynamic one is still stopped by all but dynamic bodies.
    bool one_way;     // It stops only what lands on it.
    bool drop;        // Set it to fall through the one-way ground underfoot. The tick clears it.
    vec2s velocity;   // On moving ground, relative to that ground.
    float gravity_scale;
    float max_fall; // Gravity adds no speed beyond this; 0 is no limit.
    float bounce;   // The share of its speed that comes back, from 0 to 1. The higher of two counts.
    float friction; // Sliding loses this much speed for each unit of impact. The higher of two counts.
    float drag;     // The share of its speed that it loses in a second, roughly.
    float mass;     // Between dynamic bodies.

    // What the last tick found.
    bool on_ground, on_ceiling;
    int8_t on_wall; // -1 if it ran into one on its left, 1 on its right.
    bool crushed;   // A kinematic body had to stop, as it could not push this one away.
    rkn_entity ground;
    vec2s ground_normal;
    uint32_t tags;      // Of all the grid cells that it hit or overlaps.
    rkn_entity dropped; // The one-way body that it is falling through.
    bool on_one_way;    // Its ground is one that it can `drop` through.
    uint8_t reserved[3];
} rkn_body;

#define RKN_BODY_DEFAULTS \
    .layer = 1, .mask = RKN_ALL_LAYERS, .detects = RKN_ALL_LAYERS, .gravity_scale = 1, .mass = 1
#define RKN_COMPONENT_rkn_body , (RKN_BODY_DEFAULTS, ), rkn_physics_table()

// Events (events.h). Two things are in contact while they overlap, or one stops the other; two static ones
// never are. Each body that detects the other's layer gets an event of its own, as `self`.

typedef struct {
    rkn_entity self, other; // An earlier handler may have destroyed either.
    vec2s normal;           // Away from `other`, so (0, -1) on landing. Zero if they overlap.
    float speed;            // Of the impact.
} rkn_contact_enter;

typedef struct {
    rkn_entity self, other; // Either may be dead by now.
} rkn_contact_exit;

// Grids of tiles, which collide as one surface with no seams

#define RKN_MAX_GRID_CELLS (1 << 26)

// The entity's transform is the top left corner of cell (0, 0). Moving it carries nothing along.
typedef struct {
    rkn_entity entity;
    int32_t columns, rows;
    vec2s cell_size;
    uint32_t layer;
} rkn_grid_desc;

#define RKN_GRID_DEFAULTS .layer = 1

// A box whose top and bottom edges may slope. A ramp that rises to the right is
// {.box = {0, 0, 16, 16}, .top_left = 16}.
typedef struct {
    rkn_rect box;                    // In a grid, from the cell's corner. It may reach out of the cell.
    float top_left, top_right;       // How far below the box's top the ends of the top edge lie.
    float bottom_left, bottom_right; // How far above its bottom those of the bottom edge lie.
    uint32_t tags;                   // The game's own bits, such as hazard or ice.
    bool one_way;
    bool trigger; // Not solid: it only gives its tags.
    uint8_t reserved[2];
} rkn_shape;

// Queries. They see bodies as they are, but for one thing: after a query, what is written straight into a
// body or its transform may stay unseen until the bodies next move. rkn_teleport(), rkn_add() and removals
// are seen at once.

// A ray; or with a `size`, a box whose middle follows it. What it starts inside of is not hit, and what is
// one-way is hit only from above.
typedef struct {
    vec2s from, to;
    vec2s size;
    rkn_entity ignore;
    uint32_t mask;
    bool triggers; // Hit them too.
    uint8_t reserved[3];
} rkn_cast_desc;

#define RKN_CAST_DEFAULTS .mask = RKN_ALL_LAYERS

// On a miss `entity` is null, `fraction` is 1 and `pos` is `to`.
typedef struct {
    rkn_entity entity; // A body's or a grid's.
    vec2s pos;         // Where the ray, or the middle of the box, stopped.
    vec2s normal;
    float fraction;
    int32_t column, row; // In a grid.
    uint32_t tags;
    bool hit;
    uint8_t reserved[3];
} rkn_hit;

// What merely touches the box does not overlap it. A box of no size is a point.
typedef struct {
    rkn_rect box;
    rkn_entity *found; // Gets the `capacity` with the lowest indices, in order. May be NULL.
    size_t capacity;
    rkn_entity ignore;
    uint32_t mask;
    bool triggers; // Find them too.
    uint8_t reserved[3];
} rkn_overlap_desc;

#define RKN_OVERLAP_DEFAULTS .mask = RKN_ALL_LAYERS

typedef struct {
    rkn_entity a, b;
} rkn_pair;

// For tools. Each callback is optional.
typedef struct {
    void (*shape)(void *user, rkn_entity entity, const rkn_shape *in_world, const rkn_body *body_or_null);
    void (*contact)(void *user, rkn_pair pair, vec2s point, vec2s normal);   // The normal leads from b to a.
    void (*cast)(void *user, const rkn_cast_desc *cast, const rkn_hit *hit); // The last tick's first 256.
    void *user;
    rkn_rect area; // Shapes outside it are left out.
} rkn_physics_visitor;

typedef struct {
    vec2s (*gravity)(void);
    void (*set_gravity)(vec2s gravity);
    bool (*grid_create)(const rkn_grid_desc *desc, size_t size);
    bool (*grid_set)(rkn_entity grid, int32_t column, int32_t row, const rkn_shape *shapes, size_t count,
                     size_t stride);
    void (*cast)(const rkn_cast_desc *desc, size_t size, rkn_hit *hit, size_t hit_size);
    size_t (*overlap)(const rkn_overlap_desc *desc, size_t size);
    const rkn_pair *(*pairs)(uint32_t mask, size_t *count);
    void (*visit)(const rkn_physics_visitor *visitor, size_t size);
} rkn_physics_api;

#define RKN_PHYSICS_INTERFACE "rkn.physics/1", "physics", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_physics, RKN_PHYSICS_INTERFACE)

// At first (0, RKN_DEFAULT_GRAVITY). Ground is always what faces up the screen.
RKN_INLINE vec2s rkn_physics_gravity(void) { return rkn_physics_table()->gravity(); }
RKN_INLINE void rkn_physics_set_gravity(vec2s gravity) { rkn_physics_table()->set_gravity(gravity); }

// Gives an entity an empty grid, in place of any that it has. It goes with the entity.
RKN_INLINE bool rkn_grid_create_with(const rkn_grid_desc *desc) {
    return rkn_physics_table()->grid_create(desc, sizeof *desc);
}
#define rkn_grid_create(...) RKN_CALL(rkn_grid_create_with, rkn_grid_desc, RKN_GRID_DEFAULTS, __VA_ARGS__)

// Replaces a cell's shapes with copies of these; none empties it.
RKN_INLINE bool rkn_grid_set(rkn_entity grid, int32_t column, int32_t row, const rkn_shape *shapes,
                             size_t count) {
    return rkn_physics_table()->grid_set(grid, column, row, shapes, count, sizeof *shapes);
}

// The first thing in the way: if (rkn_cast(.from = eye, .to = target, .mask = WALLS).hit) ...
RKN_INLINE rkn_hit rkn_cast_with(const rkn_cast_desc *desc) {
    rkn_hit hit;
    rkn_physics_table()->cast(desc, sizeof *desc, &hit, sizeof hit);
    return hit;
}
#define rkn_cast(...) RKN_CALL(rkn_cast_with, rkn_cast_desc, RKN_CAST_DEFAULTS, __VA_ARGS__)

// How many bodies and grids overlap a box, which may be more than `capacity`.
RKN_INLINE size_t rkn_overlap_with(const rkn_overlap_desc *desc) {
    return rkn_physics_table()->overlap(desc, sizeof *desc);
}
#define rkn_overlap(...) RKN_CALL(rkn_overlap_with, rkn_overlap_desc, RKN_OVERLAP_DEFAULTS, __VA_ARGS__)

// Each two bodies on the layers of `mask` that overlap at this moment, once. Valid until the next call.
RKN_INLINE const rkn_pair *rkn_physics_pairs(uint32_t mask, size_t *count) {
    return rkn_physics_table()->pairs(mask, count);
}

// It changes nothing.
RKN_INLINE void rkn_physics_visit(const rkn_physics_visitor *visitor) {
    rkn_physics_table()->visit(visitor, sizeof *visitor);
}
