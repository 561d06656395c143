// snapshot (16 MiB) and snapshot-1mb: recording one step of a world of 64-byte
// objects, of which a scattered tenth have moved.
//
// Each repetition calls bench_world_step(), untimed, and then times the
// recording. The check is bench_hash(0, world, size) of the world as restored
// from the last recording.
#pragma once

#include "../bench.h"

enum { BENCH_SNAPSHOT_STEPS = 60 };

typedef struct {
    float x, y;
    uint64_t rest[7];
} bench_world_object;

static inline size_t bench_world_size(const bench_run *run) {
    return (size_t)run->scale << (strstr(run->name, "-1mb") ? 20 : 24);
}

static inline void bench_world_fill(void *world, size_t size) {
    bench_world_object *objects = (bench_world_object *)world;
    for (size_t i = 0; i < size / sizeof *objects; i++) {
        objects[i].x = (float)bench_random(i, 0, 0, 9999);
        objects[i].y = (float)bench_random(i, 1, 0, 9999);
        for (size_t k = 0; k < 7; k++) objects[i].rest[k] = bench_mix(i * 7 + k);
    }
}

static inline void bench_world_step(void *world, size_t size, int step) {
    bench_world_object *objects = (bench_world_object *)world;
    for (size_t first = 0; first + 10 <= size / sizeof *objects; first += 10) {
        bench_world_object *mover = &objects[first + (size_t)bench_random(first + (size_t)step, 2, 0, 9)];
        mover->x += 1.37f;
        mover->y -= 0.61f;
    }
}
