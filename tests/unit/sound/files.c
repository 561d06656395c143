// Sound files, good and bad. What good ones should give comes from sox.
#include "ear.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    float (*frames)[2];
    size_t count;
    double rate;
} reference;

static const char *path;
static rkn_sound loaded;
static rkn_music_desc next;
static float pitch = 1;

ACTION(load, loaded = rkn_sound_load(path))
ACTION(play_next, rkn_music_play_with(&next), rkn_voice_set_pitch(rkn_music_voice(), pitch))
ACTION(stop, rkn_music_stop(0))

static bool loads(const char *file) {
    path = file;
    in_step(load);
    engine_frames(1);
    return rkn_asset_ready(loaded);
}

static size_t play(double from, double loop_start) {
    ear_act(stop);
    next = (rkn_music_desc){
        .sound = loaded, .volume = 0.5F, .start = from, .loop = loop_start > 0, .loop_start = loop_start};
    return ear_act(play_next);
}

// sox

static FILE *run(const char *command) {
    return popen(command, "r"); // NOLINT(cert-env33-c): the test makes the command.
}

static double sox_says(const char *flag, const char *file) {
    char line[64] = "";
    FILE *output = run(rkn_intern_printf("sox --i %s '%s' 2>/dev/null", flag, file));
    bool answered = fgets(line, sizeof line, output) != NULL;
    pclose(output);
    return answered ? strtod(line, NULL) : 0;
}

static void need_sox(void) {
    if (pclose(run("sox --version >/dev/null 2>&1")) != 0) skip();
}

// At half its level, as it is played, and at most half a minute of it.
static reference decode_with_sox(const char *file) {
    const size_t most = 30 * SECOND;
    reference sox = {.frames = calloc(most + SECOND, sizeof *sox.frames), .rate = sox_says("-r", file)};
    double channels = sox_says("-c", file);
    const char *remix = channels == 1   ? "1v.5 1v.5"
                        : channels == 2 ? "1v.5 2v.5"
                                        : "1v.5,3v.353553 2v.5,3v.353553";
    FILE *output = run(rkn_intern_printf("sox -V0 '%s' -t f32 - remix %s", file, remix));
    sox.count = fread(sox.frames, sizeof *sox.frames, most, output);
    pclose(output);
    pitch = (float)(RKN_AUDIO_RATE / sox.rate); // One frame out for each frame in.
    return sox;
}

static double difference(size_t place, const reference *sox, size_t frame, size_t count, double enough) {
    float most = 0;
    for (size_t i = 0; i < count && (double)most <= enough; i++)
        for (int side = LEFT; side <= RIGHT; side++)
            most = fmaxf(most, fabsf(heard[place + i][side] - sox->frames[frame + i][side]));
    return (double)most;
}

// sox keeps the silence that an MP3 encoder puts in front.
static void assert_plays_like(const reference *sox, size_t frame, size_t most_delay) {
    size_t place = play((double)frame / sox->rate, 0), ramp = frame ? RAMP_FRAMES : 0, count = 2 * TENTH;
    hear_stalled_to(place + ramp + count);
    for (size_t delay = 0; delay <= most_delay; delay++)
        if (difference(place + ramp, sox, frame + ramp + delay, count, 0.001) <= 0.001) return;
    fail_msg("%s differs from sox by %g, from frame %zu", path,
             difference(place + ramp, sox, frame + ramp, count, 9), frame);
}

static void check_against_sox(const char *file) {
    reference sox = decode_with_sox(file);
    if (sox.count) {
        if (!rkn_asset_ready(loaded)) fail_msg("%s was refused, but sox reads it", path);
        size_t most_delay = strstr(file, ".mp3") ? 2400 : 0;
        if (sox.count < 30 * SECOND)
            assert_near((double)rkn_sound_seconds(loaded) * sox.rate, sox.count,
                        0.5 + 2 * (double)most_delay);
        assert_plays_like(&sox, 0, most_delay);
        if (sox.count > SECOND / 2) assert_plays_like(&sox, sox.count / 2, most_delay);
    } else if (!rkn_asset_ready(loaded)) {
        assert_logged(rkn_intern_printf("%s: cannot read this sound: ", strrchr(path, '/') + 1));
    }
    free((void *)sox.frames);
}

static void each_corpus_file_plays_as_sox_reads_it_or_is_refused_with_its_cause(void **unused) {
    const char *folder = corpus_path("audio");
    char pattern[1024], mount[1024];
    snprintf(pattern, sizeof pattern, "%s/*/*.{wav,ogg,flac,mp3}", folder);
    snprintf(mount, sizeof mount, "mounts.asset=%s", folder);
    size_t folder_length = strlen(folder);
    need_sox();
    engine_start(ON_OPENAL, mount);
    glob_t files;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        loads(files.gl_pathv[i] + folder_length + 1);
        check_against_sox(files.gl_pathv[i]);
    }
    globfree(&files);
}

