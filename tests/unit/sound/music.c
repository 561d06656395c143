// Music, and sound across jumps in time, judged by the samples that come out of OpenAL.
#include "ear.h"

#include <rekindle/journal.h>
#include <rekindle/serial.h>
#include <rekindle/timeline.h>

#include <math.h>

#define STREAMED 10.5 // Seconds: too long to be kept in memory.

static rkn_music_desc next;

ACTION(preload, rkn_asset_preload("test", "a.wav, b.wav"))
ACTION(play_next, assert_true(rkn_music_play_with(&next)))
ACTION(nothing, (void)0)

#define play(...) (next = RKN_MAKE(rkn_music_desc, RKN_MUSIC_DEFAULTS, __VA_ARGS__), ear_act(play_next))

static void start(double seconds, const char *setting) {
    write_ramp("a.wav", seconds);
    write_tone("b.wav", seconds, 500);
    engine_start(ON_OPENAL, setting);
    in_step(preload);
    engine_frames(1);
}

static void assert_ramp_at(size_t place, double seconds) {
    hear_to(place + 2 * RAMP_FRAMES);
    assert_near(heard[place + RAMP_FRAMES][LEFT], ramp_at(seconds + 0.005), 2e-7);
}

static void loop_through_slow_frames_and_a_stall(double seconds) {
    start(seconds, NULL);
    size_t at = play(.path = "b.wav", .start = seconds - 0.25);
    for (int frame = 0; frame < 6; frame++) {
        hear_stalled_to(heard_count + (frame == 1 ? 5 : 1) * TENTH);
        engine_frames(4);
    }
    for (size_t i = RAMP_FRAMES; at + i < heard_count; i++)
        assert_near(heard[at + i][LEFT], 0.5 * cos(TURN * 500 * (double)i / SECOND), 1e-6);
}

static void a_short_loop_joins_to_the_sample_through_a_stall(void **unused) {
    loop_through_slow_frames_and_a_stall(0.3);
}
static void a_streamed_loop_joins_to_the_sample_through_a_stall(void **unused) {
    loop_through_slow_frames_and_a_stall(STREAMED);
}

static void play_an_intro_and_then_a_loop(double seconds) {
    start(seconds, NULL);
    size_t at = play(.path = "a.wav", .loop_start = 0.1, .loop_end = 0.15 + 1.0 / SECOND);
    hear_to(at + 4 * TENTH);
    for (size_t i = 0; i < 4 * TENTH; i++) {
        size_t frame = i < TENTH ? i : TENTH + (i - TENTH) % (TENTH / 2 + 1);
        assert_near(heard[at + i][LEFT], ramp_at((double)frame / SECOND), 1e-7);
    }
    assert_in_range(lround(rkn_music_time() * 1000), 100, 150);
}

static void loop_points_are_met_in_memory(void **unused) { play_an_intro_and_then_a_loop(1); }
static void loop_points_are_met_in_a_stream(void **unused) { play_an_intro_and_then_a_loop(STREAMED); }

static void a_piece_that_does_not_loop_plays_to_its_last_sample(void **unused) {
    start(STREAMED, NULL);
    size_t end = play(.path = "a.wav", .loop = false, .start = STREAMED - 0.1) + TENTH;
    hear_to(end + TENTH);
    assert_near(heard[end - 1][LEFT], ramp_at(STREAMED), 1e-6);
    assert_near(heard_peak(end, TENTH), 0, 0);
    assert_false(rkn_music_playing());
}

static void a_cross_fade_keeps_its_power(void **unused) {
    write_tone("c.wav", 1, 2000);
    start(STREAMED, NULL);
    play(.path = "c.wav");
    hear_to(heard_count + TENTH);
    size_t at = play(.path = "b.wav", .fade = 0.4F);
    hear_to(at + 5 * TENTH);
    for (size_t i = 0; i < 5 * TENTH; i += 480) {
        double angle = TURN / 4 * fmin(1, (double)(i + 240) / (4 * TENTH));
        assert_near(heard_tone(LEFT, at + i, 480, 500), 0.5 * sin(angle), 0.005);
        assert_near(heard_tone(LEFT, at + i, 480, 2000), 0.5 * cos(angle), 0.005);
    }
}

