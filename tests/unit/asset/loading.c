#include "notes.h"

#include <rekindle/os.h>

#include <stdio.h>
#include <string.h>

static void expect_loading(void) {
    rkn_asset_facts facts;
    assert_int_equal(rkn_asset_state_of(state()->held), RKN_ASSET_LOADING);
    assert_false(rkn_asset_read_facts(state()->held, &facts));
    assert_string_equal(text_of(state()->held), "(none)");
    assert_float_equal(rkn_asset_progress(NULL), 0, 0);
}

static void expect_stall_note(void) {
    rkn_asset_facts facts;
    assert_true(rkn_asset_read_facts(state()->held, &facts));
    assert_int_equal(facts.count, 5);
    assert_string_equal(text_of(state()->held), "stall");
}

static void a_request_returns_at_once_and_an_event_follows(void **unused) {
    engine_write_text("assets/A.note", "stall");
    engine_start(NULL);
    register_notes();
    run_in_real_time();
    hold("a.NOTE");
    in_tick(expect_loading);
    assert_true(info_of(state()->held).in_flight);
    counters.stall_over = true;
    frames_until(state()->events);
    assert_int_equal(state()->last_event.asset.id, state()->held.id);
    assert_int_equal(state()->last_event.state, RKN_ASSET_READY);
    in_tick(expect_stall_note);

    assert_int_equal(load_note("asset:\\x\\..\\A.note").id, state()->held.id);
    assert_int_equal(counters.decoded, 1);
    assert_int_equal(stats().bytes_read, 5);
    assert_string_equal(rkn_asset_path(state()->held), "asset:/a.note");
}

static void expect_ready(void) { assert_true(rkn_asset_ready(state()->held)); }

static void flat_out_the_next_step_waits_even_for_a_slow_load(void **unused) {
    engine_write_text("assets/a.note", "a");
    engine_start("asset.delay=0.05");
    register_notes();
    hold("a.note");
    in_tick(expect_ready);
    assert_true(info_of(state()->held).seconds >= 0.05F);
}

static void an_asset_is_ready_only_after_what_it_needs(void **unused) {
    engine_write_text("assets/maps/a.note", "needs ../b.note\nneeds ../c.note");
    engine_write_text("assets/b.note", "needs c.note");
    engine_write_text("assets/c.note", "stall");
    engine_start(NULL);
    register_notes();
    run_in_real_time();
    hold("maps/a.note");
    frames_until(counters.decoded == 2 && counters.stalling);
    in_tick(expect_loading);
    counters.stall_over = true;
    frames_until(state()->events);
    assert_string_equal(counters.finished, "cba");
    assert_string_equal(info_of(load_note("c.note")).holders, "asset:/maps/a.note, asset:/b.note");
}

static void expect_failure(const char *path, const char *message) {
    hold(path);
    engine_frames(3);
    hold(path);
    engine_frames(1);
    assert_int_equal(state()->last_event.asset.id, state()->held.id);
    assert_int_equal(state()->last_event.state, RKN_ASSET_FAILED);
    assert_int_equal(engine_logged(message), 1);
}

static void each_failure_has_one_message_with_its_file_and_cause(void **unused) {
    engine_write_text("assets/hero.note", "broken");
    engine_write_text("assets/late.note", "unfinishable");
    engine_write_text("assets/needy.note", "needs gone.note");
    engine_write_text("assets/modest.note", "wants gone.note");
    engine_write_text("assets/egg.note", "needs hen.note");
    engine_write_text("assets/hen.note", "needs egg.note");
    engine_start(NULL);
    register_notes();
    expect_failure("herro.note", "asset:/herro.note: no such file; did you mean asset:/hero.note?");
    expect_failure("hero.note", "asset:/hero.note: line 1: the note is broken");
    expect_failure("late.note", "asset:/late.note: the device refuses it");
    expect_failure("needy.note", "gone.note");
    expect_failure("egg.note", "which needs it in turn");
    hold("modest.note");
    in_tick(expect_ready);

    assert_int_equal(load_note("../a.note").id, 0);
    assert_logged("leads out of");
    assert_int_equal(rkn_asset_request(.path = "a.xyz").id, 0);
    assert_logged("a.xyz: no running module loads");
    assert_int_equal(engine_stop(), 0);
}

