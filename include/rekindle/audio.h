// What an audio back end does: it plays one stream of samples. Games use sound.h, which decodes, mixes and
// keeps all that a new back end needs. This page is the whole contract; tests/unit/sound/conformance.c checks
// it. One thread at a time, as a rule the mixer's.
//
//     while (rkn_audio_ready()) rkn_audio_write(mix_next_block());
//     rkn_os_sleep(a_few_milliseconds);
//
// Blocks are heard in order, unchanged and without a gap, as long as they come in time. When they do not
// there is silence, and then the stream goes on. A back end that has lost its device looks for another, and
// meanwhile takes blocks at the same pace. One that finds none at first fails to start; under --headless it
// starts, opens none, and is not audible.
#pragma once

#include <rekindle/base.h>

#define RKN_AUDIO_RATE 48000
#define RKN_AUDIO_BLOCK_FRAMES 240

typedef struct {
    float frames[RKN_AUDIO_BLOCK_FRAMES][2]; // Left and right, from -1 to 1.
} rkn_audio_block;

typedef struct {
    const char *name;   // "openal"
    const char *device; // For people. It lasts until exit.
    uint32_t blocks;    // How many it keeps ahead of the ear: at least 2, and at most a quarter of a second.
    uint32_t audible;   // If not, nothing need be mixed for it.
} rkn_audio_info;

typedef struct {
    void (*info)(rkn_audio_info *info, size_t size);
    bool (*ready)(void);
    void (*write)(const rkn_audio_block *block);
} rkn_audio_api;

#define RKN_AUDIO_INTERFACE "rkn.audio/1", "audio", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_audio, RKN_AUDIO_INTERFACE)

RKN_INLINE void rkn_audio_read_info(rkn_audio_info *info) { rkn_audio_table()->info(info, sizeof *info); }

// Whether it has room for a block. It does not wait for room.
RKN_INLINE bool rkn_audio_ready(void) { return rkn_audio_table()->ready(); }

// Once after each rkn_audio_ready() that was true. The block is copied.
RKN_INLINE void rkn_audio_write(const rkn_audio_block *block) { rkn_audio_table()->write(block); }

// For a back end without a device: takes blocks as fast as one would play them. Zeroed is empty.
typedef struct {
    uint64_t busy_until_ns;
} rkn_audio_pace;

#define RKN_AUDIO_BLOCK_NS ((uint64_t)1000000000 * RKN_AUDIO_BLOCK_FRAMES / RKN_AUDIO_RATE)

RKN_INLINE bool rkn_audio_pace_ready(const rkn_audio_pace *pace, uint32_t blocks, uint64_t now_ns) {
    return pace->busy_until_ns <= now_ns + (blocks - 1) * RKN_AUDIO_BLOCK_NS;
}

RKN_INLINE void rkn_audio_pace_write(rkn_audio_pace *pace, uint64_t now_ns) {
    pace->busy_until_ns = (pace->busy_until_ns > now_ns ? pace->busy_until_ns : now_ns) + RKN_AUDIO_BLOCK_NS;
}
