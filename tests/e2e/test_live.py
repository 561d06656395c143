"""From a save to new code: `new`, `dev`, `build` and `run`."""

import json
import os
import re
import shutil
import subprocess
import unittest

import support
from live_games import QUIET, Case, documented, talker


class FirstMinutes(Case):
    def test_the_smallest_game_plays_and_its_struct_changes_under_it(self):
        source = """#include <rekindle.h>
#include <stdio.h>
typedef struct {
    vec2s pos;
    int jumps;
    rkn_texture hero;
} game;
static void init(game *g) { g->hero = rkn_texture_load("asset:/hero.png"); }
static void tick(game *g, float dt) {
    g->pos.x += rkn_stick("move").x * 120 * dt;
    if (rkn_pressed("jump")) g->jumps++;
    if (rkn_released("jump")) printf("jumps %g, x %d\\n", (double)g->jumps, (int)g->pos.x), fflush(stdout);
}
static void draw(const game *g) { rkn_draw_sprite(.texture = g->hero, .pos = g->pos); }
RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""
        self.write("game.c", source)
        (self.folder / "assets").mkdir()
        support.Image.new("RGB", (16, 16), (0, 255, 255)).save(self.folder / "assets/hero.png")
        game = self.start("dev", self.folder / "game.c", "--set", "window.size=640x160", "--set",
                          "modules.render=soft", window=True, cwd="/")
        self.screen.focus()
        self.screen.wait_for_pixel((8, 8), (0, 255, 255))
        self.screen.xdotool("keydown", "d")
        self.screen.wait_for_pixel((8, 8), (0, 0, 0))
        self.screen.xdotool("keyup", "d")
        self.screen.key("space")
        x = int(game.wait_for(r"jumps 1, x (\d+)")[1])

        source = source.replace("vec2s pos;", "float drop;\n    vec2s pos;").replace("int jumps", "float jumps")
        source = source.replace("g->jumps++", "g->jumps += 0.5f, g->drop = 100")
        self.write("game.c", source.replace(".pos = g->pos", ".pos = rkn_vec2(g->pos.x, g->drop), .tint = 0x00ff00ff"))
        changes = game.wait_for(r"reloaded in \d+ ms: (.*)")[1]
        self.assertRegex(changes, r"\+drop")
        self.assertRegex(changes, r"jumps int -> float")
        self.screen.key("space")
        game.wait_for(f"jumps 1.5, x {x}$")
        self.screen.wait_for_pixel((x + 8, 108), (0, 255, 0))
        self.assert_stops_cleanly(game)

    def test_new_project_builds_without_a_warning_and_shows_its_art(self):
        self.rekindle("new", "games/coin-run")
        project = self.folder / "games/coin-run"
        self.assertIn("name = Coin Run\n", (project / "rekindle.ini").read_text())
        done = self.rekindle("run", project, "--headless", "--ticks", 30, "--screenshot", "shot.png", "--set",
                             "modules.render=soft", "--set", "window.size=320x180", env={"CFLAGS": "-Wextra"})
        self.assertEqual(done.stderr, "")
        self.assertGreater(len(self.image("shot.png").getcolors(1 << 16)), 20)

        entry, = json.loads((project / "compile_commands.json").read_text())
        self.assertEqual(entry["file"], str(project / "src/game.c"))
        subprocess.run([*entry["arguments"], "-fsyntax-only"], cwd=entry["directory"], check=True)

    def test_new_and_build_overwrite_nothing_of_the_users(self):
        mine = self.write("taken/game.c", talker("mine"))
        self.assertIn("not an empty folder", self.rekindle("new", "taken", status=1).stderr)
        self.assertIn("left alone", self.rekindle("build", mine, "-o", mine, status=1).stderr)
        self.assertEqual(os.listdir(mine.parent), ["game.c"])

        database = self.write("taken/compile_commands.json", "[]")
        self.rekindle("build", mine, "-o", "out/game.so")
        self.assertEqual((mine.read_text(), database.read_text()), (talker("mine"), "[]"))
        self.assertIn("running mine", self.rekindle("out/game.so", *QUIET, "--ticks", 1).stdout)


class Saving(Case):
    def test_each_way_of_saving_reloads_once_in_folders_of_any_name(self):
        source = self.write("Spël 游戏/src/game.c", talker("first"))
        home = self.folder / "home/Spël 游戏"
        game = self.dev(source.parents[1], env={"HOME": str(home)})
        game.wait_for("running first")
        for word in ("one", "two", "six"):
            self.write(source.with_name("game.c.tmp"), talker(word)).replace(source)
            self.assert_reloads_to(game, word)
        source.rename(source.with_name("game.c~"))
        self.write(source, talker("backed up"))
        self.assert_reloads_to(game, "backed up")
        self.assertEqual(len(re.findall(r"reloaded in \d+ ms", game.output)), 4, game.output)

        self.write(source, talker("hasty"))
        self.write(source, talker("final"))
        self.assert_reloads_to(game, "final")
        self.assert_stops_cleanly(game)
        self.assertTrue(list(home.glob(".cache/rekindle/builds/*/game.so")))
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_save_during_a_build_wins(self):
        compiler = self.script("slow-cc", f'cc "$@" || exit\nif rm {self.folder}/stall 2>/dev/null; then sleep 600; fi')
        self.write("game.c", talker("first"))
        game = self.dev("game.c", env={"CC": f"env {compiler}"})
        game.wait_for("running first")
        stall = self.write("stall", "")
        self.write("game.c", talker("stale"))
        support.wait_until(lambda: not stall.exists())
        self.write("game.c", talker("fresh"))
        self.assert_reloads_to(game, "fresh")
        self.assert_stops_cleanly(game)

    def test_headers_new_sources_and_flags_are_watched(self):
        self.write("shared/word.h", '#define WORD "one"')
        self.write("p/src/game.c", talker(before='#include "../../shared/word.h"\n'))
        game = self.dev("p")
        game.wait_for("running one")
        self.write("shared/word.h", "const char *word(void);\n#define WORD word()")
        game.wait_for("undefined (reference|symbol).*word")
        self.write("p/src/more/word.c", '#ifndef W\n#define W "two"\n#endif\nconst char *word(void) { return W; }')
        self.assert_reloads_to(game, "two")
        self.write("p/rekindle.ini", "[build]\nflags = -DW=\\\"three\\\"\n")
        self.assert_reloads_to(game, "three")
        self.assert_stops_cleanly(game)

    def test_sources_that_go_and_come_back_are_watched_again(self):
        self.write("p/src/game.c", talker("first"))
        game = self.dev("p")
        game.wait_for("running first")
        shutil.rmtree(self.folder / "p/src")
        game.wait_for("is missing")
        for word in ("back", "again"):
            self.write("p/src/game.c", talker(word))
            self.assert_reloads_to(game, word)

    def test_literals_function_pointers_and_a_step_of_ones_own_survive(self):
        source = """#include <rekindle.h>