ACTION(toggle_pause, rkn_bus_set_paused("music", !rkn_bus_paused("music")))
ACTION(seek, rkn_voice_seek(rkn_music_voice(), 7))

static void music_goes_on_from_a_pause_and_seeks_without_a_click(void **unused) {
    start(STREAMED, NULL);
    size_t began = play(.path = "a.wav"), paused = ear_act(toggle_pause);
    hear_to(paused + TENTH);
    assert_near(heard_peak(paused + RAMP_FRAMES, TENTH - RAMP_FRAMES), 0, 0);
    assert_ramp_at(ear_act(toggle_pause), (double)(paused + RAMP_FRAMES - began) / SECOND);
    assert_ramp_at(ear_act(seek), 7);
    assert_true(heard_jump(began + 1, heard_count - began - 1) < 0.002);
}

static void asking_for_the_same_piece_or_replacing_the_world_by_itself_is_not_heard(void **unused) {
    start(STREAMED, NULL);
    size_t at = play(.path = "a.wav");
    hear_stalled_to(at + TENTH); // From here the world lags, so a new start would show.
    play(.path = "A.WAV");
    rkn_loop_world_replaced();
    hear_to(at + 3 * TENTH);
    for (size_t i = 0; i < 3 * TENTH; i++)
        assert_near(heard[at + i][LEFT], ramp_at((double)i / SECOND), 1e-7);
    assert_ramp_at(play(.path = "a.wav", .restart = true), 0);
}

ACTION(play_effect, rkn_sound_play(.sound = rkn_sound_load("b.wav"), .loop = true))

static void a_save_brings_back_its_music_and_no_effects(void **unused) {
    start(STREAMED, NULL);
    play(.path = "a.wav", .start = 3);
    ear_act(play_effect);
    double saved_time = rkn_music_time();
    rkn_buffer save = {0};
    assert_true(rkn_encode_world(&save, 0));
    play(.path = "b.wav");
    assert_true(rkn_decode_world(rkn_buffer_bytes(&save)));
    rkn_buffer_free(&save);
    assert_ramp_at(ear_act(nothing), saved_time + 1.0 / 60);
}

static void a_rewind_is_silent_and_then_the_music_fits_the_world(void **unused) {
    start(STREAMED, "modules.timeline=timeline");
    play(.path = "a.wav", .start = 3);
    hear_to(heard_count + 3 * TENTH);
    double latest = rkn_music_time();
    size_t held = ear_next_block();
    rkn_timeline_step(-10);
    hear_to(held + TENTH);
    assert_near(rkn_music_time(), latest - 10.0 / 60, 1e-9);
    assert_near(heard_peak(held + RAMP_FRAMES, TENTH - RAMP_FRAMES), 0, 0);
    assert_true(heard_jump(held - 1, TENTH) < 0.002);

    rkn_timeline_pause(false);
    assert_ramp_at(ear_act(nothing), latest - 9.0 / 60);
}

static rkn_voice rerun_voice;

static void tick(int *unused, float dt) {
    if (rkn_loop_rerunning()) rerun_voice = rkn_sound_play(.sound = rkn_sound_load("b.wav"));
}

RKN_GAME(int, .tick = tick);

static void steps_that_are_run_again_make_no_sound(void **unused) {
    start(1, NULL);
    size_t at = ear_next_block();
    for (int i = 0; i < 5; i++) {
        assert_true(rkn_loop_rerun_step((rkn_bytes){0}));
        hear_stalled_to(heard_count + STEP_FRAMES);
    }
    assert_true(rkn_voice_playing(rerun_voice));
    assert_near(heard_peak(at, heard_count - at), 0, 0);
}

