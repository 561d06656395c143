#include "notes.h"

#include <rekindle/journal.h>

#include <string.h>

static rkn_buffer saved;

static void start(const char *setting) {
    engine_write_text("assets/a.note", "needs b.note");
    engine_write_text("assets/b.note", "b");
    engine_write_text("assets/cave/c.memo", "c");
    engine_write_text("assets/cave/deep/d.note", "broken");
    engine_write_text("assets/cave/readme.md", "not an asset");
    engine_write_text("assets/e.odd", "e");
    engine_start(setting);
    register_notes();
}

static uint64_t world_hash(void) {
    uint64_t hash = 0;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static void release_held(void) { rkn_asset_release(state()->held); }

static void the_last_release_frees_it_once_no_frame_uses_it(void **unused) {
    start(NULL);
    hold("a.note");
    hold("a.note");
    assert_string_equal(info_of(state()->held).holders, "game x2");
    in_tick(release_held);
    engine_frames(10);
    assert_int_equal(stats().in_memory, 2);

    const char *in_use = text_of(state()->held);
    in_tick(release_held);
    assert_string_equal(in_use, "needs b.note");
    assert_int_equal(counters.unloaded, 0);
    engine_frames(10);
    assert_int_equal(counters.unloaded, 2);
    assert_int_equal(stats().bytes, 0);
    in_tick(release_held);
}

static void enter_forest(void) {
    rkn_asset_use_group("forest");
    load_note("a.note");
    state()->held = load_note("cave/c.memo");
}

static void preload_cave(void) {
    assert_true(rkn_asset_preload("cave", "cave/, note e.odd"));
    assert_float_equal(rkn_asset_progress("cave"), 1.0F / 3, 0);
    assert_float_equal(rkn_asset_progress("forest"), 1, 0);
    assert_float_equal(rkn_asset_progress(NULL), 0.5F, 0);
    assert_false(rkn_asset_preload("cave", "nowhere/"));
}

static void leave_forest(void) {
    assert_float_equal(rkn_asset_progress("cave"), 1, 0);
    assert_string_equal(info_of(state()->held).holders, "forest, cave");
    rkn_asset_release_group("forest");
}

static void a_group_goes_together_but_what_is_shared_stays(void **unused) {
    start(NULL);
    in_tick(enter_forest);
    in_tick(preload_cave);
    in_tick(leave_forest);
    engine_frames(10);
    assert_int_equal(counters.decoded, 4);
    assert_int_equal(counters.unloaded, 2);
    assert_string_equal(text_of(state()->held), "c");
}

static note drawn;
static void draw_b(void) { drawn = load_note("b.note"); }

static void expect_unknown(void) {
    assert_int_equal(rkn_asset_state_of(drawn), RKN_ASSET_UNLOADED);
    assert_string_equal(text_of(drawn), "(none)");
}

static void a_request_in_draw_touches_only_the_cache(void **unused) {
    start(NULL);
    assert_true(rkn_encode_world(&saved, 0));
    engine_frames(2);
    uint64_t undisturbed = world_hash();
    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    engine_frame_with(RKN_PHASE_DRAW, draw_b);
    in_tick(expect_unknown);
    assert_int_equal(world_hash(), undisturbed);

    for (int i = 0; i < 20; i++) {
        engine_frames(100);
        assert_string_equal(text_of(drawn), "b");
    }
    frames_until(counters.unloaded);
    assert_int_equal(counters.decoded, 1);
    rkn_buffer_free(&saved);
}

static void hold_any(void) { state()->any = rkn_asset_request(.path = "Cave/C.memo"); }
static void release_all(void) { rkn_asset_release_group(""); }
static void expect_text(void) { assert_string_equal(text_of(state()->held), "needs b.note"); }

static void handles_are_saved_as_paths_and_memory_refills_after_a_load(void **unused) {
    start("asset.delay=0.03");
    hold("a.note");
    in_tick(hold_any);
    engine_frames(1);
    assert_true(rkn_encode_world(&saved, 0));
    rkn_buffer json = {0};
    assert_true(rkn_encoded_to_json(rkn_buffer_bytes(&saved), &json));
    assert_non_null(strstr(json.data, "\"asset:/a.note\""));
    assert_non_null(strstr(json.data, "\"note asset:/cave/c.memo\""));
    rkn_buffer_free(&json);

    in_tick(release_all);
    frames_until(counters.unloaded == 3);
    run_in_real_time();
    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    in_tick(expect_text);
    frames_until(stats().in_memory == 3);
    in_tick(expect_text);
    assert_int_equal(state()->events, 2);
    rkn_buffer_free(&saved);
}

static void a_replay_waits_for_a_load_at_its_recorded_step(void **unused) {
    start("asset.delay=0.03");
    hold("a.note");
    rkn_buffer journal = {0};
    assert_true(rkn_encode_world(&saved, 0));
    engine_frames(1);
    rkn_buffer_append(&journal, rkn_journal_current().data, rkn_journal_current().size);
    uint64_t recorded = world_hash();
    in_tick(release_all);
    frames_until(counters.unloaded == 2);

    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    assert_true(rkn_loop_rerun_step(rkn_buffer_bytes(&journal)));
    assert_int_equal(world_hash(), recorded);

    // And a load that ends early is not seen early.
    rkn_asset_wait(state()->held);
    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    assert_true(rkn_loop_rerun_step((rkn_bytes){0}));
    assert_int_equal(state()->events, 0);
    rkn_buffer_free(&journal);
    rkn_buffer_free(&saved);
}

static void make_note(void) {
    char *data = rkn_alloc(512);
    memcpy(data, "made", sizeof "made");
    state()->held.id = rkn_asset_make("note", "Noise", data, 512, &(rkn_asset_facts){.width = 8}).id;
    rkn_asset_facts facts;
    assert_true(rkn_asset_read_facts(state()->held, &facts));
    assert_int_equal(facts.width, 8);
    assert_string_equal(text_of(state()->held), "made");
}

static void what_is_made_from_memory_goes_by_its_name(void **unused) {
    start(NULL);
    in_tick(make_note);
    note first = state()->held;
    in_tick(make_note);
    assert_int_equal(state()->held.id, first.id);
    assert_string_equal(rkn_asset_path(first), "made:/noise");
    engine_frames(1000);
    assert_int_equal(counters.unloaded, 1);
    in_tick(release_all);
    engine_frames(10);
    assert_int_equal(counters.unloaded, 2);
}

static void handles_outlast_their_loader(void **unused) {
    start(NULL);
    hold("a.note");
    engine_frames(1);
    rkn_asset_unregister("note");
    assert_int_equal(counters.unloaded, 2);
    engine_frames(2);
    register_notes();
    in_tick(expect_text);
}

static void a_steady_frame_allocates_nothing(void **unused) {
    start(NULL);
    for (int i = 0; i < 5; i++) hold("a.note");
    rkn_memory_stats memory;
    assert_true(rkn_memory_read_stats(rkn_memory_tag("heap"), &memory));
    assert_int_equal(memory.frame_count, 0);
}

TESTS(cmocka_unit_test(the_last_release_frees_it_once_no_frame_uses_it),
      cmocka_unit_test(a_group_goes_together_but_what_is_shared_stays),
      cmocka_unit_test(a_request_in_draw_touches_only_the_cache),
      cmocka_unit_test(handles_are_saved_as_paths_and_memory_refills_after_a_load),
      cmocka_unit_test(a_replay_waits_for_a_load_at_its_recorded_step),
      cmocka_unit_test(what_is_made_from_memory_goes_by_its_name),
      cmocka_unit_test(handles_outlast_their_loader), cmocka_unit_test(a_steady_frame_allocates_nothing))
