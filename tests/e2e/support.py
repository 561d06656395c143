"""Drives the real program as a user does. Each test has a folder and a home of its own.

    class Jumping(support.Case):
        def test_space_jumps(self):
            self.write("game.c", SOURCE)
            game = self.start("dev", "game.c", window=True)
            game.wait_for("ready")
            self.screen.focus()
            self.screen.key("space")
            game.wait_for("jumps 1")

Run as a script, it runs the tests of one file.
"""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

from PIL import Image, ImageGrab

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("REKINDLE_BUILD", ROOT / "build"))
REKINDLE = BUILD / "rekindle"
CORPUS = ROOT.parent / "shared/corpus"
SANITIZER = os.environ.get("REKINDLE_SANITIZER", "")
PATIENCE = 120  # Seconds. Only a failing test waits this long.

needs_corpus = unittest.skipUnless(CORPUS.is_dir(), "there is no corpus in ../shared")


def wait_until(condition, what="a condition"):
    """Polls until the condition is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value


class Screen:
    """An Xvfb display, shared by the tests of a file."""

    shared = None

    def __init__(self, size="1280x720", *options):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-noreset", "-nolisten", "tcp", "-screen",
                                        "0", f"{size}x24", *options], pass_fds=[writer], stderr=subprocess.DEVNULL)
        atexit.register(self.close)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            self.name = ":" + pipe.readline().strip()

    def close(self):
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": self.name},
                              capture_output=True, text=True, timeout=PATIENCE).stdout.strip()

    def window(self):
        return wait_until(lambda: self.xdotool("search", "--onlyvisible", "--name", ".+"), "a window").split()[-1]

    def focus(self):
        """Waits for the game's window, puts it in the corner, and gives it the keyboard."""
        window = self.window()
        self.xdotool("windowmove", window, 0, 0, "windowfocus", "--sync", window)
        return window

    def key(self, *keys):
        self.xdotool("key", *keys)

    def grab(self):
        return ImageGrab.grab(xdisplay=self.name).convert("RGB")

    def wait_for_pixel(self, place, color):
        wait_until(lambda: self.grab().getpixel(place) == color,
                   lambda: f"{color} at {place}, which is {self.grab().getpixel(place)}")


class Process:
    """A running program. `output` is its standard output and error together."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, start_new_session=True, **options)
        self.pid = self.process.pid
        self.output = ""
        self.seen = 0
        self.ended = False
        self.changed = threading.Condition()
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            with self.changed:
                self.output += line.decode(errors="replace")
                self.changed.notify_all()
        with self.changed:
            self.ended = True
            self.changed.notify_all()

    def wait_for(self, pattern):
        """Waits for a match after the previous one, and returns it."""
        expression = re.compile(pattern, re.M)
        with self.changed:
            self.changed.wait_for(lambda: expression.search(self.output, self.seen) or self.ended, PATIENCE)
            match = expression.search(self.output, self.seen)
        if not match:
            raise AssertionError(f"never printed {pattern!r}; it printed:\n{self.output[-4000:]}")
        self.seen = match.end()
        return match

    def wait(self):
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        return status

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        return self.wait()

    def kill(self):
        if self.process.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
        self.wait()
        self.process.stdout.close()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="case-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("XDG_") and name != "DISPLAY"}
        for name, folder in (("HOME", "home"), ("TMPDIR", "tmp")):
            (self.folder / folder).mkdir()
            self.environment[name] = str(self.folder / folder)

    @property
    def screen(self):
        Screen.shared = Screen.shared or Screen()
        return Screen.shared

    def write(self, name, contents):
        """Writes text or bytes in the test's folder, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def options(self, env, cwd, window):
        display = {"DISPLAY": self.screen.name} if window else {}
        return {"env": {**self.environment, **display, **(env or {})}, "cwd": cwd or self.folder}

    def rekindle(self, *words, status=0, env=None, cwd=None, window=False, program=REKINDLE):
        """Runs to the end, checks the exit status (unless it is None) and that nothing leaked."""
        done = subprocess.run([str(program), *map(str, words)], stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace", timeout=PATIENCE, **self.options(env, cwd, window))
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-4000:])
        for trouble in ("never freed", "which has stopped"):
            self.assertNotIn(trouble, done.stderr)
        return done

    def start(self, *words, env=None, cwd=None, window=False, program=REKINDLE):
        process = Process([program, *words], **self.options(env, cwd, window))
        self.addCleanup(process.kill)
        return process

    def compile(self, source, output="game.so", *flags, cc="cc"):
        """Builds source text with a bare compiler, and moves the module into place in one step."""
        path = self.folder / output
        text = self.write(path.with_suffix(".c"), source)
        done = subprocess.run([cc, "-g", "-shared", "-fPIC", f"-I{ROOT / 'include'}", text, "-o", f"{path}.new",
                               *map(str, flags)], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        os.replace(f"{path}.new", path)
        return path

    def image(self, name):
        with Image.open(self.folder / name) as image:
            return image.convert("RGBA")

    def dump(self, name):
        return json.loads(self.rekindle("dump", name).stdout)


def main(path, case=None):
    sys.path[:0] = [str(Path(path).parent), str(Path(__file__).parent)]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{case}*"] if case else None
    result = unittest.TestResult()
    loader.loadTestsFromName(Path(path).stem).run(result)
    for test, trace in result.failures + result.errors:
        print(f"FAIL {test}\n{trace}")
    for test, reason in result.skipped:
        print(f"skip {test}: {reason}")
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    print(f"{max(0, result.testsRun - failed - len(result.skipped))} passed, {failed} failed, {len(result.skipped)} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
