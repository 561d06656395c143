// Random numbers that save, rewind and replay. The generator lives in the world, and its seed is new in each
// run but fixed under --ticks. Calls in `draw` use another, so they leave the game alone. Main thread only.
//
//     if (rkn_random_chance(0.1f)) g->loot = rkn_random_int(1, 6);
//
// For a sequence of its own, such as a level's, keep an rkn_rng anywhere and use it on any thread:
//
//     rkn_rng rng = rkn_rng_seeded(level_number);
//     float height = rkn_rng_float(&rng, 20, 80);
#pragma once

#include <rekindle/base.h>

// PCG32. A seed gives the same numbers in every release and on every machine.
typedef struct {
    uint64_t state;
} rkn_rng;

typedef struct {
    rkn_rng *(*shared)(void);
    rkn_rng (*seeded)(uint64_t seed);
    uint32_t (*bits)(rkn_rng *rng);
    int32_t (*integer)(rkn_rng *rng, int32_t min, int32_t max);
    float (*number)(rkn_rng *rng, float min, float max);
    vec2s (*direction)(rkn_rng *rng);
    void (*shuffle)(rkn_rng *rng, void *items, size_t count, size_t stride);
} rkn_random_api;

#define RKN_RANDOM_INTERFACE "rkn.random/1", "random", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_random, RKN_RANDOM_INTERFACE)

RKN_INLINE rkn_rng rkn_rng_seeded(uint64_t seed) { return rkn_random_table()->seeded(seed); }
RKN_INLINE uint32_t rkn_rng_bits(rkn_rng *rng) { return rkn_random_table()->bits(rng); }

// Both ends can come up, and all values are equally likely.
RKN_INLINE int32_t rkn_rng_int(rkn_rng *rng, int32_t min, int32_t max) {
    return rkn_random_table()->integer(rng, min, max);
}

// From `min` up to, but not including, `max`.
RKN_INLINE float rkn_rng_float(rkn_rng *rng, float min, float max) {
    return rkn_random_table()->number(rng, min, max);
}

RKN_INLINE bool rkn_rng_chance(rkn_rng *rng, float probability) {
    return rkn_rng_float(rng, 0, 1) < probability;
}

// Of length 1.
RKN_INLINE vec2s rkn_rng_direction(rkn_rng *rng) { return rkn_random_table()->direction(rng); }

RKN_INLINE void rkn_rng_shuffle(rkn_rng *rng, void *items, size_t count, size_t stride) {
    rkn_random_table()->shuffle(rng, items, count, stride);
}

// The same on the world's generator. C leaves the order of arguments open, so two calls in one argument list
// or initializer may differ between compilers: give each a statement of its own.

RKN_INLINE rkn_rng *rkn_random_rng(void) { return rkn_random_table()->shared(); }
RKN_INLINE void rkn_random_seed(uint64_t seed) { *rkn_random_rng() = rkn_rng_seeded(seed); }
RKN_INLINE uint32_t rkn_random_bits(void) { return rkn_rng_bits(rkn_random_rng()); }
RKN_INLINE int32_t rkn_random_int(int32_t min, int32_t max) {
    return rkn_rng_int(rkn_random_rng(), min, max);
}
RKN_INLINE float rkn_random_float(float min, float max) { return rkn_rng_float(rkn_random_rng(), min, max); }
RKN_INLINE bool rkn_random_chance(float probability) { return rkn_rng_chance(rkn_random_rng(), probability); }
RKN_INLINE vec2s rkn_random_direction(void) { return rkn_rng_direction(rkn_random_rng()); }

RKN_INLINE void rkn_random_shuffle(void *items, size_t count, size_t stride) {
    rkn_rng_shuffle(rkn_random_rng(), items, count, stride);
}