static void a_restart_ends_all_sound(void **unused) {
    start(STREAMED, NULL);
    play(.path = "a.wav");
    ear_act(play_effect);
    size_t at = ear_next_block() + RAMP_FRAMES;
    rkn_loop_restart();
    hear_to(at + TENTH);
    assert_near(heard_peak(at, TENTH), 0, 0);
}

static void a_piece_that_is_saved_anew_goes_on_from_its_place(void **unused) {
    start(STREAMED, NULL);
    play(.path = "b.wav", .start = 2);
    write_ramp("b.wav", STREAMED);
    frames_until(rkn_asset_version(rkn_music_sound()) == 2);
    size_t at = ear_next_block() + TENTH / 2;
    double time = rkn_music_time();
    hear_to(at + TENTH);
    assert_true(heard_jump(at, TENTH) < 1e-5);
    assert_near(heard[at][LEFT], ramp_at(fmod(time + 0.05, STREAMED)), 0.002);
}

static unsigned scenes_entered;

static void enter(void *unused) {
    const char *piece = scenes_entered++ % 2 ? "a.wav" : "b.wav";
    rkn_music_play(.path = piece, .fade = 0.1F);
    rkn_attach_voice(rkn_spawn(rkn_vec2(0, 0)), rkn_sound_play(.sound = rkn_sound_load(piece), .loop = true));
    rkn_sound_play(.sound = rkn_sound_load("effect.wav"), .loop = true);
    rkn_add(rkn_spawn(rkn_vec2(0, 0)), rkn_emitter, .rate = 600);
}

ACTION(switch_scene, rkn_scene_switch(void, .name = "room", .preload = "effect.wav", .enter = enter))
ACTION(leave, rkn_scene_switch(void, .name = "void"), rkn_music_stop(0), rkn_asset_release_group("test"))

static size_t bytes_of_sound(void) {
    rkn_memory_stats stats;
    rkn_memory_read_stats(rkn_memory_tag("sound"), &stats);
    return stats.live_bytes;
}

static void two_hundred_scene_switches_with_sounds_and_particles_alive_leak_nothing(void **unused) {
    write_tone("effect.wav", 0.5, 1000);
    start(STREAMED, NULL);
    size_t at_first = bytes_of_sound();
    while (scenes_entered < 200) ear_act(switch_scene);
    assert_true(heard_peak(heard_count - TENTH, TENTH) > 0.5);
    size_t left = ear_act(leave) + RAMP_FRAMES;
    hear_to(left + TENTH);
    assert_near(heard_peak(left, TENTH), 0, 0);
    frames_until(bytes_of_sound() <= at_first);
}

TESTS(cmocka_unit_test(a_short_loop_joins_to_the_sample_through_a_stall),
      cmocka_unit_test(a_streamed_loop_joins_to_the_sample_through_a_stall),
      cmocka_unit_test(loop_points_are_met_in_memory), cmocka_unit_test(loop_points_are_met_in_a_stream),
      cmocka_unit_test(a_piece_that_does_not_loop_plays_to_its_last_sample),
      cmocka_unit_test(a_cross_fade_keeps_its_power),
      cmocka_unit_test(music_goes_on_from_a_pause_and_seeks_without_a_click),
      cmocka_unit_test(asking_for_the_same_piece_or_replacing_the_world_by_itself_is_not_heard),
      cmocka_unit_test(a_save_brings_back_its_music_and_no_effects),
      cmocka_unit_test(a_rewind_is_silent_and_then_the_music_fits_the_world),
      cmocka_unit_test(steps_that_are_run_again_make_no_sound), cmocka_unit_test(a_restart_ends_all_sound),
      cmocka_unit_test(a_piece_that_is_saved_anew_goes_on_from_its_place),
      cmocka_unit_test(two_hundred_scene_switches_with_sounds_and_particles_alive_leak_nothing))