static void request_with_priorities(void) {
    rkn_asset_request(.path = "b.note", .priority = -1);
    rkn_asset_request(.path = "c.note");
    rkn_asset_request(.path = "d.note", .priority = 2);
    rkn_asset_request(.path = "e.note");
    rkn_asset_request(.path = "e.note", .priority = 1);
    counters.stall_over = true;
}

static void start_with_a_stalled_worker(void) {
    engine_write_text("assets/a.note", "stall");
    engine_start("jobs.workers=1");
    register_notes();
    run_in_real_time();
    hold("a.note");
    frames_until(counters.stalling);
}

static void higher_priorities_load_first(void **unused) {
    start_with_a_stalled_worker();
    for (int letter = 'b'; letter <= 'e'; letter++)
        engine_write_text(rkn_intern_printf("assets/%c.note", letter), "x");
    in_tick(request_with_priorities);
    // A frame that ran meanwhile could find a load unready, and then a later one ready.
    while (counters.decoded < 5) rkn_os_sleep(100000);
    frames_until(state()->events == 5);
    assert_string_equal(counters.begun, "adecb");
    assert_string_equal(counters.finished, "deacb");
}

static void preload_level(void) { assert_true(rkn_asset_preload("level", "level/")); }

static void cancel_everything(void) {
    rkn_asset_release_group("level");
    rkn_asset_release(state()->held);
}

static void cancelling_stops_the_reading(void **unused) {
    char name[64];
    for (int i = 0; i < 200; i++) {
        snprintf(name, sizeof name, "assets/level/%d.note", i);
        engine_write_text(name, "0123456789");
    }
    start_with_a_stalled_worker();
    in_tick(preload_level);
    assert_int_equal(stats().in_flight, 201);
    in_tick(cancel_everything);
    frames_until(counters.unloaded == 1);
    assert_int_equal(stats().cancelled, 201);
    assert_int_equal(stats().bytes_read, strlen("stall"));
    assert_int_equal(state()->events, 0);
}

static void request_impatiently(void) { rkn_asset_request(.path = "a.note", .timeout = 0.01F); }

static void a_load_that_takes_too_long_fails(void **unused) {
    engine_write_text("assets/a.note", "stall");
    engine_start(NULL);
    register_notes();
    in_tick(request_impatiently);
    engine_frames(1);
    assert_int_equal(state()->last_event.state, RKN_ASSET_FAILED);
    assert_logged("asset:/a.note: still loading after 0.01 s");
}

static void finishing_keeps_to_the_frames_budget(void **unused) {
    engine_write_text("assets/a.note", "pieces 5");
    engine_start("asset.budget=0");
    register_notes();
    run_in_real_time();
    hold("a.note");
    frames_until(counters.pieces);
    for (int frame = 1; frame < 5; frame++) {
        assert_int_equal(counters.pieces, frame);
        assert_false(rkn_asset_ready(state()->held));
        engine_frames(1);
    }
    assert_true(rkn_asset_ready(state()->held));
}

static void a_changed_file_reloads_with_what_depends_on_it(void **unused) {
    engine_write_text("assets/a.note", "needs b.note");
    engine_write_text("assets/b.note", "include Side/words.txt");
    engine_write_text("assets/side/words.txt", "old");
    engine_start(NULL);
    register_notes();
    hold("a.note");
    frames_until(state()->events);
    engine_write_text("assets/side/new.tmp", "new");
    assert_true(rkn_os_rename(engine_path("assets/side/new.tmp"), engine_path("assets/side/words.txt")));
    frames_until(state()->events == 2);
    assert_int_equal(state()->last_event.version, 2);
    assert_string_equal(counters.finished, "baba");
    assert_string_equal(text_of(load_note("b.note")), "new");
    frames_until(counters.unloaded == 2);
}

static void *decode_unread(rkn_load *load, const char *path) { return rkn_alloc(1); }
static void unload_unread(rkn_asset asset, void *data) { rkn_free(data); }
static void hold_unread(void) { rkn_asset_request(.path = "a.stream", .kind = "stream"); }

