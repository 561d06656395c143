"""Each example in game/ runs without a complaint, and replays what real keys and clicks did to it."""

import support

PROJECTS = sorted(path.parent for path in (support.ROOT / "game").glob("**/rekindle.ini"))
SOFT = ("--set", "modules.render=soft", "--set", "modules.audio=null")


class Examples(support.Case):
    def check(self, project):
        run = self.start("run", project, "--record", "run.replay", "--hash", *SOFT, "--set", "log.host=debug", window=True)
        run.wait_for("started game")
        self.screen.focus()
        self.screen.xdotool("keydown", "Right", "key", "Down", "space", "mousemove", 640, 300, "click", 1,
                            "sleep", 0.5, "key", "space", "keyup", "Right")
        self.assertEqual(run.stop(), 0, run.output)
        self.assertNotRegex(run.output, "(?m)^error|unknown key|never freed|: warning:")
        recorded = run.wait_for("^[0-9a-f]{16}$")[0]
        played = self.rekindle("run", project, "--replay", "run.replay", "--hash", "--headless", "--set", "modules.render=null")
        self.assertEqual(played.stdout.split()[-1], recorded)


for each in PROJECTS:
    setattr(Examples, f"test_{each.name}_replays", lambda self, project=each: self.check(project))
