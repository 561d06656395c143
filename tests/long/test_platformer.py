"""The platformer's recording gives one hash under every compiler, level, renderer, frame rate and disk."""

import itertools
import shutil

import ember
import support


class Platformer(ember.Case):
    def setUp(self):
        super().setUp()
        self.expected = self.play("--replay", ember.RECORDING, "--hash").split()[-1]

    def test_each_compiler_and_level_with_each_renderer(self):
        builds = itertools.product(filter(shutil.which, ("gcc", "clang")), ("-O0", "-O2"))
        for (cc, level), renderer in itertools.product(builds, ("null", "soft", "gl")):
            with self.subTest(cc=cc, level=level, renderer=renderer):
                played = self.play("--replay", ember.RECORDING, "--hash", module=ember.game(cc, level),
                                   modules_render=renderer, window_size="160x90")
                self.assertEqual(played.split()[-1], self.expected)

    def test_real_time_at_any_frame_rate_with_slow_loads(self):
        runs = [self.start(*ember.arguments("--headless", "--replay", ember.RECORDING, "--hash", helpers=["probe"],
                                            probe_fps=rate, asset_delay=delay))
                for rate, delay in ((17, 0), (30, 0.2), (60, 0.05), (144, 0), (500, 0.1))]
        for run in runs:
            run.process.wait(10 * support.PATIENCE)
            self.assertEqual((run.wait(), run.output.split()[-1]), (0, self.expected), run.output)

    def test_three_minutes_fit_in_the_history(self):
        seen = ember.report(self.play("--ticks", 20000, helpers=["bot", "probe"], bot_again=True, probe_seek_at=10800,
                                      timeline_memory="256M"))
        self.assertGreaterEqual(seen["history_steps"], 10800)
