"""The program behind tools/bench."""

import os
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rekindle" / "bench"


class Failure(Exception):
    """Something went wrong that the message alone explains."""


def note(message):
    print(message, file=sys.stderr, flush=True)
