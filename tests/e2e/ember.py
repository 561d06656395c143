"""Builds and runs the platformer, for its tests."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import support

PROJECT = support.ROOT / "game/platformer"
RECORDING = support.ROOT / "tests/fixtures/platformer.replay"
WORKSHOP = Path(tempfile.mkdtemp(prefix="ember-"))
atexit.register(shutil.rmtree, WORKSHOP, ignore_errors=True)


def settings(**values):
    """settings(modules_render="soft") is --set modules.render=soft."""
    return [word for key, value in values.items() for word in ("--set", f"{key.replace('_', '.', 1)}={value}")]


@functools.cache
def game(cc="cc", level="-O0"):
    """The game's module, built once by `rekindle build`."""
    module = WORKSHOP / f"ember-{cc}{level}.so"
    subprocess.run([support.REKINDLE, "build", PROJECT, "-o", module], check=True,
                   env={**os.environ, "CC": cc, "CFLAGS": level, "XDG_CACHE_HOME": str(WORKSHOP)})
    return module


@functools.cache
def helper(name):
    """The module platformer/NAME.c."""
    module = WORKSHOP / f"{name}.so"
    subprocess.run(["cc", "-g", "-shared", "-fPIC", f"-I{support.ROOT / 'include'}",
                    Path(__file__).parent / f"platformer/{name}.c", "-o", module, "-lm"], check=True)
    return module


def arguments(*words, module=None, helpers=(), **values):
    """For `rekindle`: runs the game, by default with no picture, sound, overlay or history."""
    values = {"modules_render": "null", "modules_audio": "null", "mounts_asset": PROJECT / "assets",
              "modules_debug": "none", "timeline_memory": 0,
              "modules_start": ", ".join(str(helper(name)) for name in helpers), **values}
    return ["run", module or game(), "--config", PROJECT / "rekindle.ini", *words, *settings(**values)]


def report(output):
    """What the probe printed."""
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))


class Case(support.Case):
    def play(self, *words, **options):
        """Runs it headless to its end, with no complaint, and returns what it printed."""
        done = self.rekindle(*arguments("--headless", *words, **options))
        self.assertNotRegex(done.stderr, "(?m)^(error|warning)")
        return done.stdout

    def state(self, *words, **options):
        """The game's struct after such a run, which is also saved as end.save."""
        self.play("--save", "end.save", *words, **options)
        return self.dump("end.save")["game"]