#include <stdio.h>
typedef struct { const char *text; int (*action)(void); } game;
int step(void) { return NUMBER; }
static void init(game *g) { *g = (game){"kept NUMBER", step}; }
static void draw(const game *g) { printf("%s, %d, %d\\n", g->text, g->action(), step()), fflush(stdout); }
RKN_GAME(game, .init = init, .draw = draw);
"""
        self.write("game.c", source.replace("NUMBER", "1"))
        game = self.dev("game.c")
        game.wait_for("kept 1, 1, 1")
        self.write("game.c", source.replace("NUMBER", "2"))
        game.wait_for("kept 1, 2, 2")


class Mistakes(Case):
    BROKEN = talker("broken").replace("g->ticks++;", "g->tikcs++;")

    def test_compile_error_is_printed_as_given_and_the_old_code_runs_on(self):
        watcher = """#include <rekindle.h>
#include <rekindle/live.h>
#include <stdio.h>
static void draw(const int *g) {
    const rkn_build_error *error = rkn_live_error();
    if (error && !rkn_live_building()) printf("old code sees %s:%u\\n", error->file, error->line);
    if (!error) printf("no error %d\\n", *g);
    fflush(stdout);
}
RKN_GAME(int, .draw = draw);
"""
        source = self.write("game.c", watcher)
        game = self.dev("game.c")
        game.wait_for("no error")
        self.write("game.c", self.BROKEN)
        game.wait_for(f"old code sees {source}:8$")
        given = subprocess.run(["cc", "-fsyntax-only", f"-I{support.ROOT}/include", "game.c"], cwd=self.folder,
                               env=self.environment, capture_output=True, text=True).stderr
        self.assertEqual(game.output.count(given), 1, game.output)
        self.write("game.c", watcher)
        game.wait_for("reloaded(.|\n)*no error")

    def test_mistake_in_the_use_of_a_macro_is_placed_in_the_game(self):
        self.write("game.c", "#include <rekindle.h>\nvoid count(int *g) {\n rkn_list_each (item, g);\n}\n")
        for compiler in ("gcc", "clang", "gcc -fdiagnostics-color", "clang -fdiagnostics-color"):
            done = self.rekindle("build", "game.c", "-o", "game.so", status=1, env={"CC": compiler})
            shown = re.sub(r"\x1b\[[\d;]*[mK]", "", done.stderr)
            self.assertIn("the build failed at game.c:3\n", shown)
            self.assertRegex(shown, r"(?m)^game.c:3:2: error: .*\n.* rkn_list_each \(item, g\);\n.*\^")
            self.assertNotRegex(shown, r"include/rekindle|macro|#define")

    def test_trail_through_the_games_own_macros_is_shown(self):
        self.write("game.c", "#include <rekindle.h>\n#define DOT(at) rkn_draw_circle(.pso = at)\nvoid dot(vec2s at) {\n DOT(at);\n}\n")
        for compiler in ("gcc", "clang"):
            done = self.rekindle("build", "game.c", "-o", "game.so", status=1, env={"CC": compiler})
            self.assertRegex(done.stderr, r"(?m)^game.c:\d+:\d+: note: .* macro .DOT")
            self.assertNotIn("include/rekindle", done.stderr)

    def test_vectors_in_single_braces_build_without_a_warning(self):
        source = talker("x", "#include <rekindle.h>\nvoid dot(void) { rkn_draw_circle(.pos = {1, 2}); }\n")
        self.compile(source, "bare.so", "-Wall", "-Werror")
        self.write("game.c", source + "vec2s corner(void) { return (vec2s){1, 2}; }\n")
        self.assertNotIn("warning", self.rekindle("build", "game.c", "-o", "game.so").stderr)

    def test_dev_waits_for_a_first_build_that_compiles_loads_and_starts(self):
        self.write("game.c", self.BROKEN)
        game = self.dev("game.c")
        game.wait_for("tikcs(.|\n)*waiting for a save")
        self.write("game.c", "int no_game;")
        game.wait_for("RKN_GAME(.|\n)*waiting for a save")
        crash = "static void init(game *g) { *(volatile int *)0 = g->ticks; }\nRKN_GAME(game, .init = init,"
        self.write("game.c", talker("crashing").replace("RKN_GAME(game,", crash))
        game.wait_for(r"game.c:\d+: null pointer")
        self.write("game.c", talker("mended"))
        game.wait_for("running mended at 0")
        self.assertEqual(game.output.count("null pointer"), 1, game.output)
        self.assert_stops_cleanly(game)

    def test_failed_first_build_ends_all_but_dev(self):
        self.write("p/src/game.c", self.BROKEN)
        for words in (("run", "p", *QUIET), ("dev", "p", *QUIET, "--ticks", 5), ("build", "p", "-o", "p.so")):
            self.assertIn("src/game.c:8", self.rekindle(*words, status=1).stderr)
        self.assertFalse((self.folder / "p.so").exists())
        self.assertIn("no-such-cc", self.rekindle("run", "p", *QUIET, status=1, env={"CC": "no-such-cc"}).stderr)
        blocked = {"XDG_CACHE_HOME": str(self.write("a file", ""))}
        self.assertIn("XDG_CACHE_HOME", self.rekindle("run", "p", *QUIET, status=1, env=blocked).stderr)


class Cache(Case):
    def test_second_start_runs_no_compiler_and_other_flags_do(self):
        calls = self.folder / "calls"
        env = {"CC": str(self.script("counting cc", f'echo >>{calls}\nexec cc "$@"')).replace(" ", "\\ ")}
        self.write("p/src/game.c", talker())
        for word, expected in (("a", 2), ("a", 2), ("b", 4), ("a", 4)):
            done = self.rekindle("run", "p", *QUIET, "--ticks", 1, env={**env, "CFLAGS": f"-DWORD='\"{word}\"'"})
            self.assertEqual((done.stdout, len(calls.read_text())), (f"running {word} at 0\n", expected))

    def test_two_runs_of_one_project_both_follow_it(self):
        self.write("game.c", talker("first"))
        games = [self.dev("game.c") for _ in range(2)]
        for game in games:
            game.wait_for("running first")
        self.write("game.c", talker("second"))
        for game in games:
            self.assert_reloads_to(game, "second")
            self.assert_stops_cleanly(game)
            self.assertNotIn("error", game.output)

    @unittest.skipUnless(shutil.which("clang"), "there is no clang")
    def test_clang_reloads_with_precompiled_headers(self):
        self.write("game.c", talker("first"))
        game = self.dev("game.c", env={"CC": "clang"})
        game.wait_for("running first")
        support.wait_until(lambda: list(self.folder.glob("home/.cache/rekindle/builds/*/*.gch.stamp")))
        self.write("game.c", talker("second"))
        self.assert_reloads_to(game, "second")
        self.assertNotIn("game.c:", game.output)


class BuiltElsewhere(Case):
    def test_module_file_is_followed_through_half_writes_and_a_cleaned_folder(self):
        module = self.compile(talker("first"), "out/game.so")
        second = self.compile(talker("second"), "second.so").read_bytes()
        game = self.start("run", module, *QUIET)
        game.wait_for("running first")
        module.write_bytes(second[:len(second) // 2])
        game.wait_for("half written")
        module.write_bytes(second)
        self.assert_reloads_to(game, "second")
        shutil.rmtree(module.parent)
        self.compile(talker("third"), "out/game.so")
        self.assert_reloads_to(game, "third")
        self.assert_stops_cleanly(game)

    def test_own_command_runs_on_a_save_and_does_not_set_itself_off(self):
        self.write("p/Makefile", "game.so: src/game.c\n\t$(CC) -g -shared -fPIC -I$(REKINDLE_INCLUDE) $< -o $@\n")
        self.write("p/rekindle.ini", "[build]\ncommand = echo >>../runs && echo >src/made.h && make\noutput = game.so\n")
        self.write("p/src/game.c", talker("first"))
        game = self.dev("p")
        game.wait_for("running first")
        self.write("p/src/game.c", Mistakes.BROKEN)
        game.wait_for("failed at src/game.c:8")
        self.write("p/src/game.c", talker("second"))
        self.assert_reloads_to(game, "second")
        self.assert_stops_cleanly(game)
        self.assertLessEqual(len((self.folder / "runs").read_text()), 4)
        self.assertEqual(game.output.count("reloaded in"), 1, game.output)

    def test_save_during_make_is_not_taken_for_built(self):
        self.write("p/Makefile", "game.so: game.c\n\t$(CC) -g -shared -fPIC -I$(REKINDLE_INCLUDE) $< -o new.so\n"
                                 "\tif rm ../stall; then sleep 600; fi; mv new.so $@\n")
        self.write("p/rekindle.ini", "[build]\ncommand = make\noutput = game.so\n")
        self.write("p/game.c", talker("stale"))
        stall = self.write("stall", "")
        game = self.dev("p")
        support.wait_until(lambda: not stall.exists())
        self.write("p/game.c", talker("fresh"))
        game.wait_for("running fresh")


class OwnModule(Case):
    GAME = """#include <rekindle.h>
