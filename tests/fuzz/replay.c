// Seeds: tests/fixtures/*.replay
//
// Opens the input as a replay and re-runs its first steps, so that damaged journals reach the modules that
// read them. Its checksums are put right first, or no mutation would get past them.
#include "fuzz.h"

#include <rekindle/containers.h>
#include <rekindle/replay.h>

enum { HEADER_BYTES = 24, MAX_STEPS = 40 };

typedef struct {
    vec2s pos;
    int jumps;
    char name[8];
    rkn_list(int) marks;
} game;

static void tick(game *g, float dt) {
    g->pos.x += rkn_stick("move").x * dt + rkn_mouse_pos().x + rkn_window_size().x;
    g->jumps = rkn_pressed("jump") ? (int)strlen(rkn_config_text("game.name")) : 0;
}

RKN_GAME(game, .tick = tick);

static void mend_checksums(uint8_t *file, size_t size) {
    if (size < HEADER_BYTES) return;
    memcpy(file + 16, &(uint64_t){rkn_hash(file, 16)}, 8);
    uint64_t pair[2] = {0, 0};
    uint32_t body;
    for (size_t at = HEADER_BYTES; size - at >= 16; at += 16 + (size_t)body) {
        memcpy(&body, file + at, 4);
        memcpy(file + at + 4, &(uint32_t){~body}, 4);
        if (body > size - at - 16) return;
        pair[1] = rkn_hash(file + at + 8, body);
        pair[0] = rkn_hash(pair, sizeof pair);
        memcpy(file + at + 8 + body, &pair[0], 8);
    }
}

static void start(void) { engine_start("log.level=off"); }

static void try_input(const uint8_t *data, size_t size) {
    uint8_t *file = malloc(size + 1);
    if (!file) abort();
    memcpy(file, data, size);
    mend_checksums(file, size);
    engine_write("input.replay", file, size);
    free(file);
    if (!rkn_replay_open(engine_path("input.replay"))) return;
    for (int step = 0; step < MAX_STEPS && rkn_replay_rerun_next() != RKN_REPLAY_ENDED; step++) continue;
    rkn_replay_close();
}
