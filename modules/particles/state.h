// Particles live in batches of one look. A batch's columns have a fixed length, and every loop runs over all
// of it, which is what lets the compiler vectorise them.
#pragma once

#include <rekindle/particles.h>
#include <rekindle/world.h>

enum { BATCH_SIZE = 64 };

// Some of the loops gain much from wider vectors. Each lane computes the same, so results do not differ.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

// What particles keep of their emitter.
typedef struct {
    vec2s gravity;
    float drag;
    float size, end_scale;
    rkn_color color, end_color;
    float fade_in;
    rkn_texture texture;
    rkn_rect source;
    int32_t layer;
    uint8_t blend, filter;
    bool spins;
    uint8_t reserved;
} look;

typedef struct {
    rkn_slot slot;
    look look;
    uint32_t count;
    float x[BATCH_SIZE], y[BATCH_SIZE];
    float x_speed[BATCH_SIZE], y_speed[BATCH_SIZE];
    float age[BATCH_SIZE];    // From 0 to 1.
    float ageing[BATCH_SIZE]; // In each tick.
    float angle[BATCH_SIZE];  // At birth.
    float turn[BATCH_SIZE];   // The angle that it turns through in its life.
} batch;

typedef struct {
    uint64_t scene; // rkn_scene_switches() when they were born.
    uint64_t random;
    uint32_t count;
    uint32_t last_burst; // The batch that it ended in.
} particle_world;

typedef struct {
    particle_world *world;
    rkn_block *batches; // A handle pool.
    bool drawn, told_of_limit;
} particles_state;

extern particles_state *particles;

#define each_batch(name)                                                                    \
    for (batch * (name) = particles->batches->items;                                        \
         (name) < (batch *)particles->batches->items + particles->batches->count; (name)++) \
        if (rkn_slot_in_use(&(name)->slot))

// module.c
bool may_change(const char *call);

// emit.c
bool emit_burst(const rkn_emitter *desc, size_t size);
void emit_from_entities(void);

// simulate.c
void simulate_tick(void);
void simulate_clear(void);
void simulate_follow_scene(void);

// paint.c
void paint_all(void);
void paint_end_frame(void);
