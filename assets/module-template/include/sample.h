// What a game includes to call this module. Calling it is what makes the engine start the module.
//
//     sample_add(10);
//     if (sample_total() > 100) win(g);
#pragma once

#include <rekindle/base.h>

// Add functions at the end only, and raise the minor version below when you do.
typedef struct {
    void (*add)(int32_t amount);
    int32_t (*total)(void);
    float (*idle_seconds)(void);
} sample_api;

// The id with its major version, the module's key under [modules], and the minor version.
#define SAMPLE_INTERFACE "user.sample/1", "sample", 0, RKN_REQUIRED
RKN_INTERFACE(sample, SAMPLE_INTERFACE)

RKN_INLINE void sample_add(int32_t amount) { sample_table()->add(amount); }
RKN_INLINE int32_t sample_total(void) { return sample_table()->total(); }

// World time since the last sample_add().
RKN_INLINE float sample_idle_seconds(void) { return sample_table()->idle_seconds(); }