static void compressed_streams_loop_to_the_sample(void **unused) {
    need_sox();
    write_tone("unused.wav", 0.01, 0);
    engine_start(ON_OPENAL);
    static const char *const names[] = {"sweep.ogg", "sweep.flac"};
    for (size_t i = 0; i < RKN_COUNT(names); i++) {
        const char *file = rkn_intern(engine_path(rkn_intern_printf("assets/%s", names[i])));
        assert_int_equal(pclose(run(rkn_intern_printf(
                             "sox -V0 -n -r 24000 -b 16 '%s' synth 11 sine 200-3000 vol 0.8", file))),
                         0);
        assert_true(loads(names[i]));
        reference sox = decode_with_sox(file);
        size_t loop_start = 54321,
               join = play((double)(sox.count - TENTH) / sox.rate, (double)loop_start / sox.rate) + TENTH;
        hear_stalled_to(join + TENTH);
        assert_near(difference(join - 4000, &sox, sox.count - 4000, 4000, 9), 0, 1e-4);
        assert_near(difference(join, &sox, loop_start, TENTH, 9), 0, 1e-4);
        free((void *)sox.frames);
    }
}

// Bad files

static void bad_files_are_refused_with_their_name_and_cause(void **unused) {
    static const float samples[90];
    engine_write_text("assets/empty.wav", "");
    engine_write_text("assets/text.ogg", "This is a letter, and no sound at all. Yours sincerely.");
    engine_write("assets/header.wav", "RIFF\x24\0\0\0WAVEfmt ", 16);
    write_wav("none.wav", samples, 0, 1, 48000);
    write_wav("wide.wav", samples, 10, 9, 48000);
    write_wav("slow.wav", samples, 10, 1, 10);
    engine_start(NULL);
    static const char *const cases[][2] = {
        {"empty.wav", "empty.wav: the file is empty"},
        {"text.ogg", "text.ogg: this is not a WAV, Ogg, FLAC or MP3 file"},
        {"header.wav", "header.wav: cannot read this sound: "},
        {"none.wav", "none.wav: it holds no samples"},
        {"wide.wav", "wide.wav: it has 9 channels; the limit is 8"},
        {"slow.wav", "slow.wav: its rate is 10 Hz"},
        {"slaw.wav", "slow.wav"},
    };
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        unsigned before = engine_logged(cases[i][1]);
        assert_false(loads(cases[i][0]));
        assert_int_equal(engine_logged(cases[i][1]), before + 1);
    }
}

static void a_file_that_is_cut_short_plays_what_it_has_and_says_so(void **unused) {
    write_tone("cut.wav", 1, 0);
    assert_int_equal(truncate(engine_path("assets/cut.wav"), 44 + 4 * TENTH), 0);
    engine_start(NULL);
    assert_true(loads("cut.wav"));
    assert_near(rkn_sound_seconds(loaded), 0.1, 1e-6);
    assert_logged("cut.wav: the file is cut short or damaged; only its first 0.10 s");
}

static void a_stream_that_breaks_off_is_silent_from_there_and_says_so_once(void **unused) {
    need_sox();
    write_tone("unused.wav", 0.01, 0);
    char command[1024];
    snprintf(command, sizeof command,
             "cd '%s' && sox -V0 -n -r 8000 -b 16 cut.flac synth 12 noise && truncate -s 8000 cut.flac",
             engine_path("assets"));
    assert_int_equal(pclose(run(command)), 0);
    engine_start(ON_OPENAL);
    assert_true(loads("cut.flac"));
    pitch = 6;
    size_t at = play(0, 0);
    hear_to(at + 3 * TENTH);
    assert_near(heard_peak(at + 2 * TENTH, TENTH), 0, 0);
    assert_int_equal(engine_logged("cut.flac: the file is cut short or damaged at"), 1);
}

static void surround_folds_to_stereo_and_bad_floats_are_silence(void **unused) {
    static const float frames[][6] = {{0.1F, 0.2F, 0.4F, 0.9F, 0.2F, 0}, {NAN, NAN, 0, 0, 0, 0}, {0.5F}};
    write_wav("six.wav", frames[0], 3, 6, 48000);
    engine_start(ON_OPENAL);
    assert_true(loads("six.wav"));
    size_t at = play(0, 0);
    hear_to(at + 10);
    assert_near(heard[at][LEFT], 0.5 * (0.1 + 0.6 * sqrt(0.5)), 1e-6);
    assert_near(heard[at][RIGHT], 0.5 * (0.2 + 0.4 * sqrt(0.5)), 1e-6);
    assert_near(heard[at + 1][LEFT], 0, 0);
    assert_near(heard[at + 2][LEFT], 0.25, 1e-6);
}

TESTS(cmocka_unit_test(each_corpus_file_plays_as_sox_reads_it_or_is_refused_with_its_cause),
      cmocka_unit_test(compressed_streams_loop_to_the_sample),
      cmocka_unit_test(bad_files_are_refused_with_their_name_and_cause),
      cmocka_unit_test(a_file_that_is_cut_short_plays_what_it_has_and_says_so),
      cmocka_unit_test(a_stream_that_breaks_off_is_silent_from_there_and_says_so_once),
      cmocka_unit_test(surround_folds_to_stereo_and_bad_floats_are_silence))
