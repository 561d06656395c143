#include "ear.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#include <dlfcn.h>
#include <glob.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES = 60 * RKN_AUDIO_RATE, QUEUE_BLOCKS = 8, MOST_AT_ONCE = 6 * RKN_AUDIO_BLOCK_FRAMES };

float heard[MAX_FRAMES][2];
size_t heard_count;

static ALCdevice *_Atomic device;
static atomic_uint devices_opened;
static atomic_size_t blocks_queued; // On this device, as is the next.
static atomic_size_t frames_played;
static atomic_bool unplugged, connected;

// What the back end calls

#define REAL(function)                                        \
    __extension__({                                           \
        __typeof__(function) *real;                           \
        void *address = dlsym(RTLD_NEXT, #function);          \
        memcpy((void *)&real, (void *)&address, sizeof real); \
        real;                                                 \
    })

ALCdevice *alcOpenDevice(const ALCchar *devicename) {
    if (unplugged) return NULL;
    setenv("ALSOFT_DRIVERS", "null", true);
    blocks_queued = frames_played = 0;
    connected = true;
    device = alcLoopbackOpenDeviceSOFT(NULL);
    devices_opened++;
    return device;
}

ALCcontext *alcCreateContext(ALCdevice *device_, const ALCint *attrlist) {
    ALCint all[32] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT};
    for (size_t i = 0; attrlist[i]; i += 2) memcpy(all + 4 + i, attrlist + i, 2 * sizeof *all);
    return REAL(alcCreateContext)(device_, all);
}

void alcGetIntegerv(ALCdevice *device_, ALCenum param, ALCsizei size, ALCint *values) {
    if (param == ALC_CONNECTED) *values = connected;
    if (param == ALC_REFRESH) *values = 100; // The loopback device has no period.
    if (param != ALC_CONNECTED && param != ALC_REFRESH) REAL(alcGetIntegerv)(device_, param, size, values);
}

void alSourcePlay(ALuint source) {
    REAL(alSourcePlay)(source);
    blocks_queued = QUEUE_BLOCKS;
}

void alSourceQueueBuffers(ALuint source, ALsizei nb, const ALuint *buffers) {
    REAL(alSourceQueueBuffers)(source, nb, buffers);
    if (blocks_queued) blocks_queued++;
}

// Playing

void ear_play(size_t frames) {
    assert_true(heard_count + frames <= MAX_FRAMES);
    alcRenderSamplesSOFT(device, heard[heard_count], (ALCsizei)frames);
    heard_count += frames;
    frames_played += frames;
}

void ear_unplug(void) {
    unplugged = true;
    connected = false;
}

void ear_plug_in(void) { unplugged = false; }
unsigned ear_devices_opened(void) { return devices_opened; }

// A test plays far faster than real time, so it must let the decoder stay ahead. A thread that has yet to
// run has no name either, so only one that is found asleep is idle.
static bool streamer_is_idle(void) {
    glob_t threads;
    bool idle = false;
    assert_int_equal(glob("/proc/self/task/*/stat", 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char line[64] = "";
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file) continue;
        const char *name = fgets(line, sizeof line, file) ? strstr(line, "sound stream) ") : NULL;
        idle |= name && name[strlen("sound stream) ")] == 'S';
        fclose(file);
    }
    globfree(&threads);
    return idle;
}

static void wait_for_full_queue(void) {
    int64_t give_up = rkn_os_unix_time() + 60;
    while (blocks_queued < QUEUE_BLOCKS + frames_played / RKN_AUDIO_BLOCK_FRAMES || !streamer_is_idle()) {
        assert_true(rkn_os_unix_time() < give_up);
        rkn_os_sleep(1000000);
    }
}

size_t ear_next_block(void) {
    wait_for_full_queue();
    return heard_count - frames_played + blocks_queued * RKN_AUDIO_BLOCK_FRAMES;
}

size_t ear_act(void (*action)(void)) {
    size_t place = ear_next_block();
    in_step(action);
    hear_stalled_to(heard_count + STEP_FRAMES);
    return place;
}

void hear_stalled_to(size_t end) {
    while (heard_count < end) {
        wait_for_full_queue();
        ear_play(end - heard_count < MOST_AT_ONCE ? end - heard_count : MOST_AT_ONCE);
    }
    wait_for_full_queue();
}

void hear_to(size_t end) {
    while (heard_count < end) {
        engine_frames(1);
        hear_stalled_to(heard_count + STEP_FRAMES);
    }
}

size_t hear_onset(size_t from) {
    for (;; from++) {
        if (from >= heard_count) hear_stalled_to(from + MOST_AT_ONCE);
        if (heard[from][LEFT] != 0 || heard[from][RIGHT] != 0) return from;
    }
}

// Measuring

double heard_tone(int side, size_t from, size_t count, double hertz) {
    assert_true(from + count <= heard_count);
    double real = 0, imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        double angle = TURN * hertz * (double)i / RKN_AUDIO_RATE;
        real += (double)heard[from + i][side] * cos(angle);
        imaginary += (double)heard[from + i][side] * sin(angle);
    }
    return 2 * hypot(real, imaginary) / (double)count;
}

static double largest(size_t from, size_t count, float share_of_previous) {
    assert_true(from > 0 && from + count <= heard_count);
    float most = 0;
    for (size_t i = from; i < from + count; i++)
        for (int side = LEFT; side <= RIGHT; side++)
            most = fmaxf(most, fabsf(heard[i][side] - share_of_previous * heard[i - 1][side]));
    return (double)most;
}

double heard_peak(size_t from, size_t count) { return largest(from, count, 0); }
double heard_jump(size_t from, size_t count) { return largest(from, count, 1); }
