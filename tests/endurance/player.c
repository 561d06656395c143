// The soak's restless player, as a module: it runs the game flat out, presses keys at random, rewinds, saves
// and loads, and checks that each of those gives back the world that it should.
#include <rekindle.h>
#include <rekindle/device.h>
#include <rekindle/fault.h>
#include <rekindle/loader.h>
#include <rekindle/module.h>
#include <rekindle/serial.h>
#include <rekindle/timeline.h>

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

enum { REPORT_STEPS = 250, SLOT_COUNT = 3 };

typedef struct {
    rkn_rng rng;
    uint64_t steps, level_steps, rewinds, checked_rewinds, saves, loads;
    uint64_t marked_position, marked_hash; // A position of 0 is none.
    uint32_t marked_swaps, swaps;
    bool has_stepped, has_saved[SLOT_COUNT];
} player_state;

RKN_STATE(player_state, player);

// For each key, the mean number of steps that it stays up and down.
static const struct {
    rkn_control key;
    int32_t up, down;
} habits[] = {
    {RKN_KEY_RIGHT, 15, 70}, {RKN_KEY_LEFT, 150, 20}, {RKN_KEY_SPACE, 20, 15},   {RKN_KEY_DOWN, 150, 6},
    {RKN_KEY_UP, 150, 3},    {RKN_KEY_ENTER, 60, 2},  {RKN_KEY_ESCAPE, 1500, 2}, {RKN_KEY_F1, 3000, 2},
};

static bool once_in(int32_t steps) { return rkn_rng_int(&player->rng, 1, steps) == 1; }

static void press_keys(void) {
    for (size_t i = 0; i < RKN_COUNT(habits); i++) {
        bool down = rkn_device_value(habits[i].key, 0) > 0;
        if (once_in(down ? habits[i].down : habits[i].up))
            rkn_device_inject_control(habits[i].key, down ? 0.0F : 1.0F);
    }
}

static uint64_t world_hash(void) {
    uint64_t hash = 0;
    if (!rkn_hash_world(&hash)) rkn_log_error("soak: no hash: %s", rkn_error());
    return hash;
}

static void mark(void) {
    player->marked_position = rkn_timeline_read().cursor;
    player->marked_hash = world_hash();
    player->marked_swaps = player->swaps;
}

// Across a change of code or a fault the world may rightly come back otherwise.
static void rewind_to_mark(void) {
    rkn_timeline_seek(player->marked_position);
    if (rkn_timeline_read().cursor == player->marked_position && player->swaps == player->marked_swaps) {
        if (world_hash() != player->marked_hash) rkn_log_error("soak: a rewind gave another world");
        player->checked_rewinds++;
    }
    rkn_timeline_pause(false);
    player->marked_position = 0;
    player->rewinds++;
}

static void save_or_load(void) {
    int32_t slot = rkn_rng_int(&player->rng, 0, SLOT_COUNT - 1);
    const char *name = rkn_text_format("soak %d", slot);
    if (player->has_saved[slot] && once_in(2)) {
        player->loads += rkn_save_read_world(name);
    } else {
        player->has_saved[slot] = rkn_save_write_world(name);
        player->saves += player->has_saved[slot];
    }
}

static void report(void) {
    printf("soak: steps=%" PRIu64 " level_steps=%" PRIu64 " rewinds=%" PRIu64 " checked_rewinds=%" PRIu64
           " saves=%" PRIu64 " loads=%" PRIu64,
           player->steps, player->level_steps, player->rewinds, player->checked_rewinds, player->saves,
           player->loads);
    rkn_memory_stats stats;
    for (rkn_tag tag = {0}; rkn_memory_read_stats(tag, &stats); tag.index++)
        printf(" memory.%s=%zu", stats.name, stats.live_bytes);
    printf("\n");
    fflush(stdout);
}

static void play(void) {
    if (rkn_fault_waiting()) player->swaps++;
    if (!player->has_stepped || rkn_fault_waiting()) return;
    player->has_stepped = false;
    press_keys();
    if (player->steps % REPORT_STEPS == 0) report();
    if (once_in(600))
        save_or_load();
    else if (!player->marked_position && once_in(600))
        mark();
    else if (player->marked_position && once_in(150))
        rewind_to_mark();
    else if (once_in(50000))
        rkn_timeline_restart();
}

static void count_step(void) {
    player->steps++;
    player->level_steps += strcmp(rkn_scene_name(), "level") == 0;
    player->has_stepped = true;
}

// A software GL driver frees some 100 MB when it is swapped out, of which malloc keeps a part by chance.
static void count_swap(void) {
    player->swaps++;
    malloc_trim(0);
}

static bool start(void) {
    player->rng = rkn_rng_seeded(1);
    rkn_loop_set_flat_out(true);
    return true;
}

RKN_MODULE("player", .state = &rkn_state, .start = start,
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 200, play}, {RKN_PHASE_AFTER_STEP, 0, count_step},
                     {RKN_PHASE_AFTER_SWAP, 0, count_swap}));
