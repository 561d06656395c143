"""Saves through the real program: the options, being killed, and two processes kept equal by deltas."""

import random
import re
import shutil
import time

import support

COUNTER = r"""
#include <rekindle.h>
#include <stdio.h>
typedef struct { int ticks, fired; rkn_blob story; } game;
static void fire(game *g) { g->fired++; }
static void init(game *g) {
    puts("init");
    g->story = rkn_blob_load("story.txt");
    rkn_timer_start(0.25f, fire);
}
static void tick(game *g, float dt) { g->ticks += rkn_blob_bytes(g->story).size * rkn_random_int(1, 1); }
RKN_GAME(game, .init = init, .tick = tick, .version = VERSION);
"""

SAVER = r"""
#include <rekindle.h>
#include <stdio.h>
typedef struct { int number, copies[20000]; } game;
static void init(game *g) {
    bool whole = rkn_save_read("slot", g);
    for (int i = 0; i < 20000; i++) whole &= g->copies[i] == g->number + i;
    printf("found %d %s\n", g->number, whole ? "whole" : "none");
}
static void tick(game *g, float dt) {
    g->number++;
    for (int i = 0; i < 20000; i++) g->copies[i] = g->number + i;
    if (rkn_save_write("slot", g)) printf("saved %d\n", g->number);
    fflush(stdout);
}
RKN_GAME(game, .init = init, .tick = tick);
"""

QUIET = ("--headless", "--set", "modules.render=null")


class Options(support.Case):
    def setUp(self):
        super().setUp()
        self.write("assets/story.txt", "x")
        self.compile(COUNTER, "game.so", "-DVERSION=2")

    def play(self, ticks, *words, status=0):
        return self.rekindle("game.so", *QUIET, "--ticks", ticks, *words, status=status)

    def test_a_run_goes_on_from_its_save_without_init(self):
        self.play(10, "--save", "half.save")
        resumed = self.play(10, "--load", "half.save", "--save", "whole.save", "--hash").stdout
        self.assertEqual("init\n" + resumed, self.play(20, "--hash").stdout)
        self.assertEqual(self.dump("whole.save")["game"], {"ticks": 20, "fired": 1, "story": "asset:/story.txt"})

    def test_a_save_that_cannot_be_read_exits_1_and_is_left_alone(self):
        self.play(1, "--save", "newer.save")
        cut = self.write("cut.save", (self.folder / "newer.save").read_bytes()[:-1])
        self.compile(COUNTER, "game.so", "-DVERSION=1")
        for name, cause in (("cut.save", ""), ("gone.save", "No such file"), ("newer.save", "version 2.*version 1")):
            done = self.play(1, "--load", name, "--save", "cut.save", status=1)
            self.assertRegex(done.stderr, f"(?i){name}.*{cause}")
            self.assertEqual(done.stdout, "")
        self.assertEqual(cut.read_bytes(), (self.folder / "newer.save").read_bytes()[:-1])

    def test_a_save_that_cannot_be_written_exits_1(self):
        self.assertIn("cannot write the save", self.play(1, "--save", "nowhere/a.save", status=1).stderr)


class Killing(support.Case):
    ROUNDS = 12

    def test_being_killed_while_saving_never_loses_a_save(self):
        self.environment["HOME"] = str(self.folder / "Spël 游戏")
        self.compile(SAVER)
        chance, confirmed = random.Random(1), 0
        for _ in range(self.ROUNDS):
            game = self.start("game.so", *QUIET, "--ticks", 10**9)
            found = game.wait_for(r"found (\d+) (\w+)")
            if confirmed:
                self.assertEqual(found[2], "whole")
                self.assertIn(int(found[1]), (confirmed, confirmed + 1))
            game.wait_for(r"saved \d+")
            time.sleep(chance.uniform(0, 0.02))
            game.kill()
            confirmed = int(re.findall(r"saved (\d+)", game.output)[-1])
        self.rekindle("game.so", *QUIET, "--ticks", 1)
        left = sorted(path.name for path in (self.folder / "Spël 游戏").rglob("slot*"))
        self.assertEqual(left, ["slot.save", "slot.save.old"])


class NetSync(support.Case):
    def test_a_guest_that_joins_late_stays_equal_to_the_host_and_replays(self):
        shutil.copytree(support.ROOT / "game/examples/netsync", self.folder / "netsync")
        self.rekindle("build", "netsync", "-o", "netsync/game.so")
        game = ("netsync/game.so", *QUIET, "--hash")
        host = self.start(*game, "--set", "net.port=0")
        port = host.wait_for(r"listening on port (\d+)")[1]
        host.wait_for("tick 30:")
        guest = self.start(*game, "--set", f"net.port={port}", "--set", "net.role=guest", "--record", "guest.replay")
        reports = [guest.wait_for(r"tick \d+: state \w+")[0] for _ in range(3)]
        for report in reports:
            host.wait_for(report)
        self.assertEqual(len({report.split()[-1] for report in reports}), 3)
        self.assertEqual((guest.stop(), host.stop()), (0, 0))

        recorded = re.search(r"^[0-9a-f]{16}$", guest.output, re.M)[0]
        self.assertEqual(self.rekindle(*game, "--replay", "guest.replay").stdout.split()[-1], recorded)
