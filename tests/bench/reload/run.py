#!/usr/bin/env python3
"""From a save to the new code's first frame, against the bare compile and link of the edited file.

usage: run.py BUILD_DIR
"""

import os
import queue
import re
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
COMPILE = [*CC, "-O0", "-g", "-fPIC", f"-I{ROOT / 'include'}", "-c"]

HEADER = """#pragma once
#include <rekindle.h>
#include <math.h>
#include <stdio.h>
typedef struct { vec2s pos, velocity; float timer; int health; } actor;
typedef struct { actor actors[64]; int score; } game;
"""

# A megabyte of state, in which every element gains or loses a field with each edit.
LARGE_STATE = """#include <rekindle.h>
typedef struct {{ {field} vec2s pos, velocity; float timer; int health; }} actor;
typedef struct {{ actor actors[43691]; }} game;
int edit_number(void) {{ return {number}; }}
#include <stdio.h>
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


def timed(command):
    began = time.perf_counter()
    subprocess.run(command, check=True)
    return (time.perf_counter() - began) * 1000


class Engine:
    """`rekindle dev` on work/project, whose first edit has the number 0."""

    def __init__(self, program, work):
        self.log = work / "log"
        folders = {f"XDG_{kind}_HOME": str(work / kind) for kind in ("CACHE", "CONFIG", "DATA")}
        command = [program, "dev", work / "project", "--headless", "--set=modules.render=null", "--set=log.level=debug"]
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env={**os.environ, **folders})
        self.seen = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        self.process.terminate()
        self.process.wait()

    def listen(self):
        for line in self.process.stdout:
            self.seen.put((int(line), time.perf_counter()))

    def wait_for_edit(self, number):
        """Returns when it first drew, once the engine is idle: it precompiles headers after a build."""
        try:
            shown, moment = self.seen.get(timeout=60)
        except queue.Empty:
            shown = None
        if shown != number:
            sys.exit(f"edit {number} never ran:\n{self.log.read_text()}")
        quiet = 0
        while quiet < 3:
            time.sleep(0.02)
            lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
            quiet = 0 if any(path.read_text() for path in lists) else quiet + 1
        return moment


def time_reloads(program, work, files, functions):
    """The median milliseconds of the engine and of the bare commands, taking turns."""
    sources = work / "project/src"
    sources.mkdir(parents=True)
    (sources / "game.h").write_text(HEADER)
    objects = [work / f"part{file}.o" for file in range(files)]
    for file in range(1, files):
        (sources / f"part{file}.c").write_text(source(file, functions))
        timed([*COMPILE, sources / f"part{file}.c", "-o", objects[file]])

    def save(number):
        (sources / "main.c").write_text(source(0, functions) + MAIN + f"int edit_number(void) {{ return {number}; }}\n")

    ours, bare = [], []
    save(0)
    with Engine(program, work) as engine:
        engine.wait_for_edit(0)
        for number in range(1, ROUNDS + 1):
            began = time.perf_counter()
            save(number)
            ours.append((engine.wait_for_edit(number) - began) * 1000)
            bare.append(timed([*COMPILE, sources / "main.c", "-o", objects[0]]) +
                        timed([*CC, "-shared", *objects, "-o", work / "bare.so", "-lm"]))
    return statistics.median(ours), statistics.median(bare)


def time_swaps(program, work):
    (work / "project/src").mkdir(parents=True)

    def save(number):
        state = LARGE_STATE.format(field="int added;" * (number % 2), number=number)
        (work / "project/src/main.c").write_text(state + MAIN)

    save(0)
    with Engine(program, work) as engine:
        engine.wait_for_edit(0)
        for number in range(1, ROUNDS + 1):
            save(number)
            engine.wait_for_edit(number)
    return statistics.median(map(float, re.findall(r"held the frame for ([\d.]+) ms", engine.log.read_text())))


def time_header(work):
    (work / "with.c").write_text("#include <rekindle.h>\nint a;\n")
    (work / "without.c").write_text("int a;\n")
    return statistics.median(timed([*COMPILE, work / "with.c", "-o", work / "a.o"]) -
                             timed([*COMPILE, work / "without.c", "-o", work / "a.o"]) for _ in range(ROUNDS))


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve() / "rekindle"
    with tempfile.TemporaryDirectory() as work:
        print(f"#include <rekindle.h> adds {time_header(Path(work)):.1f} ms to a compile")
        print(f"a swap that migrates 1 MB holds the frame for {time_swaps(program, Path(work, 'swap')):.2f} ms")
        ours, bare = time_reloads(program, Path(work, "small"), files=1, functions=4)
        print(f"a 100-line game reloads in {ours:.0f} ms; its bare compile and link take {bare:.0f} ms")
        ours, bare = time_reloads(program, Path(work, "large"), files=10, functions=50)
        print(f"ours_ms={ours:.1f} peer_ms={bare:.1f}")


if __name__ == "__main__":
    main()
