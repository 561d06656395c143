#include "engine.h"

#include <rekindle/serial.h>
#include <rekindle/world.h>

typedef struct {
    int version;
    uint32_t cells[500];
} board;

typedef struct {
    board boards[2];
    rkn_timer timer;
} game;

RKN_GAME(game, .version = 0);

static game *state(void) { return rkn_loop_game_state(); }

static void set_version(board *b, int version) {
    b->version = version;
    for (uint32_t i = 0; i < RKN_COUNT(b->cells); i++) b->cells[i] = i * 2654435761U;
    b->cells[version % 500] = 1;
}

static void expect_version(const board *b, int version) {
    board expected;
    set_version(&expected, version);
    assert_memory_equal(b, &expected, sizeof expected);
}

static void play_at_random(void) {
    static const char *const names[] = {"left", "right"};
    static struct {
        int versions[1000];
        size_t at, last;
    } models[2];
    uint64_t seed = 5;
    for (int which = 0; which < 2; which++) set_version(&state()->boards[which], 0);
    for (int move = 1; move < 1000; move++) {
        uint32_t which = test_random(&seed) % 2, action = test_random(&seed) % 7;
        board *b = &state()->boards[which];
        __typeof__(*models) *model = &models[which];
        if (action < 3) {
            assert_true(rkn_undo_mark(names[which], b));
            model->last = ++model->at;
            set_version(b, model->versions[model->at] = move);
        } else if (action < 6) {
            assert_int_equal(rkn_undo(names[which], b), model->at > 0);
            model->at -= model->at > 0;
        } else {
            assert_int_equal(rkn_redo(names[which], b), model->at < model->last);
            model->at += model->at < model->last;
        }
        expect_version(b, model->versions[model->at]);
        assert_int_equal(rkn_undo_count(names[which]), model->at);
        assert_int_equal(rkn_redo_count(names[which]), model->last - model->at);
    }
    rkn_undo_clear("left");
    assert_int_equal(rkn_undo_count("left") + rkn_redo_count("left"), 0);
    assert_int_equal(rkn_undo_count("right"), models[1].at);
}

static void two_histories_follow_a_model(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, play_at_random);
}

static void make_many_changes(void) {
    board *b = &state()->boards[0];
    for (int version = 0; version < 300; version++) {
        set_version(b, version);
        assert_true(rkn_undo_mark("board", b));
    }
}

static void undo_all(void) {
    size_t kept = rkn_undo_count("board");
    assert_in_range(kept, 50, 299); // Whole states would be three.
    while (rkn_undo("board", &state()->boards[0])) {
    }
    expect_version(&state()->boards[0], 300 - (int)kept);
}

static void a_history_keeps_to_its_budget_and_is_saved(void **unused) {
    engine_start("undo.budget=8K");
    engine_frame_with(RKN_PHASE_TICK, make_many_changes);
    assert_in_range(rkn_world_find("undo.bytes")->count, 1, 8192);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    engine_frame_with(RKN_PHASE_TICK, undo_all);
    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    engine_frame_with(RKN_PHASE_TICK, undo_all);
    rkn_buffer_free(&saved);
}

static void move(void) {
    assert_true(rkn_undo_mark_world());
    state()->boards[0].version++;
    state()->timer = rkn_timer_start(100, NULL);
}

static void go_back(void) { assert_true(rkn_undo_world()); }
static void go_forward(void) { assert_true(rkn_redo_world()); }

static void the_whole_world_goes_back_and_forward(void **unused) {
    engine_start(NULL);
    for (int i = 0; i < 3; i++) engine_frame_with(RKN_PHASE_TICK, move);
    rkn_timer last = state()->timer;
    for (int version = 2; version >= 0; version--) {
        engine_frame_with(RKN_PHASE_TICK, go_back);
        assert_int_equal(state()->boards[0].version, version);
        assert_false(rkn_timer_running(last));
    }
    for (int i = 0; i < 3; i++) engine_frame_with(RKN_PHASE_TICK, go_forward);
    assert_int_equal(state()->boards[0].version, 3);
    assert_true(rkn_timer_running(last));
    assert_int_equal(rkn_undo_count(RKN_UNDO_WORLD), 3);
    assert_false(rkn_undo_world());
    assert_logged("part of the world");
}

TESTS(cmocka_unit_test(two_histories_follow_a_model),
      cmocka_unit_test(a_history_keeps_to_its_budget_and_is_saved),
      cmocka_unit_test(the_whole_world_goes_back_and_forward))
