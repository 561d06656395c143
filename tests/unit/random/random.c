#include "engine.h"

#include <rekindle/serial.h>

#include <math.h>

// The first numbers that PCG's own demonstration program prints, for seed 42 on stream 54.
static void the_generator_is_pcg32(void **unused) {
    static const uint32_t expected[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                        0x83d2f293, 0xbfa4784b, 0xcbed606e};
    engine_start(NULL);
    rkn_rng rng = rkn_rng_seeded(42);
    for (size_t i = 0; i < RKN_COUNT(expected); i++) assert_int_equal(rkn_rng_bits(&rng), expected[i]);
}

static void numbers_fill_their_ranges_evenly(void **unused) {
    engine_start(NULL);
    rkn_rng rng = rkn_rng_seeded(1);
    int faces[6] = {0}, quadrants[4] = {0}, lucky = 0, negative = 0;
    for (int i = 0; i < 60000; i++) {
        int32_t face = rkn_rng_int(&rng, 3, -2);
        assert_in_range(face + 2, 0, 5);
        faces[face + 2]++;
        negative += rkn_rng_int(&rng, INT32_MIN, INT32_MAX) < 0;
        assert_true(rkn_rng_float(&rng, 16777216, 16777218) < 16777218);
        lucky += rkn_rng_chance(&rng, 0.1F);
        assert_true(rkn_rng_chance(&rng, 1) && !rkn_rng_chance(&rng, 0));
        vec2s direction = rkn_rng_direction(&rng);
        assert_float_equal(hypotf(direction.x, direction.y), 1, 1e-6F);
        quadrants[(direction.x < 0) + 2 * (direction.y < 0)]++;
    }
    for (int i = 0; i < 6; i++) assert_in_range(faces[i], 9600, 10400);
    for (int i = 0; i < 4; i++) assert_in_range(quadrants[i], 14500, 15500);
    assert_in_range(lucky, 5700, 6300);
    assert_in_range(negative, 29500, 30500);
}

static void every_order_of_a_shuffle_is_as_likely(void **unused) {
    engine_start(NULL);
    int orders[9] = {0};
    for (int i = 0; i < 60000; i++) {
        int items[] = {0, 1, 2};
        rkn_random_shuffle(items, 3, sizeof(int));
        orders[items[0] * 3 + items[1]]++;
    }
    for (int i = 0; i < 9; i++) assert_in_range(orders[i], i % 4 ? 9600 : 0, i % 4 ? 10400 : 0);
}

static uint32_t drawn;
static void draw_number(void) { drawn = rkn_random_bits(); }

static void the_worlds_numbers_follow_the_seed_and_a_save_but_not_draw(void **unused) {
    engine_start("game.seed=42");
    uint64_t before = 0, after = 1;
    assert_true(rkn_hash_world(&before));
    draw_number();
    assert_true(rkn_hash_world(&after));
    assert_int_equal(before, after);

    engine_frame_with(RKN_PHASE_TICK, draw_number);
    assert_int_equal(drawn, 0xa15c02b7);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    for (int i = 0; i < 2; i++) {
        engine_frame_with(RKN_PHASE_DRAW, draw_number);
        engine_frame_with(RKN_PHASE_TICK, draw_number);
        assert_int_equal(drawn, 0x7b47f409);
        assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    }
    rkn_buffer_free(&saved);
}

static void seeding_starts_the_sequence_afresh(void **unused) {
    engine_start(NULL);
    rkn_rng own = rkn_rng_seeded(9);
    rkn_random_bits();
    rkn_random_seed(9);
    assert_true(rkn_random_direction().x == rkn_rng_direction(&own).x);
}

TESTS(cmocka_unit_test(seeding_starts_the_sequence_afresh), cmocka_unit_test(the_generator_is_pcg32),
      cmocka_unit_test(numbers_fill_their_ranges_evenly),
      cmocka_unit_test(every_order_of_a_shuffle_is_as_likely),
      cmocka_unit_test(the_worlds_numbers_follow_the_seed_and_a_save_but_not_draw))
