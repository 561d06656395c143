// Each family is written once, as the curve that starts slowly; the other two forms mirror it.
#include "curves.h"

#include <math.h>

#define PI 3.14159265358979323846

typedef enum { QUAD, CUBIC, QUART, QUINT, SINE, EXPO, CIRC, BACK, ELASTIC, BOUNCE, FAMILY_COUNT } family;
typedef enum { IN, OUT, IN_OUT, FORM_COUNT } form;

// A ball dropped from height 1, which loses half its speed at each bounce. It falls for 4/11 of the time.
static double bounce_height(double t) {
    double time = t * 11 / 4, peak_time = 0, half_span = 1;
    for (int bounce = 0; bounce < 3 && time > peak_time + half_span; bounce++) {
        peak_time += half_span * 1.5;
        half_span /= 2;
    }
    return half_span * half_span - (time - peak_time) * (time - peak_time);
}

static double ease_in(family curve, double t) {
    const double overshoot = 1.70158; // Goes 10% too far.
    if (t <= 0) return 0;
    switch (curve) {
    case QUAD: return t * t;
    case CUBIC: return t * t * t;
    case QUART: return t * t * t * t;
    case QUINT: return t * t * t * t * t;
    case SINE: return 1 - cos(t * PI / 2);
    case EXPO: return exp2(10 * (t - 1));
    case CIRC: return 1 - sqrt(1 - t * t);
    case BACK: return t * t * ((overshoot + 1) * t - overshoot);
    case ELASTIC: return exp2(10 * (t - 1)) * cos((t - 1) * 2 * PI / 0.3);
    default: return bounce_height(1 - t);
    }
}

// In double, so that the last bit of a C library's sine does not show in the float.
static float ease(rkn_easing easing, float t) {
    if (!(t > 0)) return 0;
    if (t >= 1) return 1;
    unsigned index = (unsigned)easing - RKN_EASE_IN_QUAD;
    if (index >= FAMILY_COUNT * FORM_COUNT) return t;
    family curve = (family)(index / FORM_COUNT);
    double x = (double)t;
    switch ((form)(index % FORM_COUNT)) {
    case IN: return (float)ease_in(curve, x);
    case OUT: return (float)(1 - ease_in(curve, 1 - x));
    default: return (float)(x < 0.5 ? ease_in(curve, 2 * x) / 2 : 1 - ease_in(curve, 2 - 2 * x) / 2);
    }
}

static float between(rkn_easing easing, float from, float to, float t) {
    return t >= 1 ? to : from + (to - from) * ease(easing, t);
}

const rkn_ease_api ease_table = {.ease = ease, .between = between};
