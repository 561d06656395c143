#!/usr/bin/python3 -B
"""Times the platformer's busiest level while the bot plays it, and seeks through three minutes of its history.

The game is built as `rekindle dev` builds it, at -O0. REKINDLE_BUILD names another build folder.
"""

import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))

import ember
import support

THREE_MINUTES = 3 * 60 * 60


def probe(*words, **options):
    home = {f"XDG_{kind}_HOME": str(ember.WORKSHOP) for kind in ("DATA", "CONFIG")}
    command = [support.REKINDLE, *ember.arguments("--headless", *words, **options)]
    return ember.report(subprocess.run(list(map(str, command)), env={**os.environ, **home}, check=True, text=True,
                                       stdout=subprocess.PIPE).stdout)


def show(name, value, budget, unit, remark):
    print(f"{name:14}{value:8.2f} {unit}  of {budget:<4} {'ok' if value <= budget else 'MISSED':7} {remark}", flush=True)


def main():
    seen = probe("--replay", ember.RECORDING, helpers=["probe"], modules_render="soft")
    show("demo-logic", seen["logic_ms"], 0.5, "ms",
         f"median of {seen['frames']} steps, {seen['entities']} entities; 99% under {seen['logic_p99_ms']:.2f}")
    show("demo-soft", seen["draw_ms"], 4, "ms",
         f"1280x720, {seen['draw_calls']} draw calls; 99% under {seen['draw_p99_ms']:.2f}")
    seen = probe("--ticks", THREE_MINUTES + 1, helpers=["bot", "probe"], bot_again=True, probe_seek_at=THREE_MINUTES,
                 timeline_memory="256M")
    kept_all = seen["history_steps"] >= THREE_MINUTES
    show("demo-history", seen["history_bytes"] / 2**20 if kept_all else float("inf"), 256, "MB",
         f"{seen['history_steps']} steps")
    show("demo-seek", seen["slowest_seek_ms"], 50, "ms", "the slowest of 200")


if __name__ == "__main__":
    main()
