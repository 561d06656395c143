"""--record, --replay and --hash."""

import os
import re
import shutil
import signal

import support

FIXTURES = support.ROOT / "tests/fixtures"
WALKER = (FIXTURES / "walker.c").read_text()
QUIET = ("--headless", "--set", "modules.render=null")
SMALL = ("--set", "modules.render=soft", "--set", "window.size=160x120")


class Replays(support.Case):
    def setUp(self):
        super().setUp()
        self.compile(WALKER)

    def run_game(self, *words, status=0, game="game.so"):
        return self.rekindle("run", game, *QUIET, *words, status=status)

    def test_real_keys_replay_to_one_hash_under_each_compiler_and_level(self):
        self.compile(WALKER.replace("g->energy +=", 'if (rkn_time_steps() == 1) fputs("ticking\\n", stderr); g->energy +='))
        game = self.start("run", "game.so", *SMALL, "--record", "keys.replay", "--hash", window=True)
        game.wait_for("ticking")
        self.screen.focus()
        for jumps, key in enumerate(("d", "Left", "Right"), 1):
            self.screen.xdotool("keydown", key, "key", "space")
            game.wait_for(f"jumps {jumps}")
            self.screen.xdotool("keyup", key)
        self.assertEqual(game.stop(), 0)
        recorded = game.wait_for("^[0-9a-f]{16}$")[0]
        if "REKINDLE_NEW_FIXTURE" in os.environ:  # The path to keep this recording at, for a new format version.
            shutil.copy(self.folder / "keys.replay", os.environ["REKINDLE_NEW_FIXTURE"])
        for cc in filter(shutil.which, ("gcc", "clang")):
            for level in ("-O0", "-O2"):
                self.compile(WALKER, "other.so", level, cc=cc)
                played = self.run_game("--replay", "keys.replay", "--hash", game="other.so").stdout
                self.assertEqual(played, f"jumps 1\njumps 2\njumps 3\n{recorded}\n", (cc, level))

    def test_replay_of_format_1_still_plays(self):
        self.assertEqual(self.run_game("--replay", FIXTURES / "walker-1.replay").stdout, "jumps 1\njumps 2\njumps 3\n")

    def test_recording_holds_its_start_state(self):
        self.run_game("--ticks", 50, "--save", "half.save")
        recorded = self.run_game("--load", "half.save", "--ticks", 50, "--record", "run.replay", "--hash").stdout
        self.assertEqual(recorded, self.run_game("--ticks", 100, "--hash").stdout)
        self.assertEqual(recorded, self.run_game("--replay", "run.replay", "--hash").stdout)
        self.assertEqual(recorded, self.rekindle("dev", "game.c", *QUIET, "--replay", "run.replay", "--hash").stdout)
        self.run_game("--load", "half.save", "--replay", "run.replay", status=2)

    def test_divergence_names_its_step_and_fails(self):
        self.run_game("--ticks", 100, "--record", "run.replay")
        self.compile(WALKER.replace("900 * dt", "(rkn_time_steps() < 73 ? 900 : 901) * dt"))
        self.assertIn("run.replay: the replay diverged at step 73.", self.run_game("--replay", "run.replay", status=1).stderr)

    def test_killed_run_plays_up_to_its_last_second(self):
        self.compile(WALKER.replace("g->energy +=", 'printf("step %d\\n", (int)rkn_time_steps()), fflush(stdout); g->energy +='))
        game = self.start("run", "game.so", *QUIET, "--record", "run.replay")
        game.wait_for("step 75")
        game.stop(signal.SIGKILL)
        played = self.run_game("--replay", "run.replay").stdout
        self.assertGreaterEqual(int(played.split()[-1]), int(re.findall(r"step (\d+)", game.output)[-1]) - 60)

    def test_file_that_cannot_be_used_is_named_with_its_cause(self):
        self.run_game("--ticks", 100, "--record", "good.replay")
        good = (self.folder / "good.replay").read_bytes()
        self.write("cut.replay", good[:-40])
        self.write("changed.replay", good[:150] + bytes([good[150] ^ 1]) + good[151:])
        for name, cause in (("cut.replay", "cut short"), ("changed.replay", "damaged"), ("game.c", "not a replay"),
                            ("absent.replay", "No such file")):
            self.assertRegex(self.run_game("--replay", name, status=1).stderr, f"{name}.*{cause}")
        self.assertIn("cannot record to", self.run_game("--ticks", 5, "--record", "absent/run.replay", status=1).stderr)

    def test_file_may_be_played_and_recorded_at_once(self):
        recorded = self.run_game("--ticks", 70, "--record", "run.replay", "--hash").stdout
        self.run_game("--replay", "run.replay", "--record", "run.replay")
        self.assertEqual(self.run_game("--replay", "run.replay", "--hash").stdout, recorded)
