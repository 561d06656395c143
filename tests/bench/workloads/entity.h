// entity-create, entity-destroy and entity-iterate: a million entities, each with
// a position and a velocity. One world serves all repetitions, so its memory is warm.
//
// create:  times making each entity, keeping its handle and adding both components,
//          one call at a time. Check: the sum of bench_position_check() over the world.
// destroy: times destroying each by its handle, oldest first.
//          Check: the number alive before the last repetition, less those alive after it.
// iterate: times position += velocity over all of them. Check: as for create.
// entity-floor is the same, against two bare arrays.
#pragma once

#include "../bench.h"

enum { BENCH_ENTITY_REPEATS = 5, BENCH_ITERATE_REPEATS = 60 };

typedef struct {
    float x, y;
} bench_position;

typedef struct {
    float x, y;
} bench_velocity;

static inline uint32_t bench_entity_count(const bench_run *run) { return 1000000 * (uint32_t)run->scale; }

// These two run inside the timing, so they are cheap. Whole numbers keep the sums exact.
static inline bench_position bench_position_at(uint32_t i) {
    bench_position position = {(float)(i & 1023), (float)(i >> 10)};
    return position;
}

static inline bench_velocity bench_velocity_at(uint32_t i) {
    bench_velocity velocity = {(float)(i & 7), (float)(i & 3)};
    return velocity;
}

static inline uint64_t bench_position_check(bench_position position) {
    return bench_hash(0, &position, sizeof position);
}
