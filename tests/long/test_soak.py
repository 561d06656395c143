"""The platformer, flat out, while all that can change under it does. tests/endurance/player.c plays.

SOAK_STEPS sets the length: a million steps, or 10,000 under a sanitizer. It runs on until each chore has been
done in each of its ways.
"""

import collections
import contextlib
import itertools
import os
import random
import re
import shutil
import time
from pathlib import Path

from PIL import Image, ImageOps

import support

STEPS = int(os.environ.get("SOAK_STEPS", 10_000 if support.SANITIZER else 1_000_000))
KB_FOR_A_RELOAD = 200
KB_FOR_NOISE = 4096  # Of the engine's own memory, which depends on the scene and on how full the histories are.

# Memory is measured from when every chore has been done in every way, since some have a cost that is paid once: the
# histories fill, drivers start, and the first stack overflow touches all 8 MB of the game's stack.
WARM_UP_ROUNDS = 1 if support.SANITIZER else 4

# The histories have small budgets, so that they are full before anything is measured.
CONFIG = """
[modules]
start = player
player = ../player.so
render = {render}
audio = {audio}
[timeline]
memory = 4M
[replay]
memory = 64K
[fault]
hang_seconds = {hang_seconds}
"""

# Random keys would seldom finish a level, so the game also jumps about by itself.
MEDDLING = """#include "game.h"
#include <stdio.h>
#include <stdlib.h>
static int descend(volatile int depth) { return depth < 0 ? 0 : descend(depth + 1) + depth; }
static void fail(const game *g) { volatile int zero = 0; (void)g, (void)zero, (void)descend; %(fault)s; }
void meddle_in_draw(const game *g) { if (%(in_draw)d) fail(g); }
void meddle_in_ui(game *g) {
    static bool said;
    if (!said) said = puts("running build %(build)d"), fflush(stdout);
    if (!%(in_draw)d) fail(g);
    if (rkn_time_steps() %% 1000 != 100 || rkn_scene_next()) return;
    g->progress.beacons_lit = rkn_random_int(0, LEVEL_COUNT);
    if (g->progress.beacons_lit < LEVEL_COUNT) go_to_level(g); else go_to_ending();
}
"""
MEDDLED_GAME = """void meddle_in_ui(game *g), meddle_in_draw(const game *g);
static void meddled_ui(game *g, float dt) { ui(g, dt), meddle_in_ui(g); }
static void meddled_draw(const game *g) { draw(g), meddle_in_draw(g); }
RKN_GAME(game, .init = init, .ui = meddled_ui, .tick = tick, .draw = meddled_draw);
"""
FAULTS = [
    ("*(volatile int *)(size_t)zero = 1", "null pointer write"),
    ("zero = 7 / zero", "division by zero"),
    ("rkn_assert(zero)", "failed assertion"),
    ("abort()", "abort"),
    ("descend(0)", "stack overflow"),
    ("rkn_texture_load((const char *)(size_t)(zero + 8))", "pointer"),
    ("while (!zero) {}", "endless loop"),
]
STRUCT_EDITS = [
    ("    progress progress;\n", "    double newcomers[5];\n    progress progress;\n"),
    ("    int hearts;\n", "    char name[24];\n    int hearts;\n"),
    ("    bool stompable;\n", "    long stompable;\n"),
]
ASSETS = ["sprites/hero.png", "tiles/forest.png", "levels/level1.tmx", "levels/level2.tmx", "sprites/coin.json",
          "sounds/jump.wav", "music/forest.ogg", "ui/panel.png", "tiles/cave.tsx"]
MODULES = ["scene", "physics", "draw", "asset", "sound", "serial", "tilemap", "timeline", "input", "jobs", "text",
           "animation", "vfs", "particles", "snapshot", "ui", "fault", "events", "timers", "replay", "save", "live",
           "debug", "random", "build", "reflect"]

Usage = collections.namedtuple("Usage", "kb descriptors threads files reloads figures")


def replace_file(path, data):
    Path(f"{path}.new").write_bytes(data)
    os.replace(f"{path}.new", path)


