// Particles: sparks, dust and snow, which are drawn for you after the scene's sprites. They live in the
// world, so they pause, save and rewind, and they end with the scene. Main thread only.
//
//     rkn_particles_burst(.pos = at, .count = 30, .speed = 80, .color = 0xffb43cff);
//     rkn_add(torch, rkn_emitter, .rate = 20, .direction = -1.57f, .direction_spread = 0.3f);
//
// Particles outlive their emitter, keep the look that they were born with, and don't move with it. They have
// random numbers of their own, so a new effect leaves the game's alone.
#pragma once

#include <rekindle/scene.h>

#define RKN_MAX_PARTICLES (1 << 22)

// A component, and the descriptor of a burst. Each `_spread` is how far a value may lie to either side.
typedef struct {
    vec2s pos;      // On an entity, from its transform's.
    vec2s area;     // The size of the box around `pos` in which they are born.
    uint32_t count; // Born at once. On an entity that is in this tick, which sets it back to 0.
    float rate;     // Born each second, on an entity.
    float life, life_spread;
    float speed, speed_spread;
    float direction, direction_spread; // 0 is to the right. At first they go every way.
    float spin, spin_spread;           // With either, each starts at a random angle.

    vec2s gravity;
    float drag;          // The share of their speed that they lose in a second, roughly.
    float size;          // Their width at birth. 0: the source's, or 2 without a texture.
    float end_scale;     // What that is multiplied by at the end.
    rkn_color color;     // At birth.
    rkn_color end_color; // RKN_CLEAR fades `color` out without darkening it.
    float fade_in;       // The share of their life in which they appear.
    rkn_texture texture; // Null: plain squares.
    rkn_rect source;
    int32_t layer;
    uint8_t blend;  // rkn_blend
    uint8_t filter; // rkn_filter
    uint8_t reserved[2];

    // The module's own.
    float owed;
    uint32_t batch;
} rkn_emitter;

#define RKN_EMITTER_DEFAULTS \
    .life = 1, .speed = 40, .direction_spread = 3.14159265F, .end_scale = 1, .color = RKN_WHITE
#define RKN_COMPONENT_rkn_emitter , (RKN_EMITTER_DEFAULTS, ), rkn_particles_table()

typedef struct {
    bool (*burst)(const rkn_emitter *desc, size_t size);
    size_t (*count)(void);
    void (*clear)(void);
    void (*draw)(void);
} rkn_particles_api;

#define RKN_PARTICLES_INTERFACE "rkn.particles/1", "particles", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_particles, RKN_PARTICLES_INTERFACE)

// `count` particles, with no entity. In a step only. False if there was no room for them all.
RKN_INLINE bool rkn_particles_burst_with(const rkn_emitter *desc) {
    return rkn_particles_table()->burst(desc, sizeof *desc);
}
#define rkn_particles_burst(...) \
    RKN_CALL(rkn_particles_burst_with, rkn_emitter, RKN_EMITTER_DEFAULTS, __VA_ARGS__)

// How many are alive.
RKN_INLINE size_t rkn_particles_count(void) { return rkn_particles_table()->count(); }
RKN_INLINE void rkn_particles_clear(void) { rkn_particles_table()->clear(); }

// As rkn_scene_draw(): now, in place of this frame's automatic drawing.
RKN_INLINE void rkn_particles_draw(void) { rkn_particles_table()->draw(); }
