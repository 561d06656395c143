"""The code that other processors get in place of SSE2 computes the same world."""

import support

GAME = r"""#include <rekindle.h>
#include <stdio.h>
typedef struct { double travelled; size_t hits, found, pairs; } game;
static vec2s anywhere(void) {
    float x = (float)rkn_random_int(-300, 300);
    return rkn_vec2(x, (float)rkn_random_int(-300, 300));
}
static void init(game *g) {
    for (int i = 0; i < 400; i++)
        rkn_add(rkn_spawn(anywhere()), rkn_body, .box = {0, 0, i % 50 ? 6 : 70, 9}, .kind = i % 3);
}
static void tick(game *g, float dt) {
    for (int i = 0; i < 50; i++) {
        vec2s from = anywhere(), to = anywhere();
        rkn_hit hit = rkn_cast(.from = from, .to = to, .size = {{i % 2 * 5, i % 2 * 5}});
        g->travelled += hit.fraction, g->hits += hit.hit;
        g->found += rkn_overlap(.box = {from.x, from.y, 30, 30});
    }
    rkn_physics_pairs(RKN_ALL_LAYERS, &g->pairs);
    if (rkn_time_ticks() == 10) printf("%zu %zu %zu\n", g->hits, g->found, g->pairs);
}
RKN_GAME(game, .init = init, .tick = tick);
"""


class Portable(support.Case):
    def test_physics_gives_the_same_hash_without_sse2(self):
        sources = sorted((support.ROOT / "modules/physics").glob("*.c"))
        self.compile("", "portable.so", *sources, "-U__SSE2__", "-ffp-contract=off", "-fvisibility=hidden", "-lm")
        run = ("run", self.compile(GAME), "--headless", "--ticks", 20, "--hash", "--set", "modules.render=null")
        usual = self.rekindle(*run).stdout
        self.assertRegex(usual, r"^[1-9]\d* [1-9]\d* [1-9]\d*\n[0-9a-f]{16}\n$")
        self.assertEqual(self.rekindle(*run, "--set", "modules.physics=./portable.so").stdout, usual)
