"""docs/tutorial.md, followed with the code that the page itself gives."""

import support
from live_games import Case, documented

SILENT = ("--set", "modules.render=soft", "--set", "modules.audio=null")


def fragment(marker):
    return documented("tutorial.md", marker).strip()


class Tutorial(Case):
    def replace(self, old, new, name="catcher/src/game.c"):
        text = (self.folder / name).read_text()
        self.assertEqual(text.count(old), 1, old)
        self.write(name, text.replace(old, new))

    def add_after(self, line, new):
        self.replace(line, f"{line}\n{new}")

    def make_effortless_project(self):
        """Each star is caught as it lands."""
        self.rekindle("new", "catcher")
        self.replace("bool is_caught =", "bool is_caught = s->pos.y >= GROUND ||")

    def add_the_clock(self):
        field, counting, showing = fragment("float seconds;").split("\n\n")
        self.add_after("int streak, best;", field)
        self.add_after("    move_robot(g, dt);", counting)
        self.replace("    rkn_draw_pop();", showing + "\nrkn_draw_pop();")

    def test_the_finished_game_plays_pauses_and_keeps_its_best(self):
        self.make_effortless_project()
        loading, saving = fragment("rkn_save_exists").split("\n\n")
        self.replace("jump_speed = 240", "jump_speed = 320")
        self.add_the_clock()
        self.add_after("drop_star(s, s->pos.y - HEIGHT);", fragment("catch.wav"))
        self.replace("[input]", "[input]\npause = key:escape, pad:start", "catcher/rekindle.ini")
        self.replace("RKN_GAME(game,", fragment("static void ui") + "\nRKN_GAME(game, .ui = ui,")
        self.add_after("static void init(game *g) {", loading + '\nrkn_log_info("best %d", g->best);')
        self.replace("if (g->streak > g->best) g->best = g->streak;", saving)

        played = self.rekindle("run", "catcher", "--headless", "--ticks", 300, *SILENT)
        self.assertEqual(played.stderr, "best 0\n")

        game = self.start("dev", "catcher", *SILENT, "--set", "window.size=320x180", window=True)
        game.wait_for("best [1-9]")
        self.screen.focus()

        def quits():
            self.screen.key("Escape", "Down", "Return")
            return game.ended

        support.wait_until(quits, "the pause menu to quit")
        self.assertEqual(game.wait(), 0, game.output)

    def test_adding_the_clock_keeps_the_streak(self):
        self.make_effortless_project()
        self.rekindle("run", "catcher", "--headless", "--ticks", 300, "--save", "before.save", *SILENT)
        self.add_the_clock()
        self.rekindle("run", "catcher", "--headless", "--ticks", 1, "--load", "before.save", "--save", "after.save", *SILENT)
        before, after = self.dump("before.save")["game"], self.dump("after.save")["game"]
        self.assertGreaterEqual(after["streak"], max(before["streak"], 1))
        self.assertAlmostEqual(after["seconds"], 1 / 60)

    def test_its_crash_is_reported_with_the_games_frames_alone(self):
        self.rekindle("new", "catcher")
        self.add_after("if (!is_caught && s->pos.y < GROUND) return;", "*(int *)0 = 1;")
        report = self.rekindle("run", "catcher", "--headless", "--ticks", 300, *SILENT, status=1).stderr
        self.assertRegex(report, r"step \d+\n.*\n  backtrace:\n +#0 +move_star\(\).*\n +#1 +tick\(\).*\n  build id")
