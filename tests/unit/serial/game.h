// A small game with every kind of field, and shorthands for looking at the world.
#pragma once

#include "engine.h"

#include <string.h>

#include <rekindle/serial.h>
#include <rekindle/world.h>

typedef struct enemy {
    char kind;
    int hp;
    struct enemy *target;
} enemy;

typedef struct {
    enemy enemies[4];
    const char *motto;
    void (*init)(void *);
    rkn_list(int) scores;
} game;

static void init(game *g) {
    *g = (game){.enemies[3] = {1, 5, &g->enemies[1]}, .motto = "onward", .init = (void (*)(void *))init};
    rkn_list_push(&g->scores, 10);
}

RKN_GAME(game, .init = init);

static inline game *start_game(void) {
    engine_start(NULL);
    return rkn_loop_game_state();
}

static inline uint64_t world_hash(void) {
    uint64_t hash;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static inline rkn_buffer saved_world(void) {
    rkn_buffer bytes = {0};
    assert_true(rkn_encode_world(&bytes, 0));
    return bytes;
}

static inline bool load(const rkn_buffer *bytes) { return rkn_decode_world(rkn_buffer_bytes(bytes)); }

// Makes the checksum right again after an edit.
static inline void reseal(rkn_buffer *bytes) {
    uint64_t checksum = rkn_hash(bytes->data, bytes->size - sizeof checksum);
    memcpy(bytes->data + bytes->size - sizeof checksum, &checksum, sizeof checksum);
}

// The last place where the bytes hold this text.
static inline char *find_text(const rkn_buffer *bytes, const char *text) {
    char *at = bytes->data + bytes->size - strlen(text);
    while (at > bytes->data && strncmp(at, text, strlen(text)) != 0) at--;
    assert_ptr_not_equal(at, bytes->data);
    return at;
}
