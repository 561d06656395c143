#include "engine.h"

#include <math.h>

static void every_curve_runs_from_0_to_1_without_a_jump(void **unused) {
    engine_start(NULL);
    for (rkn_easing easing = RKN_EASE_LINEAR; easing <= RKN_EASE_IN_OUT_BOUNCE; easing++) {
        assert_true(rkn_ease(easing, 0) == 0 && rkn_ease(easing, -1) == 0 && rkn_ease(easing, NAN) == 0);
        assert_true(rkn_ease(easing, 1) == 1 && rkn_ease(easing, 2) == 1);
        for (int i = 0; i < 10000; i++)
            assert_float_equal(rkn_ease(easing, (float)i / 10000), rkn_ease(easing, (float)(i + 1) / 10000),
                               0.015F);
    }
}

static void curves_have_their_usual_shapes(void **unused) {
    static const struct {
        rkn_easing easing;
        float t, value;
    } cases[] = {
        {RKN_EASE_LINEAR, 0.3F, 0.3F},
        {RKN_EASE_IN_QUAD, 0.5F, 0.25F},
        {RKN_EASE_OUT_CUBIC, 0.5F, 0.875F},
        {RKN_EASE_IN_OUT_QUART, 0.25F, 0.03125F},
        {RKN_EASE_IN_OUT_QUINT, 0.75F, 0.984375F},
        {RKN_EASE_OUT_SINE, 1.0F / 3, 0.5F},
        {RKN_EASE_IN_EXPO, 0.9F, 0.5F},
        {RKN_EASE_IN_CIRC, 0.6F, 0.2F},
        {RKN_EASE_OUT_BACK, 0.58F, 1.1F},
        {RKN_EASE_OUT_ELASTIC, 0.3F, 0.875F},
        {RKN_EASE_OUT_BOUNCE, 4.0F / 11, 1},
        {RKN_EASE_OUT_BOUNCE, 6.0F / 11, 0.75F},
        {RKN_EASE_OUT_BOUNCE, 9.0F / 11, 0.9375F},
    };
    engine_start(NULL);
    for (size_t i = 0; i < RKN_COUNT(cases); i++)
        assert_float_equal(rkn_ease(cases[i].easing, cases[i].t), cases[i].value, 1e-4F);
    assert_float_equal(rkn_ease_between(RKN_EASE_IN_QUAD, 10, 2, 0.5F), 8, 0);
}

TESTS(cmocka_unit_test(every_curve_runs_from_0_to_1_without_a_jump),
      cmocka_unit_test(curves_have_their_usual_shapes))
