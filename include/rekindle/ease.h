// Easing curves, which lead from 0 to 1 as `t` does. IN starts slowly, OUT ends slowly. Back and elastic
// curves overshoot on the way. Any thread.
//
//     float y = rkn_ease_between(RKN_EASE_OUT_BOUNCE, -40, 100, rkn_timer_progress(g->drop));
#pragma once

#include <rekindle/base.h>

// clang-format off
typedef enum {
    RKN_EASE_LINEAR,
    RKN_EASE_IN_QUAD,    RKN_EASE_OUT_QUAD,    RKN_EASE_IN_OUT_QUAD,
    RKN_EASE_IN_CUBIC,   RKN_EASE_OUT_CUBIC,   RKN_EASE_IN_OUT_CUBIC,
    RKN_EASE_IN_QUART,   RKN_EASE_OUT_QUART,   RKN_EASE_IN_OUT_QUART,
    RKN_EASE_IN_QUINT,   RKN_EASE_OUT_QUINT,   RKN_EASE_IN_OUT_QUINT,
    RKN_EASE_IN_SINE,    RKN_EASE_OUT_SINE,    RKN_EASE_IN_OUT_SINE,
    RKN_EASE_IN_EXPO,    RKN_EASE_OUT_EXPO,    RKN_EASE_IN_OUT_EXPO,
    RKN_EASE_IN_CIRC,    RKN_EASE_OUT_CIRC,    RKN_EASE_IN_OUT_CIRC,
    RKN_EASE_IN_BACK,    RKN_EASE_OUT_BACK,    RKN_EASE_IN_OUT_BACK,
    RKN_EASE_IN_ELASTIC, RKN_EASE_OUT_ELASTIC, RKN_EASE_IN_OUT_ELASTIC,
    RKN_EASE_IN_BOUNCE,  RKN_EASE_OUT_BOUNCE,  RKN_EASE_IN_OUT_BOUNCE,
} rkn_easing;
// clang-format on

typedef struct {
    float (*ease)(rkn_easing easing, float t);
    float (*between)(rkn_easing easing, float from, float to, float t);
} rkn_ease_api;

#define RKN_EASE_INTERFACE "rkn.ease/1", "timers", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_ease, RKN_EASE_INTERFACE)

// `t` is clamped, and the ends are exactly 0 and 1.
RKN_INLINE float rkn_ease(rkn_easing easing, float t) { return rkn_ease_table()->ease(easing, t); }

RKN_INLINE float rkn_ease_between(rkn_easing easing, float from, float to, float t) {
    return rkn_ease_table()->between(easing, from, to, t);
}
