// Effects, judged by the samples that come out of OpenAL.
#include "ear.h"

#include <math.h>

static rkn_sound level, tone, beep;
static rkn_voice voice;
static rkn_voice_desc next;

ACTION(load, level = rkn_sound_load("level.wav"), tone = rkn_sound_load("tone.wav"),
       beep = rkn_sound_load("beep.wav"))
ACTION(play_next, voice = rkn_sound_play_with(&next))
ACTION(stop, rkn_voice_stop(voice))

#define play(...) (next = RKN_MAKE(rkn_voice_desc, RKN_VOICE_DEFAULTS, __VA_ARGS__), ear_act(play_next))

static void start(const char *setting) {
    write_tone("level.wav", 2, 0);
    write_tone("tone.wav", 2, 1000);
    write_tone("beep.wav", 0.005, 0);
    engine_start(ON_OPENAL, "window.size=400x300", setting);
    in_step(load);
    engine_frames(1);
}

// What a steady 0.5 has become on each side, once any ramp is over.
#define assert_settles(place, left, right)                \
    do {                                                  \
        size_t settled_ = (place) + RAMP_FRAMES + 1;      \
        hear_to(settled_ + 1);                            \
        assert_near(heard[settled_][LEFT], left, 1e-4);   \
        assert_near(heard[settled_][RIGHT], right, 1e-4); \
    } while (0)

ACTION(make_stereo, {
    static float samples[1000][2];
    for (int i = 0; i < 1000; i++)
        samples[i][LEFT] = (float)i / 1000, samples[i][RIGHT] = i % 2 ? -0.5F : 0.25F;
    rkn_sound_play(.sound = rkn_sound_create(.name = "made", .samples = samples[0], .frames = 1000,
                                             .channels = 2));
})

static void samples_come_out_as_they_are_with_nothing_around_them(void **unused) {
    start(NULL);
    size_t at = ear_act(make_stereo);
    hear_to(at + TENTH);
    for (size_t i = 0; i < 1000; i++) {
        assert_near(heard[at + i][LEFT], (double)i / 1000, 1e-6);
        assert_near(heard[at + i][RIGHT], i % 2 ? -0.5 : 0.25, 1e-6);
    }
    assert_near(heard_peak(1, at - 1) + heard_peak(at + 1000, TENTH - 1000), 0, 0);
}

static void a_sound_shorter_than_a_step_is_heard_although_steps_come_in_a_burst(void **unused) {
    start(NULL);
    size_t at = ear_next_block();
    next = (rkn_voice_desc){RKN_VOICE_DEFAULTS, .sound = beep};
    in_step(play_next);
    engine_frames(3);
    assert_false(rkn_voice_playing(voice));
    hear_to(at + TENTH);
    assert_near(heard[at + 239][LEFT], 0.5, 1e-6);
    assert_near(heard_peak(at + 240, 1000), 0, 0);
}

ACTION(pan_half_right, rkn_voice_set_pan(voice, 0.5F), rkn_voice_set_volume(voice, 1))
ACTION(to_zero, rkn_voice_set_volume(voice, 0))

static void volume_and_pan_scale_each_side(void **unused) {
    start(NULL);
    size_t at = play(.sound = level, .volume = 0.5F, .pan = -1);
    assert_settles(at, 0.25, 0);
    assert_settles(ear_act(pan_half_right), 0.5 * sqrt(0.5), 0.5);
    assert_settles(ear_act(to_zero), 0, 0);
    assert_true(heard_jump(at + 1, heard_count - at - 1) < 0.003);
}

static void pitch_changes_frequency_and_length_cleanly(void **unused) {
    start(NULL);
    static const float pitches[] = {0.5F, 0.91F, 1.5F, 8};
    for (size_t i = 0; i < RKN_COUNT(pitches); i++) {
        size_t at = play(.sound = tone, .pitch = pitches[i]);
        hear_to(at + TENTH);
        for (size_t frame = 40; frame < TENTH; frame++)
            assert_near(heard[at + frame][LEFT],
                        0.5 * cos(TURN * 1000 * (double)pitches[i] * (double)frame / SECOND), 2e-4);
        if (pitches[i] < 8) {
            ear_act(stop);
            continue;
        }
        hear_to(at + 3 * TENTH);
        assert_near(heard_peak(at + SECOND / 4 - 100, 90), 0.5, 0.01);
        assert_near(heard_peak(at + SECOND / 4 + 10, 1000), 0, 0);
    }
}

