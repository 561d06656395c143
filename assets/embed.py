#!/usr/bin/env python3
"""Usage: embed.py FILE HEADER

Turns FILE into an array named after it, with a zero byte added: quad.vert becomes quad_vert[].
"""
import re
import sys
from pathlib import Path

source, header = map(Path, sys.argv[1:])
name = re.sub(r"\W", "_", source.name)
values = ",".join(map(str, source.read_bytes() + b"\0"))
header.write_text(f"static const unsigned char {name}[] = {{{values}}};\n")
