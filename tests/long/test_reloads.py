"""Reloading for a long time, and under a debugger."""

import os
import re
from pathlib import Path

import support
from live_games import QUIET, Case, talker


def resident_kb(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def idle_descriptors(pid):
    """The fewest seen over a moment, since a build holds a few while it lasts."""
    counts = []
    support.wait_until(lambda: counts.append(len(os.listdir(f"/proc/{pid}/fd"))) or len(counts) == 50)
    return min(counts)


class Reloading(Case):
    def test_thousand_reloads_leak_no_descriptor_little_memory_and_no_file(self):
        def save(number):
            text = talker(f"build {number}")
            self.write("game.c", text.replace("{ int ticks;", "{ float extra; int ticks;") if number % 2 else text)

        def reload(numbers):
            for number in numbers:
                save(number)
                self.assert_reloads_to(game, f"build {number}")
            return idle_descriptors(game.pid), resident_kb(game.pid)

        save(0)
        game = self.dev("game.c")
        game.wait_for("running build 0")
        descriptors_before, kb_before = reload(range(1, 11))
        descriptors, kb = reload(range(11, 1011))
        print(f"each reload kept {(kb - kb_before) / 1000:.0f} KB")
        self.assertEqual(descriptors, descriptors_before)
        self.assertLess((kb - kb_before) / 1000, 200)
        self.assertEqual(game.output.count("reloaded in"), 1010)
        self.assert_stops_cleanly(game)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        self.assertLess(len(list(self.folder.glob("home/.cache/rekindle/builds/*/*"))), 16)

    def test_breakpoint_holds_in_each_new_build(self):
        def source(number):
            marker = "static void first_tick(int build) {\n    fflush(stdout);\n}\nstatic void tick("
            return talker("any").replace("static void tick(", marker).replace("(void)dt;", f"if (!said) first_tick({number});")

        self.write("p/src/game.c", source(1))
        commands = ["set breakpoint pending on", "set debuginfod enabled off", "break first_tick", "run"]
        for number in (2, 3):
            self.write(f"next{number}.c", source(number))
            commands += [f"shell cp next{number}.c p/src/game.c", "continue"]
        words = [word for command in (*commands, "up", "print *g", "kill") for word in ("-ex", command)]
        shown = self.rekindle("-nx", "-batch", *words, "--args", support.REKINDLE, "dev", "p", *QUIET, program="gdb").stdout
        self.assertEqual(re.findall(r"first_tick \(build=(\d)\) at \S*src/game.c:5", shown), ["1", "2", "3"], shown)
        self.assertIn("fflush(stdout);", shown)
        self.assertRegex(shown, r"ticks = [1-9]")
