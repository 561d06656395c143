#include "engine.h"

#include <math.h>

static void rectangles_that_touch_do_not_overlap(void **state) {
    const rkn_rect box = {10, 20, 4, 6};
    for (int y = 10; y < 30; y++) {
        for (int x = 0; x < 20; x++) {
            rkn_rect other = {(float)x, (float)y, 2, 3};
            assert_int_equal(rkn_rect_overlaps(box, other), x >= 9 && x <= 13 && y >= 18 && y <= 25);
            assert_int_equal(rkn_rect_contains(box, rkn_vec2(other.x, other.y)),
                             x >= 10 && x <= 13 && y >= 20 && y <= 25);
        }
    }
}

static void colours_fade_and_mix_within_their_ends(void **state) {
    static const struct {
        float amount;
        rkn_color faded, mixed;
    } cases[] = {{-1, 0xff204000, 0xff204080},    {0, 0xff204000, 0xff204080}, {NAN, 0xff204000, 0xff204080},
                 {0.25F, 0xff204020, 0xbf5840a0}, {1, 0xff204080, 0x00ff40ff}, {9, 0xff204080, 0x00ff40ff}};
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        assert_int_equal(rkn_color_fade(0xff204080, cases[i].amount), cases[i].faded);
        assert_int_equal(rkn_color_mix(0xff204080, 0x00ff40ff, cases[i].amount), cases[i].mixed);
    }
}

TESTS(cmocka_unit_test(rectangles_that_touch_do_not_overlap),
      cmocka_unit_test(colours_fade_and_mix_within_their_ends))
