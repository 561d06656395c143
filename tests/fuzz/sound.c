// Seeds: assets/template/assets/*.wav ../shared/corpus/audio/*/*.wav ../shared/corpus/audio/*/*.ogg
// Seeds: ../shared/corpus/audio/raylib/*.flac
//
// Makes a WAV file of the input, of any shape and perhaps cut short, and plays it as an effect and as music,
// with any pitch, start and loop. It goes through the decoder, the streamer, the resampler and the mixer, to
// speaker.c.
//
// Leaks are looked for once, at exit, or each suppressed one would cost a search.
// Options: -max_len=32768 -detect_leaks=0
#include "asset_file.h"

enum { MAX_SAMPLE_BYTES = 1 << 15 }; // Enough to be streamed, at the lowest rates.

// Its floats may be anything, not-a-number too.
static struct {
    float pitch, volume, pan, fade, start, loop_start, loop_end, seek;
    uint32_t rate;
    uint16_t sample_bytes, missing_bytes;
    uint8_t channels, depth, loops, is_tame;
} chosen;

static rkn_voice effect;

// Few random floats are of a useful size, so they are often scaled into the range that matters.
static float within(float value, float limit) {
    uint16_t fraction;
    memcpy(&fraction, &value, sizeof fraction);
    return chosen.is_tame % 4 ? (float)fraction / UINT16_MAX * limit : value;
}

static void play(void) {
    rkn_sound sound = rkn_sound_load(input_name);
    effect = rkn_sound_play(.sound = sound, .pitch = within(chosen.pitch, 17),
                            .volume = within(chosen.volume, 17), .pan = within(chosen.pan, 1),
                            .start = within(chosen.start, 0.1F), .loop = chosen.loops & 1);
}

static void play_as_music(void) {
    rkn_sound sound = rkn_sound_load(input_name);
    float seconds = rkn_sound_seconds(sound);
    rkn_music_play(.sound = sound, .fade = within(chosen.fade, 0.1F), .loop = chosen.loops & 2,
                   .start = (double)within(chosen.start, seconds),
                   .loop_start = (double)within(chosen.loop_start, seconds),
                   .loop_end = (double)within(chosen.loop_end, seconds));
    rkn_voice_set_pitch(rkn_music_voice(), within(chosen.pitch, 17));
    rkn_voice_seek(effect, (double)within(chosen.seek, seconds));
}

static void stop(void) {
    rkn_voice_stop(effect);
    rkn_music_stop(0);
}

static void play_file(const uint8_t *data, size_t size) {
    feed_asset(data, size, play, play_as_music);
    engine_frame_with(RKN_PHASE_TICK, stop);
}

static void play_made_file(rkn_bytes samples) {
    static struct {
        char riff[4];
        uint32_t riff_size;
        char format[8];
        uint32_t format_size;
        uint16_t encoding, channels;
        uint32_t rate, bytes_a_second;
        uint16_t stride, bits;
        char data[4];
        uint32_t size;
        uint8_t samples[MAX_SAMPLE_BYTES];
    } file = {.riff = "RIFF", .format = "WAVEfmt ", .format_size = 16, .data = "data"};
    bool has_floats = chosen.depth % 5 == 4;
    file.encoding = has_floats ? 3 : 1;
    file.bits = has_floats ? 32 : 8 * (1 + chosen.depth % 5);
    file.channels = 1 + chosen.channels % 9;
    file.rate = 990 + (chosen.rate % 400000 >> chosen.rate % 12);
    file.stride = file.channels * file.bits / 8;
    file.bytes_a_second = file.rate * file.stride;
    file.size = chosen.sample_bytes % MAX_SAMPLE_BYTES;
    size_t size = sizeof file - sizeof file.samples + file.size;
    file.riff_size = (uint32_t)size - 8;
    take_choices(&samples, file.samples, file.size);
    play_file((const uint8_t *)&file, size - chosen.missing_bytes % size);
}

static void start(void) {
    char setting[1024];
    snprintf(setting, sizeof setting, "modules.audio=%s", build_path("tests/fuzz/speaker.so"));
    start_with_assets(setting);
}

// The choices come from the end, where a file can best spare them.
static void try_input(const uint8_t *data, size_t size) {
    size_t tail = size < sizeof chosen ? size : sizeof chosen;
    take_choices(&(rkn_bytes){data + size - tail, tail}, &chosen, sizeof chosen);
    play_made_file((rkn_bytes){data, size});
    if (tries_libraries()) play_file(data, size);
}
