// Presses and releases of single controls, as `tick` sees them.
#include "hands.h"

typedef struct {
    int pad_presses, pad_releases, key_releases, held_by_second;
} game;

static void init(game *g) { rkn_player_set_devices(1, RKN_PAD(1)); }

static void tick(game *g, float dt) {
    g->pad_presses += rkn_pad_pressed(1, RKN_PAD_SOUTH) + 10 * rkn_pad_pressed(0, RKN_PAD_SOUTH);
    g->pad_releases += rkn_pad_released(1, RKN_PAD_SOUTH);
    g->key_releases += rkn_control_released(RKN_KEY_SPACE);
    g->held_by_second += rkn_player_held(1, "jump");
}

RKN_GAME(game, .init = init, .tick = tick);

static void each_edge_is_seen_once_and_on_its_own_device(void **unused) {
    engine_start(NULL);
    hold_pad(0, 0, 0, 0);
    hold_pad(1, 0, 0, 1);
    engine_frames(3);
    hold_pad(1, 0, 0, 0);
    press(RKN_KEY_SPACE);
    engine_frames(3);
    release(RKN_KEY_SPACE);
    engine_frames(3);
    assert_memory_equal(rkn_loop_game_state(), (&(game){1, 1, 1, 3}), sizeof(game));
}

TESTS(cmocka_unit_test(each_edge_is_seen_once_and_on_its_own_device))
