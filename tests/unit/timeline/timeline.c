#include <engine.h>
#include <rekindle/device.h>
#include <rekindle/fault.h>
#include <rekindle/replay.h>
#include <rekindle/serial.h>
#include <rekindle/timeline.h>
#include <rekindle/world.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int age;
} mote;

typedef struct {
    vec2s pos;
    int jumps, power, hidden;
    rkn_list(mote) motes;
    uint32_t noise[2000];
} game;

static uint64_t abort_at;
static int hidden_counter, live_ticks;
static bool uses_hidden_counter;

static void init(game *g) { g->power = 1; }

static void tick(game *g, float dt) {
    if (rkn_time_steps() == abort_at) abort();
    if (rkn_pressed("jump")) g->jumps += g->power;
    g->pos = rkn_vec2(g->pos.x + 1, (float)g->jumps);
    if (uses_hidden_counter) g->hidden = hidden_counter++;
    if (rkn_time_steps() % 10 == 0) rkn_list_push(&g->motes, (mote){0});
    rkn_list_each (each, &g->motes) each->age++;
    uint64_t seed = rkn_time_steps();
    for (int i = 0; i < 100; i++) g->noise[test_random(&seed) % RKN_COUNT(g->noise)] = test_random(&seed);
    live_ticks += !rkn_loop_rerunning();
}

RKN_GAME(game, .init = init, .tick = tick);

#define start(...) engine_start("--attended", "modules.timeline=timeline", __VA_ARGS__)

static game *state(void) { return rkn_loop_game_state(); }

