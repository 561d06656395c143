// Sound through OpenAL Soft: one stereo source, with a queue of blocks that is kept full.
#include <rekindle/audio.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/os.h>

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <math.h>
#include <string.h>

enum {
    MAX_BLOCKS = RKN_AUDIO_RATE / RKN_AUDIO_BLOCK_FRAMES / 4,
    RETRY_NS = 1000 * 1000 * 1000,
};

// Zeroed is closed.
typedef struct {
    ALCdevice *device;
    ALCcontext *context;
    const char *name;
    ALuint source;
    ALuint buffers[MAX_BLOCKS]; // A ring, of which `queued` end at `next`.
    uint32_t next, queued;
    bool playing;
} output;

typedef struct {
    output out;
    const char *wanted_device; // "" for the default.
    uint32_t blocks, wanted_blocks;
    bool silent;
    rkn_audio_pace pace; // While there is no device.
    uint64_t retry_at_ns;
} openal_state;

RKN_STATE(openal_state, openal);

// The device

static void close_device(void) {
    if (openal->out.source) alDeleteSources(1, &openal->out.source);
    if (openal->out.buffers[0]) alDeleteBuffers(MAX_BLOCKS, openal->out.buffers);
    if (openal->out.context) {
        alcMakeContextCurrent(NULL);
        alcDestroyContext(openal->out.context);
    }
    if (openal->out.device) alcCloseDevice(openal->out.device);
    openal->out = (output){0};
}

