// Four floats at a time, or two doubles.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANES = 4 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_flags __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline lanes load(const void *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline void store(void *to, lanes value) { memcpy(to, &value, sizeof value); }

static inline lanes spread(float value) { return (lanes){value, value, value, value}; }

#ifdef __SSE2__
static inline lanes lanes_min(lanes a, lanes b) { return _mm_min_ps(a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return _mm_max_ps(a, b); }
static inline uint32_t bits_of(lane_flags flags) { return (uint32_t)_mm_movemask_ps((lanes)flags); }
#else
static inline lanes choose(lane_flags first, lanes a, lanes b) {
    return (lanes)(((lane_flags)a & first) | ((lane_flags)b & ~first));
}
static inline lanes lanes_min(lanes a, lanes b) { return choose(a < b, a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return choose(a > b, a, b); }
static inline uint32_t bits_of(lane_flags flags) {
    flags = (flags < 0) & (lane_flags){1, 2, 4, 8}; // The sign alone counts.
    return (uint32_t)(flags[0] | flags[1] | flags[2] | flags[3]);
}
#endif

static inline lanes weave_low(lanes a, lanes b) { return (lanes){a[0], b[0], a[1], b[1]}; }
static inline lanes weave_high(lanes a, lanes b) { return (lanes){a[2], b[2], a[3], b[3]}; }

static inline void transpose(lanes rows[LANES]) {
    lanes a = weave_low(rows[0], rows[2]), b = weave_low(rows[1], rows[3]);
    lanes c = weave_high(rows[0], rows[2]), d = weave_high(rows[1], rows[3]);
    rows[0] = weave_low(a, b), rows[1] = weave_high(a, b), rows[2] = weave_low(c, d),
    rows[3] = weave_high(c, d);
}

// In every lane.
static inline lanes least_lane(lanes a) {
    a = lanes_min(a, (lanes){a[2], a[3], a[0], a[1]});
    return lanes_min(a, (lanes){a[1], a[0], a[3], a[2]});
}

// The flags of the lanes from `at` that lie before `end`.
static inline uint32_t bits_before(lane_flags flags, uint32_t at, uint32_t end) {
    return bits_of(flags & ((lane_flags){0, 1, 2, 3} < (int32_t)(end - at)));
}

static inline bool all_of(lane_flags flags) { return bits_of(flags) == (1 << LANES) - 1; }
static inline lanes lanes_abs(lanes a) { return (lanes)((lane_flags)a & INT32_MAX); }
static inline lanes only_where(lane_flags flags, float value) {
    return (lanes)(flags & (lane_flags)spread(value));
}

// Two doubles at a time: an x and a y.

typedef double duo __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t duo_flags __attribute__((vector_size(2 * sizeof(int64_t))));

typedef int32_t whole_duo __attribute__((vector_size(2 * sizeof(int32_t))));

static inline whole_duo duo_truncated(duo a) { return __builtin_convertvector(a, whole_duo); }
static inline duo duo_abs(duo a) { return (duo)((duo_flags)a & INT64_MAX); }
static inline duo duo_with_sign(duo size, duo sign) {
    return (duo)((duo_flags)size | ((duo_flags)sign & INT64_MIN));
}
static inline duo duo_where(duo_flags flags, duo a) { return (duo)(flags & (duo_flags)a); }

#ifdef __SSE2__
static inline duo load_duo(const void *floats) { return _mm_cvtps_pd((lanes)_mm_loadl_epi64(floats)); }
static inline duo duo_min(duo a, duo b) { return _mm_min_pd(a, b); }
static inline duo duo_max(duo a, duo b) { return _mm_max_pd(a, b); }
#else
static inline duo load_duo(const void *floats) {
    float xy[2];
    memcpy(xy, floats, sizeof xy);
    return (duo){(double)xy[0], (double)xy[1]};
}
static inline duo duo_min(duo a, duo b) { return duo_where(a < b, a) + duo_where(~(a < b), b); }
static inline duo duo_max(duo a, duo b) { return duo_where(a > b, a) + duo_where(~(a > b), b); }
#endif
