// Build it with `rekindle build . -o sample.so`. A game that is running takes up each new build.
#include <rekindle/module.h>
#include <rekindle/time.h>
#include <rekindle/world.h>

#include "../include/sample.h"

// What the game can notice lives in the world, so it is migrated, saved and rewound with no further code.
typedef struct {
    int32_t total;
    float idle_seconds;
} sample_values;

// Caches, threads and devices go here instead.
typedef struct {
    rkn_block *values;
} sample_state;

RKN_STATE(sample_state, state);

static sample_values *values(void) { return state->values->items; }

static void add(int32_t amount) {
    values()->total += amount;
    values()->idle_seconds = 0;
}

static int32_t total(void) { return values()->total; }
static float idle_seconds(void) { return values()->idle_seconds; }

static void tick(void) { values()->idle_seconds += RKN_DT; }

static bool start(void) {
    state->values =
        rkn_world_block(.name = "sample", .type = RKN_TYPE(sample_values), .flags = RKN_BLOCK_SINGLE);
    return state->values != NULL;
}

static const sample_api table = {.add = add, .total = total, .idle_seconds = idle_seconds};

// The game's own `tick` has order 0, so this one runs after it.
RKN_MODULE("sample", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(SAMPLE_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, 100, tick}), .start = start);