static void an_edit_of_the_same_size_is_news_even_if_the_loader_streams_the_file(void **unused) {
    engine_write_text("assets/a.stream", "old");
    engine_start(NULL);
    assert_true(rkn_asset_register(.kind = "stream", .decode = decode_unread, .unload = unload_unread));
    in_tick(hold_unread);
    for (uint32_t version = 1; version <= 3; version++) {
        engine_frames(1);
        assert_int_equal(state()->last_event.version, version);
        engine_write_text("assets/a.stream", version % 2 ? "new" : "old");
    }
}

static void a_broken_edit_leaves_the_last_good_one(void **unused) {
    engine_write_text("assets/a.note", "good");
    engine_start(NULL);
    register_notes();
    hold("a.note");
    frames_until(state()->events);
    engine_write_text("assets/a.note", "broken");
    frames_until(engine_logged("the last good one stays"));
    in_tick(expect_ready);
    assert_string_equal(text_of(state()->held), "good");
    engine_write_text("assets/a.note", "better");
    frames_until(state()->events == 2);
    assert_string_equal(text_of(state()->held), "better");
}

static void a_missing_file_loads_when_it_appears(void **unused) {
    engine_write_text("assets/a.note", "needs later/b.note");
    engine_start(NULL);
    register_notes();
    hold("a.note");
    frames_until(state()->events);
    engine_write_text("assets/later/b.note", "here");
    frames_until(state()->last_event.state == RKN_ASSET_READY);
    assert_int_equal(state()->last_event.version, 1);
}

static void a_blob_is_any_file(void **unused) {
    engine_write("assets/level.lvl", "a\0b", 3);
    engine_start(NULL);
    rkn_blob blob = rkn_blob_load("level.lvl");
    assert_null(rkn_blob_bytes(blob).data);
    rkn_asset_wait(blob);
    assert_int_equal(rkn_blob_bytes(blob).size, 3);
    assert_memory_equal(rkn_blob_bytes(blob).data, "a\0b", 4);
    assert_null(rkn_blob_bytes((rkn_blob){12345}).data);
}

// Each budget lets a few more allocations succeed.
static void running_out_of_memory_fails_a_load_cleanly(void **unused) {
    engine_write_text("assets/b.note", "b");
    engine_start("log.level=off");
    register_notes();
    hold("b.note");
    unsigned ready = 0, failed = 0;
    for (size_t room = 0; room < 8192; room += 64) {
        const char *name = rkn_intern_printf("%zu.note", room);
        engine_write_text(rkn_intern_printf("assets/%s", name), "needs b.note\ninclude b.note");
        engine_frames(1);
        rkn_tag tag = rkn_memory_tag(room % 128 ? "asset" : "vfs");
        rkn_memory_stats memory;
        assert_true(rkn_memory_read_stats(tag, &memory));
        rkn_memory_set_budget(tag, memory.live_bytes + room + 1);
        hold(name);
        engine_frames(1);
        rkn_memory_set_budget(tag, 0);
        assert_int_not_equal(rkn_asset_state_of(state()->held), RKN_ASSET_LOADING);
        ++*(rkn_asset_ready(state()->held) ? &ready : &failed);
    }
    assert_true(ready && failed);
}

TESTS(cmocka_unit_test(a_request_returns_at_once_and_an_event_follows),
      cmocka_unit_test(flat_out_the_next_step_waits_even_for_a_slow_load),
      cmocka_unit_test(an_asset_is_ready_only_after_what_it_needs),
      cmocka_unit_test(each_failure_has_one_message_with_its_file_and_cause),
      cmocka_unit_test(higher_priorities_load_first), cmocka_unit_test(cancelling_stops_the_reading),
      cmocka_unit_test(a_load_that_takes_too_long_fails),
      cmocka_unit_test(finishing_keeps_to_the_frames_budget),
      cmocka_unit_test(a_changed_file_reloads_with_what_depends_on_it),
      cmocka_unit_test(an_edit_of_the_same_size_is_news_even_if_the_loader_streams_the_file),
      cmocka_unit_test(a_broken_edit_leaves_the_last_good_one),
      cmocka_unit_test(a_missing_file_loads_when_it_appears), cmocka_unit_test(a_blob_is_any_file),
      cmocka_unit_test(running_out_of_memory_fails_a_load_cleanly))
