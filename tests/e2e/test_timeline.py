"""The timeline across builds, and under real keys."""

import random

import support

QUIET = ("--headless", "--set", "modules.render=null")
FIELDS = "abcdefgh"

# Plays, rewinds and reloads at random, and prints the world after each move.
DRIVER = r"""#include <rekindle.h>
#include <rekindle/device.h>
#include <rekindle/loader.h>
#include <rekindle/place.h>
#include <rekindle/serial.h>
#include <rekindle/timeline.h>
#include <stdio.h>
#include <stdlib.h>
static void show(const char *move) {
    uint64_t hash = 0, at = rkn_timeline_read().cursor;
    rkn_hash_world(&hash);
    printf("%s %d %s %llx", move, (int)at, rkn_loader_game()->build_id, (unsigned long long)hash);
    rkn_buffer value = {0};
    const char *places = "a, b, c, d, e, f, g, h, chosen.hp, foes.count, foes.items[1].hp, pair[1].hp,"
                         "marks.count, marks.items[2], steps.items[2]";
    for (rkn_bytes item; rkn_next_item(&places, &item);) {
        const char *place = rkn_intern_printf("game.%.*s", (int)item.size, (const char *)item.data);
        double sample;
        if (rkn_place_read(place, &value)) printf(" %s=%s", place, value.data);
        if (rkn_timeline_sample(place, at, &sample, 1)) printf(" sampled.%s=%g", place, sample);
    }
    rkn_buffer_free(&value);
    puts("");
}
static void move(void) {
    rkn_timeline_status now = rkn_timeline_read();
    int roll = rand() % 100;
    if (roll < 30) rkn_device_inject_control(RKN_KEY_SPACE, roll % 2);
    if (roll == 30 || roll == 31) rkn_loader_offer(rkn_intern_printf("%s/build%d.so", getenv("BUILDS"), rand() % 4), 0);
    if (roll < 90 || now.last < 20) return;
    for (int i = 0; i < 3; i++) {
        rkn_timeline_seek(now.last - (uint64_t)rand() % (i < 2 ? now.last : 10));
        show("back");
    }
    rkn_timeline_pause(false);
}
static void played(void) { show("played"); }
RKN_MODULE("driver", RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 0, move}, {RKN_PHASE_FRAME_END, 10, played}));
"""


def random_game(rng):
    """A struct with some of the fields, in any order, each of any type that holds its values.

    The items of `marks` change between two types that other lists keep, so they have to move."""
    names = rng.sample(FIELDS, 6)
    members = [f"{rng.choice(['short', 'int', 'float', 'double', 'long long', 'unsigned char'])} {name};" for name in names]
    members += ["foe pair[2];", "foe *chosen;", "rkn_list(foe) foes;", "int (*rule)(int);", "rkn_list(int) steps;",
                "rkn_list(float) times;", f"rkn_list({rng.choice(['int', 'float'])}) marks;"]
    rng.shuffle(members)
    changes = "".join(f"g->{name} = g->rule((int)g->{name} + {rng.randrange(9)} * rkn_held(\"jump\"));" for name in names)
    return f"""#include <rekindle.h>
typedef struct {{ {rng.choice(["int hp;", "double size; short hp;", "float hp; char name[5];"])} }} foe;
typedef struct {{ {" ".join(members)} }} game;
static int rule(int value) {{ return (value * {rng.randrange(2, 9)} + 1) % 101; }}
static void init(game *g) {{ g->rule = rule; }}
static void tick(game *g, float dt) {{
    int step = (int)rkn_time_steps();
    {changes}
    if (step % 90 == 0) rkn_list_free(&g->foes);
    if (step % 70 == 0) rkn_list_free(&g->marks), rkn_list_free(&g->steps), rkn_list_free(&g->times);
    if (step % 5 == 0) rkn_list_push(&g->marks, step % 100), rkn_list_push(&g->steps, step), rkn_list_push(&g->times, dt);
    if (step % 7 == 0) rkn_list_push(&g->foes, (foe){{.hp = step % 100}});
    g->chosen = g->foes.count && step % 2 ? &g->foes.items[g->foes.count - 1] : &g->pair[1];
    g->chosen->hp = g->rule((int)g->chosen->hp);
}}
RKN_GAME(game, .init = init, .tick = tick);
"""


