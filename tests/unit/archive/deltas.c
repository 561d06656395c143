#include "engine.h"

#include <rekindle/delta.h>
#include <rekindle/serial.h>

#include <string.h>

static uint8_t base[1 << 16], target[1 << 18];
static rkn_buffer delta, result;
static uint64_t seed = 3;

static void start(unsigned variety) {
    engine_start(NULL);
    for (size_t i = 0; i < sizeof base; i++) target[i] = base[i] = (uint8_t)(test_random(&seed) % variety);
}

static size_t round_trip(size_t base_size, size_t target_size) {
    assert_true(rkn_delta_make((rkn_bytes){base, base_size}, (rkn_bytes){target, target_size}, &delta));
    assert_true(rkn_delta_apply((rkn_bytes){base, base_size}, rkn_buffer_bytes(&delta), &result));
    assert_int_equal(result.size, target_size);
    assert_memory_equal(rkn_buffer_text(&result), target, target_size);
    return delta.size;
}

static void finish(void) {
    rkn_buffer_free(&delta);
    rkn_buffer_free(&result);
}

static void a_small_change_makes_a_small_delta_even_if_the_rest_moves(void **unused) {
    start(256);
    assert_in_range(round_trip(sizeof base, sizeof base), 20, 30);
    target[100]++;
    target[50000]++;
    assert_in_range(round_trip(sizeof base, sizeof base), 20, 50);
    memmove(target + 1003, target + 1000, sizeof base - 1000);
    memmove(target + 30000, target + 30777, sizeof base - 30777);
    assert_in_range(round_trip(sizeof base, sizeof base - 800), 20, 80);
    assert_in_range(round_trip(0, 1000), 1020, 1030);
    assert_int_equal(round_trip(sizeof base, 0), 20);
    finish();
}

static void any_mix_of_edits_comes_back_exactly(void **unused) {
    start(3);
    for (int round = 0; round < 2000; round++) {
        size_t base_size = test_random(&seed) % 600, size = 0;
        for (unsigned pieces = test_random(&seed) % 12; pieces > 0; pieces--) {
            size_t length = test_random(&seed) % 300;
            memcpy(target + size, base + test_random(&seed) % (base_size + 100), length);
            size += length;
        }
        round_trip(base_size, size);
    }
    finish();
}

static void a_delta_is_checked_against_its_base_and_for_damage(void **unused) {
    start(256);
    target[10]++;
    memmove(target + 200, target + 100, 700);
    round_trip(1000, 900);
    const rkn_bytes right = {base, 1000};
    base[999]++;
    assert_false(rkn_delta_apply(right, rkn_buffer_bytes(&delta), &result));
    assert_non_null(strstr(rkn_error(), "another state"));
    base[999]--;
    for (size_t at = 0; at < delta.size; at++) {
        assert_false(rkn_delta_apply(right, (rkn_bytes){delta.data, at}, &result));
        for (int change = 1; change < 256; change++) {
            delta.data[at] = (char)(delta.data[at] ^ change);
            assert_false(rkn_delta_apply(right, rkn_buffer_bytes(&delta), &result));
            assert_int_equal(result.size, 0);
            delta.data[at] = (char)(delta.data[at] ^ change);
        }
    }
    assert_in_range(result.capacity, 1, 8192);
    finish();
}

TESTS(cmocka_unit_test(a_small_change_makes_a_small_delta_even_if_the_rest_moves),
      cmocka_unit_test(any_mix_of_edits_comes_back_exactly),
      cmocka_unit_test(a_delta_is_checked_against_its_base_and_for_damage))
