"""Faults in the real program: the report, what comes after it, and the exit status."""

import os
import re
import shutil
import signal
import unittest

import support

# MISTAKE names the line of mistake() that runs, in step 5 or in the callback that WHEN names.
GAME = r"""#include <rekindle.h>
#include <rekindle/os.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
typedef struct { int ticks, scores[4]; } game;
static int *volatile nowhere;
static volatile int zero;
static int is(const char *name, const char *value) { return getenv(name) && !strcmp(getenv(name), value); }
static int deep(int n) { return deep(n + 1) + zero; } // stack overflow
static void smash(size_t size) { char name[8]; memset(name, 'A', size); } // smashed stack
static void *crash_thread(void *unused) { *nowhere = 1; return unused; } // thread
static void in_thread(void) { pthread_t other; pthread_create(&other, 0, crash_thread, 0); pthread_join(other, 0); }
static void break_heap(void) { char *a = malloc(50000), *b = malloc(50000); free(a); free(a); free(b); } // heap
static void mistake(game *g) {
#ifndef FIXED
    if (is("MISTAKE", "null pointer write")) *nowhere = 1;
    if (is("MISTAKE", "division by zero")) g->ticks /= zero;
    if (is("MISTAKE", "failed assertion")) rkn_assert(g->ticks < 0);
    if (is("MISTAKE", "abort")) abort();
    if (is("MISTAKE", "stack overflow")) deep(0);
    if (is("MISTAKE", "smashed stack")) smash(64);
    if (is("MISTAKE", "overrun of the state")) memset(g->scores, 1, 40 + zero);
    if (is("MISTAKE", "endless loop")) for (;;) usleep(1000);
    if (is("MISTAKE", "null pointer read")) rkn_texture_load((const char *)nowhere + 8);
    if (is("MISTAKE", "busy")) for (;;) rkn_intern("a text that is looked up under a lock");
    if (is("MISTAKE", "lock")) rkn_lock_enter(rkn_lock_create()), *nowhere = 1;
    if (is("MISTAKE", "heap")) break_heap();
    if (is("MISTAKE", "thread")) in_thread();
    if (is("MISTAKE", "exit")) exit(7);
#endif
}
static void init(game *g) { if (is("WHEN", "init")) mistake(g); puts("init done"); fflush(stdout); }
static void tick(game *g, float dt) {
    if (++g->ticks == 5 && !getenv("WHEN")) mistake(g);
    if (g->ticks <= 6) printf("tick %d\n", g->ticks), fflush(stdout);
}
static void draw(const game *g) { if (g->ticks >= 5 && is("WHEN", "draw")) mistake((game *)g); }
RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""

QUIET = ("--headless", "--set", "modules.render=null")
IMPATIENT = ("--set", "fault.hang_seconds=0.2")  # Only where it is tested: a slow machine could take as long for an honest step.


def line_of(mistake):
    lines = GAME.splitlines()
    marked = [text for text in lines if text.endswith("// " + mistake)] or [text for text in lines if f'"{mistake}")' in text]
    return lines.index(marked[0]) + 1


class Faults(support.Case):
    def setUp(self):
        super().setUp()
        self.compile(GAME, "game.so", "-fstack-protector-strong")

    def crash(self, mistake, *words, status=1, **env):
        return self.rekindle("run", "game.so", *QUIET, *words, status=status, env={"MISTAKE": mistake, **env})

    def test_each_kind_is_reported_with_its_line_and_the_state_is_that_before_the_step(self):
        before = self.crash("", "--ticks", 4, "--hash", status=0).stdout.split()[-1]
        for mistake in ("null pointer write", "division by zero", "failed assertion", "abort", "stack overflow",
                        "smashed stack", "overrun of the state", "endless loop", "null pointer read"):
            with self.subTest(mistake):
                done = self.crash(mistake, "--ticks", 9, "--hash", *(IMPATIENT if mistake == "endless loop" else ()))
                self.assertRegex(done.stderr, rf"game\.c:{line_of(mistake)}: {mistake} in \w+\(\), tick 5\. Rolled back")
                self.assertEqual(done.stdout.split()[-1], before)

    def test_endless_loop_of_engine_calls_is_left_between_two_of_them(self):
        done = self.crash("busy", "--ticks", 9, *IMPATIENT)
        self.assertRegex(done.stderr, rf"game\.c:{line_of('busy')}: endless loop .* Rolled back")

    def test_fault_leaves_a_replay_that_reproduces_it(self):
        for when in ({}, {"WHEN": "init"}, {"WHEN": "draw"}):
            with self.subTest(when):
                first = self.crash("abort", "--ticks", 9, **when).stderr
                replay = re.search(r"--replay (.+)", first)[1]
                headline = re.search(r"game\.c:.*, tick \d+", first)[0]
                self.assertIn(headline, self.crash("abort", "--replay", replay, **when).stderr)
                self.crash("", "--replay", replay, status=0)

    def test_run_waits_and_the_next_good_build_resumes_from_that_step(self):
        game = self.start("run", "game.so", *QUIET, env={"MISTAKE": "division by zero"})
        game.wait_for(r"tick 5\. Rolled back and paused: fix it and save\.")
        self.compile(GAME.replace("int ticks,", "int added, ticks,"), "game.so", "-DFIXED")
        game.wait_for("reloaded")
        self.assertEqual(game.wait_for(r"^(tick \d+|init done)")[1], "tick 5")
        game.wait_for("^tick 6")
        self.assertEqual(game.stop(), 0)

    def test_first_build_that_crashes_in_init_gives_one_report_and_a_fixed_one_starts(self):
        self.write("src/game.c", GAME)
        game = self.start("dev", "src/game.c", *QUIET, env={"MISTAKE": "null pointer write", "WHEN": "init"})
        game.wait_for("this report is in")
        self.write("src/game.c", "#define FIXED\n" + GAME)
        game.wait_for("init done")
        game.wait_for("^tick 6")
        self.assertEqual(game.output.count("null pointer write"), 1)
        self.assertEqual(game.stop(), 0)

    def test_interrupt_while_a_fault_waits_is_a_clean_exit(self):
        game = self.start("run", "game.so", *QUIET, env={"MISTAKE": "abort", "WHEN": "draw"})
        game.wait_for("this report is in")
        self.assertEqual(game.stop(signal.SIGINT), 0)
        self.assertEqual(game.output.count("Rolled back"), 1)

    def test_process_that_cannot_be_trusted_leaves_a_save_of_that_step_and_exits(self):
        # A sanitizer has an allocator of its own, and reports the double free itself.
        for mistake in ("lock", "thread") + (() if support.SANITIZER else ("heap",)):
            with self.subTest(mistake):
                report = self.crash(mistake).stderr
                self.assertIn(f"game.c:{line_of(mistake)}: ", report)
                save = re.search(r"resume from this step with --load (.+)", report)[1]
                self.assertEqual(self.crash("", "--load", save, "--ticks", 1, status=0).stdout, "tick 5\n")
                self.assertEqual(os.listdir(self.folder / "tmp"), [])

    @unittest.skipIf(support.SANITIZER == "address", "what is in use at exit() looks like a leak")
    def test_exit_is_no_fault_and_ends_the_recording(self):
        self.assertNotIn("error", self.crash("exit", "--ticks", 9, "--record", "run.replay", status=7).stderr)
        self.assertIn("tick 4", self.crash("exit", "--replay", "run.replay", status=7).stdout)

    def test_overrun_far_past_the_state_has_its_line(self):
        self.compile(GAME.replace("memset(g->scores, 1, 40 + zero)", "g->scores[1000 + zero] = 1"))
        self.assertIn(f"game.c:{line_of('overrun of the state')}: overrun", self.crash("overrun of the state", "--ticks", 9).stderr)

    def test_exit_loses_no_save(self):
        self.compile(GAME.replace("exit(7)", 'rkn_save_write_world("last"), exit(0)'))
        for when in ({}, {"WHEN": "draw"}):
            done = self.crash("exit", "--ticks", 9, "--save", "out.save", "--record", "run.replay", "--hash", status=0, **when)
            self.assertEqual(self.dump("out.save")["game"]["ticks"], 5)
            [slot] = self.folder.rglob("last.save")
            self.assertEqual(self.dump(slot)["game"]["ticks"], 5)
            slot.unlink()
            self.assertEqual(self.crash("exit", "--replay", "run.replay", "--hash", status=0, **when).stdout, done.stdout)
            for each in self.folder.rglob("last.save*"):
                each.unlink()

    def test_hash_has_the_last_line_to_itself_whatever_the_game_printed(self):
        for ending in ("", r"\n"):
            self.compile(GAME.replace(r"tick %d\n", "tick %d" + ending))
            self.assertRegex(self.crash("", "--ticks", 1, "--hash", status=0).stdout, r"tick 1\n[0-9a-f]{16}\n$")

    def test_closing_the_terminal_is_a_clean_exit(self):
        game = self.start("run", "game.so", *QUIET, "--save", "out.save")
        game.wait_for("tick 2")
        self.assertEqual(game.stop(signal.SIGHUP), 0)
        self.assertGreaterEqual(self.dump("out.save")["game"]["ticks"], 2)

    def test_fault_of_an_optimised_build_that_hides_its_caller_says_how_to_see_it(self):
        self.compile("""#include <rekindle.h>
            #include <stdio.h>
            typedef struct { FILE *file; } game;
            static void tick(game *g, float dt) { fclose(g->file); }
            RKN_GAME(game, .tick = tick);""", "game.so", "-O2")
        self.assertIn("-fno-optimize-sibling-calls", self.crash("", "--ticks", 1).stderr)

    def test_pause_is_not_a_hang(self):
        self.compile(GAME.replace("exit(7)", 'puts("stopping"), fflush(stdout), raise(SIGSTOP)')
                     .replace("#include <stdio.h>", "#include <signal.h>\n#include <stdio.h>"))
        game = self.start("run", "game.so", *QUIET, *IMPATIENT, "--ticks", 9, env={"MISTAKE": "exit"})
        game.wait_for("stopping")
        support.time.sleep(1.6)  # Twice what a sleep is allowed; a longer pause would do no harm.
        support.wait_until(lambda: game.process.send_signal(signal.SIGCONT) or game.process.poll() is not None)
        self.assertEqual(game.wait(), 0, game.output)

    @unittest.skipIf(support.SANITIZER, "a sanitized engine is not for shipping")
    def test_packed_game_writes_addresses_a_build_id_and_a_replay_and_exits(self):
        self.write("shipped/src/game.c", GAME)
        self.write("shipped/rekindle.ini", "[game]\nname = Shipped\n[modules]\nrender = null\n")
        self.rekindle("pack", "shipped", "-o", "dist")
        env = {"MISTAKE": "null pointer write"}
        told = self.rekindle("--headless", program=self.folder / "dist/shipped", status=1, env=env).stderr
        report = (self.folder / re.search(r"this report is in (.+)", told)[1]).read_text()
        self.assertRegex(report, r"game\+0x[0-9a-f]+: null pointer write")
        self.assertRegex(report, r"build id of game: [0-9a-f]{16}")
        shutil.copy(re.search(r"--replay (.+)", report)[1], self.folder / "player.replay")
        self.assertRegex(self.crash("null pointer write", "--replay", "player.replay").stderr, r"game\.c:\d+: null .* tick 5")
