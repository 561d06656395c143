// What steps see of sound. None of it needs a device.
#include "waves.h"

#include <rekindle/serial.h>

#include <math.h>

typedef struct {
    rkn_sound half; // Half a second long.
    rkn_voice voice, other;
    rkn_entity owner;
} game;

static game *g;
static rkn_voice_desc next;

static void init(game *state) {
    g = state;
    g->half = rkn_sound_load("half.wav");
}

RKN_GAME(game, .init = init);

ACTION(play_next, g->voice = rkn_sound_play_with(&next))
ACTION(stop, rkn_voice_stop(g->voice))

static rkn_voice play_with(const rkn_voice_desc *desc) {
    next = *desc;
    in_step(play_next);
    return g->voice;
}

#define play(...) RKN_CALL(play_with, rkn_voice_desc, RKN_VOICE_DEFAULTS, .sound = g->half, __VA_ARGS__)

static void start(void) {
    write_tone("half.wav", 0.5, 440);
    write_tone("song.wav", 0.75, 220);
    engine_start(NULL);
}

static unsigned steps_until_it_ends(rkn_voice voice) {
    unsigned steps = 0;
    for (; rkn_voice_playing(voice) && steps < 1000; steps++) engine_frames(1);
    return steps;
}

static uint64_t world_hash(void) {
    uint64_t hash;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static void a_voice_lasts_its_length_over_its_pitch(void **unused) {
    start();
    assert_in_range(steps_until_it_ends(play(.pitch = 1)), 30, 31);
    assert_in_range(steps_until_it_ends(play(.pitch = 2)), 15, 16);
    assert_in_range(steps_until_it_ends(play(.start = 0.4F)), 6, 7);
    assert_int_equal(steps_until_it_ends(play(.start = 0.6F)), 0);
    assert_int_equal(steps_until_it_ends(play(.loop = true)), 1000);
    assert_near(rkn_voice_time(g->voice), 10.0 / 60, 1e-9);
}

ACTION(pause_world, rkn_time_set_paused(true))
ACTION(pause_effects, rkn_bus_set_paused("effects", true))

static void voices_run_on_real_time_until_they_or_their_bus_are_paused(void **unused) {
    start();
    rkn_voice paused = play(.paused = true, .bus = "menu"), menu = play(.bus = "menu"),
              effect = play(.pitch = 1);
    in_step(pause_effects);
    in_step(pause_world);
    engine_frames(10);
    assert_near(rkn_voice_time(paused), 0, 0);
    assert_near(rkn_voice_time(effect), 1.0 / 60, 1e-9);
    assert_near(rkn_voice_time(menu), 13.0 / 60, 1e-9);
}

ACTION(misuse_the_old_one, {
    rkn_voice_set_pitch(g->other, 4);
    rkn_voice_seek(g->other, 0.4);
    rkn_voice_stop(g->other);
    rkn_voice_stop((rkn_voice){0});
    rkn_voice_stop((rkn_voice){9999, 1});
})

static void a_stale_handle_does_not_reach_the_voice_that_took_its_place(void **unused) {
    start();
    g->other = play(.pitch = 1);
    in_step(stop);
    assert_int_equal(play(.pitch = 1).index, g->other.index);
    in_step(misuse_the_old_one);
    assert_false(rkn_voice_playing(g->other));
    assert_near(rkn_voice_time(g->voice), 1.0 / 60, 1e-9);
}

ACTION(fill_up, for (int i = 0; i < RKN_MAX_VOICES; i++) rkn_sound_play_with(&next))

static void the_oldest_of_the_lowest_priority_gives_way_and_loops_last(void **unused) {
    start();
    rkn_voice important = play(.priority = 1), hum = play(.loop = true), plain = play(.priority = 0);
    in_step(fill_up);
    assert_true(rkn_voice_playing(important) && rkn_voice_playing(hum));
    assert_false(rkn_voice_playing(plain));
    assert_int_equal(play(.priority = -1).generation, 0);
    play(.priority = 2);
    in_step(fill_up);
    assert_false(rkn_voice_playing(important) || rkn_voice_playing(hum));
}

ACTION(play_unloaded, {
    g->voice = rkn_sound_play(.sound = rkn_sound_load("song.wav"));
    g->other = rkn_sound_play(.sound = rkn_sound_load("missing.wav"));
})

static void a_voice_waits_for_its_sound_and_ends_if_that_fails(void **unused) {
    start();
    in_step(play_unloaded);
    assert_true(rkn_voice_playing(g->voice) && rkn_voice_playing(g->other));
    engine_frames(1);
    assert_false(rkn_voice_playing(g->other));
    assert_near(rkn_voice_time(g->voice), 0, 0);
    assert_in_range(steps_until_it_ends(g->voice), 45, 46);
}

ACTION(release_half, rkn_asset_release(g->half))

static void a_voice_outlives_the_release_of_its_sound(void **unused) {
    start();
    play(.pitch = 1);
    in_step(release_half);
    assert_in_range(steps_until_it_ends(g->voice), 29, 30);
    assert_int_equal(play(.pitch = 1).generation, 0);
    assert_logged("half.wav: cannot play it, as it has been released");
}

ACTION(fade_in_every_step, rkn_voice_fade_out(g->voice, 0.25F))

static void a_fade_ends_on_time_although_asked_for_in_every_step(void **unused) {
    start();
    play(.loop = true);
    for (int i = 0; i < 15; i++) in_step(fade_in_every_step);
    assert_in_range(steps_until_it_ends(g->voice), 1, 2);
}

static rkn_sound song;
static rkn_asset_state song_state;

ACTION(play_song, rkn_music_play(.path = "song.wav"), song = rkn_music_sound())
ACTION(cross_to_half, rkn_music_play(.sound = g->half, .fade = 0.1F))
ACTION(look_at_song, song_state = rkn_asset_state_of(song))

static void music_holds_its_file_until_it_has_faded_out(void **unused) {
    start();
    in_step(play_song);
    engine_frames(2);
    in_step(cross_to_half);
    in_step(look_at_song);
    assert_int_equal(song_state, RKN_ASSET_READY);
    assert_int_equal(rkn_music_sound().id, g->half.id);
    engine_frames(6);
    in_step(look_at_song);
    assert_int_equal(song_state, RKN_ASSET_UNLOADED);
}

ACTION(keep_music_going, if (!rkn_music_playing()) rkn_music_play(.path = "missing.ogg"))

static void missing_music_is_reported_once_and_is_not_playing(void **unused) {
    start();
    in_step(keep_music_going);
    engine_frames(1);
    assert_false(rkn_music_playing());
    for (int i = 0; i < 30; i++) in_step(keep_music_going);
    assert_int_equal(engine_logged("missing.ogg"), 1);
    assert_int_equal(engine_logged("repeated"), 0);
}

ACTION(attach, rkn_attach_voice(g->owner = rkn_spawn(rkn_vec2(5, 5)), g->voice))
ACTION(destroy, rkn_entity_destroy(g->owner))

static void a_loaded_world_runs_on_as_the_saved_one_did_with_null_voices(void **unused) {
    start();
    in_step(play_song);
    rkn_voice before = play(.loop = true);
    in_step(attach);
    rkn_buffer save = {0};
    assert_true(rkn_encode_world(&save, 0));
    engine_frames(50);
    uint64_t hash = world_hash();
    double time = rkn_music_time();

    assert_true(rkn_decode_world(rkn_buffer_bytes(&save)));
    rkn_buffer_free(&save);
    assert_int_equal(g->voice.generation, 0);
    engine_frames(50);
    assert_false(rkn_voice_playing(before));
    assert_near(rkn_music_time(), time, 0);
    assert_int_equal(world_hash(), hash);
}

static void a_voice_stops_with_its_entity(void **unused) {
    start();
    rkn_voice free_voice = play(.loop = true), owned = play(.loop = true);
    in_step(attach);
    engine_frames(3);
    assert_true(rkn_voice_playing(owned));
    in_step(destroy);
    assert_false(rkn_voice_playing(owned));
    assert_true(rkn_voice_playing(free_voice));
}

ACTION(switch_scene, rkn_scene_switch(game, .name = "room"))

static void a_scene_ends_its_own_voices_but_not_the_music(void **unused) {
    start();
    rkn_voice earlier = play(.loop = true);
    in_step(switch_scene);
    in_step(play_song);
    rkn_voice own = play(.loop = true), apart = play(.loop = true, .group = "weather");
    in_step(switch_scene);
    assert_false(rkn_voice_playing(own));
    assert_true(rkn_voice_playing(earlier) && rkn_voice_playing(apart) && rkn_music_playing());
}

ACTION(ask_wrongly, {
    assert_int_equal(rkn_sound_play(.volume = 1).generation, 0);
    assert_false(rkn_music_play(.fade = 1));
    assert_false(rkn_music_play(.path = "song.wav", .loop_start = 2, .loop_end = 1));
    assert_int_equal(rkn_sound_create(.name = "x", .samples = (float[3]){0}, .frames = 1, .channels = 3).id,
                     0);
    for (int i = 0; i < 33; i++) rkn_bus_set_volume(rkn_intern_printf("bus%d", i), 0.5F);
})

static void wrong_calls_are_refused_with_their_cause(void **unused) {
    start();
    in_step(ask_wrongly);
    assert_logged("rkn_sound_play() needs a .sound");
    assert_logged("rkn_music_play() needs a .path or a .sound");
    assert_logged("song.wav: cannot loop from 2 to 1 seconds");
    assert_logged("has 3 .channels");
    assert_logged("cannot add the bus \"bus32\"");
    next = (rkn_voice_desc){RKN_VOICE_DEFAULTS, .sound = g->half};
    engine_frame_with(RKN_PHASE_DRAW, play_next);
    assert_logged("do it in init, ui or tick");
    assert_in_range(steps_until_it_ends(play(.pitch = NAN, .start = NAN, .fade = NAN, .volume = NAN)), 480,
                    481);
}

TESTS(cmocka_unit_test(a_voice_lasts_its_length_over_its_pitch),
      cmocka_unit_test(voices_run_on_real_time_until_they_or_their_bus_are_paused),
      cmocka_unit_test(a_stale_handle_does_not_reach_the_voice_that_took_its_place),
      cmocka_unit_test(the_oldest_of_the_lowest_priority_gives_way_and_loops_last),
      cmocka_unit_test(a_voice_waits_for_its_sound_and_ends_if_that_fails),
      cmocka_unit_test(a_voice_outlives_the_release_of_its_sound),
      cmocka_unit_test(a_fade_ends_on_time_although_asked_for_in_every_step),
      cmocka_unit_test(music_holds_its_file_until_it_has_faded_out),
      cmocka_unit_test(missing_music_is_reported_once_and_is_not_playing),
      cmocka_unit_test(a_loaded_world_runs_on_as_the_saved_one_did_with_null_voices),
      cmocka_unit_test(a_voice_stops_with_its_entity),
      cmocka_unit_test(a_scene_ends_its_own_voices_but_not_the_music),
      cmocka_unit_test(wrong_calls_are_refused_with_their_cause))
