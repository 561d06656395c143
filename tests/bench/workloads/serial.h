// serial-write, serial-read and serial-migrate: 100,000 objects of 88 bytes.
//
// Writing turns the array into bytes in memory; reading turns them back into an
// array. Buffers may be reused. Every workload's check is taken from the objects
// that were read back, outside the timing where writing is what is timed.
#pragma once

#include "../bench.h"

enum { BENCH_SERIAL_REPEATS = 11, BENCH_NAME_SIZE = 16, BENCH_ITEM_COUNT = 8 };

typedef struct {
    float x, y;
} bench_point;

typedef struct {
    uint64_t born;
    uint32_t id, kind, flags, color, target;
    int32_t health;
    bench_point position, velocity;
    float angle, scale;
    char name[BENCH_NAME_SIZE];
    uint16_t items[BENCH_ITEM_COUNT];
} bench_object;

// What serial-migrate reads into: reordered, health now a float, target gone, stamina new.
typedef struct {
    bench_point position, velocity;
    float angle, scale, health, stamina;
    uint64_t born;
    uint32_t id, kind, flags, color;
    char name[BENCH_NAME_SIZE];
    uint16_t items[BENCH_ITEM_COUNT];
} bench_migrated_object;

static inline size_t bench_object_count(const bench_run *run) { return 100000 * (size_t)run->scale; }

static inline bench_object bench_object_at(size_t i) {
    bench_object object;
    memset(&object, 0, sizeof object);
    object.born = (uint64_t)bench_random(i, 0, 0, 1 << 30);
    object.id = (uint32_t)i;
    object.kind = (uint32_t)bench_random(i, 1, 0, 40);
    object.flags = (uint32_t)bench_random(i, 2, 0, 0xffff);
    object.color = (uint32_t)bench_mix(i);
    object.target = (uint32_t)bench_random(i, 3, 0, 99999);
    object.health = bench_random(i, 4, -10, 1000);
    object.position.x = (float)bench_random(i, 5, 0, 1 << 20) / 64;
    object.position.y = (float)bench_random(i, 6, 0, 1 << 20) / 64;
    object.velocity.x = (float)bench_random(i, 7, -9999, 9999) / 64;
    object.velocity.y = (float)bench_random(i, 8, -9999, 9999) / 64;
    object.angle = (float)bench_random(i, 9, 0, 402) / 64;
    object.scale = (float)bench_random(i, 10, 32, 128) / 64;
    int length = bench_random(i, 11, 4, BENCH_NAME_SIZE - 1);
    for (int k = 0; k < length; k++) object.name[k] = (char)bench_random(i, 16 + (unsigned)k, 'a', 'z');
    for (int k = 0; k < BENCH_ITEM_COUNT; k++)
        object.items[k] = (uint16_t)bench_random(i, 32 + (unsigned)k, 0, 999);
    return object;
}

// The caller frees the array.
static inline bench_object *bench_objects_make(size_t count) {
    bench_object *objects = (bench_object *)bench_alloc(count, sizeof *objects);
    for (size_t i = 0; i < count; i++) objects[i] = bench_object_at(i);
    return objects;
}

static inline uint64_t bench_objects_check(const bench_object *objects, size_t count) {
    return bench_hash(0, objects, count * sizeof *objects);
}

// Equals bench_objects_check() of the originals when every surviving field came through.
static inline uint64_t bench_migrated_check(const bench_migrated_object *objects, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_migrated_object *migrated = &objects[i];
        bench_object object = bench_object_at(i);
        object.born = migrated->born;
        object.id = migrated->id;
        object.kind = migrated->kind;
        object.flags = migrated->flags;
        object.color = migrated->color;
        object.health = (int32_t)migrated->health;
        object.position = migrated->position;
        object.velocity = migrated->velocity;
        object.angle = migrated->angle;
        object.scale = migrated->scale;
        memcpy(object.name, migrated->name, sizeof object.name);
        memcpy(object.items, migrated->items, sizeof object.items);
        hash = bench_hash(hash, &object, sizeof object);
    }
    return hash;
}
