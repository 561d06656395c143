// The scene: entities (entity.h) with a place and a picture, which are drawn for you after `draw`; and named
// scenes, such as a title and levels, which own what is made while they are current. Main thread only.
//
//     static void enter_cave(game *g) {
//         g->hero = rkn_spawn(rkn_vec2(40, 100));
//         rkn_add(g->hero, rkn_sprite, .texture = rkn_texture_load("hero.png"), .centered = true);
//     }
//     rkn_scene_switch(game, .name = "cave", .enter = enter_cave, .preload = "hero.png, cave/");
#pragma once

#include <rekindle/entity.h>
#include <rekindle/sound.h>
#include <rekindle/texture.h>

// Built-in components

// Where an entity is. It is drawn between its last two ticks, so write `pos` to move, and use rkn_teleport()
// to jump.
typedef struct {
    vec2s pos;
    float scale_x, scale_y; // These three change the sprite, not the body.
    float rotation;

    // The scene's own: the same, as this tick began.
    vec2s previous_pos;
    float previous_scale_x, previous_scale_y;
    float previous_rotation;
    bool has_previous;
    uint8_t reserved[3];
} rkn_transform;

#define RKN_TRANSFORM_DEFAULTS .scale_x = 1, .scale_y = 1
#define RKN_COMPONENT_rkn_transform , (RKN_TRANSFORM_DEFAULTS, ), 0

// A picture at the entity's transform. The fields are those of rkn_draw_sprite(). Inside a layer, a higher
// entity index covers a lower one.
typedef struct {
    rkn_texture texture; // Null: a plain rectangle of the source's size.
    rkn_rect source;
    vec2s origin;
    rkn_color tint;
    int32_t layer;
    bool flip_x, flip_y, flip_diagonal;
    bool centered;
    bool hidden;
    uint8_t blend;  // rkn_blend
    uint8_t filter; // rkn_filter
    uint8_t reserved;
} rkn_sprite;

#define RKN_SPRITE_COMPONENT_DEFAULTS .tint = RKN_WHITE
#define RKN_COMPONENT_rkn_sprite , (RKN_SPRITE_COMPONENT_DEFAULTS, ), 0

// A scene switch destroys every entity that lacks this.
typedef struct {
    uint8_t reserved;
} rkn_persistent;

// Named scenes

// The fields of rkn_scene_switch(), typed for the game's own struct. Each callback is optional, and is found
// again by name after a reload.
#define RKN_SCENE_FIELDS_(type)                                                                         \
    const char *name;                                                                                   \
    const char *preload; /* As for rkn_asset_preload(). */                                              \
    void (*enter)(type *);                                                                              \
    void (*exit)(type *);           /* Its entities are still there. */                                 \
    void (*ui)(type *, float dt);   /* After the game's own, */                                         \
    void (*tick)(type *, float dt); /* and so is this. */                                               \
    void (*draw)(const type *);     /* Before the game's own. */                                        \
    float delay;                    /* The switch waits at least this long in real time, for a fade. */ \
    uint32_t reserved;

typedef struct {
    RKN_SCENE_FIELDS_(void)
} rkn_scene_desc;

typedef struct {
    rkn_entity (*spawn)(vec2s pos);
    bool (*teleport)(rkn_entity entity, vec2s pos);
    vec2s (*drawn_pos)(rkn_entity entity);
    void (*draw)(void);
    rkn_entity (*pick)(vec2s point);
    bool (*switch_to)(const rkn_scene_desc *desc, size_t size);
    const char *(*name)(void);
    const char *(*next)(void);
    float (*progress)(void);
    uint64_t (*switches)(void);
    bool (*attach_voice)(rkn_entity entity, rkn_voice voice);
} rkn_scene_api;

#define RKN_SCENE_INTERFACE "rkn.scene/1", "scene", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_scene, RKN_SCENE_INTERFACE)

// A new entity with a transform.
RKN_INLINE rkn_entity rkn_spawn(vec2s pos) { return rkn_scene_table()->spawn(pos); }

// Moves an entity without a smear, and through anything in the way. False if it has no transform.
RKN_INLINE bool rkn_teleport(rkn_entity entity, vec2s pos) {
    return rkn_scene_table()->teleport(entity, pos);
}

// Where it shows in this frame, for drawing that goes with it. In a step it is the transform's `pos`.
RKN_INLINE vec2s rkn_drawn_pos(rkn_entity entity) { return rkn_scene_table()->drawn_pos(entity); }

// From now on the voice sounds from the entity's transform, if it has one, and stops when the entity is
// destroyed. False if either has ended.
RKN_INLINE bool rkn_attach_voice(rkn_entity entity, rkn_voice voice) {
    return rkn_scene_table()->attach_voice(entity, voice);
}

// Draws the sprites now, through whatever is pushed, in place of this frame's automatic drawing: for a
// canvas, a shader or a split screen.
RKN_INLINE void rkn_scene_draw(void) { rkn_scene_table()->draw(); }

// The entity whose sprite is on top at a point of the world; or else the nearest within 8 units; or null.
RKN_INLINE rkn_entity rkn_scene_pick(vec2s point) { return rkn_scene_table()->pick(point); }

// Starts to load the next scene while this one goes on. At the end of the step in which that has finished,
// this one exits; its entities, timers and subscriptions end; the next one enters; and assets that
// only the old one held are released. Asking again before then replaces the request.
RKN_INLINE bool rkn_scene_switch_with(const rkn_scene_desc *desc) {
    return rkn_scene_table()->switch_to(desc, sizeof *desc);
}

// rkn_scene_switch(game), then options. As in RKN_GAME, `game` is the type that the callbacks take.
// clang-format off
#define rkn_scene_switch(game, ...)                                             \
    __extension__({                                                             \
        RKN_NAMED_(__VA_ARGS__);                                                \
        RKN_STRICT_BEGIN_                                                       \
        RKN_DECLARE_DESC_(struct { RKN_SCENE_FIELDS_(game) }, __VA_ARGS__)      \
        RKN_STRICT_END_                                                         \
        rkn_scene_switch_with((const rkn_scene_desc *)(const void *)&rkn_desc); \
    })
// clang-format on

// "" before the first.
RKN_INLINE const char *rkn_scene_name(void) { return rkn_scene_table()->name(); }

// The name of the scene that is being loaded, or NULL.
RKN_INLINE const char *rkn_scene_next(void) { return rkn_scene_table()->next(); }

// From 0 to 1 while a switch waits, for its assets and its delay; otherwise 1.
RKN_INLINE float rkn_scene_progress(void) { return rkn_scene_table()->progress(); }

// How many have happened. A module whose state should end with the scene compares this.
RKN_INLINE uint64_t rkn_scene_switches(void) { return rkn_scene_table()->switches(); }
