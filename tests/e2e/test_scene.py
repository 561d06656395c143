"""Components through reloads, saves and faults; physics under other compilers, and from another module."""

import shutil

import support

COMPONENTS = """
#include <rekindle.h>
#include <stdio.h>
typedef struct { %(fields)s } %(name)s;
typedef struct { char unused; } angry;
typedef struct { int ticks; rkn_entity bat; } game;
static void enter(game *g) {
    for (int i = 0; i < 100; i++) rkn_add(g->bat = rkn_spawn(rkn_vec2(0, 0)), %(name)s, .hp = i);
    rkn_add(g->bat, angry);
}
static void play(game *g, float dt) {
    %(also)s
    double total = 0;
    rkn_each (e, (%(name)s, foe)) total += foe->hp;
    printf("%(name)s %%s %%zu total %%g angry %%d\\n", rkn_scene_name(), sizeof(%(name)s), total, rkn_has(g->bat, angry));
    fflush(stdout);
}
static void init(game *g) { rkn_scene_switch(game, .name = "cave", .enter = enter, .tick = play); }
RKN_GAME(game, .init = init);
"""

FALLING = """
#include <rekindle.h>
#include <stdio.h>
typedef struct { rkn_entity hero; } game;
static void init(game *g) {
    rkn_add(rkn_spawn(rkn_vec2(-50, 40)), rkn_body, .kind = RKN_BODY_STATIC, .box = {0, 0, 100, 5});
    rkn_add(g->hero = rkn_spawn(rkn_vec2(0, 0)), rkn_body, .box = {0, -10, 10, 10});
}
static void tick(game *g, float dt) {
    if (!rkn_get(g->hero, rkn_body)->on_ground) return;
    printf("stands at %g, ray %g\\n", rkn_drawn_pos(g->hero).y, rkn_cast(.from = {{30, 0}}, .to = {{30, 500}}).pos.y);
    fflush(stdout);
}
RKN_GAME(game, .init = init, .tick = tick);
"""


def components(name="enemy", fields="int hp;", also=""):
    return COMPONENTS % {"name": name, "fields": fields, "also": also}


class Components(support.Case):
    def test_they_migrate_grow_and_are_renamed_while_the_game_runs(self):
        self.compile(components())
        game = self.start("run", "game.so", "--headless")
        game.wait_for("enemy cave 4 total 4950 angry 1")
        self.compile(components(fields="char notes[400]; float hp;"))
        game.wait_for("enemy cave 404 total 4950 angry 1")
        self.compile(components("monster", "char notes[400]; float hp;"))
        game.wait_for("monster cave 404 total 4950 angry 1")
        self.assertEqual(game.stop(), 0)

    def test_a_save_brings_them_to_a_build_that_has_changed_them(self):
        self.compile(components())
        self.rekindle("run", "game.so", "--headless", "--ticks", 2, "--save", "old.sav")
        self.compile(components(fields="double speed, hp;"), "game.so", "-O2")
        done = self.rekindle("run", "game.so", "--headless", "--ticks", 1, "--load", "old.sav")
        self.assertEqual(done.stdout, "enemy cave 16 total 4950 angry 1\n")

    def test_a_fault_names_the_scene_and_undoes_the_first_use_of_a_type(self):
        loot = "typedef struct { int gold; } loot; "
        self.compile(components(also=loot + "rkn_add(g->bat, loot, 5); rkn_entity_destroy(rkn_entity_after((rkn_entity){9}));"
                                            "*(volatile int *)0 = 1;"))
        game = self.start("run", "game.so", "--headless")
        game.wait_for("scene.*cave")
        self.compile(components(also=loot + 'printf("loot %zu ", rkn_count(loot));'))
        game.wait_for("loot 0 enemy cave 4 total 4950")


class Physics(support.Case):
    def test_a_module_from_outside_replaces_it_through_the_config(self):
        self.compile(FALLING)
        self.assertIn("stands at 40, ray 40", self.rekindle("run", "game.so", "--headless", "--ticks", 60).stdout)
        self.compile((support.ROOT / "tests/e2e/simple_physics/simple_physics.c").read_text(), "simple_physics.so")
        self.write("rekindle.ini", "[modules]\nphysics = ./simple_physics.so\n[simple_physics]\nfloor = 75\n")
        self.assertIn("stands at 75, ray 75", self.rekindle("run", "game.so", "--headless", "--ticks", 60).stdout)

    def test_it_is_swapped_under_a_running_game(self):
        self.compile(FALLING)
        self.compile((support.ROOT / "tests/e2e/simple_physics/simple_physics.c").read_text(), "simple_physics.so")
        self.write("rekindle.ini", "[modules]\nphysics = physics\n")
        game = self.start("run", "game.so", "--headless")
        game.wait_for("stands at 40")
        self.write("rekindle.ini", "[modules]\nphysics = ./simple_physics.so\n")
        game.wait_for("stands at 100, ray 100")
        self.assertEqual(game.stop(), 0)

    def test_the_example_hashes_alike_under_each_compiler(self):
        source = (support.ROOT / "game/examples/physics/src/main.c").read_text()
        hashes = set()
        for cc, level in [("cc", "-O0")] + [("clang", "-O2")] * bool(shutil.which("clang")):
            self.compile(source, "game.so", level, "-ffp-contract=off", cc=cc)
            config = support.ROOT / "game/examples/physics/rekindle.ini"
            done = self.rekindle("run", "game.so", "--config", config, "--headless", "--ticks", 200, "--hash",
                                 "--set", "modules.render=null")
            self.assertRegex(done.stdout, "^[0-9a-f]{16}$")
            hashes.add(done.stdout)
        self.assertEqual(len(hashes), 1)


class Faults(support.Case):
    def test_rollback_from_draw_is_not_taken_for_a_change_made_there(self):
        self.compile("""#include <rekindle.h>
            typedef struct { int ticks; } game;
            static void tick(game *g, float dt) { if (g->ticks++ == 0) rkn_entity_create(); }
            static void draw(const game *g) { rkn_assert(g->ticks < 3); }
            RKN_GAME(game, .tick = tick, .draw = draw);""")
        game = self.start("run", "game.so", "--headless", "--set", "modules.render=null")
        game.wait_for("failed assertion in draw")
        self.assertEqual(game.stop(), 0)
        self.assertNotIn("created or destroyed", game.output)
