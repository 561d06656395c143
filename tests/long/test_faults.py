"""Faults a hundred times over, under a debugger, and many more histories than CI has time for."""

import re
import shutil
import subprocess
import unittest

import support
import test_fault
import test_timeline


class Faults(support.Case):
    def test_each_kind_is_survived_a_hundred_times_running(self):
        subprocess.run(["ninja", "-C", support.BUILD, "tests/unit/fault-recovery"], check=True, capture_output=True)
        done = subprocess.run([support.BUILD / "tests/unit/fault-recovery", "each_kind"], capture_output=True, text=True,
                              env={**self.environment, "REKINDLE_FAULT_ROUNDS": "100"})
        self.assertEqual(re.findall(r"\d+ passed, \d+ failed", done.stdout), ["3 passed, 0 failed"], done.stdout[-4000:])

    @unittest.skipUnless(shutil.which("gdb"), "there is no gdb")
    def test_debugger_pauses_sees_the_whole_stack_and_passes_the_fault_on(self):
        self.compile(test_fault.GAME)
        script = ("set breakpoint pending on", "break mistake", "run", "shell sleep 1", "backtrace", "continue", "continue")
        done = self.rekindle("-batch", *(word for line in script for word in ("-ex", line)), "--args", support.REKINDLE, "run",
                             "game.so", *test_fault.QUIET, *test_fault.IMPATIENT, "--ticks", 9, program="gdb", status=None,
                             env={"MISTAKE": "null pointer write"})
        self.assertRegex(done.stdout, r"(?s)#0 +mistake.* in tick .* in main .*SIGSEGV.*exited with code 01")
        self.assertRegex(done.stderr, r"game\.c:\d+: null pointer write in mistake\(\), tick 5\. Rolled back")


class Histories(support.Case):
    SEEDS, STEPS = range(2, 12), 5000
    check_moves = test_timeline.Timeline.check_moves
    test_going_back = test_timeline.Timeline.test_going_back_gives_the_values_of_then_across_reloads_and_struct_changes