static uint64_t world_hash(void) {
    uint64_t hash;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static void tap(rkn_control key) {
    rkn_device_inject_control(key, 1);
    rkn_device_inject_control(key, 0);
    engine_frames(1);
}

static void expect_range(uint64_t first, uint64_t cursor, uint64_t last) {
    rkn_timeline_status now = rkn_timeline_read();
    assert_int_equal(now.first, first);
    assert_int_equal(now.cursor, cursor);
    assert_int_equal(now.last, last);
}

static void expect_mark(size_t index, rkn_mark_kind kind, uint64_t position) {
    rkn_timeline_mark mark;
    assert_true(rkn_timeline_mark_at(index, &mark));
    assert_int_equal(mark.kind, kind);
    assert_int_equal(mark.position, position);
}

// Ten steps, with a jump in the fifth.
static void play_a_jump(void) {
    engine_frames(4);
    tap(RKN_KEY_SPACE);
    engine_frames(5);
}

static void random_play_and_rewinds_give_back_each_step_exactly(void **unused) {
    start("timeline.memory=1M");
    static uint64_t hashes[20000];
    hashes[0] = world_hash();
    uint64_t seed = 3;
    for (int round = 0; round < 60; round++) {
        rkn_timeline_pause(false);
        if (round % 13 == 12) rkn_timeline_restart();
        for (uint32_t steps = test_random(&seed) % 300; steps > 0; steps--) {
            tap(test_random(&seed) % 4 ? RKN_KEY_Q : RKN_KEY_SPACE);
            hashes[rkn_timeline_read().cursor] = world_hash();
        }
        rkn_timeline_status now = rkn_timeline_read();
        assert_true(now.memory_bytes <= now.budget_bytes);
        for (int seeks = 0; seeks < 6; seeks++) {
            uint64_t reach = seeks < 5 ? now.last - now.first : (now.last - now.first) / 8;
            uint64_t position = now.last - test_random(&seed) % (reach + 1);
            rkn_timeline_seek(position);
            assert_int_equal(world_hash(), hashes[position]);
        }
    }
    rkn_timeline_status end = rkn_timeline_read();
    assert_true(end.first > 0 && end.memory_bytes > end.budget_bytes / 2);
}

static void keys_pause_step_either_way_and_resume(void **unused) {
    start(NULL);
    engine_frames(10);
    tap(RKN_KEY_F6);
    assert_true(rkn_timeline_read().paused);
    tap(RKN_KEY_F8);
    expect_range(0, 11, 11);
    tap(RKN_KEY_F7);
    tap(RKN_KEY_F7);
    tap(RKN_KEY_F7);
    tap(RKN_KEY_F8);
    expect_range(0, 9, 11);
    assert_true(state()->pos.x == 9);
    uint64_t revision = rkn_timeline_read().revision;
    tap(RKN_KEY_F6);
    expect_range(0, 10, 10);
    assert_int_not_equal(rkn_timeline_read().revision, revision);
}

static void restart_runs_init_again_and_keeps_the_history(void **unused) {
    start(NULL);
    play_a_jump();
    tap(RKN_KEY_F6);
    tap(RKN_KEY_F5);
    engine_frames(3);
    assert_true(state()->jumps == 0 && state()->power == 1 && state()->motes.count == 0);
    assert_int_equal(rkn_time_steps(), 2);
    expect_mark(0, RKN_MARK_RESTART, 11);
    rkn_timeline_mark_stretch(0, 13);
    assert_int_equal(rkn_timeline_read().stretch_first, 11);
    rkn_timeline_seek(10);
    assert_int_equal(state()->jumps, 1);
}

static void load_gets_a_position_of_its_own(void **unused) {
    start(NULL);
    rkn_buffer save = {0};
    assert_true(rkn_encode_world(&save, 0));
    play_a_jump();
    assert_true(rkn_decode_world(rkn_buffer_bytes(&save)));
    rkn_buffer_free(&save);
    engine_frames(1);
    expect_mark(0, RKN_MARK_LOAD, 11);
    double x[3];
    assert_int_equal(rkn_timeline_sample("game.pos.x", 10, x, 3), 3);
    assert_true(x[0] == 10 && x[1] == 0 && x[2] == 1);
}

static void loop_plays_the_recorded_input_again_in_rerun_steps(void **unused) {
    start(NULL);
    engine_frames(5);
    play_a_jump();
    uint64_t outcome = world_hash();
    rkn_timeline_mark_stretch(15, 5);
    rkn_timeline_loop(true);
    live_ticks = 0;
    for (int pass = 0; pass < 2; pass++) {
        tap(RKN_KEY_SPACE); // Live input has no say.
        assert_int_equal(state()->jumps, 0);
        engine_frames(9);
        assert_int_equal(world_hash(), outcome);
        expect_range(0, 15, 15);
    }
    assert_int_equal(live_ticks, 0);
    tap(RKN_KEY_F9);
    assert_true(rkn_timeline_read().paused && !rkn_timeline_read().looping);
}

static void edit_holds_in_every_pass_until_it_is_undone(void **unused) {
    start(NULL);
    play_a_jump();
    rkn_timeline_seek(2);
    assert_true(rkn_timeline_edit("game.power", "7"));
    rkn_timeline_loop(true);
    engine_frames(16);
    assert_int_equal(state()->jumps, 7);
    rkn_timeline_undo();
    engine_frames(8);
    assert_int_equal(state()->jumps, 1);
    assert_int_equal(rkn_timeline_read().edits, 0);
}

static void edit_is_in_the_history_and_in_the_input_of_its_step(void **unused) {
    start(NULL);
    engine_frames(2);
    assert_true(rkn_timeline_edit("game.power", "3"));
    play_a_jump();
    expect_mark(0, RKN_MARK_EDIT, 2);
    rkn_timeline_seek(2);
    assert_int_equal(state()->power, 1);
    rkn_timeline_mark_stretch(0, 12);
    rkn_timeline_loop(true);
    engine_frames(12);
    assert_int_equal(state()->jumps, 3);
}

static void seek_and_edit(void) {
    rkn_timeline_seek(3);
    assert_true(rkn_timeline_edit("game.power", "9"));
    assert_false(rkn_timeline_edit("game.power", "nine"));
    assert_true(state()->pos.x == 11 && state()->power == 1);
}

static void what_draw_asks_for_waits_for_the_next_frame(void **unused) {
    start(NULL);
    play_a_jump();
    engine_frame_with(RKN_PHASE_DRAW, seek_and_edit);
    engine_frames(1);
    assert_true(state()->pos.x == 3 && state()->power == 9);
}

static void samples_follow_a_list_that_moves_and_leave_the_world_alone(void **unused) {
    start("timeline.memory=4M");
    play_a_jump();
    engine_frames(590);
    uint64_t before = world_hash();
    static double ages[603];
    assert_int_equal(rkn_timeline_sample("game.motes.items[0].age", 0, ages, RKN_COUNT(ages)), 591);
    for (int step = 0; step < 603; step++)
        assert_true(step < 10 || step > 600 ? isnan(ages[step]) : ages[step] == step - 9);
    vec2s trail[2];
    assert_int_equal(rkn_timeline_trail("game.pos", 4, trail, 2), 2);
    assert_true(trail[0].x == 4 && trail[0].y == 0 && trail[1].x == 5 && trail[1].y == 1);
    assert_int_equal(rkn_timeline_sample("game.nothing", 0, ages, 5), 0);
    assert_int_equal(world_hash(), before);
}

static void check_mode_names_the_field_that_hidden_state_reaches(void **unused) {
    start("timeline.check=true");
    play_a_jump();
    assert_string_equal(rkn_timeline_read().mismatch, "");
    assert_int_equal(state()->jumps, 1);
    uses_hidden_counter = true;
    engine_frames(5);
    assert_int_equal(engine_logged("came out differently"), 1);
    assert_logged("step 11 came out differently when run twice: game.hidden: 0 -> 1");
    expect_range(0, 15, 15);
    rkn_timeline_seek(4);
    assert_true(state()->pos.x == 4);
}

static void check_mode_is_switched_from_code_whatever_its_setting_says(void **unused) {
    start(NULL);
    uses_hidden_counter = true;
    rkn_timeline_check(true);
    rkn_config_reload();
    engine_frames(3);
    assert_int_equal(hidden_counter, 6);
    assert_non_null(strstr(rkn_timeline_read().mismatch, "game.hidden"));
    rkn_timeline_check(false);
    engine_frames(3);
    assert_int_equal(hidden_counter, 9);
}

static void loop_that_interrupts_the_opening_of_a_replay_leaves_the_game_paused(void **unused) {
    start(NULL);
    play_a_jump();
    assert_true(rkn_replay_write(engine_path("run.replay")) && rkn_timeline_open(engine_path("run.replay")));
    rkn_timeline_loop(true); // There is nothing to loop yet.
    rkn_timeline_status now = rkn_timeline_read();
    assert_true(now.paused && !now.opening && !now.looping);
}

static void replay_of_a_crash_opens_and_can_be_scrubbed(void **unused) {
    start(NULL);
    abort_at = 11;
    play_a_jump();
    engine_frames(1);
    expect_mark(0, RKN_MARK_FAULT, 10);
    rkn_timeline_restart();
    engine_frames(3);

    assert_true(rkn_timeline_open(rkn_fault_last()->replay));
    frames_until(!rkn_timeline_read().opening);
    assert_int_equal(rkn_fault_last()->number, 2);
    assert_true(rkn_timeline_open(rkn_fault_last()->replay)); // Its own fault has not overwritten it.
    frames_until(!rkn_timeline_read().opening);
    expect_range(0, 10, 10);
    expect_mark(0, RKN_MARK_FAULT, 10);
    rkn_timeline_seek(5);
    assert_int_equal(state()->jumps, 1);
    rkn_timeline_step(-1);
    assert_int_equal(state()->jumps, 0);
}

static void world_too_large_for_the_budget_says_so_once_and_plays_on(void **unused) {
    start("timeline.memory=64K");
    rkn_block *block = rkn_world_block(.name = "large", .type = RKN_TYPE(mote));
    assert_true(rkn_block_resize(block, 100000));
    memset(block->items, 1, block->count * block->stride);
    play_a_jump();
    tap(RKN_KEY_F7);
    tap(RKN_KEY_F8);
    assert_int_equal(engine_logged("too much for timeline.memory"), 1);
    expect_range(11, 11, 11);
}

static void steady_recording_takes_nothing_from_the_heap(void **unused) {
    start(NULL);
    engine_frames(200);
    for (int frame = 0; frame < 1000; frame++) {
        engine_frames(1);
        static const char *const tags[] = {"timeline", "snapshot", "replay", "fault"};
        rkn_memory_stats stats;
        for (size_t i = 0; i < RKN_COUNT(tags); i++)
            assert_true(rkn_memory_read_stats(rkn_memory_tag(tags[i]), &stats) && stats.frame_count == 0);
    }
}

TESTS(cmocka_unit_test(random_play_and_rewinds_give_back_each_step_exactly),
      cmocka_unit_test(keys_pause_step_either_way_and_resume),
      cmocka_unit_test(restart_runs_init_again_and_keeps_the_history),
      cmocka_unit_test(load_gets_a_position_of_its_own),
      cmocka_unit_test(loop_plays_the_recorded_input_again_in_rerun_steps),
      cmocka_unit_test(edit_holds_in_every_pass_until_it_is_undone),
      cmocka_unit_test(edit_is_in_the_history_and_in_the_input_of_its_step),
      cmocka_unit_test(what_draw_asks_for_waits_for_the_next_frame),
      cmocka_unit_test(samples_follow_a_list_that_moves_and_leave_the_world_alone),
      cmocka_unit_test(check_mode_names_the_field_that_hidden_state_reaches),
      cmocka_unit_test(check_mode_is_switched_from_code_whatever_its_setting_says),
      cmocka_unit_test(loop_that_interrupts_the_opening_of_a_replay_leaves_the_game_paused),
      cmocka_unit_test(replay_of_a_crash_opens_and_can_be_scrubbed),
      cmocka_unit_test(world_too_large_for_the_budget_says_so_once_and_plays_on),
      cmocka_unit_test(steady_recording_takes_nothing_from_the_heap))