JUMPER = r"""#include <rekindle.h>
#include <rekindle/timeline.h>
#include <stdio.h>
#include <string.h>
typedef struct { int height; } game;
static void tick(game *g, float dt) { if (rkn_pressed("jump")) g->height += POWER; }
static void draw(const game *g) {
    static char shown[100];
    char text[100];
    rkn_timeline_status now = rkn_timeline_read();
    int size = sprintf(text, "height %d %s", g->height, now.paused ? "paused" : now.looping ? "looping" : "running");
    if (now.paused) sprintf(text + size, " at %d of %d", (int)now.cursor, (int)now.last);
    if (strcmp(text, shown)) puts(strcpy(shown, text)), fflush(stdout);
}
RKN_GAME(game, .tick = tick, .draw = draw);
"""
WINDOW = ("--set", "modules.render=soft", "--set", "window.size=160x120")


class Timeline(support.Case):
    SEEDS, STEPS = [1], 1500

    def test_going_back_gives_the_values_of_then_across_reloads_and_struct_changes(self):
        self.compile(DRIVER, "driver.so")
        for seed in self.SEEDS:
            rng = random.Random(seed)
            for number in range(4):
                self.compile(random_game(rng), f"build{number}.so")
            done = self.rekindle("run", "build0.so", *QUIET, "--ticks", self.STEPS, "--set", "modules.driver=./driver.so",
                                 "--set", "modules.start=driver", "--set", "log.level=error", env={"BUILDS": str(self.folder)})
            self.assertEqual(done.stderr, "")
            self.check_moves(done.stdout.splitlines())

    def check_moves(self, lines):
        played, seeks_across_builds = {}, 0
        for move, position, build, world_hash, *pairs in map(str.split, lines):
            values = dict(pair.split("=") for pair in pairs)
            if move == "played":
                played[position] = build, world_hash, values
                continue
            old_build, old_hash, old_values = played[position]
            for place, value in old_values.items():
                if not place.startswith("sampled"):
                    self.assertEqual(values.get(place, value if place[5:] in FIELDS else None), value, (position, place))
                    self.assertEqual(values["sampled." + place], value, (position, place))
            if build == old_build:
                self.assertEqual(world_hash, old_hash, position)
            seeks_across_builds += build != old_build
        self.assertGreater(seeks_across_builds, 100)

    def test_keys_rewind_and_loop_and_each_save_shows_its_outcome(self):
        self.compile(JUMPER, "game.so", "-DPOWER=10")
        game = self.start("run", "game.so", *WINDOW, window=True)
        self.screen.focus()
        game.wait_for("height 0 running")
        self.screen.key("F6")
        start = int(game.wait_for(r"height 0 paused at (\d+)")[1])
        self.screen.key("F8")
        game.wait_for(f"height 0 paused at {start + 1} ")
        self.screen.xdotool("keydown", "space", "key", "F8", "keyup", "space")
        game.wait_for(f"height 10 paused at {start + 2} ")
        self.screen.key("F7", "F7")
        game.wait_for(f"height 0 paused at {start} of {start + 2}")

        self.screen.key("F9")
        game.wait_for("height 10 looping")
        self.compile(JUMPER, "game.so", "-DPOWER=20")
        game.wait_for("height 20 looping")
        self.screen.key("F6")
        game.wait_for("paused")
        self.compile(JUMPER.replace("int height;", "int added, height;"), "game.so", "-DPOWER=30")
        game.wait_for("reloaded")
        # The whole stretch has been re-run, and the cursor is where it was: before the jump or after it.
        if game.wait_for(rf"^height (0|30) paused at \d+ of {start + 2}")[1] == "0":
            self.screen.key("F8")
            game.wait_for(f"height 30 paused at {start + 2}")

        self.screen.key("F5")
        game.wait_for("height 0 running")
        self.assertEqual(game.stop(), 0)
        self.assertNotIn("never freed", game.output)

    def test_dev_opens_a_replay_on_the_timeline_and_stays(self):
        self.compile(JUMPER, "game.so", "-DPOWER=10")
        self.rekindle("run", "game.so", *QUIET, "--ticks", 500, "--record", "run.replay")
        self.write("game.c", "#define POWER 10\n" + JUMPER)
        game = self.start("dev", "game.c", *WINDOW, "--replay", "run.replay", window=True)
        game.wait_for("paused at 500 of 500")
        self.screen.focus()
        self.screen.key("F7")
        game.wait_for("paused at 499 of 500")
        self.assertEqual(game.stop(), 0)
