#!/usr/bin/python3 -B
"""Requests 200 images of 1024x1024 in one tick, and times the main thread's share in its own processor time.

REKINDLE_BUILD names another build folder.
"""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))

import test_assets

BUDGET_MS = 4
RUNS = 5


def longest_frame(renderer):
    case = test_assets.FloodCase()
    case.setUp()
    try:
        loaded, _, _, times = case.flood(200, "--set", f"modules.render={renderer}")
    finally:
        case.doCleanups()
    if loaded != 200:
        sys.exit(f"only {loaded:.0f} of 200 images loaded")
    return max(times)


for renderer in ("gl", "soft"):
    longest = [longest_frame(renderer) for _ in range(RUNS)]
    middle = statistics.median(longest)
    print(f"loading-{renderer:6}{middle:8.2f} ms  of {BUDGET_MS:<4} {'ok' if middle <= BUDGET_MS else 'MISSED':7}",
          f"the longest frame, median of {RUNS} runs; at worst {max(longest):.2f}", flush=True)
