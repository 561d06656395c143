"""The command line, the exit statuses, and starting and stopping."""

import os
import re
import shutil
import signal
import subprocess
import time

from PIL import Image

import support

QUICK = ("--headless", "--ticks", 3, "--set", "modules.render=null")

WHOLE_GAME = """\
#include <rekindle.h>

typedef struct {
    vec2s pos;
    int jumps;
    rkn_texture hero;
} game;

static void init(game *g) { g->hero = rkn_texture_load("asset:/hero.png"); }

static void tick(game *g, float dt) {
    g->pos.x += rkn_stick("move").x * 120 * dt;
    if (rkn_pressed("jump")) g->jumps++;
}

static void draw(const game *g) { rkn_draw_sprite(.texture = g->hero, .pos = g->pos); }

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""

COMMAND = """\
#include <rekindle/command.h>
#include <rekindle/log.h>
#include <stdio.h>
static bool run(void) {
    if (rkn_loop_launch()->target) return rkn_fail("nobody is there");
    return puts(rkn_command_has_switch("--loud") ? "HELLO" : "hello") >= 0;
}
RKN_COMMAND("greet", .target = "[WHO]", .summary = "Say hello", .run = run, RKN_SWITCHES({"--loud", "Shout"}));
"""


def game(body="", before=""):
    return ("#include <rekindle.h>\n#include <locale.h>\n#include <math.h>\n#include <stdio.h>\n"
            f"typedef struct {{ int n; }} game;\n{before}\n"
            f"static void tick(game *g, float dt) {{ g->n++; {body} fflush(stdout); }}\nRKN_GAME(game, .tick = tick);\n")


class Host(support.Case):
    def test_a_whole_game_runs_from_any_folder_however_it_is_built(self):
        Image.new("RGB", (8, 8), "red").save(self.write("assets/hero.png", b""))
        targets = [self.compile(WHOLE_GAME, f"{cc}.so", cc=cc) for cc in ("gcc", "clang")]
        for command, target in [("run", targets[0]), ("run", targets[1]), ("dev", self.folder / "gcc.c")]:
            done = self.rekindle(command, target, "--headless", "--ticks", 1, "--screenshot", self.folder / "out.png",
                                 "--save", self.folder / "out.save", cwd="/")
            self.assertNotRegex(done.stderr, "warning|error")
            picture = self.image("out.png")
            self.assertEqual((picture.size, picture.getpixel((7, 7)), picture.getpixel((8, 8))),
                             ((1280, 720), (255, 0, 0, 255), (0, 0, 0, 255)))
            self.assertEqual(self.dump("out.save")["game"], {"pos": {"x": 0, "y": 0}, "jumps": 0, "hero": "asset:/hero.png"})
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_ticks_are_counted_exactly_and_output_is_the_games_own(self):
        module = self.compile(game('printf("%d %.0f\\n", g->n, sinf(g->n) * 10);'))
        self.assertEqual(self.rekindle(module, *QUICK).stdout, "1 8\n2 9\n3 1\n")
        self.assertEqual(self.rekindle(module, *QUICK, "--ticks=0").stdout, "")

    def test_a_setting_that_every_step_reads_is_replayed_and_takes_little_room(self):
        module = self.compile(game('g->n += rkn_config_size("window.size").x;'))
        run = (module, *QUICK, "--ticks", 600, "--hash")
        recorded = self.rekindle(*run, "--record", "run.replay").stdout
        self.assertEqual(self.rekindle(*run, "--replay", "run.replay", "--set", "window.size=9x9").stdout, recorded)
        self.assertLess((self.folder / "run.replay").stat().st_size, 600 * 6)

    def test_help_and_version(self):
        for word in ("new", "dev", "build", "run", "modules", "dump", "view", "pack", "--ticks", "--screenshot"):
            self.assertIn(word, self.rekindle("--help").stdout)
        self.assertIn("Usage: rekindle pack PATH -o DIR", self.rekindle("pack", "--help").stdout)
        self.assertRegex(self.rekindle("--version").stdout, r"^rekindle \d+\.\d+\.\d+\n$")

    def test_help_names_each_option_of_a_command_once(self):
        for command, own in (("build", ["-o", "--release"]), ("new", ["--module"]), ("dump", [])):
            self.assertEqual(re.findall(r"^  (-\S+)", self.rekindle("help", command).stdout, re.M),
                             ["--config", "--set", *own, "--help"])

    def test_a_module_file_adds_a_command_with_its_help(self):
        (self.folder / "engine/modules").mkdir(parents=True)
        (self.folder / "engine/engine").symlink_to(support.BUILD / "engine")
        program = shutil.copy(support.REKINDLE, self.folder / "engine")
        self.compile(COMMAND, "engine/modules/command-greet.so")
        self.compile(game(), "engine/modules/command-play.so")
        self.assertRegex(self.rekindle("--help", program=program).stdout, r"\n  greet \[WHO\] +Say hello\n")
        self.assertEqual(self.rekindle("greet", "--loud", program=program).stdout, "HELLO\n")
        self.assertEqual(self.rekindle("greet", program=program).stdout, "hello\n")
        for words, status, message in ((["greet", "me"], 1, "error: nobody is there"), (["gret"], 2, "did you mean greet?"),
                                       (["greet", "--lou"], 2, "did you mean --loud?"), (["play"], 1, "is no command")):
            self.assertIn(message, self.rekindle(*words, status=status, program=program).stderr)

    def test_settings_lists_the_keys_of_the_host_the_window_and_the_modules(self):
        listing = self.rekindle("settings").stdout
        for line in ("log.level = info", "window.size = 1280x720", "mounts.asset = assets"):
            self.assertIn(f"{line}\n", listing)

    def test_each_failure_has_its_status_and_its_cause(self):
        self.compile(game())
        self.write("bad.ini", "\n[window]\nsize = big\n")
        self.write("opengl.ini", "[modules]\nrender = opengl\n")
        for words, status, message in (
                ([], 2, "Usage"), (["run"], 2, "an argument is missing"), (["biuld"], 2, "did you mean build?"),
                (["game.so", "--tick", 3], 2, "did you mean --ticks?"), (["game.so", "--ticks", "-1"], 2, "whole number"),
                (["game.so", "--set", "size"], 2, "section.key=value"), (["game.so", "extra"], 2, "unexpected argument"),
                (["game.so", *QUICK, "--config", "bad.ini"], 2, 'bad.ini:3: bad value "big" for window.size'),
                (["game.so", "--headless", "--config", "opengl.ini"], 2,
                 'opengl.ini:2: no module "opengl" provides render; found: gl, null, soft'),
                (["run", "gone.so"], 1, "gone.so: cannot open"), (["game.so", "--config", "gone.ini"], 1, "gone.ini"),
                *(([*command, "gone"], 1, "/gone") for command in (["dump"], ["modules"], ["build", "-o", "a.so"],
                                                                   ["pack", "-o", "a"], ["schema", "-o", "a.so"])),
                (["run", "bad.ini", *QUICK], 1, "not a shared object"), (["game.so", "--ticks", 1], 1, "--headless")):
            with self.subTest(words):
                done = self.rekindle(*words, status=status)
                self.assertIn(message, done.stdout + done.stderr)

    def test_a_signal_stops_both_phases_in_reverse_order(self):
        module = self.compile(game('if (g->n == 1) puts("ready");'))
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start(module, "--headless", "--set", "modules.render=null", "--set", "log.host=debug")
            run.wait_for("^ready")
            self.assertEqual(run.stop(number), 0)
            started, stopped, released = (re.findall(rf"debug: {word} (\S+)$", run.output, re.M)
                                          for word in ("started", "stopped", "released"))
            self.assertLess(started.index("vfs"), started.index("asset"))
            self.assertEqual(stopped, released)
            self.assertEqual(stopped[:len(started)], started[::-1])
            self.assertLess(run.output.rindex("stopped"), run.output.index("released"))
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_a_signal_before_the_game_has_started_is_no_failure_and_spares_the_save(self):
        self.write("game.c", "broken")
        kept = self.write("kept.save", "earlier")
        run = self.start("dev", "game.c", "--headless", "--set", "modules.render=null", "--save", kept,
                         "--record", "a.replay", "--screenshot", "a.png", "--hash")
        run.wait_for("waiting for a save")
        self.assertEqual(run.stop(signal.SIGINT), 0)
        self.assertEqual(kept.read_text(), "earlier")

    def test_a_later_signal_ends_a_game_that_is_stuck(self):
        module = self.compile(game('puts("stuck"); fflush(stdout); for (;;) {}'))
        run = self.start(module, *QUICK, "--set", "fault.hang_seconds=0")
        run.wait_for("^stuck")
        support.wait_until(lambda: run.process.send_signal(signal.SIGINT) or run.process.poll() is not None)
        self.assertEqual(run.wait(), -signal.SIGINT)

    def test_headless_keeps_real_time_by_sleeping(self):
        body = 'if (g->n == 30) { printf("%llu\\n", (unsigned long long)rkn_loop_frame()); rkn_quit(); }'
        module = self.compile(game(body))
        began = time.monotonic()
        frames = int(self.rekindle(module, "--headless", "--set", "modules.render=null").stdout)
        self.assertGreater(time.monotonic() - began, 0.45)
        self.assertLess(frames, 40)

    def test_a_command_spares_the_games_log_and_is_not_held_to_its_budgets(self):
        self.write("game.c", game())
        self.write("rekindle.ini", "[log]\nfile = run.txt\n[memory]\nheap = 1K\n")
        log = self.write("run.txt", "from the running game\n")
        self.rekindle("build", "game.c", "-o", "game.so")
        self.assertEqual(log.read_text(), "from the running game\n")

    def test_leaks_are_listed_by_tag_and_place(self):
        run = self.start(self.compile(game("rkn_alloc(100);")), *QUICK)
        run.wait_for(r"leak: game +300 bytes in +3, from .*game\.c:7")
        self.assertEqual(run.wait(), 0)

    def test_debug_messages_are_compiled_out_of_a_release(self):
        source = game('rkn_log_debug("secret %d", g->n);')
        self.assertIn(b"secret", self.compile(source).read_bytes())
        self.assertNotIn(b"secret", self.compile(source, "game.so", "-DNDEBUG").read_bytes())

    def test_a_game_runs_without_the_serializer(self):
        off = [word for name in ("serial", "save", "fault", "replay", "timeline", "debug", "draw")
               for word in ("--set", f"modules.{name}=none")]
        self.assertEqual(self.rekindle(self.compile(game('printf("%d", g->n);')), *QUICK, *off).stdout, "123")

    def test_a_games_own_step_is_the_one_called(self):
        module = self.compile(game("step(g);", 'void step(game *g) { printf("mine "); }'))
        if support.SANITIZER:
            self.assertRegex(self.rekindle(module, *QUICK, status=1).stderr, "`step`.*-Bsymbolic")
        else:
            self.assertEqual(self.rekindle(module, *QUICK).stdout, "mine mine mine ")

    def test_the_config_reads_the_same_in_a_german_locale(self):
        (self.folder / "locales").mkdir()
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "locales/de_DE"], check=True)
        self.write("rekindle.ini", "[window]\nscale = 1.5\n")
        body = 'setlocale(LC_ALL, ""); printf("%.2f ", rkn_config_number("window.scale")); rkn_log_info("at %.1f", 0.5);'
        done = self.rekindle(self.compile(game(body)), *QUICK, env={"LOCPATH": str(self.folder / "locales"), "LC_ALL": "de_DE"})
        self.assertEqual(done.stdout, "1,50 " * 3)
        self.assertIn("at 0.5", done.stderr)

    def test_the_host_links_no_renderer_audio_or_image_library(self):
        needed = subprocess.run(["ldd", support.REKINDLE], capture_output=True, text=True, check=True).stdout
        self.assertIn("libglfw", needed)
        self.assertNotRegex(needed, "libGL|libEGL|openal|sndfile|stb|libdw|png")

    def test_modules_lists_versions_and_the_start_order(self):
        listing = self.rekindle("modules", self.compile(game("rkn_physics_gravity();"))).stdout
        self.assertRegex(listing, r"render-gl +rkn\.render/1\.\d")
        self.assertRegex(listing, r"Start order:\n  host .*serial.* vfs .* draw .*scene.* physics.* game\n")
        self.write("my.sokoban/src/game.c", game(""))
        self.assertIn("then what the game calls", self.rekindle("modules", "my.sokoban").stdout)
