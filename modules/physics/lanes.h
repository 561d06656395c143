// Four floats at a time.
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { LANES = 4 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_flags __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline lanes load(const float *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline lanes spread(float value) { return (lanes){value, value, value, value}; }

#ifdef __SSE__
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
    return (uint32_t)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

// In every lane.
static inline lanes least_lane(lanes a) {
    a = lanes_min(a, (lanes){a[2], a[3], a[0], a[1]});
    return lanes_min(a, (lanes){a[1], a[0], a[3], a[2]});
}

// The flags of the lanes from `at` that lie before `end`.
static inline uint32_t bits_before(lane_flags flags, uint32_t at, uint32_t end) {
    return bits_of(flags & ((lane_flags){0, 1, 2, 3} < (int32_t)(end - at)));
}
