// Vectors of pixels, in the compiler's own vector types. The few operations that have no operator are written
// twice, for AVX2 and portably, with the same result in every lane. All else is written once, on top of
// these.
#pragma once

#include <rekindle/base.h>

#ifdef SOFT_AVX2
#include <immintrin.h>
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

typedef uint32_t pixels __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef double doubles __attribute__((vector_size(4 * LANES))); // One for every two lanes.
typedef uint16_t words __attribute__((vector_size(4 * LANES))); // Two for each pixel.

RKN_INLINE pixels splat(uint32_t pixel) { return (pixels){0} + pixel; }

RKN_INLINE pixels load(const uint32_t *from) {
    pixels value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

RKN_INLINE void store(uint32_t *to, pixels value) { __builtin_memcpy(to, &value, sizeof value); }
RKN_INLINE void store_floats(float *to, floats value) { __builtin_memcpy(to, &value, sizeof value); }

#ifdef SOFT_AVX2

#define LANE_NUMBERS ((ints){0, 1, 2, 3, 4, 5, 6, 7})
#define HALF_LANE_NUMBERS ((doubles){0, 1, 2, 3})

RKN_INLINE words multiply_high(words a, words b) { return (words)_mm256_mulhi_epu16((__m256i)a, (__m256i)b); }
RKN_INLINE pixels add_saturated(pixels a, pixels b) {
    return (pixels)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}
RKN_INLINE bool all_clear(pixels value) { return _mm256_testz_si256((__m256i)value, (__m256i)value); }
RKN_INLINE bool all_opaque(pixels value) {
    return _mm256_testc_si256((__m256i)value, (__m256i)splat(0xff000000));
}

// Each pixel's alpha in all four of its bytes.
RKN_INLINE pixels spread_alpha(pixels value) {
    return (pixels)_mm256_shuffle_epi8((__m256i)value, (__m256i)((LANE_NUMBERS % 4 * 4 + 3) * 0x01010101));
}

// Between zero and `most`; NaN gives zero.
RKN_INLINE floats clamp(floats value, float most) {
    return _mm256_min_ps(_mm256_max_ps(value, _mm256_setzero_ps()), _mm256_set1_ps(most));
}

RKN_INLINE ints clamp_to_ints(doubles first, doubles second, double most) {
    __m256d zero = _mm256_setzero_pd(), high = _mm256_set1_pd(most);
    return (ints)_mm256_setr_m128i(_mm256_cvttpd_epi32(_mm256_min_pd(_mm256_max_pd(first, zero), high)),
                                   _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_max_pd(second, zero), high)));
}

// The gather instruction is slower than eight loads on AMD, and on Intel since Downfall was patched.
RKN_INLINE pixels gather_listed(const uint32_t *from, const volatile uint32_t *at) {
#define LANE(i) _mm256_set1_epi32((int)from[at[i]])
#define PAIR(i) _mm256_blend_epi32(LANE(i), LANE((i) + 1), 0xaa)
#define HALF(i) _mm256_blend_epi32(PAIR(i), PAIR((i) + 2), 0xcc)
    return (pixels)_mm256_blend_epi32(HALF(0), HALF(4), 0xf0);
}

// Without `volatile` the compiler would extract the indices from their register, which is slower again.
RKN_INLINE pixels gather(const uint32_t *from, ints at) {
    volatile union {
        ints all;
        uint32_t each[LANES];
    } index = {at};
    return gather_listed(from, index.each);
}

// The same, when each index is below LANES.
RKN_INLINE pixels gather_near(const uint32_t *from, ints at) {
    return (pixels)_mm256_permutevar8x32_epi32((__m256i)load(from), (__m256i)at);
}

#else

#define LANE_NUMBERS ((ints){0, 1, 2, 3})
#define HALF_LANE_NUMBERS ((doubles){0, 1})

RKN_INLINE words multiply_high(words a, words b) {
    uint16_t left[2 * LANES],
        right[2 * LANES]; // Compilers know this loop as one instruction, but only on arrays.
    __builtin_memcpy(left, &a, sizeof a);
    __builtin_memcpy(right, &b, sizeof b);
    for (int i = 0; i < 2 * LANES; i++) left[i] = (uint16_t)((uint32_t)left[i] * right[i] >> 16);
    __builtin_memcpy(&a, left, sizeof a);
    return a;
}

RKN_INLINE pixels add_saturated(pixels a, pixels b) {
    typedef uint8_t bytes __attribute__((vector_size(4 * LANES)));
    bytes sum = (bytes)a + (bytes)b;
    return (pixels)sum | (pixels)(sum < (bytes)a);
}

RKN_INLINE bool all_clear(pixels value) {
    typedef uint64_t halves __attribute__((vector_size(4 * LANES)));
    return (((halves)value)[0] | ((halves)value)[1]) == 0;
}

RKN_INLINE bool all_opaque(pixels value) { return all_clear(~value >> 24); }

RKN_INLINE pixels spread_alpha(pixels value) {
    pixels twice = value >> 24 | value >> 24 << 8;
    return twice | twice << 16;
}

RKN_INLINE floats clamp(floats value, float most) {
    floats high = (floats){0} + most, positive = (floats)((ints)value & (value > 0));
    ints is_below = positive < high;
    return (floats)(((ints)positive & is_below) | ((ints)high & ~is_below));
}

RKN_INLINE doubles clamp_doubles(doubles value, double most) {
    doubles high = (doubles){0} + most, positive = (doubles)((ints)value & (ints)(value > 0));
    ints is_below = (ints)(positive < high);
    return (doubles)(((ints)positive & is_below) | ((ints)high & ~is_below));
}

RKN_INLINE ints clamp_to_ints(doubles first, doubles second, double most) {
    first = clamp_doubles(first, most);
    second = clamp_doubles(second, most);
    return (ints){(int32_t)first[0], (int32_t)first[1], (int32_t)second[0], (int32_t)second[1]};
}

RKN_INLINE pixels gather(const uint32_t *from, ints at) {
    return (pixels){from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
}

RKN_INLINE pixels gather_listed(const uint32_t *from, const uint32_t *at) {
    return gather(from, (ints)load(at));
}
RKN_INLINE pixels gather_near(const uint32_t *from, ints at) { return gather(from, at); }

#endif

RKN_INLINE ints to_ints(floats value) { return __builtin_convertvector(value, ints); }
RKN_INLINE floats to_floats(ints value) { return __builtin_convertvector(value, floats); }

// Clears all lanes from `count` on. A clear pixel changes nothing in any blend, so a span's last vector needs
// no special store.
RKN_INLINE pixels keep_first(pixels value, int32_t count) { return value & (pixels)(LANE_NUMBERS < count); }
