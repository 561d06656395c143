#include "hands.h"

#include <rekindle/journal.h>
#include <rekindle/serial.h>

#include <string.h>

typedef struct {
    int jumps, prompt_length;
    vec2s pos, pointer, window;
    bool looks_around;
} game;

static void tick(game *g, float dt) {
    g->jumps += rkn_pressed("jump");
    g->pos.x += rkn_stick("move").x;
    if (!g->looks_around) return;
    g->pointer = rkn_mouse_pos();
    g->window = rkn_window_size();
    g->prompt_length +=
        (int)(strlen(rkn_action_prompt("move")) + strlen(rkn_pad_name(0)) + strlen(rkn_clipboard_text()));
}

RKN_GAME(game, .tick = tick);

#define G ((game *)rkn_loop_game_state())

static uint64_t world_hash(void) {
    uint64_t hash = 0;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static rkn_buffer snapshot(void) {
    rkn_buffer bytes = {0};
    assert_true(rkn_encode_world(&bytes, 0));
    return bytes;
}

static void go_back_to(rkn_buffer *bytes) {
    assert_true(rkn_decode_world(rkn_buffer_bytes(bytes)));
    rkn_loop_world_replaced();
    rkn_buffer_free(bytes);
}

static void act_at_random(uint64_t *seed) {
    const rkn_control controls[] = {RKN_KEY_SPACE, RKN_KEY_J, RKN_KEY_D, RKN_KEY_LEFT, RKN_PAD_SOUTH};
    float amount = (float)(test_random(seed) % 200);
    switch (test_random(seed) % 12) {
    case 0: point_at(amount, 5); break;
    case 1: hold_pad(0, amount / 100 - 1, 0, 0); break;
    case 2: rkn_device_inject_pad(0, NULL); break;
    case 3: rkn_device_set_size(rkn_vec2(100 + amount, 100)); break;
    case 4: rkn_action_bind("jump", amount < 100 ? "key:j" : NULL); break;
    case 5: rkn_device_set_clipboard(amount < 100 ? "short" : "a longer one"); break;
    default:
        rkn_device_inject_control(controls[test_random(seed) % RKN_COUNT(controls)],
                                  amount < 100 ? 1.0F : 0.0F);
    }
}

static void steps_replay_exactly_under_other_bindings_devices_and_window(void **unused) {
    enum { STEPS = 300 };
    engine_start("window.size=64x64");
    G->looks_around = true;
    rkn_buffer start = snapshot(), journals[STEPS] = {0};
    uint64_t hashes[STEPS], seed = 3;
    for (size_t i = 0; i < STEPS; i++) {
        act_at_random(&seed);
        act_at_random(&seed);
        engine_frames(1);
        assert_true(rkn_buffer_append(&journals[i], rkn_journal_current().data, rkn_journal_current().size));
        hashes[i] = world_hash();
    }
    assert_true(G->jumps > 5);

    rkn_action_bind("jump", "key:d");
    rkn_action_bind("move", "keys:space/j, dead_zone:0.8");
    rkn_device_set_size(rkn_vec2(33, 33));
    point_at(1, 1);
    engine_frames(2);
    go_back_to(&start);
    for (size_t i = 0; i < STEPS; i++) {
        assert_true(rkn_loop_rerun_step(rkn_buffer_bytes(&journals[i])));
        assert_int_equal(world_hash(), hashes[i]);
        rkn_buffer_free(&journals[i]);
    }
}

static void after_going_back_in_time_the_devices_are_as_they_are_now(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_SPACE);
    hold_pad(0, 1, 0, 0);
    engine_frames(2);
    rkn_buffer past = snapshot();
    release(RKN_KEY_SPACE);
    rkn_device_inject_pad(0, NULL);
    press(RKN_KEY_A);
    rkn_action_bind("jump", "key:space, key:k");
    engine_frames(2);
    go_back_to(&past);
    assert_true(rkn_held("jump") && rkn_pad_connected(0));
    engine_frames(1);
    assert_true(rkn_released("jump") && !rkn_pad_connected(0) && rkn_stick("move").x == -1);
    press(RKN_KEY_K);
    engine_frames(1);
    assert_true(rkn_pressed("jump"));
}

