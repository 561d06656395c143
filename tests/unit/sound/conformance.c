// The contract of audio.h, for every back end. To check one of your own, add it to the list at the end; what
// it plays can be checked only if it goes through ear.c.
#include "ear.h"

#include <string.h>

enum { BLOCK = RKN_AUDIO_BLOCK_FRAMES };

static rkn_audio_info info;
static size_t frames_written;

static void start(void **state) {
    engine_start(*state, "audio.device=loopback");
    rkn_audio_read_info(&info);
}

static float sample(size_t frame, int side) {
    return (float)((frame * 37 + (size_t)side * 500) % 2001) / 1000 - 1;
}

static size_t write_while_ready(void) {
    size_t blocks = 0;
    for (rkn_audio_block block; rkn_audio_ready(); blocks++) {
        for (size_t i = 0; i < BLOCK; i++, frames_written++)
            for (int side = LEFT; side <= RIGHT; side++) block.frames[i][side] = sample(frames_written, side);
        rkn_audio_write(&block);
        memset(&block, 0, sizeof block);
    }
    return blocks;
}

static void assert_heard_from(size_t place, size_t frame, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (int side = LEFT; side <= RIGHT; side++)
            assert_near(heard[place + i][side], sample(frame + i, side), 1e-6);
}

// It never takes more than time allows, and takes more in the end.
static void assert_keeps_pace(bool plays) {
    uint64_t began = rkn_os_now_ns();
    size_t blocks = 0;
    while ((blocks += write_while_ready()) < info.blocks + 10) {
        assert_true(rkn_os_now_ns() - began < 60 * (uint64_t)1000000000);
        rkn_os_sleep(RKN_AUDIO_BLOCK_NS);
        if (plays) ear_play(BLOCK);
    }
    assert_true((blocks - info.blocks) * RKN_AUDIO_BLOCK_NS <= rkn_os_now_ns() - began);
}

static void it_says_what_it_is(void **state) {
    start(state);
    assert_string_equal(info.name, strchr(*state, '=') + 1);
    assert_true(*info.device);
    assert_in_range(info.blocks, 2, RKN_AUDIO_RATE / BLOCK / 4);

    rkn_audio_info older = {.blocks = 777};
    rkn_audio_table()->info(&older, offsetof(rkn_audio_info, blocks));
    assert_int_equal(older.blocks, 777);
}

static void it_takes_blocks_at_the_pace_of_playing(void **state) {
    start(state);
    assert_keeps_pace(info.audible);
}

static void it_takes_blocks_again_after_running_dry(void **state) {
    start(state);
    write_while_ready();
    size_t dry = (size_t)(info.blocks + 5) * BLOCK, written = frames_written;
    if (info.audible) ear_play(dry);
    if (!info.audible) rkn_os_sleep(dry / BLOCK * RKN_AUDIO_BLOCK_NS);
    assert_true(write_while_ready() >= info.blocks);
    if (!info.audible) return;
    ear_play(written);
    assert_near(heard_peak(written + BLOCK, dry - written - BLOCK), 0, 0);
    assert_heard_from(dry, written, written);
}

static void headless_it_opens_no_device(void **state) {
    engine_start(*state);
    rkn_audio_read_info(&info);
    assert_false(info.audible);
    assert_keeps_pace(false);
    assert_int_equal(ear_devices_opened() + engine_logged("instead"), 0);
}

static void blocks_are_heard_in_order_and_unchanged(void **state) {
    start(state);
    for (uint64_t seed = 1; heard_count < RKN_AUDIO_RATE; ear_play(1 + test_random(&seed) % (6 * BLOCK)))
        write_while_ready();
    assert_heard_from(0, 0, heard_count);
}

static void without_its_device_it_keeps_pace_and_finds_another(void **state) {
    start(state);
    write_while_ready();
    ear_unplug();
    assert_keeps_pace(false);
    assert_int_equal(engine_logged("has gone"), 1);

    ear_plug_in();
    while (ear_devices_opened() < 2) {
        write_while_ready();
        rkn_os_sleep(RKN_AUDIO_BLOCK_NS);
    }
    size_t queued = (size_t)info.blocks * BLOCK;
    ear_play(queued);
    assert_heard_from(0, frames_written - queued, queued);
}

#define ON(back_end, test)                                                               \
    {                                                                                    \
        .name = #test "_on_" #back_end, .test_func = (test), .initial_state = (char[]) { \
            "modules.audio=" #back_end                                                   \
        }                                                                                \
    }
#define ON_ALL(test) ON(openal, test), ON(null, test)

TESTS(ON_ALL(it_says_what_it_is), ON_ALL(it_takes_blocks_at_the_pace_of_playing),
      ON_ALL(it_takes_blocks_again_after_running_dry), ON_ALL(headless_it_opens_no_device),
      ON(openal, blocks_are_heard_in_order_and_unchanged),
      ON(openal, without_its_device_it_keeps_pace_and_finds_another))