ACTION(play_other_rate, rkn_sound_play(.sound = rkn_sound_load("other.wav")))

static void a_file_of_another_rate_keeps_its_pitch_and_its_treble(void **unused) {
    static float samples[44100];
    for (size_t i = 0; i < RKN_COUNT(samples); i++)
        samples[i] = (float)(0.5 * sin(TURN * 12000 * (double)i / 44100));
    write_wav("other.wav", samples, RKN_COUNT(samples), 1, 44100);
    start(NULL);
    size_t at = ear_act(play_other_rate) + TENTH;
    hear_to(at + TENTH);
    assert_near(heard_tone(LEFT, at, TENTH, 12000), 0.5, 0.002);
    assert_near(heard_tone(LEFT, at, TENTH, 48000 - (44100 - 12000)), 0, 0.0005); // Its image.
}

static void a_loud_tone_stopped_at_its_peak_ramps_down_in_a_few_milliseconds(void **unused) {
    start(NULL);
    play(.sound = level, .volume = 2);
    size_t at = ear_act(stop);
    hear_to(at + TENTH);
    assert_near(heard[at - 1][LEFT], 1, 1e-6);
    assert_true(heard_jump(at - 1, TENTH) < 0.005);
    assert_near(heard_peak(at + SECOND / 200, 1000), 0, 0);
}

ACTION(fade_out, rkn_voice_fade_out(voice, 0.2F))

static void fades_take_their_time_even_while_the_game_stalls(void **unused) {
    start(NULL);
    size_t in = play(.sound = level, .fade = 0.2F);
    hear_stalled_to(in + 3 * TENTH);
    engine_frames(20);
    size_t out = ear_act(fade_out);
    hear_to(out + 3 * TENTH);
    for (size_t i = 0; i < 2 * TENTH; i += 100) {
        assert_near(heard[in + i][LEFT], 0.5 * sin(TURN / 4 * (double)i / (2 * TENTH)), 0.001);
        assert_near(heard[out + i][LEFT], 0.5 * cos(TURN / 4 * (double)i / (2 * TENTH)), 0.001);
    }
    assert_near(heard_peak(out + 2 * TENTH + RAMP_FRAMES, 1000), 0, 0);
    assert_false(rkn_voice_playing(voice));
}

ACTION(to_left_edge, rkn_voice_set_pos(voice, rkn_vec2(0, 150)))
ACTION(camera_away, rkn_camera_jump(NULL, rkn_vec2(400, 150)))
ACTION(listen_left_of_it, rkn_sound_set_listener(rkn_vec2(-100, 150)))

static void a_placed_voice_is_heard_from_the_camera_or_the_listener(void **unused) {
    start(NULL);
    assert_settles(play(.sound = level, .pos = rkn_vec2(200, 150)), 0.5, 0.5);
    assert_settles(ear_act(to_left_edge), 0.25, 0.25 * cos(TURN / 4 * 0.75));
    assert_settles(ear_act(camera_away), 0, 0);
    double near = 0.5 * pow(cos(TURN / 16), 2);
    assert_settles(ear_act(listen_left_of_it), near * cos(TURN / 4 * 0.375), near);
}

ACTION(turn_down, rkn_bus_set_volume("effects", 0.5F), rkn_bus_set_volume("master", 0.5F))
ACTION(mute, rkn_bus_set_muted("effects", !rkn_bus_muted("effects")))
ACTION(player_turns_down, rkn_bus_store_setting("effects", 0.2F))
ACTION(pause_all, rkn_bus_set_paused("master", !rkn_bus_paused("master")))

