#!/usr/bin/env python3
"""From a save to the new code's first frame, against the bare compile and link of the edited file.

usage: run.py BUILD_DIR
"""

import os
import queue
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
ROUNDS = 5 if os.environ.get("BENCH_QUICK") else 15
CC = shlex.split(os.environ.get("CC", "cc"))

HEADER = """#pragma once
#include <rekindle.h>
#include <math.h>
#include <stdio.h>
typedef struct { vec2s pos, velocity; float timer; int health; } actor;
typedef struct { actor actors[64]; int score; } game;
"""

# Twenty lines.
FUNCTION = """
void behave_{file}_{number}(game *g, float dt) {{
    for (int i = 0; i < 64; i++) {{
        actor *a = &g->actors[i];
        if (a->health <= {number}) continue;
        a->timer += dt;
        a->velocity.y += {number} * dt;
        a->pos.x += a->velocity.x * dt;
        a->pos.y += a->velocity.y * dt;
        if (a->pos.y > 700) {{
            a->pos.y = 700;
            a->velocity.y = -fabsf(a->velocity.y) / 2;
        }}
        if (a->timer > 2 && rkn_pressed("jump")) {{
            a->timer = 0;
            g->score += a->health;
        }}
    }}
}}

"""

# The game tells when it first draws with a new edit, so that nothing but the engine's own work is timed.
MAIN = """
int edit_number(void);
static void draw(const game *g) {
    (void)g;
    static int shown = -1;
    if (shown == edit_number()) return;
    printf("%d\\n", shown = edit_number());
    fflush(stdout);
}
RKN_GAME(game, .draw = draw);
"""


def source(file, functions):
    return '#include "game.h"\n' + "".join(FUNCTION.format(file=file, number=n) for n in range(functions))


def bare_build(work, edited, others):
    flags = ["-O0", "-g", "-fPIC", f"-I{ROOT / 'include'}"]
    began = time.perf_counter()
    subprocess.run([*CC, *flags, "-c", edited, "-o", work / "edited.o"], check=True)
    subprocess.run([*CC, "-shared", work / "edited.o", *others, "-o", work / "bare.so", "-lm"], check=True)
    return (time.perf_counter() - began) * 1000


def wait_until_idle(engine):
    """The engine precompiles headers after a build, which must not be charged to either side."""
    quiet = 0
    while quiet < 3:
        time.sleep(0.02)
        children = "".join(path.read_text() for path in Path(f"/proc/{engine.pid}/task").glob("*/children"))
        quiet = 0 if children else quiet + 1


def measure(program, work, files, functions):
    """The median milliseconds of the engine and of the bare commands, taking turns."""
    sources = work / "project/src"
    sources.mkdir(parents=True)
    (sources / "game.h").write_text(HEADER)
    others = []
    for file in range(1, files):
        path = sources / f"part{file}.c"
        path.write_text(source(file, functions))
        others.append(work / f"part{file}.o")
        subprocess.run([*CC, "-O0", "-g", "-fPIC", f"-I{ROOT / 'include'}", "-c", path, "-o", others[-1]], check=True)

    edited = sources / "main.c"

    def save(number):
        edited.write_text(source(0, functions) + MAIN + f"int edit_number(void) {{ return {number}; }}\n")

    save(0)
    folders = {f"XDG_{kind}_HOME": str(work / kind) for kind in ("CACHE", "CONFIG", "DATA")}
    with open(work / "log", "w") as log:
        engine = subprocess.Popen([program, "dev", sources.parent, "--headless", "--set", "modules.render=null"],
                                  stdout=subprocess.PIPE, stderr=log, env={**os.environ, **folders}, text=True)
    seen = queue.Queue()
    threading.Thread(target=lambda: [seen.put((int(line), time.perf_counter())) for line in engine.stdout],
                     daemon=True).start()

    def shown_at(number):
        try:
            shown, moment = seen.get(timeout=60)
        except queue.Empty:
            shown = None
        if shown != number:
            sys.exit(f"edit {number} never ran:\n{(work / 'log').read_text()}")
        return moment

    ours, bare = [], []
    try:
        shown_at(0)
        for number in range(1, ROUNDS + 1):
            wait_until_idle(engine)
            began = time.perf_counter()
            save(number)
            ours.append((shown_at(number) - began) * 1000)
            wait_until_idle(engine)
            bare.append(bare_build(work, edited, others))
    finally:
        engine.terminate()
        engine.wait()
    return statistics.median(ours), statistics.median(bare)


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve() / "rekindle"
    with tempfile.TemporaryDirectory() as work:
        ours, bare = measure(program, Path(work, "small"), files=1, functions=4)
        print(f"reload of a 100-line game: {ours:.0f} ms; its bare compile and link: {bare:.0f} ms")
        ours, bare = measure(program, Path(work, "large"), files=10, functions=50)
        print(f"ours_ms={ours:.1f} peer_ms={bare:.1f}")


if __name__ == "__main__":
    main()
