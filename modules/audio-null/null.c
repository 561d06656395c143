// The back end that plays nothing: for servers, tests and machines without sound, and the smallest example
// of audio.h.
#include <rekindle/audio.h>
#include <rekindle/module.h>
#include <rekindle/os.h>

enum { BLOCKS = 2 };

typedef struct {
    rkn_audio_pace pace;
} null_audio;

RKN_STATE(null_audio, null);

static void info(rkn_audio_info *out, size_t size) {
    const rkn_audio_info own = {.name = "null", .device = "none", .blocks = BLOCKS};
    RKN_WRITE_OUT(out, size, own);
}

static bool ready(void) { return rkn_audio_pace_ready(&null->pace, BLOCKS, rkn_os_now_ns()); }

static void write_block(const rkn_audio_block *block) {
    (void)block;
    rkn_audio_pace_write(&null->pace, rkn_os_now_ns());
}

static const rkn_audio_api table = {.info = info, .ready = ready, .write = write_block};

RKN_MODULE("null", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_AUDIO_INTERFACE, table)),
           RKN_SETTINGS({"audio.*", NULL, .help = "For the back ends that play; this one ignores them."}));