static bool make_source(void) {
    // The mix is finished: it wants no limiter and no virtual speakers.
    const ALCint wishes[] = {
        ALC_FREQUENCY, RKN_AUDIO_RATE, ALC_REFRESH, 100, ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE, 0};
    openal->out.context = alcCreateContext(openal->out.device, wishes);
    if (!openal->out.context || !alcMakeContextCurrent(openal->out.context))
        return rkn_fail("the sound device refuses to play (OpenAL error %#x)",
                        (unsigned)alcGetError(openal->out.device));
    if (!alIsExtensionPresent("AL_EXT_FLOAT32")) return rkn_fail("this OpenAL cannot play floats");
    alGenBuffers(MAX_BLOCKS, openal->out.buffers);
    alGenSources(1, &openal->out.source);
    if (alIsExtensionPresent("AL_SOFT_direct_channels"))
        alSourcei(openal->out.source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    ALenum error = alGetError();
    return error == AL_NO_ERROR || rkn_fail("cannot make a source (OpenAL error %#x)", (unsigned)error);
}

// A device takes a whole period at once, and the queue must outlast that.
static void fit_queue_to_device(void) {
    ALCint periods_a_second = 0;
    alcGetIntegerv(openal->out.device, ALC_REFRESH, 1, &periods_a_second);
    if (periods_a_second <= 0) return;
    uint32_t least = 2 * RKN_AUDIO_RATE / RKN_AUDIO_BLOCK_FRAMES / (uint32_t)periods_a_second + 1;
    if (least > openal->blocks) openal->blocks = least < MAX_BLOCKS ? least : MAX_BLOCKS;
}

static bool open_wanted(void) { return (openal->out.device = alcOpenDevice(openal->wanted_device)) != NULL; }
static bool open_default(void) { return (openal->out.device = alcOpenDevice(NULL)) != NULL; }

// Where there is no sound card, ALSA prints a screenful.
static bool open_device(void) {
    bool has_wanted = *openal->wanted_device && rkn_log_muffle(open_wanted);
    if (!has_wanted && !rkn_log_muffle(open_default))
        return rkn_fail("no sound device can be opened, so the game is silent");
    if (!make_source()) {
        close_device();
        return false;
    }
    const char *name = alcGetString(openal->out.device, ALC_ALL_DEVICES_SPECIFIER);
    openal->out.name = rkn_intern(name ? name : "default");
    if (*openal->wanted_device && !has_wanted)
        rkn_log_warn("there is no sound device \"%s\"; using \"%s\"", openal->wanted_device,
                     openal->out.name);
    fit_queue_to_device();
    return true;
}

static bool is_connected(void) {
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(openal->out.device, ALC_CONNECTED, 1, &connected);
    return connected;
}

static void keep_a_device(void) {
    if (openal->out.device && !is_connected()) {
        rkn_log_warn("the sound device \"%s\" has gone; looking for another", openal->out.name);
        close_device();
    }
    if (openal->out.device || openal->silent || rkn_os_now_ns() < openal->retry_at_ns) return;
    if (open_device())
        rkn_log_info("sound goes on through \"%s\"", openal->out.name);
    else
        openal->retry_at_ns = rkn_os_now_ns() + RETRY_NS;
}

// The queue

static ALint source_value(ALenum key) {
    ALint value = 0;
    alGetSourcei(openal->out.source, key, &value);
    return value;
}

static void take_back_played(void) {
    ALuint played[MAX_BLOCKS];
    if (openal->out.playing && source_value(AL_SOURCE_STATE) != AL_PLAYING) {
        // It ran dry. Start afresh, with a longer queue, so that a slow machine does not keep crackling.
        alSourceRewind(openal->out.source);
        alSourcei(openal->out.source, AL_BUFFER, 0);
        openal->out.queued = 0;
        openal->out.playing = false;
        if (openal->blocks < 2 * openal->wanted_blocks && openal->blocks < MAX_BLOCKS) openal->blocks++;
    }
    ALint count = openal->out.playing ? source_value(AL_BUFFERS_PROCESSED) : 0;
    if (count <= 0) return;
    alSourceUnqueueBuffers(openal->out.source, count, played);
    openal->out.queued -= (uint32_t)count;
}

static bool ready(void) {
    keep_a_device();
    if (!openal->out.device) return rkn_audio_pace_ready(&openal->pace, openal->blocks, rkn_os_now_ns());
    take_back_played();
    return openal->out.queued < openal->blocks;
}

static void write_block(const rkn_audio_block *block) {
    if (!openal->out.device) {
        rkn_audio_pace_write(&openal->pace, rkn_os_now_ns());
        return;
    }
    ALuint buffer = openal->out.buffers[openal->out.next];
    openal->out.next = (openal->out.next + 1) % MAX_BLOCKS;
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, block, sizeof *block, RKN_AUDIO_RATE);
    alSourceQueueBuffers(openal->out.source, 1, &buffer);
    if (++openal->out.queued < openal->blocks || openal->out.playing) return;
    alSourcePlay(openal->out.source);
    openal->out.playing = true;
}

static void info(rkn_audio_info *out, size_t size) {
    const rkn_audio_info own = {"openal", openal->out.name ? openal->out.name : "none", openal->blocks,
                                !openal->silent};
    RKN_WRITE_OUT(out, size, own);
}

static bool start(void) {
    double latency = rkn_config_number("audio.latency");
    openal->blocks = openal->wanted_blocks =
        (uint32_t)lround(latency * RKN_AUDIO_RATE / RKN_AUDIO_BLOCK_FRAMES);
    openal->wanted_device = rkn_config_text("audio.device");
    openal->silent = rkn_loop_launch()->headless && strcmp(rkn_config_place("audio.device"), "--set") != 0;
    return openal->silent || open_device();
}

static const rkn_audio_api table = {.info = info, .ready = ready, .write = write_block};

RKN_MODULE("openal", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_AUDIO_INTERFACE, table)),
           RKN_SETTINGS({"audio.device", "",
                         .help = "OpenAL's name for the sound device; empty for the default."},
                        {"audio.latency", "0.04", "Seconds of sound mixed ahead. Raise it if sound crackles.",
                         RKN_SETTING_NUMBER, .min = 0.01F, .max = 0.25F}),
           .start = start, .release = close_device);
