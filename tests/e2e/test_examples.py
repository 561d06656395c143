"""Each example in game/ runs without a complaint, and replays what real keys and clicks did to it."""

import support

PROJECTS = sorted(path.parent for path in (support.ROOT / "game").glob("**/rekindle.ini"))
SOFT = ("--set", "modules.render=soft", "--set", "modules.audio=null")

# Says when the last key has reached a step, before a menu can take it.
WITNESS = """#include <rekindle.h>
static void watch(void) {
    rkn_input_event event;
    for (size_t at = 0; rkn_input_next(&at, &event);)
        if (event.type == RKN_INPUT_RELEASE && event.control == RKN_KEY_RIGHT) rkn_log_info("all keys have come");
}
RKN_MODULE("witness", RKN_HOOKS({RKN_PHASE_STEP_BEGIN, -60, watch}));
"""


class Examples(support.Case):
    def check(self, project):
        settings = ["--set", f"modules.start={self.compile(WITNESS, 'witness.so')}", "--hash"]
        if project.name == "netsync":
            settings += ["--set", "net.port=0"]
        run = self.start("run", project, "--record", "run.replay", *settings, *SOFT, "--set", "log.host=debug", window=True)
        run.wait_for("started game")
        self.screen.focus()
        self.screen.xdotool("keydown", "Right", "key", "Down", "space", "mousemove", 640, 300, "click", 1,
                            "sleep", 0.5, "key", "space", "keyup", "Right")
        run.wait_for("all keys have come")
        self.assertEqual(run.stop(), 0, run.output)
        self.assertNotRegex(run.output, "(?m)^error|unknown key|never freed|: warning:")
        recorded = run.wait_for("^[0-9a-f]{16}$")[0]
        played = self.rekindle("run", project, "--replay", "run.replay", *settings, "--headless", "--set", "modules.render=null")
        self.assertEqual(played.stdout.split()[-1], recorded)


for each in PROJECTS:
    setattr(Examples, f"test_{each.name}_replays", lambda self, project=each: self.check(project))
