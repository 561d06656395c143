// The world's clock: steps, ticks, scale and pause, in a block like any other state.
#include "host.h"

#include "platform/platform.h"

#include <rekindle/schema.h>

#include <math.h>
#include <string.h>

#define SEED_RECORD RKN_RECORD_KIND('S', 'E', 'E', 'D')
#define FIXED_SEED 1

typedef struct {
    uint64_t seed, steps, ticks;
    float scale;
    float earned; // The part of a tick that steps have earned and not spent.
    uint32_t paused, begun;
} world_clock;

// Described by hand, so that the host needs no schema of its own.
static const rkn_type u64 = {.name = "uint64_t", .kind = RKN_KIND_UNSIGNED, .size = 8};
static const rkn_type u32 = {.name = "uint32_t", .kind = RKN_KIND_UNSIGNED, .size = 4};
static const rkn_type f32 = {.name = "float", .kind = RKN_KIND_FLOAT, .size = 4};

#define FIELD(field, described) \
    { .name = #field, .type = &(described), .offset = offsetof(world_clock, field) }
static const rkn_field fields[] = {FIELD(seed, u64),  FIELD(steps, u64),  FIELD(ticks, u64),
                                   FIELD(scale, f32), FIELD(earned, f32), FIELD(paused, u32),
                                   FIELD(begun, u32)};
static const rkn_type clock_type = {.name = "world_clock",
                                    .kind = RKN_KIND_STRUCT,
                                    .size = sizeof(world_clock),
                                    .count = RKN_COUNT(fields),
                                    .fields = fields};
static rkn_type_ref clock_ref = {"world_clock", sizeof(world_clock), _Alignof(world_clock), &clock_type};

static world_clock *now;
static float frame_fraction = 1, frame_rate = RKN_STEPS_PER_SECOND;

bool clock_start(void) {
    rkn_block *block = rkn_world_block(.name = "clock", .type = &clock_ref, .flags = RKN_BLOCK_SINGLE);
    if (block) now = block->items;
    return block != NULL;
}

bool clock_has_begun(void) { return now->begun; }

void clock_post_seed(void) {
    uint64_t seed = launch.has_ticks ? FIXED_SEED : platform_random_seed();
    if (*rkn_config_text("game.seed")) seed = (uint64_t)rkn_config_int("game.seed");
    rkn_journal_post(SEED_RECORD, &seed, sizeof seed);
}

void clock_begin(void) {
    *now = (world_clock){.scale = 1, .begun = true};
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(SEED_RECORD, &at, &record);)
        if (record.size == sizeof now->seed) memcpy(&now->seed, record.data, record.size);
}

void clock_count_step(void) { now->steps++; }
void clock_count_tick(void) { now->ticks++; }

// Also turns NaN into zero.
static float within(float value, float most) { return value > 0 ? fminf(value, most) : 0; }

uint32_t clock_earn_ticks(void) {
    if (now->paused) return 0;
    float earned = within(now->earned, 1) + within(now->scale, RKN_MAX_TIME_SCALE);
    now->earned = earned - floorf(earned);
    return (uint32_t)earned;
}

void clock_set_frame(float step_fraction, float frames_per_second) {
    // In slow motion one tick spans several steps, and the picture must cross it evenly.
    bool moving = step_fraction < 1 && !now->paused && now->scale > 0;
    frame_fraction = !moving           ? 1
                     : now->scale >= 1 ? step_fraction
                                       : within(now->earned + step_fraction * now->scale, 1);
    frame_rate = frames_per_second;
}

static uint64_t steps(void) { return now->steps; }
static uint64_t ticks(void) { return now->ticks; }
static uint64_t seed(void) { return now->seed; }
static float scale(void) { return now->scale; }
static void set_scale(float wanted) { now->scale = within(wanted, RKN_MAX_TIME_SCALE); }
static bool paused(void) { return now->paused; }
static void set_paused(bool wanted) { now->paused = wanted; }
static float fraction(void) { return rkn_loop_in_step() ? 1 : frame_fraction; }
static float fps(void) { return rkn_loop_in_step() ? RKN_STEPS_PER_SECOND : frame_rate; }

static void quit(void) {
    if (!rkn_loop_rerunning()) rkn_loop_exit(STATUS_OK);
}

const rkn_time_api time_table = {
    .steps = steps,
    .ticks = ticks,
    .scale = scale,
    .set_scale = set_scale,
    .paused = paused,
    .set_paused = set_paused,
    .fraction = fraction,
    .fps = fps,
    .quit = quit,
    .seed = seed,
};
