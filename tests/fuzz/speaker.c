// The audio back end of the sound target. It takes a few blocks after each step, as fast as they can be
// mixed, and checks every sample.
#include <rekindle/audio.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/os.h>

#include <math.h>

enum { BLOCKS_FOR_A_STEP = 4, PATIENCE_NS = 100 * 1000 * 1000 };

typedef struct {
    rkn_lock *lock;
    uint32_t wanted;
} speaker_state;

RKN_STATE(speaker_state, speaker);

static void info(rkn_audio_info *out, size_t size) {
    const rkn_audio_info own = {
        .name = "speaker", .device = "none", .blocks = BLOCKS_FOR_A_STEP, .audible = 1};
    RKN_WRITE_OUT(out, size, own);
}

// Unlike a real one it waits for room, or the mixer would sleep between steps.
static bool ready(void) {
    rkn_lock_enter(speaker->lock);
    if (!speaker->wanted) rkn_lock_wait(speaker->lock, PATIENCE_NS);
    bool has_room = speaker->wanted > 0;
    rkn_lock_leave(speaker->lock);
    return has_room;
}

static void write_block(const rkn_audio_block *block) {
    for (size_t i = 0; i < RKN_AUDIO_BLOCK_FRAMES; i++)
        rkn_assert(fabsf(block->frames[i][0]) <= 1 && fabsf(block->frames[i][1]) <= 1);
    rkn_lock_enter(speaker->lock);
    if (--speaker->wanted == 0) rkn_lock_notify(speaker->lock);
    rkn_lock_leave(speaker->lock);
}

static void listen_to_step(void) {
    rkn_lock_enter(speaker->lock);
    speaker->wanted = BLOCKS_FOR_A_STEP;
    rkn_lock_notify(speaker->lock);
    while (speaker->wanted) rkn_lock_wait(speaker->lock, RKN_FOREVER);
    rkn_lock_leave(speaker->lock);
}

static bool start(void) { return (speaker->lock = rkn_lock_create()) != NULL; }

static void release(void) {
    if (speaker->lock) rkn_lock_destroy(speaker->lock);
}

static const rkn_audio_api table = {.info = info, .ready = ready, .write = write_block};

RKN_MODULE("speaker", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_AUDIO_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_AFTER_STEP, 100, listen_to_step}), .start = start, .release = release);
