// Aseprite's blend modes: those of the W3C's compositing specification and three more, in 8-bit arithmetic.
#include "aseprite.h"

#include <math.h>
#include <stdlib.h>

enum { // As the file numbers them.
    MULTIPLY = 1,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    COLOR_DODGE,
    COLOR_BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    HUE,
    SATURATION,
    COLOR,
    LUMINOSITY,
    ADDITION,
    SUBTRACT,
    DIVIDE,
};

typedef struct {
    double parts[3];
} shade;

// a * b / 255, rounded.
static int times(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

unsigned blend_scale(unsigned value, unsigned by) { return (unsigned)times((int)value, (int)by); }

static int over(int a, int b) { return (a * 255 + b / 2) / b; }
static int screen(int back, int front) { return back + front - times(back, front); }
static int hard_light(int back, int front) {
    return front < 128 ? times(back, 2 * front) : screen(back, 2 * front - 255);
}

static int soft_light(int back, int front) {
    double b = back / 255.0, f = front / 255.0;
    double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b);
    return (int)((f <= 0.5 ? b - (1 - 2 * f) * b * (1 - b) : b + (2 * f - 1) * (lifted - b)) * 255 + 0.5);
}

static int mix_channel(int back, int front, unsigned mode) {
    switch (mode) {
    case MULTIPLY: return times(back, front);
    case SCREEN: return screen(back, front);
    case OVERLAY: return hard_light(front, back);
    case DARKEN: return back < front ? back : front;
    case LIGHTEN: return back > front ? back : front;
    case COLOR_DODGE: return back == 0 ? 0 : back >= 255 - front ? 255 : over(back, 255 - front);
    case COLOR_BURN: return back == 255 ? 255 : 255 - back >= front ? 0 : 255 - over(255 - back, front);
    case HARD_LIGHT: return hard_light(back, front);
    case SOFT_LIGHT: return soft_light(back, front);
    case DIFFERENCE: return abs(back - front);
    case EXCLUSION: return back + front - 2 * times(back, front);
    case ADDITION: return back + front > 255 ? 255 : back + front;
    case SUBTRACT: return back < front ? 0 : back - front;
    case DIVIDE: return back == 0 ? 0 : back >= front ? 255 : over(back, front);
    default: return front;
    }
}

static shade shade_of(rgba color) { return (shade){{color.r / 255.0, color.g / 255.0, color.b / 255.0}}; }
static double least(shade c) { return fmin(c.parts[0], fmin(c.parts[1], c.parts[2])); }
static double most(shade c) { return fmax(c.parts[0], fmax(c.parts[1], c.parts[2])); }
static double luminosity(shade c) { return 0.3 * c.parts[0] + 0.59 * c.parts[1] + 0.11 * c.parts[2]; }

static shade with_luminosity(shade c, double wanted) {
    double shift = wanted - luminosity(c);
    for (size_t i = 0; i < 3; i++) c.parts[i] += shift;
    double l = luminosity(c), low = least(c), high = most(c);
    for (size_t i = 0; i < 3; i++) {
        if (low < 0) c.parts[i] = l + (c.parts[i] - l) * l / (l - low);
        if (high > 1) c.parts[i] = l + (c.parts[i] - l) * (1 - l) / (high - l);
    }
    return c;
}

// Where channels are equal, Aseprite can take one of them for two of these three, and leave another as it
// was. Artists see that result, so it is kept.
static shade with_saturation(shade c, double wanted) {
    double *p = c.parts;
    size_t low = p[1] < p[2] ? 1 : 2, high = p[1] > p[2] ? 1 : 2;
    if (p[0] < p[low]) low = 0;
    if (p[0] > p[high]) high = 0;
    size_t middle = (p[0] > p[1]) == (p[1] > p[2]) ? 1 : (p[0] > p[1] ? p[0] > p[2] : p[2] > p[0]) ? 2 : 0;
    bool is_grey = p[high] <= p[low];
    p[middle] = is_grey ? 0 : (p[middle] - p[low]) * wanted / (p[high] - p[low]);
    p[high] = is_grey ? 0 : wanted;
    p[low] = 0;
    return c;
}

static uint8_t to_byte(double value) { return (uint8_t)fmin(fmax(value * 255, 0), 255); }

static rgba mix(rgba back, rgba front, unsigned mode) {
    if (mode < HUE || mode > LUMINOSITY)
        return (rgba){(uint8_t)mix_channel(back.r, front.r, mode),
                      (uint8_t)mix_channel(back.g, front.g, mode),
                      (uint8_t)mix_channel(back.b, front.b, mode), front.a};
    shade b = shade_of(back), f = shade_of(front);
    shade base = mode == HUE          ? with_saturation(f, most(b) - least(b))
                 : mode == SATURATION ? with_saturation(b, most(f) - least(f))
                 : mode == COLOR      ? f
                                      : b;
    shade mixed = with_luminosity(base, luminosity(mode == LUMINOSITY ? f : b));
    return (rgba){to_byte(mixed.parts[0]), to_byte(mixed.parts[1]), to_byte(mixed.parts[2]), front.a};
}

static rgba cover(rgba back, rgba front, int opacity) {
    int alpha = times(front.a, opacity), total = screen(back.a, alpha);
    if (back.a == 0) return (rgba){front.r, front.g, front.b, (uint8_t)alpha};
    return (rgba){(uint8_t)(back.r + (front.r - back.r) * alpha / total),
                  (uint8_t)(back.g + (front.g - back.g) * alpha / total),
                  (uint8_t)(back.b + (front.b - back.b) * alpha / total), (uint8_t)total};
}

static rgba towards(rgba from, rgba to, int amount) {
    return (rgba){(uint8_t)(from.r + times(to.r - from.r, amount)),
                  (uint8_t)(from.g + times(to.g - from.g, amount)),
                  (uint8_t)(from.b + times(to.b - from.b, amount)), from.a};
}

rgba blend_pixel(rgba back, rgba front, unsigned opacity, unsigned mode) {
    if (front.a == 0) return back;
    rgba plain = cover(back, front, (int)opacity);
    if (mode == BLEND_NORMAL || back.a == 0) return plain;
    // The mode counts as far as there is something behind to blend with.
    rgba blended = cover(back, mix(back, front, mode), (int)opacity);
    return towards(towards(plain, blended, back.a), blended, times(back.a, times(front.a, (int)opacity)));
}