#include <stdio.h>
#include "../../include/tally.h"
static void tick(int *g, float dt) {
    (void)dt;
    tally_add(1);
    printf("step %d total %d\\n", ++*g, tally_total()), fflush(stdout);
}
RKN_GAME(int, .tick = tick);
"""

    def test_new_interface_keeps_its_state_through_saves_reloads_and_rewinds(self):
        self.rekindle("new", "tally", "--module")
        self.assertEqual(self.rekindle("build", "tally", "-o", "tally/tally.so").stderr.count("\n"), 1)
        self.assertEqual(self.rekindle("run", "tally/example", *QUIET, "--ticks", 2).stderr, "")
        self.write("tally/example/src/game.c", self.GAME)
        self.rekindle("run", "tally/example", *QUIET, "--ticks", 5, "--save", "five")
        game = self.start("dev", "tally/example", "--load", "five", "--set", "modules.render=null", window=True)
        game.wait_for("step 6 total 6$")

        source = self.folder / "tally/src/tally.c"
        text = source.read_text().replace("    int32_t total;", "    double added;\n    int32_t total;")
        source.write_text(text.replace("return values()->total;", "return -values()->total;"))
        self.rekindle("build", "tally", "-o", "tally/tally.so")
        game.wait_for(r"reloaded tally in .*\+added")
        game.wait_for(r"(step (\d+) total -\2\n){10}")

        self.screen.focus()
        self.screen.key("F6", "F7", "F7", "F7", "F6")

        def steps():
            return [(int(step), abs(int(total))) for step, total in re.findall(r"step (\d+) total (\S+)\n", game.output)]

        support.wait_until(lambda: steps() != sorted(set(steps())), "a step that runs again")
        self.assertEqual([pair for pair in steps() if pair[0] != pair[1]], [])
        self.assert_stops_cleanly(game)

    def test_physics_from_the_manual_takes_the_place_of_the_built_in_one(self):
        self.write("space.c", "#include <rekindle.h>\n" + documented("modules.md", "coast"))
        self.rekindle("build", "space.c", "-o", "space.so")
        self.write("game.c", """#include <rekindle.h>
#include <stdio.h>
static void init(rkn_entity *ship) {
    rkn_add(*ship = rkn_entity_create(), rkn_transform);
    rkn_add(*ship, rkn_body, .box = {0, 0, 1, 1}, .velocity = rkn_vec2(60, 0));
}
static void draw(const rkn_entity *ship) {
    const rkn_transform *at = rkn_get(*ship, rkn_transform);
    if (at && at->pos.x > 1) puts(at->pos.y > 0 ? "falls" : "coasts"), fflush(stdout);
}
RKN_GAME(rkn_entity, .init = init, .draw = draw);
""")
        self.write("rekindle.ini", documented("modules.md", "physics = "))
        game = self.dev("game.c")
        game.wait_for("(coasts\n){5}")
        self.assertNotIn("falls", game.output)
        self.write("rekindle.ini", "[modules]\nphysics = physics\n")
        game.wait_for("falls")
        self.assert_stops_cleanly(game)

    def test_name_that_c_cannot_take_is_refused(self):
        self.assertIn("cannot name a module", self.rekindle("new", "2 fast", "--module", status=1).stderr)
        self.assertFalse((self.folder / "2 fast").exists())
