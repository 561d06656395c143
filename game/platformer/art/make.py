#!/usr/bin/env python3
"""Regenerates ../assets: everything, or only the parts named on the command line."""

import importlib
import sys

PARTS = ("sprites", "backdrops", "interface", "levels", "effects", "music")

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        if part not in PARTS:
            sys.exit(f"make.py: no part '{part}'; the parts are {', '.join(PARTS)}")
        importlib.import_module(part).make()
