#include <engine.h>
#include <rekindle/device.h>
#include <rekindle/journal.h>
#include <rekindle/os.h>
#include <rekindle/replay.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>

#include <stdio.h>
#include <string.h>

typedef struct {
    uint64_t seed;
    int jumps, bonus, total;
} game;

static uint64_t cheat_at;

static void init(game *g) { g->seed = rkn_time_seed(); }

static void tick(game *g, float dt) {
    if (rkn_pressed("jump")) g->jumps++;
    g->total += g->jumps + g->bonus + (rkn_time_steps() == cheat_at);
}

RKN_GAME(game, .init = init, .tick = tick);

static game *state(void) { return rkn_loop_game_state(); }

static void play(unsigned steps) {
    for (unsigned i = 0; i < steps; i++) {
        if (i % 10 < 2) rkn_device_inject_control(RKN_KEY_SPACE, i % 10 ? 0 : 1.0F);
        engine_frames(1);
    }
}

static uint64_t file_size(const char *name) {
    rkn_os_info info;
    assert_int_equal(rkn_os_stat(engine_path(name), &info), RKN_OS_FILE);
    return info.size;
}

// Replays a file over a scrambled world, and counts its steps.
static unsigned expect_same_end(const char *name) {
    uint64_t recorded, replayed;
    assert_true(rkn_hash_world(&recorded));
    state()->total = -1;
    assert_true(rkn_replay_open(engine_path(name)));
    unsigned steps = 0;
    rkn_replay_outcome outcome;
    while ((outcome = rkn_replay_rerun_next()) == RKN_REPLAY_STEPPED) steps++;
    assert_int_equal(outcome, RKN_REPLAY_ENDED);
    assert_true(rkn_hash_world(&replayed));
    assert_int_equal(replayed, recorded);
    return steps;
}

static unsigned write_and_expect_same_end(void) {
    assert_true(rkn_replay_write(engine_path("now.replay")));
    return expect_same_end("now.replay");
}

static void every_run_can_be_written_and_replayed_with_its_seed(void **unused) {
    engine_start("--attended");
    play(700);
    assert_int_equal(state()->jumps, 70);
    assert_int_equal(write_and_expect_same_end(), 701);
}

static const char *record_option(void) {
    static char option[4200];
    snprintf(option, sizeof option, "--record=%s", engine_path("run.replay"));
    return option;
}

static void idle_minute_takes_a_few_kilobytes(void **unused) {
    engine_start(record_option());
    engine_frames(3600);
    assert_in_range(file_size("run.replay"), 3600, 8192);
}

static void divergence_is_found_at_its_very_step(void **unused) {
    engine_start(record_option());
    play(100);
    assert_true(rkn_replay_write(engine_path("now.replay")) && rkn_replay_open(engine_path("now.replay")));
    cheat_at = 47;
    while (rkn_replay_rerun_next() == RKN_REPLAY_STEPPED) continue;
    assert_non_null(strstr(rkn_error(), "now.replay: the replay diverged at step 47."));
}

static void edit_is_part_of_the_recording(void **unused) {
    engine_start(NULL);
    play(20);
    assert_true(rkn_replay_edit("game.bonus", "1000"));
    assert_int_equal(state()->bonus, 1000);
    assert_false(rkn_replay_edit("game.bonus", "much"));
    play(20);
    assert_int_equal(write_and_expect_same_end(), 41);
}

static void replace_world_and_play(void) {
    play(20);
    state()->bonus = 5;
    rkn_loop_world_replaced();
    play(15);
}

static void kept_recording_starts_afresh_when_the_world_is_replaced(void **unused) {
    engine_start(NULL);
    replace_world_and_play();
    assert_int_equal(write_and_expect_same_end(), 15);
}

static void recorded_file_goes_on_across_a_load_and_a_restart(void **unused) {
    engine_start(record_option());
    replace_world_and_play();
    rkn_loop_restart();
    play(12);
    assert_int_equal(write_and_expect_same_end(), 1 + 20 + 15 + 12);
}

static void kept_recording_stays_within_its_budget(void **unused) {
    engine_start("replay.memory=64K");
    static char news[1000];
    for (int i = 0; i < 1000; i++) {
        news[0] = (char)i; // A journal that repeats would take no room.
        assert_true(rkn_journal_post(RKN_RECORD_KIND('T', 'E', 'S', 'T'), news, sizeof news));
        engine_frames(1);
    }
    assert_in_range(write_and_expect_same_end(), 1, 66);
    assert_in_range(file_size("now.replay"), 1000, 80000);
}

static void refused_file_leaves_the_game_untouched(void **unused) {
    engine_write_text("bad.replay", "RKNREPL\nand then nothing of the kind");
    engine_start(NULL);
    play(20);
    assert_false(rkn_replay_open(engine_path("bad.replay")));
    assert_non_null(strstr(rkn_error(), "bad.replay: the replay's header is damaged"));
    assert_int_equal(rkn_replay_rerun_next(), RKN_REPLAY_ENDED);
    assert_int_equal(write_and_expect_same_end(), 21);
}

TESTS(cmocka_unit_test(every_run_can_be_written_and_replayed_with_its_seed),
      cmocka_unit_test(idle_minute_takes_a_few_kilobytes),
      cmocka_unit_test(divergence_is_found_at_its_very_step), cmocka_unit_test(edit_is_part_of_the_recording),
      cmocka_unit_test(kept_recording_starts_afresh_when_the_world_is_replaced),
      cmocka_unit_test(recorded_file_goes_on_across_a_load_and_a_restart),
      cmocka_unit_test(kept_recording_stays_within_its_budget),
      cmocka_unit_test(refused_file_leaves_the_game_untouched))
