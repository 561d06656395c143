"""What was built and stored with each release works with this one.

A folder of tests/abi holds a release's headers, a game and a module written against them, and what a player stored.
To freeze a new release, give it a folder of sources and run this once with REKINDLE_FREEZE set to its name.
"""

import json
import os
import shutil
import subprocess

import support

RELEASES = sorted(path.parent for path in (support.ROOT / "tests/abi").glob("*/game.c"))
RUN = ("run", "game.so", "--headless")
STEPS = 200


class Releases(support.Case):
    def build(self, release):
        shutil.copytree(release, self.folder, dirs_exist_ok=True)
        subprocess.run(["tar", "-xf", "include.tar.gz"], cwd=self.folder, check=True)
        for name in ("game", "tide"):
            subprocess.run(["cc", "-g", "-shared", "-fPIC", "-Iinclude", f"{name}.c", "-o", f"{name}.so"], cwd=self.folder, check=True)

    def freeze(self, release):
        subprocess.run(["tar", "--sort=name", "--mtime=@0", "--owner=0", "--group=0", "--numeric-owner", "-czf",
                        release / "include.tar.gz", "include"], cwd=support.ROOT, check=True)
        self.build(release)
        self.rekindle(*RUN, "--ticks", STEPS, "--set", "input.jump=key:j", "--record", release / "run.replay",
                      "--save", release / "end.save")
        (release / "end.json").write_text(json.dumps(self.dump(release / "end.save")["game"], indent=1) + "\n")

    def check(self, release):
        if os.environ.get("REKINDLE_FREEZE") == release.name:
            self.freeze(release)
        self.build(release)
        stored = json.loads((release / "end.json").read_text())
        self.assertGreater(stored["jumps"], 2)

        done = self.rekindle(*RUN, "--replay", "run.replay", "--save", "replayed.save", "--screenshot", "end.png")
        self.assertNotRegex(done.stderr, "warning|error")
        self.assertEqual(self.dump("replayed.save")["game"], stored)
        self.assertEqual([self.image("end.png").getpixel(at)[:3] for at in ((28, 28), (28, 1), (41, 1), (60, 1))],
                         [(255, 0, 0), (0, 255, 0), (0, 255, 0), (0, 0, 255)])

        # The save goes on as the run would have.
        play = ("--set", "input.jump=key:j", "--hash", "--ticks")
        self.assertEqual(self.dump("end.save")["game"], stored)
        self.rekindle(*RUN, "--load", "end.save", "--save", "resumed.save", *play, 100)
        self.rekindle(*RUN, "--save", "straight.save", *play, STEPS + 100)
        self.assertEqual(self.dump("resumed.save")["game"], self.dump("straight.save")["game"])

        self.write("home/.config/frozen/rekindle.ini", (release / "bindings.ini").read_text())
        run = self.start(*RUN, "--load", "end.save", "--record", "rebound.replay", "--save", "rebound.save",
                         "--set", "log.host=debug")
        run.wait_for("started game")
        size = support.wait_until(lambda: (self.folder / "rebound.replay").exists() and os.path.getsize(self.folder / "rebound.replay"))
        for _ in range(2):  # It grows once in a second of play.
            size = support.wait_until(lambda: (now := os.path.getsize(self.folder / "rebound.replay")) > size and now)
        self.assertEqual(run.stop(), 0)
        self.assertGreater(self.dump("rebound.save")["game"]["jumps"], stored["jumps"])


for each in RELEASES:
    setattr(Releases, f"test_{each.name.replace('.', '_')}", lambda self, release=each: self.check(release))
