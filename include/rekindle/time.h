// Time. A step is 1/60 s of real time: it runs `ui`, then as many ticks of the world as the time scale has
// earned. So `dt` never varies, menus work during a pause, and all of it replays. Main thread only.
//
//     if (rkn_pressed("pause")) rkn_time_set_paused(!rkn_time_paused());
#pragma once

#include <rekindle/base.h>

#define RKN_STEPS_PER_SECOND 60
#define RKN_DT (1.0F / RKN_STEPS_PER_SECOND)
#define RKN_MAX_TIME_SCALE 16

typedef struct {
    uint64_t (*steps)(void);
    uint64_t (*ticks)(void);
    float (*scale)(void);
    void (*set_scale)(float scale);
    bool (*paused)(void);
    void (*set_paused)(bool paused);
    float (*fraction)(void);
    float (*fps)(void);
    void (*quit)(void);
    uint64_t (*seed)(void);
} rkn_time_api;

#define RKN_TIME_INTERFACE "rkn.time/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_time, RKN_TIME_INTERFACE)

// Steps and ticks begun since `init`: both are 1 in the first `tick`.
RKN_INLINE uint64_t rkn_time_steps(void) { return rkn_time_table()->steps(); }
RKN_INLINE uint64_t rkn_time_ticks(void) { return rkn_time_table()->ticks(); }

// The same in seconds. Real time goes on during a pause; world time follows pause and scale.
RKN_INLINE double rkn_time_real(void) { return (double)rkn_time_steps() / RKN_STEPS_PER_SECOND; }
RKN_INLINE double rkn_time_world(void) { return (double)rkn_time_ticks() / RKN_STEPS_PER_SECOND; }

// Ticks for each step, from 0 to RKN_MAX_TIME_SCALE.
RKN_INLINE float rkn_time_scale(void) { return rkn_time_table()->scale(); }
RKN_INLINE void rkn_time_set_scale(float scale) { rkn_time_table()->set_scale(scale); }
RKN_INLINE bool rkn_time_paused(void) { return rkn_time_table()->paused(); }
RKN_INLINE void rkn_time_set_paused(bool paused) { rkn_time_table()->set_paused(paused); }

// For `draw`: how far to go from the tick before last (0) to the last (1). In a step it is always 1.
RKN_INLINE float rkn_time_fraction(void) { return rkn_time_table()->fraction(); }

// For `draw`: frames a second, smoothed. In a step it is always 60.
RKN_INLINE float rkn_time_fps(void) { return rkn_time_table()->fps(); }

// The number that this world's randomness grows from: game.seed, or a fixed one under --ticks, or a new one.
RKN_INLINE uint64_t rkn_time_seed(void) { return rkn_time_table()->seed(); }

// Ends the game after this frame.
RKN_INLINE void rkn_quit(void) { rkn_time_table()->quit(); }