def resident_kb(process):
    """Without the code of the system's libraries: the kernel may drop enough of that to hide a leak."""
    mappings = re.findall(r"^\w+-\w+(?: \S+){4} *(.*)\n(?s:.*?)^Rss: *(\d+)(?s:.*?)^Anonymous: *(\d+)",
                          (process / "smaps").read_text(), re.M)
    return sum(int(whole if "rekindle-run-" in name else anonymous) for name, whole, anonymous in mappings)


def count_threads(process):
    """Those of the job system start when they are first needed, so a few of each kind count as none."""
    names = collections.Counter()
    for path in process.glob("task/*/comm"):
        with contextlib.suppress(OSError):  # It has just ended.
            names[path.read_text().strip()] += 1
    return (names - collections.Counter({"job": 8, "parallel": 15})).total()


class Soak(support.Case):
    def setUp(self):
        super().setUp()
        self.engine, self.project = self.folder / "engine", self.folder / "ember"
        (self.engine / "modules").mkdir(parents=True)
        (self.engine / "engine").symlink_to(support.BUILD / "engine")
        shutil.copy(support.REKINDLE, self.engine)
        for module in support.BUILD.glob("modules/*.so"):
            shutil.copy(module, self.engine / "modules")
        shutil.copytree(support.ROOT / "game/platformer", self.project, ignore=shutil.ignore_patterns("art"))
        self.compile((support.ROOT / "tests/endurance/player.c").read_text(), "player.so")
        self.edit("src/menus.c", "rkn_quit()", "go_to_title()")
        self.edit("src/main.c", re.search(r"RKN_GAME.*\n", (self.project / "src/main.c").read_text())[0], MEDDLED_GAME)
        if support.SANITIZER == "thread":  # It reports races among the threads of Mesa's software driver.
            self.environment["LP_NUM_THREADS"] = "0"
        self.own_config = (self.project / "rekindle.ini").read_text()
        self.configure()
        self.builds = itertools.count()
        self.meddle()
        self.done = collections.Counter()
        self.random = random.Random(1)

    def edit(self, name, old, new):
        text = (self.project / name).read_text()
        self.assertIn(old, text)
        replace_file(self.project / name, text.replace(old, new, 1).encode())

    def configure(self, render="null", audio="null"):
        extra = CONFIG.format(render=render, audio=audio, hang_seconds=2 if support.SANITIZER else 0.5)
        replace_file(self.project / "rekindle.ini", (self.own_config + extra).encode())

    def meddle(self, fault="", in_draw=False):
        build = next(self.builds)
        replace_file(self.project / "src/meddle.c",
                     (MEDDLING % {"fault": fault, "in_draw": in_draw, "build": build}).encode())
        return build

    def play_on(self):
        """Waits for the player's next report, and returns its figures."""
        self.game.seen = len(self.game.output)
        line = self.game.wait_for(r"^soak: (steps=.*)\n")[1]
        return {name: int(value) for name, value in re.findall(r"(\S+)=(\d+)", line)}

    def next_of(self, chore, ways):
        self.done[chore] += 1
        return ways[(self.done[chore] - 1) % len(ways)]

    # Chores

    def change_code(self):
        self.done["edits"] += 1
        self.game.wait_for(f"running build {self.meddle()}$")

    def change_struct(self):
        plain, changed = self.next_of("struct changes", STRUCT_EDITS)
        is_changed = changed in (self.project / "src/game.h").read_text()
        self.edit("src/game.h", *((changed, plain) if is_changed else (plain, changed)))
        self.game.wait_for("^reloaded in .*: ")

    def inject_fault(self):
        code, report = self.next_of("faults", FAULTS)
        self.meddle(code, in_draw=self.done["faults"] % 2 == 0)
        self.game.wait_for(f"{report}.*Rolled back")
        self.change_code()

    def rewrite_asset(self):
        path = self.project / "assets" / self.next_of("assets", ASSETS)
        if path.suffix == ".png":
            with Image.open(path) as image:
                ImageOps.mirror(image).save(f"{path}.new", "PNG")
            os.replace(f"{path}.new", path)
        else:
            replace_file(path, path.read_bytes() + (b"" if path.suffix in (".wav", ".ogg") else b"\n"))

    def swap_back_ends(self):
        first, second = self.next_of("back ends", [("soft", "gl"), ("gl", "soft")])
        for render, audio, changes in ((first, "openal", 2), (second, "openal", 1), ("null", "null", 2)):
            self.configure(render, audio)
            for _ in range(changes):
                self.game.wait_for(f"render is now {render}|audio is now {audio}")
            self.play_on()

    def rebuild_module(self):
        name = self.next_of("modules", MODULES)
        path = self.engine / f"modules/{name}.so"
        replace_file(path, path.read_bytes() + b"\0")
        self.game.wait_for(f"reloaded {name} in")

    def do_round(self):
        chores = [self.change_code, self.change_struct, self.swap_back_ends, *[self.inject_fault] * 2,
                  *[self.rewrite_asset] * 3, *[self.rebuild_module] * 7]
        self.random.shuffle(chores)
        for chore in chores:
            chore()
            self.play_on()

    # Checks

    def measure(self):
        """The least of several looks, since a build or a load holds a little while it lasts."""
        process, looks = Path(f"/proc/{self.game.pid}"), []
        for _ in range(8):
            figures = self.play_on()
            looks.append((resident_kb(process), len(os.listdir(process / "fd")), count_threads(process),
                          sum(len(names) for top in ("home", "tmp") for *_, names in os.walk(self.folder / top))))
        copies = len(list(self.folder.glob("tmp/rekindle-run-*/*")))
        return Usage(*map(min, zip(*looks)), copies, figures)

    def assert_has_not_grown(self, first, last):
        reloads = last.reloads - first.reloads
        print(f"over {last.figures['steps'] - first.figures['steps']} steps and {reloads} reloads:",
              *(f"{name} {a} -> {b}," for name, a, b in zip(Usage._fields[:4], first, last)),
              f"{(last.kb - first.kb) / reloads:.0f} KB for each reload")
        growth = {name: (size - first.figures.get(name, 0)) // 1024 for name, size in last.figures.items()
                  if name.startswith("memory.")}
        print("KB more:", {name: kb for name, kb in growth.items() if kb > 0})
        self.assertLessEqual(last.descriptors, first.descriptors + 2)  # Music is open only while it plays.
        self.assertLessEqual(last.threads, first.threads)
        self.assertLessEqual(last.files - reloads, first.files + 12)  # The saves, and those before them.
        self.assertLess(growth["memory.heap"] - growth["memory.serial"], KB_FOR_NOISE)  # Each build's schema is kept.
        if not support.SANITIZER:  # They hold on to freed memory.
            self.assertLess(last.kb - first.kb, reloads * KB_FOR_A_RELOAD)

    def test_nothing_crashes_hangs_or_grows(self):
        began = time.monotonic()
        self.game = self.start("dev", "ember", "--headless", "--set", "window.size=320x180",
                               program=self.engine / "rekindle")
        self.play_on()
        for _ in range(WARM_UP_ROUNDS):
            self.do_round()
        first = self.measure()
        rounds = max(3, STEPS // 100_000)
        for number in range(1, rounds + 1):
            self.do_round()
            while self.play_on()["steps"] < STEPS * number // rounds:
                continue
        last = self.measure()
        self.assertEqual(self.game.stop(), 0, self.game.output[-4000:])

        played = {name: count for name, count in last.figures.items() if not name.startswith("memory.")}
        played["assets reloaded"] = self.game.output.count("reloaded asset:/")
        print(f"in {time.monotonic() - began:.0f} s:", {**played, **self.done})
        self.assert_has_not_grown(first, last)
        self.assertTrue(all(played.values()), played)
        self.assertGreater(played["level_steps"], played["steps"] / 4)
        self.assertEqual(len(re.findall("Rolled back", self.game.output)), self.done["faults"])
        complaints = re.findall(r"^(?:error|warning): (?!.*(?:Rolled back|assertion `zero`|meddle)).*|.*Sanitizer.*",
                                self.game.output, re.M)
        self.assertEqual(sorted(set(complaints)), [])
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
