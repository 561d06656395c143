"""Runs one side once, and provides the display."""

import contextlib
import os
import re
import signal
import subprocess
from dataclasses import dataclass, field

from . import ROOT, Failure, build

TIMEOUT_S = 180
NULL_DRIVER = {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0"}
SET_BY_RUNNER = {"BENCH_QUICK", "BENCH_PICTURE", "WAYLAND_DISPLAY", *NULL_DRIVER}


@dataclass
class Side:
    name: str
    command: list
    env: dict = field(default_factory=dict)
    for_scale: bool = False

    def run(self, env):
        """Returns the NAME=NUMBER pairs that it printed, and its other lines."""
        command = list(map(str, self.command))
        inherited = {name: value for name, value in os.environ.items() if name not in SET_BY_RUNNER}
        added = {name: str(value) for name, value in {**env, **self.env}.items()}
        with subprocess.Popen([build.watcher(), *command], cwd=ROOT, env={**inherited, **added}, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, start_new_session=True) as process:
            try:
                output, errors = process.communicate(timeout=TIMEOUT_S)
            except subprocess.TimeoutExpired:
                raise Failure(f"{' '.join(command)} took more than {TIMEOUT_S} s") from None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            raise Failure(f"{' '.join(command)} exited with {process.returncode}:\n{errors[-2000:]}")
        return parse(output)

    def measure(self, env, *needed):
        values, _ = self.run(env)
        for name in needed:
            if name not in values:
                raise Failure(f"{' '.join(map(str, self.command))} printed no {name}=")
        return values


def parse(output):
    values, other_lines = {}, []
    for line in filter(None, output.splitlines()):
        if re.fullmatch(r"(\w+=\d+(\.\d+)? ?)+", line):
            for name, number in (pair.split("=") for pair in line.split()):
                values[name] = float(number) if "." in number else int(number)
        else:
            other_lines.append(line)
    return values, other_lines


@contextlib.contextmanager
def virtual_display():
    """Starts an Xvfb on a free number, and yields the environment that selects it."""
    try:
        build.install_debian(("xvfb", "libgl1", "libgl1-mesa-dri"))
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    except (FileNotFoundError, build.Unavailable) as cause:
        raise Failure(f"Xvfb is needed and could not be installed: {cause}") from None
    with server:
        try:
            number = server.stdout.readline().strip()
            if not number:
                raise Failure("Xvfb did not start")
            yield {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()
