"""game/dungeon, played by pressing keys."""

import re
import shutil

import support

PROJECT = support.ROOT / "game/dungeon"
QUIET = ("--headless", "--set", "modules.render=null")

# A letter and a count: so many cells left, right, up or down, or so many cells' time of waiting or of holding Enter.
# There is one route for each level that is entered.
WINNING = ["D6 R3 D4 R8 U7 R2 U4",
           "W26 D5 R1 D3 U3 L1 U4 R12 D9 R9 U1 W1 R3 L5 U1 L7 U6 R5 D2 R5 U4",
           "W8 L2 U4 L6 U2 L3 R3 D2 W14 R10 D3 R7 U3 R1 U2 D2 L1 D3 L9 U10"]

HANDS = """#include <rekindle.h>
#include <rekindle/device.h>
#include <string.h>

static void press(void) {
    static const char *const routes[] = {"", ROUTES};
    static const int keys[] = {RKN_KEY_LEFT, RKN_KEY_RIGHT, RKN_KEY_UP, RKN_KEY_DOWN, RKN_KEY_ENTER};
    static uint64_t level, frames;
    static char held;
    if (level != rkn_scene_switches()) level = rkn_scene_switches(), frames = 0;
    const char *route = level < RKN_COUNT(routes) ? routes[level] : "";
    size_t cell = frames++ / 15;
    char wanted = cell < strlen(route) ? route[cell] : 'W';
    for (int i = 0; i < 5; i++)
        if ((wanted == "LRUDE"[i]) != (held == "LRUDE"[i])) rkn_device_inject_control(keys[i], wanted == "LRUDE"[i]);
    held = wanted;
}

RKN_MODULE("hands", RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 0, press}));
"""


class Dungeon(support.Case):
    def play(self, routes, *words):
        """Returns the run's log, as lines, and its hash."""
        routes = [re.sub(r"(\w)(\d+) ?", lambda run: run[1] * int(run[2]), route) for route in routes]
        hands = self.compile(HANDS.replace("ROUTES", ", ".join(f'"{route}"' for route in routes)), "hands.so")
        done = self.rekindle("run", PROJECT, *QUIET, "--set", f"modules.start={hands}", "--hash",
                             "--ticks", sum(15 * len(route) + 60 for route in routes), *words)
        return done.stderr.splitlines(), done.stdout

    def test_it_can_be_won_unseen_and_the_pack_replays_that(self):
        log, world = self.play(WINNING, "--record", "win.replay")
        self.assertEqual(log[:-1], ["entered the Cellar", "entered the Barracks", "entered the Vault"])
        self.assertRegex(log[-1], r"^won, with 3 hearts and [1-9]\d* coins")
        if support.SANITIZER:
            return
        shutil.copytree(PROJECT, self.folder / "copy")
        self.write("copy/rekindle.ini", (PROJECT / "rekindle.ini").read_text() + "[modules]\nrender = null\n")
        self.rekindle("pack", "copy", "-o", "packed")
        packed = self.rekindle(*QUIET, "--replay", "win.replay", "--hash", program=self.folder / "packed/dungeon")
        self.assertEqual(packed.stdout, world)

    def test_a_door_stays_shut_without_its_key(self):
        self.assertEqual(self.play(["D3 R13 U4 W2"])[0], ["entered the Cellar"])

    def test_guards_and_spikes_take_the_hearts_and_the_game_starts_over(self):
        log, _ = self.play(["D6 R3 D3 R3 W5 D5 W70 D5 W80 E1 W2"])
        self.assertEqual(log, ["entered the Cellar", *(f"hurt, with {left} hearts left" for left in (2, 1, 0)),
                               "entered the Cellar"])
