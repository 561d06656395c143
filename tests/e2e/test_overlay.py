"""The debug overlay, with real keys and a real mouse."""

import itertools
import json

import support

GAME = r"""
#include <rekindle.h>
#include <stdio.h>

typedef struct {
    int stride;
    int ticks, x;
    rkn_entity box;
} game;

static void init(game *g) {
    g->stride = 1;
    g->box = rkn_spawn(rkn_vec2(100, 100));
    rkn_add(g->box, rkn_body, .box = {0, 0, 8, 8});
}

static void tick(game *g, float dt) {
    rkn_zone("say \"when\"");
    g->ticks++;
    if (rkn_held("jump")) g->x += g->stride;
    rkn_debug_label(rkn_vec2(50, 50), "x is %d", g->x);
    /* more */
}

static void draw(const game *g) {
    printf("ticks %d x %d stride %d\n", g->ticks, g->x, g->stride);
    fflush(stdout);
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""

SOFT = ("--set", "modules.render=soft")
RED, GREEN = (0xff, 0x70, 0x70), (0x74, 0xd9, 0x9f)
TRACK, FIRST_VALUE = 680, (1120, 121)
BLAMED_LINE = (0x31, 0x1c, 0x1f)


class Overlay(support.Case):
    def shows(self, color):
        colors = self.screen.grab().getcolors(1 << 20)
        return sum(n for n, each in colors if max(abs(a - b) for a, b in zip(each, color)) <= 2) > 60

    def wait_for_color(self, color, shown=True):
        support.wait_until(lambda: self.shows(color) == shown, f"{color} to {'show' if shown else 'go'}")

    def click(self, place):
        self.screen.xdotool("mousemove", *place, "click", 1)

    def drag(self, from_x, to_x, button):
        self.screen.xdotool("mousemove", from_x, TRACK, "mousedown", button, "mousemove", to_x, TRACK, "mouseup", button)

    def test_rewind_edit_and_loop(self):
        game = self.start("run", self.compile(GAME), *SOFT, window=True)
        self.screen.focus()
        self.screen.xdotool("keydown", "space")
        game.wait_for(r"x ([3-9]\d|\d{3,}) ")
        self.screen.xdotool("key", "F6", "keyup", "space", "key", "F1")
        self.wait_for_color((0xff, 0x9d, 0x4d))

        self.click((22, 702))  # The start of the whole history, however long that has grown.
        game.wait_for(r"ticks 0 ")
        self.drag(200, 22 + 1236 * 10 // 600, 1)
        game.wait_for(r"ticks 10 ")

        self.click(FIRST_VALUE)
        self.screen.xdotool("type", "1000")
        self.screen.key("Return")
        game.wait_for("stride 1000")

        self.screen.key("F9")  # Space is up, so only its recording can move x.
        game.wait_for(r"x [1-9]\d{4,} ")
        game.wait_for(r"ticks 1\d x \d+ stride 1000")
        self.screen.key("ctrl+z")
        game.wait_for(r"stride 1$")
        self.assertEqual(game.stop(), 0)

    def test_problems_show_their_source_line_with_the_overlay_closed(self):
        self.write("game.c", GAME.replace("/* more */", "no_such_thing++;"))
        game = self.start("dev", "game.c", *SOFT, window=True)
        self.screen.focus()
        self.wait_for_color(BLAMED_LINE)

        self.write("game.c", GAME)
        game.wait_for("ticks")
        self.wait_for_color(RED, shown=False)

        self.write("game.c", GAME.replace("/* more */", "*(volatile int *)0 = 1;"))
        game.wait_for("null pointer")
        self.wait_for_color(BLAMED_LINE)
        self.wait_for_color(GREEN, shown=False)

        # The notice is brief, and a slow machine can miss one.
        def reload_shows_a_notice(saves=itertools.count()):
            self.write("game.c", GAME + f"const int save = {next(saves)};")
            game.wait_for("reloaded")
            return any(self.shows(GREEN) for _ in range(10))
        support.wait_until(reload_shows_a_notice, "the notice of a reload")
        self.wait_for_color(RED, shown=False)
        self.wait_for_color(GREEN, shown=False)

    def test_the_hash_is_the_same_open_closed_and_absent(self):
        module = self.compile(GAME)
        everything = ("debug.open=true", "debug.colliders=true", "debug.plot=game.ticks, game.nothing",
                      "debug.trail=component.rkn_transform[1].pos")
        hashes = set()
        for settings in (("modules.debug=none",), (), everything, ("debug.open=true", "debug.panel=assets")):
            words = [word for setting in settings for word in ("--set", setting)]
            done = self.rekindle("run", module, "--headless", "--ticks", 20, "--hash", "--set", "modules.render=null", *words)
            hashes.add(done.stdout.split()[-1])
        self.assertEqual(len(hashes), 1)

    def test_a_screenshot_has_the_games_debug_drawing_and_no_more(self):
        self.rekindle("run", self.compile(GAME), "--headless", "--ticks", 2, "--screenshot", "shot.png", *SOFT)
        _, _, right, bottom = self.image("shot.png").convert("RGB").getbbox()
        self.assertLess(max(right, bottom), 100)

    def test_a_trace_nests_zones_in_hooks_in_frames(self):
        # A hook that takes under two microseconds is left out of a trace.
        module = self.compile("#include <unistd.h>\n" + GAME.replace("/* more */", "usleep(100);"))
        self.rekindle("run", module, "--headless", "--ticks", 5, "--set", "modules.render=null",
                      "--set", "debug.trace=trace.json")
        events = [each for each in json.loads((self.folder / "trace.json").read_text())["traceEvents"] if each["ph"] == "X"]
        zones = [each for each in events if each["name"] == 'say "when"']
        self.assertEqual(len(zones), 5)
        around = {(each["cat"], each["name"]) for each in events
                  if each["ts"] <= zones[0]["ts"] <= each["ts"] + each["dur"]}
        self.assertLessEqual({("tick", "game"), ("frame", "frame")}, around)
