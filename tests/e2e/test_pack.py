"""`rekindle pack`: what players get, and what it leaves alone."""

import os
import re
import shutil
import subprocess
import unittest
import zipfile

import support
from live_games import QUIET, Case, contents, talker

GAME = """#include <rekindle.h>
#include "../../tally/include/tally.h"
int vendor_number(void);
typedef struct { rkn_texture hero; const char *text; } game;
static void init(game *g) { *g = (game){rkn_texture_load("asset:/Héro.png"), "text"}; }
static void tick(game *g, float dt) {
    tally_add(vendor_number());
    if (tally_total() == 7 * 20) *(volatile float *)0 = dt;
}
static void draw(const game *g) { rkn_draw_sprite(.texture = g->hero); }
RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""

CONFIG = """[game]
name = Coin Run
[window]
size = 32x32
[mounts]
asset = assets, ../patch
[modules]
render = soft
tally = ../tally/tally.so
[build]
flags = -Wno-unused-parameter
libraries = -L{vendor} -lvendor -Wl,-rpath,{vendor}
"""

READER = r"""#include <rekindle.h>
#include <stdio.h>
static const char *text(const char *path) { return rkn_file_read(path).data; }
static void init(int *g) {
    printf("%s|%s|%s|%s|%s|%zu|%d\n", rkn_config_text("game.name"), rkn_config_text("words.a"), rkn_config_text("words.b"),
           text("who.txt"), text("mod.txt"), rkn_file_read("blank.bin").size, rkn_file_write("save:/seen", "", 0));
}
RKN_GAME(int, .init = init);
"""

ODD_CONFIG = """[words]
a = 'a ; "b"'
b = " c"
[modules]
render = null
[mounts]
asset = assets, save:/mods, patch
save = saves
"""


@unittest.skipIf(support.SANITIZER, "a sanitized engine is not for shipping")
class Packing(Case):
    def make_project(self):
        self.rekindle("new", "work/tally", "--module")
        self.rekindle("build", "work/tally", "-o", "work/tally/tally.so", "--release")
        self.rekindle("schema", "work/tally/tally.so", "-o", "work/tally/tally.so")  # As its vendor would hand it out.
        subprocess.run(["strip", self.folder / "work/tally/tally.so"], check=True)
        vendor = self.compile("int vendor_number(void) { return 7; }", "vendor/libvendor.so").parent
        self.write("work/game/src/game.c", GAME)
        self.write("work/game/rekindle.ini", CONFIG.format(vendor=vendor))
        self.write("work/game/licenses/libvendor.so.txt", "The vendor's terms.")
        self.write("work/game/assets/.hidden", "")
        for folder, color in (("game/assets", "red"), ("patch", "blue")):
            support.Image.new("RGB", (8, 8), color).save(self.write(f"work/{folder}/Héro.png", b""))

    def test_packed_game_watches_nothing(self):
        def watchers(*words, **options):
            game = self.start(*words, "--headless", **options)
            game.wait_for("running")
            return sum("inotify" in os.path.realpath(entry) for entry in os.scandir(f"/proc/{game.pid}/fd"))

        self.write("still/src/game.c", talker("still"))
        self.write("still/assets/words.txt", "words")
        self.write("still/rekindle.ini", "[modules]\nrender = null\n")
        self.rekindle("pack", "still", "-o", "dist")
        self.write("dist/loose/words.txt", "other words")
        self.assertEqual(watchers("--set", "mounts.asset=loose", program=self.folder / "dist/still"), 0)
        self.assertGreater(watchers("run", "dist/game.so", "--set", "mounts.asset=dist/loose"), 0)

    def test_pack_stands_alone_and_is_the_same_wherever_it_is_made(self):
        self.make_project()
        run = ("--headless", "--ticks", 10, "--hash")
        developed = self.rekindle("run", "work/game", *run).stdout
        self.assertNotIn("warning", self.rekindle("pack", "work/game", "-o", "dist/one", "--archive").stderr)
        (self.folder / "work").rename(self.folder / "Spël 游戏")
        self.rekindle("pack", "Spël 游戏/game", "-o", "dist/two", "--archive", env={"TZ": "Asia/Tokyo"})
        dist = self.folder / "dist"
        one, two = contents(dist / "one"), contents(dist / "two")
        self.assertEqual([name for name in {*one, *two} if one.get(name) != two.get(name)], [])
        self.assertTrue((dist / "one.zip").read_bytes() == (dist / "two.zip").read_bytes())
        self.assertEqual(sorted(os.listdir(dist)), ["one", "one.symbols", "one.zip", "two", "two.symbols", "two.zip"])

        for unwanted in ("live", "build", "reflect", "timeline", "debug", "physics", "render-gl", "command-pack"):
            self.assertNotIn(f"modules/{unwanted}.so", one)
        self.assertEqual([name for name in one if re.match(r"lib/lib(dw|c\.|X|EGL)", name)], [])
        self.assertEqual([name for name, data in one.items() if b".debug_info" in data and "lib/" not in name], [])
        self.assertEqual(zipfile.ZipFile(dist / "one/assets.zip").namelist(), ["Héro.png"])
        self.assertLessEqual({"licenses/rekindle.txt", "licenses/libvendor.so.txt"}, set(one))
        if shutil.which("dpkg"):
            self.assertIn("licenses/libzip4.txt" if "lib/libzip.so.4" in one else "licenses/zlib1g.txt", one)
        self.assertEqual(zipfile.ZipFile(dist / "one.zip").getinfo("coin-run/coin-run").external_attr >> 16, 0o100755)

        with self.subTest("a player's crash is read with the symbols"):
            crash = self.rekindle("--headless", "--ticks", 30, program=dist / "one/coin-run", status=1).stderr
            replay, = (path for path in self.folder.glob("home/.local/share/coin-run/**/*") if "replay" in path.suffix)
            self.assertNotIn("game.c:8", crash)
            self.assertIn("game.c:8", self.rekindle("run", dist / "one.symbols/game.so", "--config", dist / "one/rekindle.ini",
                                                    "--headless", "--replay", replay, status=1).stderr)

        for gone in ("Spël 游戏", "vendor", "dist/one.symbols"):
            shutil.rmtree(self.folder / gone)
        played = self.rekindle(*run, "--screenshot", self.folder / "shot.png", program=dist / "one/coin-run", cwd="/",
                               env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(self.folder / "linker")})
        self.assertEqual((played.stdout, played.stderr), (developed, ""))
        self.assertEqual(self.image("shot.png").getpixel((4, 4)), (0, 0, 255, 255))
        loaded = re.findall(r"calling init: (.*)", next(self.folder.glob("linker.*")).read_text())
        system = r"/(ld-linux|libc\.|libm\.|libdl|libpthread|libgcc_s|libX|libxcb|libbsd|libmd)"
        self.assertEqual([path for path in loaded if not path.startswith(str(dist)) and not re.search(system, path)], [])

    def test_a_pack_reads_the_settings_and_files_that_development_does(self):
        self.write("odd/src/game.c", READER)
        self.write("odd/rekindle.ini", ODD_CONFIG.encode("utf-16"))
        for name, text in (("assets/who.txt", "base"), ("saves/mods/who.txt", "mod"), ("saves/mods/mod.txt", "mod"),
                           ("patch/who.txt", "patch"), ("assets/blank.bin", bytes(33 << 20))):
            self.write(f"odd/{name}", text)
        renamed, run = ("--set", "game.name=Other One"), ("--headless", "--ticks", 1)
        expected = f'Other One|a ; "b"| c|patch|mod|{33 << 20}|1\n'
        self.assertEqual(self.rekindle("run", "odd", *renamed, *run).stdout, expected)
        self.rekindle("pack", "odd", "-o", "dist", *renamed)
        self.assertEqual(sorted(path.name for path in self.folder.glob("dist/*.zip")), ["assets.2.zip", "assets.zip"])
        shutil.move(self.folder / "odd/saves", self.folder / "dist/saves")
        self.assertEqual(self.rekindle(*run, program=self.folder / "dist/other-one").stdout, expected)

    def test_failure_keeps_the_earlier_pack_and_no_other_folder_is_replaced(self):
        self.write("lone.c", talker("first"))
        quiet = ("--set", "modules.render=null")
        mine = self.write("mine/letter.txt", "keep")
        self.write("zipped.zip", "keep")
        for words in (("-o", "mine"), ("-o", "."), ("-o", "lone.c"), ("-o", "zipped", "--archive")):
            self.assertIn("no pack made it", self.rekindle("pack", "lone.c", *words, status=1).stderr)
        self.assertEqual(contents(mine.parent), {"letter.txt": b"keep"})

        self.rekindle("pack", "lone.c", "-o", "dist/out", *quiet)
        before = contents(self.folder / "dist")
        self.write("lone.c", "broken")
        self.assertIn("lone.c:1", self.rekindle("pack", "lone.c", "-o", "dist/out", *quiet, status=1).stderr)
        self.write("lone.c", talker("second"))
        failing = {"PATH": f"{self.script('bin/strip', 'echo disk full; exit 1').parent}:{os.environ['PATH']}"}
        self.assertIn("disk full", self.rekindle("pack", "lone.c", "-o", "dist/out", *quiet, status=1, env=failing).stderr)
        self.assertTrue(contents(self.folder / "dist") == before)

        self.rekindle("pack", "lone.c", "-o", "dist/out", *quiet)
        done = self.rekindle(*QUIET, "--ticks", 1, program=self.folder / "dist/out/lone")
        self.assertEqual(done.stdout, "running second at 0\n")


class ManPage(Case):
    def test_it_names_every_command_and_option(self):
        page = (support.ROOT / "packaging/rekindle.1").read_text().replace("\\-", "-")
        commands = re.findall(r"^  ([a-z]+) ", self.rekindle("--help").stdout, re.M)
        self.assertIn("pack", commands)
        for command in commands:
            self.assertRegex(page, rf"\n\.B[IR]? {command}\b")
            for option in re.findall(r"--[a-z]+", self.rekindle(command, "--help").stdout):
                self.assertIn(option, page)
        if shutil.which("groff"):
            self.assertEqual(subprocess.run(["groff", "-man", "-ww", "-z", support.ROOT / "packaging/rekindle.1"],
                                            capture_output=True, text=True).stderr, "")