static void buses_and_the_players_settings_multiply(void **unused) {
    start("volume.master=0.8");
    assert_settles(play(.sound = level, .pan = -1), 0.4, 0);
    assert_settles(play(.sound = level, .pan = 1, .bus = "menu"), 0.4, 0.4);
    assert_settles(ear_act(turn_down), 0.1, 0.2);
    assert_settles(ear_act(mute), 0, 0.2);
    assert_settles(ear_act(mute), 0.1, 0.2);
    assert_settles(ear_act(player_turns_down), 0.02, 0.2);
    assert_near(rkn_bus_setting("effects"), 0.2, 1e-6);
    assert_settles(ear_act(pause_all), 0, 0);
    assert_settles(ear_act(pause_all), 0.02, 0.2);
}

ACTION(play_music, rkn_music_play(.path = "tone.wav", .volume = 0.5F))
ACTION(play_a_thousand, {
    for (int i = 0; i < 1000; i++) rkn_sound_play(.sound = level, .start = 1.8F, .volume = 0.01F);
})

static void a_thousand_effects_give_way_and_the_music_and_later_effects_play(void **unused) {
    start(NULL);
    ear_act(play_music);
    size_t at = ear_act(play_a_thousand) + RAMP_FRAMES;
    size_t later = play(.sound = tone, .pitch = 3, .volume = 0.4F) + RAMP_FRAMES;
    hear_to(later + TENTH);
    assert_near(heard_peak(at, 200), 0.25 + RKN_MAX_VOICES * 0.005, 0.001);
    assert_near(heard_tone(LEFT, later, TENTH, 1000), 0.25, 0.001);
    assert_near(heard_tone(LEFT, later, TENTH, 3000), 0.2, 0.001);
}

ACTION(play_too_much, for (int i = 0; i < 20; i++) rkn_sound_play(.sound = tone))

static void a_mix_that_is_too_loud_is_turned_down_not_clipped(void **unused) {
    start(NULL);
    size_t at = ear_act(play_too_much);
    hear_to(at + TENTH);
    assert_near(heard_peak(at, TENTH), 1, 1e-6);
    assert_near(heard_tone(LEFT, at, TENTH, 3000), 0, 0.005);
}

static void sound_goes_on_when_the_device_is_replaced(void **unused) {
    start(NULL);
    play(.sound = level, .loop = true);
    ear_unplug();
    ear_plug_in();
    frames_until(engine_logged("sound goes on"));
    assert_settles(ear_next_block(), 0.5, 0.5);
}

static void steady_playing_allocates_nothing(void **unused) {
    start(NULL);
    for (int i = 0; i < 10; i++) {
        play(.sound = tone, .pos = rkn_vec2(10, 10));
        rkn_memory_stats stats;
        rkn_memory_read_stats(rkn_memory_tag("sound"), &stats);
        if (i > 1) assert_int_equal(stats.frame_count, 0);
    }
}

TESTS(cmocka_unit_test(samples_come_out_as_they_are_with_nothing_around_them),
      cmocka_unit_test(a_sound_shorter_than_a_step_is_heard_although_steps_come_in_a_burst),
      cmocka_unit_test(volume_and_pan_scale_each_side),
      cmocka_unit_test(pitch_changes_frequency_and_length_cleanly),
      cmocka_unit_test(a_file_of_another_rate_keeps_its_pitch_and_its_treble),
      cmocka_unit_test(a_loud_tone_stopped_at_its_peak_ramps_down_in_a_few_milliseconds),
      cmocka_unit_test(fades_take_their_time_even_while_the_game_stalls),
      cmocka_unit_test(a_placed_voice_is_heard_from_the_camera_or_the_listener),
      cmocka_unit_test(buses_and_the_players_settings_multiply),
      cmocka_unit_test(a_thousand_effects_give_way_and_the_music_and_later_effects_play),
      cmocka_unit_test(a_mix_that_is_too_loud_is_turned_down_not_clipped),
      cmocka_unit_test(sound_goes_on_when_the_device_is_replaced),
      cmocka_unit_test(steady_playing_allocates_nothing))