static void a_key_that_is_still_down_after_a_load_is_not_pressed_again(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    rkn_buffer past = snapshot();
    press(RKN_KEY_SPACE);
    engine_frames(1);
    go_back_to(&past);
    engine_frames(1);
    assert_true(rkn_held("jump") && G->jumps == 0);
}

static void a_key_that_goes_down_while_the_loop_is_held_is_pressed_in_the_next_step(void **unused) {
    engine_start(NULL);
    rkn_loop_hold("test", true);
    press(RKN_KEY_SPACE);
    engine_frames(3);
    rkn_loop_request_step();
    engine_frames(1);
    assert_int_equal(G->jumps, 1);
}

static void a_key_held_across_a_restart_is_held_after_it(void **unused) {
    engine_start(NULL);
    press(RKN_KEY_D);
    engine_frames(5);
    rkn_loop_restart();
    engine_frames(3);
    assert_true(G->pos.x == 2);
}

static void what_the_game_never_looks_at_costs_no_bytes_and_leaves_the_hash_alone(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    rkn_buffer past = snapshot();
    engine_frames(6);
    uint64_t undisturbed = world_hash();
    go_back_to(&past);

    point_at(10, 10);
    engine_frames(1);
    assert_int_equal(rkn_journal_current().size, 0);
    press(RKN_KEY_X);
    engine_frames(1);
    assert_int_equal(rkn_journal_current().size, 11);
    engine_frames(1);
    assert_int_equal(rkn_journal_current().size, 0);
    release(RKN_KEY_X);
    rkn_device_set_size(rkn_vec2(50, 50));
    rkn_device_inject(.type = RKN_INPUT_BLUR);
    engine_frames(3);
    assert_int_equal(world_hash(), undisturbed);
}

// Replays on players' disks hold these bytes.
static void the_documented_records_mean_what_they_always_have(void **unused) {
    static const uint8_t journal[] = "ACTN\x16"
                                     "\x14\x5f\x0a\x01"
                                     "\x0d\x00\x00"
                                     "jump"
                                     "INPT\x24"
                                     "\x08\x00\x02\x00\x00\x00"
                                     "\x01\x00\x0d\x00\x00\xff"
                                     "\x01\x00\x41\x01\x02\xff";
    engine_start(NULL);
    engine_frames(1);
    assert_true(rkn_loop_rerun_step((rkn_bytes){journal, sizeof journal - 1}));
    assert_true(G->jumps == 1 && G->pos.x == 1 && rkn_control_held(RKN_KEY_J) && rkn_pad_connected(2));
}

static void damaged_records_do_no_harm(void **unused) {
    static const char kinds[][5] = {"INPT", "INPT", "ACTN", "WNDW"};
    engine_start(NULL);
    G->looks_around = true;
    engine_frames(1);
    uint64_t seed = 11;
    for (int round = 0; round < 3000; round++) {
        uint8_t journal[5 + 63];
        size_t size = test_random(&seed) % 64;
        memcpy(journal, kinds[round % 4], 4);
        journal[4] = (uint8_t)(size * 2);
        for (size_t i = 0; i < size; i++)
            journal[5 + i] = (uint8_t)(test_random(&seed) >> (test_random(&seed) % 3 ? 29 + i % 3 : 0));
        assert_true(rkn_loop_rerun_step((rkn_bytes){journal, 5 + size}));
    }
    engine_frames(600);
    for (rkn_control control = 0; control < RKN_CONTROL_LIMIT; control++)
        assert_false(rkn_control_held(control));
    assert_int_equal(rkn_input_devices(), RKN_KEYBOARD | RKN_MOUSE);
}

TESTS(cmocka_unit_test(steps_replay_exactly_under_other_bindings_devices_and_window),
      cmocka_unit_test(after_going_back_in_time_the_devices_are_as_they_are_now),
      cmocka_unit_test(a_key_that_is_still_down_after_a_load_is_not_pressed_again),
      cmocka_unit_test(a_key_that_goes_down_while_the_loop_is_held_is_pressed_in_the_next_step),
      cmocka_unit_test(a_key_held_across_a_restart_is_held_after_it),
      cmocka_unit_test(what_the_game_never_looks_at_costs_no_bytes_and_leaves_the_hash_alone),
      cmocka_unit_test(the_documented_records_mean_what_they_always_have),
      cmocka_unit_test(damaged_records_do_no_harm))
